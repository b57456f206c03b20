branchwise: 2
title: 10. A constant-time mask meets the optimiser
settings:
  llvm: 22
steps:
  - chapter: Code with no if
  - goto: {line: 7}
  - say: This function reads one entry of a table without showing which. It reads them all, and a mask of all ones or all zeros keeps the wanted one.
  - say: "A jump that depends on the secret would give it away, by the time that it takes. The source has none: its only test is the loop's, on the public length."
  - goto: {line: 9}
  - ask: {question: "Line 9 is plain arithmetic. What is it in the final x86 code, at -O2?", predict: form, why: "The compiler has added a jump on the secret, and now loads only the wanted entry."}
  - expect: {form: branch}
  - chapter: Two passes
  - stop: 1
  - say: First, instcombine sees that the mask is all ones or all zeros, and writes the line as a select. That would still take constant time.
  - stop: 2
  - continue
  - expect: {verdict: rewrite}
  - say: Then x86-cmov-conversion finds a select that loads. A jump would save that load, so it makes one. Neither pass knows what a secret is.
  - chapter: Keeping it out
  - ask: {question: "Which change removes the cause, and not just this one pass's part in it?", choices: {Switching off the pass with a flag: "That works for this compiler and this target. The select stays, and another pass may make a jump of it.", "Hiding the mask's value from the compiler": "If it cannot see that the mask has only two values, it has no select to make.", Writing the line with an if: That is the very jump that must not be there.}, answer: "Hiding the mask's value from the compiler"}
  - say: An empty asm statement that claims to change the mask does that. It gives no code.
  - rewrite:
      line: 8
      count: 1
      text: |2-
            uint64_t mask = -(uint64_t)(i == secret); __asm__("" : "+r"(mask));
  - goto: {line: 7}
  - say: "Only the loop's own jump is left. To keep it so, name the secret with branchwise branches --secret, which fails in CI if a jump ever depends on it. That is no proof of constant time."
input:
  name: lookup.c
  text: |2+
    #include <stdint.h>

    /* Reads every entry, so that the time taken does not depend on the secret. */
    uint64_t lookup(const uint64_t *table, uint64_t n, uint64_t secret) {
      uint64_t found = 0;
    #pragma clang loop unroll(disable) vectorize(disable)
      for (uint64_t i = 0; i < n; i++) {
        uint64_t mask = -(uint64_t)(i == secret);
        found |= table[i] & mask;
      }
      return found;
    }
compiled: |2+
  KLUv/WB/T9WcAAqxaCBAQGnbHMMwDMMwIJijKG5HK51vQ1uK/C1p5Wsa2UmkifF7M0Z9pf/RmIFVqq+V9qy0ZGS0SWia2IxW/Rh5YxjmTOgB7wEEAn3t
  hu2tXstRHv/tetDY09reOKelYuG80DWZzIWLIEOfwjnIh7U16mSdOR0rvZzat7bG0+g4E5VpzJk5LvJ4Tr/2LbilHlV/RT2oh+M4r3ENBnaTyTj3dbtd
  MwLwhVtcdpiAnZ9c4IbHw7nBswHs7MyVXi2BV3pja3BDzwq0Lh1z0voba9jDGRlmGKwaAPyTBg87sPyNXj9x4ODBkibisAMHFX48Hj+JkAIgO47jLGeJ
  F2quubhwDRoaHG5SH27CFruJmzgolMxCCoUbNNyusS07OLA7GhwOOzBfijTd942Z2TWUxft0TdsJL9gWyjvFem056XW9Xrq6xt3Ysy19hlzbcr2fLbTw
  dRrvRl3jIsCwMIuAn0Jnuc7gu8b10wac5bJKMTgvKGKrZZsFbqTH9HLksX3qN2712ne2tA2D0skf4W7s62rXXLiM25X7LUSkyYnvGFgpy4cZWH+lb1uM
  5Awti418uMZRDVRlaFxWBgdnaNAM0jILjmtcg4nNwLNSTER5HjyQAOG2wK5xjdvKwBnX9mVnYbnrcukaBy+U3JbLd6MVyNi75d7a1kKWD7lpSSPTZ9sa
  jnFtrxVWuC0VznIXtgaM7sJzTUa21+uaCwvL2XbZWVfXzLn9wyrfLY+7YLmOriGhu2ARjo1Ks85Yvl/ib1hbt9iVPl8AgG3freL1XvhEDCDXMV29y/ZM
  SZpKp8iDEYSVS/FjPiE3EtLJDeWztcY0OloostjnQQ/UvPg+PRC/YElFNZUyNBf8sIVbNGhtnJBnkzBYyQ3Y6qpBNiStaNvDnhEin0ZIV+Dk5jnXyvQw
  0jwZzU4fEmGwoMeAsYpkwA8AXKWEFPkb5RkYuKGfvsNuzKcSduWrn+vVHDBPCrWSu+Vffpua10sx/UNdjkVBzx1psqAHRdYjgTSnrczpu9ENOCkTXHvh
  nHSsG/2tWgs1N5Gi1FWU5BNBSbzgNEGTNEXSuyqR9FSeyOTSLSOCmiqqXpOZuHZxQU0SKGokFpNkMpH+DrOJrdDHgCA3adxkYrkJxK3ByG39wg0aNMh8
  QwBf+zQ6flIAAQx5yvJba8lNJX9jwMwvtFymlpuNer95o7ZGs5WwKTABBfzkJwdYIPddXmsAt9xmfAfAYU/1qGp6z4s8UPRMEUkkstxGY1z3Hc7p0pcP
  r+2u17U95mC29+lIE8XhNlbhdSSeJIIkFTVFkomqXhSJIMly971qtbF3CvIgEFR7upa9Nz1JVRHrkTSZC6l5IpzahdauG+ZXywwFUix8VRW97+swmehW
  Sn5PWsk2LOV+Z33hta6RWG6Csm1SGGkWt+110YfCWvedTljihRManEBRIeUDAtY7g/WSYORkMzxAhMGZcLvVNVzWAN7nFJEi6D0oqijJFJEizdKnQC/D
  F8wWAwzAliO71r66Vkw6X2DHsrW3CStUyy+31tUU6rVS3k3i9oy/IUBRcZ9CRDhgKRChrQONARGo8EBBYd26ZYJ+BAIQ7w9YaLG2vzVcAlavFSF7Orws
  xsMHWNefdPRLhaVg21IN0/8TCATyIBIk6mu3DPK8CHrNhaiinqSKoAiEPZ1QJL0KgqgXoR7oveqhJCyZILYcEiKSddyN1mfjZgKHMEEhu+I12oZg54QQ
  cz7QS+sEWxKijavRaB0ZrBitWmWjgN7Dw4MKfjwgCoDInOK9SzX/jD6vqiqKgSTCBM3WaAkMETFBRSgVWuLlSRG9PoKhSOKrwgtDkUNuslHZciDwGmC2
  sPf3+RHYdn1q8yVsRb9LeGfAetZWhf6tcsOWzPxqEta5cZOGt0Gv0pKC5+CnbmtrPPRKQ3CTWDUG0y9u3oOgJNDAgwTKAxDYagxujuvvAEQEBAZ84/u1
  LikI/Vpbcr+lTxKk5yZp9jC4wIAdeIsQN4le+xvr3yQU5tFAbe2jwWTZo6kWcz0aChMfDexr06JDtQRundrXdWnVHIwIr4WZg71rGqzXvt/pW8Wh7yaP
  mzhIvzjOhFhP5z1zE26wsAoDF5mMhGKYJuq9qKKoSPRQD5JEKmmaqiiqpOdJD1VREuhVEQqK+iN6IdKlH5HehFtGO5c3sv06Im6c5ejlNkZ0jaPfzizX
  K2TrF2j5RjDkOl8UwgnvlWvfX/PYymOkb8BabWc0doXtBrxMyPS+839rNF+HF5Zzoxem979uFTOTXsZyjT20xIv4jwUVXNCYbMr1GikWDVJnJLLV+3du
  Whatv1CK9avVjpjW6H3PMr1swTZaLym/2V7nCyNf6PO1fSsYArFtDJjJdo1CuL7w0uq42vfqSq+ucJNxVPLDCNkSvXlKsdqWC9vmG9E4hnULn1rYld+5
  wTGhM3TYu/TY0rZXeq1rXCRN06sgGoiQJI+CRAOkOq0XN0iTdTjYsjgC0acySHogSBJBT4KeFyWR9EQVEShUGMjUE6HABCSJ3nvee1QEeW9igsTNo0BA
  LDAdbppapamCIkLF9QoUUSCVzcqe0zEoEhWUBCJQeOAABdUBsIQt+WrpXI/OT4WiChITqsgEwYQEBDuwJWHASNtw5DUNT4R5HBADtbZj3CzkgVQqE/yk
  JZ2AYTLY75YIs/t0u37tdQoNiv3JhQWzbIxf0q1j9aHCCh8xHVZMuPWhwgRFbxlQk3iYgmwNSNF9Sdi+Gw80YqSCJFMlVZBkXUyzNWHB94CB2bWbBfkQ
  hTOoY9erGHVOISIRkSRJ0gGzgRgkIiSP5nJ1M31D0hKSOBzTURTIQByCmCFEEUKQISIiIjJCMiVJB2/QfZiTWNa+TXuRBTcAHW7/mdC7kWYpJGDQAc1s
  7+q2eWbqS0oEQtAuXRRELrBOdKRTjVxwAZLsxYu8olNyyi6qqmh1aqNjila0NVkqH5otRoNvZF14iHKr1fHijPwWVXBD1SykoyzY3QjmAi5hLma0xP0m
  tfogJ/nPOxdQ7N4Jz4i8ejTh13SZL1aZCyooXjMRsp3mlx8zhFZghrR5TTYwThEyBkGdOeGKyVfN9L8cO4g6la24RF9Gf5xx1sPzwCaR9KwEkg1GbKDf
  4jHxCz86xxakJ3mmytuDxeBgPjk0g8uJ+KUsxXIkpNf6kli7vorlBwfBLjGSES5yd2gIqt8T/ddRIrP7vnwSa5vW0eVwWTX59wTgc8pKoVQIxQBro7iL
  fTBjKAKYRlIyE7t1o2RNnuPUH0sis1oLI68iRSRyOLl/c8njXkDNEmfA0Zw7a8iIBEMDBUbvsUsXNPEsjX49/d6V/6Wqxjmb8x6kST/8jxYMg+f/qjDn
  zwAJPeVYnWfmz9t0KLiWRqhouZtT71lSLlqOr5BSiz/V6DUM9lKFF2cL+SvaiD/nBjzU0bwHKHHgAQMNATx7wDB4hXHE04I3tE6o6m1MkavSSuKuE9IM
  CdtP0pMJFUdtAfFbvT7kI6MPjmBrnprgLkFIsE/zOEXzOS64iYyizlDpD6ztbyvtEpJQLP1t63RhnzcA6HyC4POKZZKPD/ekRZc9g4ohREEdoCj7CH+j
  rR+NHIXkhhzUtP5VsrbXU6vng+8l4MMJxzR6p9Lu2okbAetkZxIxLm4Fc9rY0Qbh2FdQ9kYsMJ9VTRP4GUgUC9cwma3Hz5PeU6rTU2Lqe68bnEJoLuV8
  A2dg6QoQgkY6n9Jxh2VmlGRqP8Cjo9fSIeIZdOwFZRGfCRhZAFEok3awmfv1E4LgqtRxC/LvlBdjGf9RsCLhJJ9v88pKz1LCigxCnTcnk6GxL47viF6J
  iy8iDUweSJnUQfMkHnP8pI0C0KXGpUx1ApkB1gBj6IPuwLawIlMAI3ww4tGCP8JD2co9x9wfj3h2Hc1krusqe2+S3FwHeXtVH2mq4CGHqh8kk5RR6X5h
  AZfccJkE5er3na81iOqHOv78fuUKahuZe+wQC8zgwzzLE8GKre2q+dBkZcEzjeJxHLTGHRn1WhnqDX+AEJzcSk3ufF/firmsbeAhbr2wGu3xlrD/Nb/8
  tFJqUXdoSgON+gickBWI57ky2g9OK+vibyvFrh4k2L+7MV2YwBK5Zw2rbXO77RwwFDhMwrLnfHXIf0KMqTLYl2bwGfFAeS+bMjqGcz9SxGKtJo02r7Fw
  tZN2gPSY+exKHECzzgN0DezKg/hMcx+XIsFwy2XYOVPxweyq08Voy/58cYE1nP/RYx2/JoCSgQZz7PAa8NiC7WOIGgmGkiNG00uhh30J7xky2qrX+Keo
  qf182iNYRfYPKIQD6Hf+jfKZ6qBzAxplK26X6Jey5zMFceRLswA6KfQz4BaHcAD4HphssveP+44LZHoHASDpNHlmo8CiOR7GKPj3WzVoKWrsS5dAIy4G
  yxZRJy/qYkR9oOgnjSiQH+S06GW0Bq0QrYFWxdEhEvl/RF9MwmVwddlmgMAp/PelDlecIkAmx5AbukYy4MF1IvhnVLRvKi//gpTcrZ3oEWw1ols1iMIw
  3Pnma3Qu4Ww7geSUMc4yohUYLXGTJe9hm7NqyQXfLapTMFtBsHQr2Ak6/84NzjHzQLyBvrv7DQIlxfeTXudZyKoEwTjdvLa3SRGkmGUl/SlfJRCMtPkL
  FiL8esyqrGYhM/BHFQo7O54MwHbmgroysdnP9gKhJaHFZR1CBPsK/BBADIVLY5GgH7oGEVz7jh9AAK9hPMeJmiGVAass6X5eXPBoYZ1ANld1x9Fn+JAs
  vYHrLfeJCYc3YvDns2XeGCgrj+XwJi7M75mVz/T8qOU6+jmVNsCFV1YO3NopsDkOjrE0pLxql5J4EyJ0WJAQzSJwzgV9Vym49DnY8qhLDU3fuqzeDr9u
  tNqI96qQgLgCgoPysQN6ORlFCQ+wKZPVnwi3nOiq7SxQCB2qee3nqYyPoK+0Yz/5+Fhs0F0vpC0Vvm0wsOaSUev5fKWpsGA/rmesyARQPOLAihmCqaLM
  MroTeYCTPje64jt7FEIjGPsOU9f5iJHUYRYTwjcO8heFOVE4fk6o0P2bxRsY8V6w7VQ2LOZcLAJC8GH5YYh01SAZBs3Fl3eC82SdynUJ94eYhppvO/Kj
  CPUXpwAMfst2abNQiRgKkai34F6KXmU3UopZdQxqSZMZTkuHcVwCIGWzfQn/DmK07ApdUZORx152ktP1Ep6NiXZX28+1uMli2cwpq5GB1lBUDCGgCCSK
  BerGXMNMRKXZkZYXY3gTjCCBJ/WZBw7DYrgl2PT/BE42nU+m7gATR3mQPtFztrULzePmZ7wTS2ANOTlpvYXQOxw+KLGecfbJxJKU0twlz3oZGjEOpJ9L
  o4EIgPk5bM2nA8MiiAzAdvlObXvBYGd3RDiwEuILLtjeapi9ItWKzj2KpzMVhKuZNZfR/co+QX7p8rnpJEGeMh3bpXHNQFVDpMrlDInLMjLgCGHd4IxS
  R8aCj5ks8VIBMp6DnIYOVYUXr1L8gRsof5qERFO152vJnKVFwrcXCfolSdtZrfBgcalR/VLnqqXqRVt4LNiGvXjyIBDCL4nG3VztCCx/rr1t9XrKSxDk
  hT/7teqz1xf9wT6QIH+aIZVk9ZKclTzJsX+3pqnQjRmD1p3WvXrQ0IrWXCvJCHbKD9raiSKFRGf7Vi5S60ggn2Od+Kn8nmrxVCH5KUeBfocLbr4Prp89
  IQ/bAD4wtYXkXcn43Tj4udBPIAqZCoyOuNzBBuxzhETw2iTU9iiYRVyQ1dLpvn/h8guRedU2tygS4zzqDSSqtUzPsRz7OUbrKnycB4KwFNj8+T8XifSA
  3Q44JAhroiE7yGEfL1E+axsDKzLrBouNhLd2DrZhv4Ph5FQLbk6cXwdFimTfN902SpaBj3jc8oK4DgT6jN3+98FIlk5QWimCPZzf7kV6VwBBezXt7a28
  ueyIuDkshLVd4uKSd2XCQa0gzjbokqazpg3rvz801LSLwT792ZWEbawk6KUtr/MycG9eN4l8zh9hnWcZmTOa9vAijWAjsngXasvcGzinB7ukG4cfVylE
  uf1pVinavwxZxNTT917p5iC2vICHDH5iNHXufIJgpmgcoGVO+TkDDMT1T8wMYzndcC1i015qTeZoT7AiSm3cWE0qbEiXdkLyVMgkVhIXdKGZJHoulATg
  gTq9pDzDoHYApKnuEKnfl9/IPp04CBw3RvOuM2+pZJrFaghPPylUz44oT1+XZPJKTM8fLZZkMiXZSljVEngEEx1x7sbq+wJjIz4R/JUnsk8VGAvqPnji
  mJjGZdqwgCs3mlP5KaH6wGrIrsUmnweHR4lIEi/EKsBkEksYifcWiJ/uyhu6fxJLA2mhQsryYvQO1doaOnl7iliR3niOX2nbFom6LGVZq6JYL8mWHJTi
  nMWwjxJglkGkTZNkj/iq99NGrD9HKQZ7C2fUkF1UyNl38QaIfgc/bBMVKoLGqDKpJ95+1YYxlrD0XIKaxUhBlCeqnwwLUgB4NIr9VWydYitYsnemZXv4
  PoeRD814CSpOkeZsGWGpBLeiduGcmfoUNjnaQO9xMftBbsToz70gF+sFty6tgaIIVINeLvImNT/FE76CkGbRwVw0/9Fr8hYAsClhdGf3EAk+EAL6invB
  ucmiEnTCezCrDVoBPNnmov8gL5F/HVcEHZEPp7DmXz1TeRJ/HgCiT0dZNSTblhsZFDrC/xdEF1B6fV4IZSmq+WfUyPwH
