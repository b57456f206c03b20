branchwise: 2
title: 10. The constant-time mask that becomes a jump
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
  - say: "Only the loop's own jump is left. Keep the output of branchwise branches --format json, and --baseline tells you in CI if that ever changes. It is no proof of constant time."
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
  KLUv/WC7R72SAOqmnB5AQGlTHcMwDMMwIJijKG6XVj++NUukiCaSSJCObZKkJJl5asYRX+lfVWfgCtXXI2op2bZGUtmxixVWe+peqyi6JtMB0gHnAZPL
  1HKjUe83a9SmNFsJmwIPQMBDHmLA5JHXFsAtuxnfFTAadD3roh70HlAkQdSjekgYo9EZGz09g5O69OXDa7trlnWvOZbufToTFaEsC4PbWoXXoXiVFFWX
  RUkVZV1PekjRhDH3vXK1tXfreU8UsfZw1p7ObRiX96jpehZpXQ+suVTNBWNqoAgnZyu0du00z1pemH46IcPCjQNgDL/QUwLvuy7pNZfv+1wAO2O5SLda
  0TezMalk07CR+731hdcy8ZlcyDFNhTH9TkVbNzdgbDBm62s1bHf1YkyEi1jIv2MatFab8jBmcrm29zsa55xILJwXMs3lcr1WGPrMliFbOOHrNN6OMg3G
  9AafaZgbe7YFgzFbpW0nzBjIh7U56my9OR0rzZzatzblaXQcyrJslDk3R4Mzi5helthyW4eBm8fjOf1atk/9xq5e+84Y12VQOvkn7I2dZc00GBlu18fg
  1oK4+in0siCsRyOtCjFZJOVwW4zvMEOl1oPVWGJ1aFxWBwdnoNAt4jYMTowvAjVoEOHhxtC4rQ6c4dq+zDRMY4HtwLNSi8NcwJgsc3lhU2BkNh7TXGR7
  vUyDcQFjbLvsrSvTzNn9wyrfJxCzgTEdnSIhs3Eh31WWBaKJ2lqIxrJtEE21lgyisSwRooGddVx0rHbArVM7yy6tnJMR4bXd1Qs3R3vnOFivfb/TO4lD
  n4FADISB9IrjTKj1dN43BsIPmFahQ6PSrTeW75X4GtbWLnalzxsK2PbtJF7vhZDU8Fy39PUq3bNVNZVSjwclCCXX4td8Qm4kpJMby2dzrVE62kiaWOhF
  UNS8+E5Bj2NwdVlNpQ4NBkN8wScctDbOB+oqByt5AWO1J125R0NSCdc97Bkf+TQ+LYGTm+dcJdTDRwNlaHb6z8MBi14DaxLZwJACrlLCiPwu8g4O/NBP
  32E15lMJu/J39Lle7gDmGaFWcrf8yneT83otqIeszMGs6LkzUVj0IgmDqohzGtucvh3VgBNeKDnyADuOc+2FE9KxdvS7ai3kGMgUp77iJCEJVjGDFBVR
  EyVNL5NIEySBHpBLuwxS1FzS9ZoLxDkMDIuqIqmpLlAQCCT9HW4QK6GfEUUMpGEgEIyBRNwcjNzWK7xgwYLL1+7CDB5YwMDx4EBAsDu40qwd8EpvbAo/
  WJeOOWn9jhluGqycgocsgJgBy+9oxg/Z4IdvBmAaHTcyUfe9ewgBA/Bzu8a2T1l+cy2ZbVPJ3xlw88t9YRYqLLrLADkKiCnIpkCL7ozC9tVoQImPK6qo
  a7qiCbuWZqwCgy/CArdrOwwy4rbNMgpZWOy+04pJvLACSrC4kDICgvXeYM0qi6TshQV4ODgTdrc6xWUF4H1Sj0mK3ouky6qoxyRxln4kehfGYL4ggACM
  ObJr7axr1aTzBjuYrd1NaKFinrnFsqZQr5XydhS3Z/wOgsXFfSoxUQFL4EHbCp0BIViIsLCwbn1SQX8CgsQ7AxZOrO1vikfQ6sUmZE+Hmc142EDr+pCO
  XrmwX7vbFGxbyln6H/I8z3umR+pru+2BnhS9ptmQLutVlxQ9Iu3pjKTpXVFkvYcFRe9dkFVxRUWMOSI8Juu4Ha1Qx80D7qDCQrbEa7TtwM4JJeaMoJfW
  CsYiSBqXo9E6Nlg1WjlJZxG9iIgGFwwBIUGAxOYW713K+W8Uetd1WQ3VAyqaTekILDFRYT0iFU5i5U0SzX6CI2nirMIKR5JvRAxEozLmgPAmbPCZMe39
  ff6E1l2f3HwKe9HvEd4XsL41ZqG/q9wwJje/HIV1bhjIw+uiJ2kJwXPwU7e1KQ9d0g6w2rFyDdMzbt6TiCAwISJChAEHjLUGO8f1ryAx4aCBb3y/1qX1
  0K+1q/stnXpMT89O0g1q2Gjo4sNAotf+1joYl0tlOVCUdFnWQ4KsF1WPa6KoS5KuCXoTZF1WFb3rYUVSv3xoaf2Svm0lep/p0n9M05uwy9BO5o1svw6J
  GwZraOV2RnSOo9/eJtcrZOsVaPlO8HOdMwqhhHfJte80vgaykrdI14C1WqsBKxMyve/835Tm67DCcna0wvT+1+5ibtO7YExrDycRIz4kQQQTtCY7cr3G
  yIR76nwej67ev7Pjtoh9hUasX652tLTl6JXfbK/zhfFartDna/te8BOx7Qy4yXaOSjB94aXVYWrfDLJ8yF1p1hJuLgyV/DBCnkRvnlKt9qTCtvlOWMi1
  7MmtnSFxCyVPLey6+eWIG+cHB0/oDBntXXpsadsrvZZpGGmiqHdJTJiYqkeB4uGpTmvGDxNlHQ7GMH5E9K0tmqAoqqToTRH0YiVNkHTxgMJlgWxBEwlU
  RJX0HvTes6TnvQoJEzcRCQkFpsNNU+tEXVg8uLguiaTIo3WVdFb2nJ4RobiIIPCAQoMKFlYDwBK25Kylcz06QzWSLFBIuB5UAxUUEljlYJG24cdrHiDJ
  AjkiB2ptx9jZB3okkgce0pJK0Cwb7PdJhNt92l2/9rrFpETsQzAuMMu2eCbdulYjKrTwE9PhhYRbIwKE6qjzBsQYZk4hohFJkiQd42EYJCapj6bCMJkP
  o7ICglAW6TAOZAxDSBlDiCFEERERERGRkShJB2/QdfwfwcmKS3olk3EAuvqigPVdA54Yvig3yALtX0Ug6uKGxSj6kjRKbNnK6NJvGcURgDE0HiP/wZPB
  IQYYKScvkqf7IndgcROO78UZBX01Sf+YdXSUPHo3gryAS/IfMx1xRnWUyI5TFfFOJtxpOpEfYaFegO9TqJyry3ydxLOkIhK3u6Qer6A7mDfhvbAjGeEQ
  jdE5vXWQYrwfTv67izUW9mfCVaJzAHbtOGezd2sT390bHKnkESmtWfgO2Yr+6C0VSrW9+v3WUmkOdVvuKUE3tLwUQCUEkGnV5K80sOuNvsRBBPqMky0A
  ORi0itV/tjjj6F5m6Q7PgaRN2l35zuVFifiDyIuy2UrZRjGE2ujdhTDVGB0FDA4G6Rz7gReEE7zi6ZIKRIVqb0aukpN/aNbkf7cQr3s/fEJ2HZwquHOC
  DD0w9Ox4vyBXFk8PR2oef5/E0dY6eSd3bq2JZJqghIPD4e++roKmnJZI1bGrNThGzyO0xnn7DUU5rIa4AvfPzL1uGUcnok0kVm52dR5X1qIrzxmkmgzO
  2P692IjyZ/V9aPY89oMbWAQ7b9/NBrJgr+E4GKQgaKUH/HQbVsT4pBWILskJSNp24uYmEArIihOTqXdUeldoRgCcvKfgXYOIwyLLcIjIUCgH6ZvN1eUB
  f6Pm4u+Tea/k5xj9JF15zqdW07f42HuWEs7G2dZvDU2iKM9hDNNgAfg9A9VZS447KB6ZWMbBfQ3xxnOVduaEBrF40EaM2CocDwpmT6gwsAQG8SJ14Js5
  i5T0J7AVSq5XKqbseOZUHpFXtCRGUrnGHKfrldqwmoxeObP32JMMMkzvYiGH/oI6LAppJIqAyK9y9lyZljy+xKMnivatsyi3AEYgjhgLqGfCWgi7PqAm
  opW0pfxaM5QRn4oJuzguju8RwyV6FtgITCFImZlH4yIeE3BI6yGQkWpI2XZiNBOWPmPvw9wBqSdGDAmDipjlKTYSQmZYnJ7zT2tFc3ZVOTK/uvrdKwx3
  aSHxJQmkTbk89KtghAjkC6rs0tbbAjuXOijPIO+wFlj6G0qW8ySIL5x6ZILGDwsog+XgrCIGC8+7K/2HugR+ddOwzxznbJxRqEM20N1iAOwEzKtQU5m9
  b4bi56p6OKfOC+vdkCar9VddC6wWKa1ea7qoWcYJD4141JVFi4ezrl/+9bg8KeDpqK75N2C0IkrpsPf8slpxHm9bUDuBwzZ0FM5HQv5TRqaDwTJrBgkf
  t5dXvqnXRambJ9QlcqvOYGoNhqumaQeQXlaAKBoFuTYCDQt2DUDFhWFRpZQwTnJXdm4T/J9dlPSStyAqn00ACLT+L1jHEPNgUp0eRxNfdNgt6h78sZHR
  luY8wr5IPICL4i5mW1oNLPxj6ZTPGzzCf4frew2hyvVq30q5J2HSOUpdnhR3yQgu3TOWGojdrfljigyhv8Xtu4h2gH3hxiZf/1TheK8Tf+BiknqSD+BD
  +VG6uxv6+xwrhgGihrJ0ZWQryqHYjt5JF3BBaH1g0ScV3SBR/BeLi4Iebb3CHvoqVLQhibBj2sKIoo6rNjzNA2frTzF1ZcDpGTJIDOfU5QwDCphQBExM
  FahM/fJPliLS2tIecS5HqKVGWkiNe7r1j8wlrGdnZXKSGL3Q10qllkjB0v9BmVyChMT3iDMDf3ZBXEIrm7qeQHbB+oH4NKZu383+JkB5rmGLL6YhVLwj
  fAm31G6bKHOrJ1pJYzjfa/4mGyz8ascq0lk+AexXlQ2cndUTsE65wGOZRFZSozP4kkR07Yc/wS48fpgkRvEl5ZLOrriGdLgu1HJQyc/hySI6ghS1noUk
  KbyogkeOgZA4uyo4Czwr9grlLeK1bIQq6b3Fxfj7EVTGiDLLb/A5R/L9EWQH8X4FhUdsBcr2KkxK6RV20snkaDh6ZsiK1CInIk1Q/GH1QDSTgDiXhgCi
  cdM5COKxqyKZOHqwToyfZpRppAJVfwD2gPwgaxgKPR2MYpiFWMmXvZ9yMCK63eFk+L0OYV478Dq7IqArRV+xD6IUu7GrQ+5M/j3YBCafMog5H2K93gj+
  4kJkpYQIicKOTAQSDDDFDx8x0Q6oE2gfAL4LJJoXdUx/AbvO4bxHd3tMyYTjRG9U6VQ58BRPNffl/Dkw8Q2Tbb9gwM/YMgizB9DEUOXV6B2yzAjy7zbn
  bTqD3b98Gm2+F/ejB9ZvkjIefJc9ZyO6Lho63K/Xiy7V8NiNGnGoTrVlqxgy0hJQHJcAk7aveJm9Y0gN0mpdfBEwJzsZ6YINDszELmufX8PCZdgE5G0Y
  J7u9wKk/vL1KUKwRxT36NdfiHNOmeUwrz3z+E0alg2RzZHLDcvLw/4m2smGdrIkrtI7aLcsont2WPTFPz89ITSwpa0iBExouxFPv7oMR609OmjBBlUqv
  d/PTL21G3MHy5zbjdIAZehYtYgIHeMTgEtgmu4WZJox6Vr7OLSvBWEGdvLNfx0WqilRSA3EaRwBUl9GMvBNlE7KTIfJz7SCRgMxmhd8YbjhiPIxyZSeJ
  WMoNaFdYGmm5x0dgieNYi0coSzL7g7NCcbzKFfDKu9HEQFGkIaT1VnZOkmxZp0jy9pGATVbYVNtqfFeTAtKFdGgtBcfU5sRapP5tdW4axP9dYgTElTVM
  /J5DnFiA8ATQvIgi/251/5Ofk2NtQED/2MmbWmkAeCuJkIvycaOxFdkPDGR2ejPqQVorQaZgScLBI/fmTRcVkT2fnQj0ex32ZYGYkWOVXGc5PmVu3vGo
  gHeY65LKwepdkQLb5vY0KYQyFB5vNGrwP88KgcpVRxp3QJRaHFEbCN9NTgz0FomFe/nxCARFIM38X5lDF7aG4CQJpNoDKOcBHB90Q+tEuJ0HpmEnIXmn
  KpcXKDtAYrLOCWfQkCstXsZFlfltG2dnZZXD4pHw1npqO/iYykjXM5lkDNap3eVk/J0TqPouSXaEWVsLPHNAt7s2mBRC67UkQMlZRCWdviAz9i6Xoc4m
  +CBIgkFmpLkPp0ThtJxpcFaypmM8F9a9thbyQ5AqZxmjVrmdua4uJwEAr3ddHpZ5eLYQbiZ2TgoD36iNusXOPR0ixBGmLkKY1K48T3g/BPfwCfdryg2k
  4l1Y+Xwjfe8U1uymAySPDG9b2+b4O7xvDrzD/4U2sNiAtjRFP/MEGd5pZVSvQni6fhabxPwxRWKFPmD+RT8HZ4ClLWIEnpUbpvV8AFCpOtaTNStWhb7N
  agh+izn8UOP6mCJO0WFwUiJPGgjL8TUNFy5DjFefsZFNpzsvcg+O7GTiu3mxSqMLsWJxwZTEhVwAdmuTXBI6pyDkkUXPLQMkyqM7B1LuzRl8Eg49Qk6g
  h0TC6R8rNLmxo88KgyeWnHzMZXgXgjS1zZcqDxQlOz6CndaMFHOYfTNJWuqeeG33TY4yibvDEzjzLnIn5pRd7hKC7pbgCnXnnZVcE8dFRFM3iyAAGD/g
  DFg6XB9eHPupxxsMp8IJVYFndSPxIbS8aqJqiyVj+0yPhfmMICPGClQVKGQDEBtf/xEDngX8tfEKc9726LDV41gyt4CjvrFjhs0dBnJFU2LhX9vZ4M9h
  uijlYCAjGg==
