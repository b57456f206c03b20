branchwise: 2
title: "Start here: is an if always a jump?"
settings:
  llvm: 22
steps:
  - chapter: Two kinds of if
  - goto: {line: 2}
  - say: "Here are five lines of C with two ifs. This lesson plays by itself: Space pauses it, and the arrow keys move back and forth."
  - say: A compiler can make an if in two ways. A jump skips the code that is not wanted. The processor guesses which way it will go, and loses time when it guesses wrong.
  - say: A select works out both answers and keeps one. That is a little more work, but there is nothing to guess.
  - ask: {question: "Line 2 sets a local variable to 0. Working that out costs next to nothing, and harms nobody. What do you expect it to become?", predict: form, why: "Both answers are at hand, so the compiler just picks one."}
  - expect: {form: select}
  - say: The margin beside line 2 now says select. The assembly has a cmov there, and no jump.
  - chapter: What stands in the way
  - goto: {line: 4}
  - ask: {question: "Line 4 looks much the same, but it writes through a pointer. What does that one become?", predict: form}
  - expect: {form: branch}
  - ask: {question: "Why may the compiler not use a select on line 4?", choices: {The comparison is too slow: "It is one instruction, just as on line 2.", A select would write to memory every time: "The source writes only sometimes. That memory might be read-only, or in use by another thread.", The compiler knows that a new best is rare: Nothing in the code tells it that.}, answer: A select would write to memory every time}
  - chapter: Changing it
  - say: You may know that writing every time is safe here. The compiler cannot know that, so say it in the code.
  - rewrite:
      line: 4
      count: 1
      text: |2-
          *best = points > *best ? points : *best;
  - expect: {form: select}
  - say: "Now the write always happens, and only its value depends on the test. The jump has gone. To ask this about your own code, run: branchwise FILE.c"
input:
  name: score.c
  text: |2+
    void keep_score(int points, int *total, int *best) {
      if (points < 0) points = 0;
      *total += points;
      if (points > *best) *best = points;
    }
compiled: |2+
  KLUv/WB1RfV4AIqInBgssBCRebM8UsFJ1RYf+hHwtROdhG+V6aKmet39BgW28cxltaVd8oP+g/6DLgR2AXgBfwG7eoYng6dlmCWrVeuXf2cz+8v9Jds3
  nLNX9bwu1vOz3+oQDOe27oLj6/RO1z7pfAmt2FP5asZbvzZR0eRIjSQ5kpqidKpneQv9dt867eU9EfOqt/F9EPK6qzGV7lbLPFEkmioS+7U8N8M8+KQD
  5mnTNlEjUc8TI8ppovNM0CRVb9+aufzardmDb3JEh5Su3Wnz28ptGPZnqELfPhLjHgyiQu0DUXV+YFA6HW2CNwxWKuHlwcr8B7cZVyARNti0nKbg/LnT
  avZ0in9xg63/CuADmvjI54kSXl6BV737e9dMefA1LsD1vhVzr3KJqrdzFKtH778Li6/NoiP7/vZ7bv3g5WGON7kHZfX+VvvgE6t3t85i7F1MDNvtt7bo
  13Zm1dv6d4TD2EZ0pfXB9xljOsL9W7zqXVw3dru3sbcP4VVvyzh77L6Wf1Kb6kk29/RBa7tbPb1vh7EHIdZO7F1UqJ5+CXZnvt5F9fS0ez54uajeY3VC
  57uoEBZSPgs+y6qeJf1zt7mJ+etK8YiIiGs9qpFxciTURMqZGkpGKUknQlA0SRD0QBQVyUdGlYxR87y95sYyd7v44AVCv+b9XsLayTzG5N/bxFrt4hEQ
  z3oW46fFE49ENj0jEb+Yk1tbt9Z37kk7fE2HP6ma5685zwte3rUuPkCi4c5c68IhAjhkXGtiouEQjIxPTFzeaDSu9ZjOQF5E4xIOAdE4ZDA8q+4Pygr5
  n52VXjwlvivGdoe5ykdu3bZ2VyTy27zRNaQcb59cd3nrW72qeBv7LHvJbf68veCNGGkKFFjgcH2hwTEP+oNZVumD77f6AFEOinJt68x8699T7/y+I8yf
  VPrb55lp8y4Qn64tc2usHWq3Sra+1XX1XbG5t9jV6Uu0+hTyTy7GGLs96aGq4KV6r90pwSCQy6MVT3x/jtBjlXBHl3fcmvZKJ7bx4fGrVTsd2rnxfvC8
  OYdbO7DndPPg0qlO0dclnNL5cCk4oiuXH6v8xVVzeAd/X/vbSVOlAeVr3YCVbWvArCtZA04VrAEbe37WcRgzfYaqmfxZ1l0bZ46xwObWc2O0Wzlu5s3g
  +6zmWRIU+wljp/aWuXWjdE5vpVzo391V894zgp5JcpxJqqQjo+PAh4IiSHqiE0kHko9XjpTNg0d4Re/fl2xHVq9pHeYrbnzvlJZqHqJIOfic13ZwOLmd
  2eHXqix533eig2sXdfAGQN7cg3f4unQm7MSwjWBN/W/Nnl7K7SxX84YQ3WbKmGqSsTJPVMkonaqRJMd8tTG/O2yZ9lqRy6WScXzkI1LUmY9Ynd6GmuZj
  kqLsmh7R84Ae6Lnkw/l4ZQ8ZnShmj+Y7OyfW1hjb2nosd1hHaAsM24v5PW1nceu23cwYRjMXbxVLNBfBdRZY3b9Jds2TwZuZmZFgu1I0Q/Ok4BsRJajF
  Ev1Zspmtb2V0d7HmMCTeLj8rUg0mQVOiqAeKNIMoOuOUP6n8GH+yNu4wPE+8PKtyEMgUSdKBsoJlWRatt87N0he+AZDLMe3P9I8rpFhqO0wh4A79WLAw
  /fXn98nw+GATYVPFiRdd/4axvxxnqydFQrkTc+l7viSCOxzTv7mLYLfmOVLKKBtJxSlKcfvN72drKwW7Fv2fs4t1xp+vGD9Piz11pJRRThKEaByVuekJ
  67bOHaG3i1yGdq7nnceM0vWIFEVRKqnoKQlJPGuCEowgBB8ociDqeaQTncdpnIiK0yM1MXogx3mo6ERSXlw2juQVYwGV3y13TpMkSRGkGbvDuekMPIBA
  /6oZ02+AwloCGpzijfMDrxY8ls05Y5tZw5m7OghOJECgQARvNCgeFP4QpNyYq3fDMXqkHCbpQCTtT36BU1Q8mKBInhKMEh8HZ7fCpfN4Jp9lyV4hiBDb
  vO7VrfZWaN2ultMOLfY6iPC3LqgKdN2+mvC3y77VzTnQ1eGzIGIn4/V0Q2S431mvN1DlxzLnYGvmMEaKSIIGBBZEKBjw6rXZMXa9EigqDDj4xm7dulLK
  gW/OP+37tEqOtx3FW+Nw4dBhDocDVnOEBKhTt8OUJqUSIkkKkmQ4Y0IQICCeDgfTVRA/Y2LCeiggDEIwxFAUJYkhhhBCCCEChUggIyNE0zRj3vvMy9+i
  OmoKTCJEx4LgapxCxdKULf+nb8sQNrt8LuzWM7Ihrj94PIn+YS2oY9cEyJTE96QEwzeg65LzEQtyU6Xr9S8Zz9vc3LQeIYXygs+re0QDHLzbhiSfthRI
  HVvCBi1ShojfqWSbea303bzPqYwCnbVMoXaA9XeMi7C6uRzI/UokOJZyRe5wkpKVwtrKwXUq08u8+E9KVx791zpoi3aiaOjSbWtXHOx32kcw6PHYhVnF
  htldR89l1hvTlzreMba5lCwqDICu3CA8UzUspYZvAz4LN7kXFEl265av2QkyEtekffBUjrd0REWUNo6+bbuRM+TAyMltS7O1epr1FgPdJFT975U+S+f3
  z62/QYdiEbxt4qj1xjvXPiN9qxHogiRFa8m7exAzpGiM1pAl5svP8N+o9xmAQzWnWoCiet2XL/yZd1AjBHSIv4hWQEc4pMahmcaOR2xMjTcveGF3frf3
  a8VkcGPSX5ZzDa0xUCUoAQWmM6ZpFvGvy0wLdoKgYT8Ld98hj9b3VBzbORDeYTt+kMxBKnkpLrPS4xnOyeZyd2OJN7HkHYkhBLSZCNj2QrRYYGnCL+/k
  WsMTjWnttCQ6ttMRwkfczom67vii651HBzxftuH5glWo2zSl41Z0iEY1ZyIpasbfsuxD/HtanOnpviJUMPnN4AijQICGvbVLrGE/bFTFmum3Lk33tcIu
  GI+/nxNX2nvvqgsriMxpfvuG+U00DqaUGEUnkgMe2QumUaDYdmjQ8ZMsp/DWos+CC94tla7kJzqmhAAbBYTBSUbWGJ6wyEdvkjz+O/fJcDzduLDxagDe
  AzgKldEJrpoU6OZ2D8zdxWdMibEACFXbluXSJWAbTr7E1uEIWNIA+2VUAIXpNTXNYHB7lKY1vq94ZzHaDqNCnev+qvti6GxdVT4uReeYiU5AEAlGZrHH
  QNdlA8pFPdNpCp8Fq6vdOCdxU4KxJ9V32s+mLxE2q1UbXs4gF8dtc5NFp96yVlGFvFLvaFSVmvEyM4tc8AuzDAVwVoELAui3fORZv/bSVDHWueto2F6Z
  1v2F3pcfMXWXOGtYdXO/G1mKm8/7/lVJ6WpDk4RYrbmD9364izabq7lnQrranLjW3qcxyZsz+ekgQGAonQ6NyURKmcvULxxxfkpgWonPLPymIropRvxH
  ekY6GXMN1HFjy9/pgu37j9Gw+hZvaIP1+yTVGMZ/IAXnZWms5BQincsWyBj4I15YsxNCBNWtQYCEhyoziWkrg5ucDYUFoJjHRCYY5vMOXKeG4oYiODMF
  pbnKbOWjd/Ac03dZ8dttZC7HidmYTodpSaS+rLCipWJn3SOaDh/B5Ju7B2G2NFSYBeSCUMP/y4yjpMFnerX6AF1ugslJnCl4YRSCj3+IOqmAMRo+9LMX
  twYa8yJxC8SXBH2HZ1b22BJ9leDGAlr2mPgVcJ7804DtQlIaPInSNG0huG1N3E8wBpVDqe2yamCBWO7AtTTDyFUdqQH1Q/7QG+TDmi4t/sW+WRXh7Ks/
  EI/uYPhEib3iLc+bTo/ATXRZVB4RotMmJ9RZz4UGODp5cCTemadlxL2VK6JrsPtgIXoOBFdb278tfDFex9nKpRSKV1M5wYkAsH9msPP4CRTnqzIG0kmL
  8qG90ZlQIenJd0zTMAI7DUxCvqTW2vMZn1YoQftdqf95Bj+5f2jgcLLwdD7n74xSGvJKqpKUJInwnJPpSxOBBjvkpLW7xHgEvzjCuWZJdgpt5anKVUAF
  XA5FNu3BJBUBdzQvM4g8yoeAKozxkgLiFiUH5ZirRyOTZYq0Vgt99YWpX6qSh3Sy474rxIsS8MmEubbw6LQxCIUomFAcg3VzV3Ye5J5IcVngbfvzyave
  xMsLpYlDS04HLoEbvCYOZu5BhMGRNW/XGq126YPMTJ37yOPfGepUCZPiqxaOWBWnTgg3UcaFnsUG+SCPX8YsAjwccl2eFF9GxWYD4YAz6OSR1gVkp8/j
  Uo2t9n9BGghbXv/98w+QK/FuUL7Wmy77R/1N4RIwA1jnUA56Erx5juDhVlSYZcWtUGOPSNfFFfeViOpXPhRn6iqJKXiNBGnJY0N4zFH63D7nGjrgW9RK
  aEt5kEajGjQgsH5jerbkC88lQl1Dfdp0AcocX8SaRmgqirub1EKTbP3yqQwfsck1LBSnwY8Kts04pUr4FhEh/lpv97c2fVQ/AIj17SQtpKQXlcVWySPM
  XZ50r3a3sfiY9MlLLyoKI5h1pTSaCAzI2/fu+o3J4uhFzyBEMwSGRKXXeVF2uR9wec2m5RjzeF1l3LwzacXbxyW1AbXcSLUbyX//7TzaNYQEqkFELVVg
  zSZIY/RA+nOVXYiv4MFwe9BzoWthViyV1oIu6HE5p0tcBTaiFiBFNPw0cNTAr5V4mE7PJaTj2slMHJsj7bRxia4ALjJ/V30fe6BmOU6WlLftbBFv9mhZ
  VBSdgoKTMz3IqeoxCmBThkQUTmX37+2rEPdXCLZKm0RNuYZfu+aVuRd1vOraCGfRG/z9QYJWYakRABTaf/s5a5ASGvGLC9sBYcmZ6GtR05TvF24e5YZB
  J7hNs0XUFnx4TEdl4ib4lFWE8UzU6eafWoj31xAAtNrBLwdDCYBw8dnAMH4GUdHlu4pOjkrBBvzwIZOhLcvKHBcMTfARWIuwWQ7xelmKR7UIxg2UPW8L
  dHvlmb7sexDpifWgLKR/rl7FI/xARqi0MFvUDt/B5JTGH8XRHgr0wO2uDbRR9i7HP7gQOUFIx94Oe799b4nuvIjYq0tZ5h+ATt8PXYLdwCmsSwX6qlq7
  xLfOrecYs/ZsNOniBhZPrF6EXOUoE0EuFp5w7joeQ81UYxJm38MExgMDZg9JojFUjh4Nm3tibd0QBsaTS/Qksxx/0hWmxwWnvxVhOMS2tDIVTTQaEaZY
  gkH/flftssiCl6a2mGNPf8B2oH4u2VhNhNyhFVvF4pI0sBi5uLlE2C9GH/2opcSL9DSsKw==
