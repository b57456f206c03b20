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
  KLUv/WBDT4WcAJqwUCBAUEnbHDAzMzOziMzMmKV2wd/WthT5W9LKH2lkpxATw/9XGPrH/B8RM1DriB/H7Plpychok9A0sRlV/TFSmJkJIecB7QEDAtdu
  2O7qtd7k8e+yBq1Bru3F5qxQbJw3viaTwXgRZOhXvAf5sTZHna03p7FKM6f2rW15ijnORG2WOTfnRSDP6dc+BbfUo+qvqAf1cBwHNq/BxG4ymfe+drdr
  RgDG8IvLDxOw81cFbng8nB2eDWBnZ640awm80ou1hRt6UqJ16ZiT1u+Y0z5OjOOmxcoBwH85PPzA8jua/cWAwYMlTcRhBgwo/Hg8/sIgBUR2HOdZr4Ld
  yL0GA+M5NDQ43lUf72KL3/Uux2Sy2TiZsEPD7Yq15YcHdkeDw+EH5juRpvveMTO/hrp4n69pO2MWuzJ5n1ivLSfNrtdL19e8i/VsS58j165c72cbK3yd
  Yrejr3kRZNi4RcBP47Neb/Ff8/ppA896W6VanBkUseW2jgI3EmR6OQLZPvWLdfXad7a4LoPSyS/xLtZZ1q/BeBq3K/dTiEiTg71jYqUsP2po/ZS+bTGS
  NbgNa+TjNY9qoCpD47IyOFjDQjeI2yg4r3kNBmsGnpViosnToAEECDcFfs1r3FYG1ri2L78L62WZy9e8eKPkrly+HaVE1t4r99a2NrL8yE1LijF9tm1x
  jWt7rZHCXbF41ruxLRF7FeBrMrK93tdgXFjPtsveur5mzu4/VvleeV4F6zXmFhlfhYuVbr2xfL9gv2Ft7bCu9LkCAGz7dhSv98YnWoBcx3QFL90zJWkq
  nSIwRjFSLsWv+YzcyEgnN5TP5lqzNGahqGIfCD1QA7H36YE4BksqqqmUocHghy+8wkVrsQl5OgmDlezAVlcOsiEphes+9sQg8ikGaUqc3EDnSpk+RppH
  o9npQyIMFgQXWKPIBX4A4CplnMjvJs/AwA399B12Yz6VsStn/Vwvx4B5TqiV3C3/8t3kvN6K6R8qcywKgu5IkwVBKLIeCcQ5bW1O345uxDmZ4Nob59VY
  7eh31drIvUvCpK4wST5RlGBZnCZokqZIghklkh7KE7ku7TQiqKmiCjaZyzkMDGqSQFEjuZgk1yX9PW6XpdDPgKB3Ne+6rHdB3FzEuK1f2MHBIfMNAXzt
  U8zxVwEEMOQpy2+uJTeV/J0RN7+xcplabjbq/eaN2pZmK2NLYAIK+OuvAyqQ+y6vNYBbdhN7B+BpTwWpaoIPjDxQ9EwRSSSy3kZnZPc9zunSlx+v7a5Z
  1r3mYLr36UjT5OG2VuN1JqAkgiQVNUWSiapgFIkgyXr3vXK1tXcKAiEQVHs6t0E4QUlVEeuRNBkMqXmwOLkLrV07zbOWmUmc2AirKoLf92Ey0a2U/J6U
  sm3Yyf3e+sZrXyOx3gRt3aQRo1sHWUafCmvdd0pRwW6k4GKECgspIRCw3lusmQQjJ5vhASIMzozdrW5xWQN4n1NEiiAIoaiiJFNEijhLfwLBDGMwXwww
  AFuO7Fo761o16VyBHcvW7macUC3P3FpZS6jXSnm7idsT+w6BCov7NELCAUuBB20d6IyIwASIigrr1isU9CUQiHh/wMaKtf1tcQhavZaE7OkxsxkfG2hd
  /2rMLxZWgm1LOUz/XxAIBEIkSNTXdhvkgREEmwpRRUFJFUERSHs6oUiCFQRRMEI9EITVQ0lYMkFsOSBEJOu4Ha1Px80E7oCiQjbFK2bbgZ0zRswJQS+t
  FGxBiDYuRzHr2GLVaOUoXQUEISAaWPDjEVFAxOYVEF7K+W/0gVVVUQuSBxM029IQOEKCgopMaqxgFyhFNHsJhiKJsxovDEUOvWujsuVAADbAbGnv7/Ml
  tO765OZPWIt+h/DOgPWtrQn9XeWGLbn55Sasc/OuBthBkNKSAujgp25rWz46pR28C6vcwvSMGwgjJgk0AAFh8oADtlqLneP6OxAh4WCBL/Z+rUsKQr/W
  ltxv6ZME6dlJuj0LFRb4gTsM8i7Ma39r/Z2EwjwaqK19NJhtezTVYrJHQ2GwRxM76zjMoVoCt07tLLu0ck4GFq+Nm6O9c1ys177f6R3Fof+u510P0i+O
  M6PW03nf3sUNllajYyMYmYyEYpgmCsKooqhI9FAQkkQqaZqqKKqkB0oPVVESCFYRCor6I3oh0qUfkeCMnUY7mTey/Toibp716OV2BuYcY357q1yvka1f
  ouUrwZDrnNGWMcI75dp32DyW8hjpG7FW2xvFmsJ2I15mZHrf+b8tzdfjheXs6IUj0/tfO4u5STBjvdY+VjAM7B8LKrigNdmT6xWbVDhInZFIV+/f2Vl/
  oRPrl6uNYZqjF0LL9HJF62jNpPxme51vxPhCn6/ta8EQ2c7RiNc3XlqdV/tmXWnWFG4yj0r+iEWuYN48pVrtyoVt85VoPMO6jU9t7Mrv3OCY0Tk+7V06
  1tK2V3rta14kTROsIhqQkCRQwkQDpDqtGTdIk3U42LI4AtGnNkh6IEgSQVCCHohJIumJLB5IqDCRqUdCAQpIEkH4QAipCAIhRQSJGziJiFhgOtw0tUqT
  RcUDi+sUKJpAKJ2VPadnTCYsJgk8kNDAgQqqA2AZW3LW0rmOOT8ViiZMRKgiEwQUExH8wJaEASNtwxHYNDwR5nFADNTaxrDOQh4IhTLBXy1pBA2zxX6v
  YHG7T7vr116vsEzsXxgXzLIxnkm3rlWIGie8xPRoEeFWiAkUFd1pRG7iYQmyLbGiO5uwfTcaWLBIBUmmSqogybqYZovCihACE7drOwoS4rYNhTGoc9er
  lnVOIRoRkSRJ0gGzgRgkIiWPxoJxM30z4hKSOBrTYRTIQByCmCFEEUKQISIiIjJCMiVJB2DQfZiTOtY+N3ufXT8AHW7/mtC7smQpZFzQRcls78Y2mWRp
  SmrkPtB8XRQEL7ASNKJTb1xzARrsxctW0SmDyS7qpmhVWqMnilZ0NZsmHxomRsP3Y11+iL5d6njxDPUWVVJD16yvo4iX3Qj0Ih9ZLma6xf2+WH0gp/T/
  d55Q7/AE9gi9OrXZ2VT5F6qMGqohr5gI2Fryyo4OICthSJ58zZQw4A6NS3hlTfiis41++peIKQkdYO9S2q+bG3cc9bU8sDG7XE6CRMMRlch5lMqG8rSV
  YRvG85ZF5a1AQnghu5739TEinidAk0y64SV7icsuokSZ4IDNj0KT4ZVcDVbK6mdGD3Va4F12wdFrbdxIreNj6+O16/+ThZlCyRBPceqFISf0cKhAJK4I
  hkQm5hkKiVQ8klOOeERtW50FU5OoRlaF7nhsEsR36ldJnolGc9+457IxdwLqjd3jJj5n4lWV9TqCvcfhS5ve1r6mPeJMfv6bxAr0bfqv6d00u2FpnJh+
  j/j9vQctJ2S3yPoT0ZlSmvDG54wTgevr7CkFX6mIdGcOeYs2oshFARrU0cwFMGHooALTAD0vZLh/nXHUk4I7xExQ5eZskSvSyuY0E9QMkrZP0JPJ1j9x
  IfFZfVxiJ4aOfwBrn5RwlkQ80EvneEHnSSysobxQ7VBwLaq5naM5KpqmpH5++Oda6SE/dRDnauLcqxZljc4W7g4PV23hMkE84f1gUFYafqBM7CH4c9Um
  GrTxqGvSdEApVk5XaCwIYsi/FPrX2LtqV1HKOWhHb3BbxFWdIwOF5FMx8IA10HeqmrIwbaATGk87gXHHn86NV57V06A0sUcl3IFvLiJ8gxVgicIgpCiX
  z1N1h6JAlLRpV8jbg9dSscMz7sgLXiKJEvBYAawoc06zGYrqpwK/VenCFvQPLy/Gcr5IYhXRkHwyzTUVyku5gF+IR3xopvl1CBxFR5wlFrdgNDCtG2Ua
  mCZ4PmaFpO0RGE6doPR04nvyWBYG07e+A6Ywe1oBRr0yn1o0AMJGz095ztwbj/HsEuHMot4la69r3I4GSbdtQ9O0p8Nb1bKIIVGkDh16aRcD4fIBhb2Q
  Ox0rNAmEmvx5hf8W/B6Z8OCIf3lgCyxrJoLlrekKc6GzFoZkWsfiOG2NPRLydTDUEZIggJ3QQk3Q/767FXdZUcD/ewiw5JK3C0n/A76xb71qoWFU6uYW
  NUk5ERSIV7myLZbY1Y3kl4Mgox0cpH8MYxFxvRhtz0NWG+a2UVpqeVjmQUTnXArhv9XIDmIwfmbA9nEj8c6bUrp44Sa08KJRrZgPrwlzFZD2PunrA0kV
  dwBiXBdoltgFDs0EYzkuxcHazNWzc03U/9lN0w+ahVZ8QIE1VP1jSB2Pzb+ScsZ9LPKaW2/h/THgGPmIdJwH1muEh7dE9ryI0WqV+JeouHxSzCNwgYuv
  NIRy6S2+q9qVkrLzugrYKc6Wrq1Yz2laaKRWSx+6GtEP4raUCAfgH1TalOkfxo5zwnwdRkBS6q+U6uTPUBtL4Roeu2AwINTgKN14778mqEaoTgrNRdD4
  AOifZLTgX8zdiBairWi5aJNoFRJpSPIzUUWxCRTA9ZXNw4Gz9BdNXQpwgoOMJENj6Bpq2ILBRQDPUdHaVDz+JansVkvBI9hqJIbVmAnRfkNA78hUAq5X
  W5PDi78LmFZvtERNK44HbM76+xk8JeIXyPQEYZJXwFK63CpfFGvgL3M2+F74qwPK7SetTE+YyY3JAFVq3kfrD92kYGklP3S+syyMOPlbGeLzKwar0mcZ
  B7BNlUU++1t9wCLlgpFl0vW3Vr3WJVn3RR1eAjsZ/HBAjIFLb5GrH6JGEbiqo5BAEF4UPIGp3iGNAasoKf5HfNBYAZ1ItlcVd9Ln/46svIHjLemLCLW3
  RkD/+itgJF6dLMrhzxz598/KcrZnI+U24hmXtMKNUSoDt3famDgCRF0NeTO1VgmmEv4/7F2IYgnYcLGoqzTeEQ7PPBxSR6a37qirjd87imDkiSpeACkg
  4yBkKIkeUkZtxAn8w6Xsp44WHV0qO6+4R0dN3kA5NfsX0Ck9VWEf8xTzuotA7vL6mwYD01wyOHA+7S+YA47jt8zqFWkiZRhHQUswoVTpjHgiAqAM4+0o
  fAUlW1QZMXcJ/AJ06ppdZzDhfs01UdPtU7nXzxyV1PF5qmAUb/5sU7EpOKfO2yCmHuoNhuauBvEwZK5/fCc5b9PXjpPwKp9pIPmmsh8DUz8Y1aVAWra/
  faRro9Bncz1G91Ikld2IUkSr47vFQWZ1Wjq/5RKMlMnAn/d3WKJ8V8lHCMb1+rSzqUslRBImxt3uJRfNTV7KZtDZTAaSQ8EyhJ4iIlCceFfkmhGwTZq6
  6b3Y17PGyB+21NdLdUUWs1gCp/+lQrLhPhmMA0scNZLLVvzbFgJxviQ/Y45YOGtgxgk6FuLee/lQ0nqrkxETPlL6swmB+0JhhDkY/5xbbjYA2WfQmoc2
  FkHQM5vt2J3UbQQjn6UfYahKyFBom/auKfDmVHa6xGicbkAoV8LXfJcWkr22/MbLR7Wbjj5kektN4/TDbI0EkotzkqZlbMCwhGWFE8qNaL6PGC7xUAEy
  nIObgAJdrX9fZfIEByg+NMaU5qrnSJKFn0TGd8gJD8VLG41Y1d7qpXA6ko6qoSpZ2/ZY3Xi+7nP7IKpfBkYIXLk3LD/CtmuxesqDEeRFKPu1MrDXxuax
  NpAgB5rBmCLuY/mUtMjZ71+nMaf7OAa2O4nsesCgFYuZIsl/d5KftaFBRYQtZ/VW7jfqcC7zep2yU+k+3f6pgPOBR9U2jmVu3gCUXjNREEtWPGzaWfKp
  YnxI/fyI9BOAC4nLpUc67o4MSDsCIWi7CbR9B4YlZs9L+GLDvxD9wv98apmvVhDjqEkLYm4tP+d7jhVHoPUpNP4DyLC5u70jyEWi7jhuQiyoCKfQUOzl
  II71l2baHoZNrdq9jUdmW123lvHv6Vg6B8FTHSnrbFWRyadK7kZxSE1HINsz4C8HrTlmS/99SKMlvZTeRCD705Beue+GsE8aq727hVTuNTEHl4Ud23W4
  rMQ3hHpQC9hTDn0KOkupYeNHgoY6keBdgv48Sn0bK0W6RstFeUO4rS/RRDvnsjDtWQytjIjNdpE8sAFZnOe0ydx7OKfVdglxhx8HFKI//yQfqeo/DVks
  6ov2rkpThFlewEGDn1iaeep8QTBRNm4QMqXwBEPM4vhBZNrYnMZw7RupHmoTczTPsC72Nm5XPxY+pEs4Re5UqCRXEhZs4XkkeixUF35QpV5Sn8KidkDS
  uPYQ1u+V30D//lgDBwujm9y0WkJBmvM17qdLC91nD1hPGZdYeiWGc4oWSjLHkkgkijoS8wgTRSm32Yr4nrAJoAiixL952ZWNGbq/JZGYp4wzbSTCdYA9
  qhgOsVVjJWUnsbmfx6KjUCTm92rVUGQgEQzSG9uI1+72DSk/6ZKBXMi1ZTVp9JxqSBCdd3tHqOgvPNtf+WeLN10xZTdUgbYXZksGlLKVBShGYWiWwaTN
  RLXH+Kr000asv7AU9XAb29OwvpYRWW0YVsSlH7wwiQQojsYwsvcuHr7VwHgXs/i8gd3FTEH2ZbpftQVuAH4jCvtVRgNhey7q3aVTPVjO+aKvdXyAgj5I
  U1vCwFeCrihcONumvOuNRxuoelywwthznk6LF9XFuuRWEDdwKwZ6zzc73wyGTnkKS1hIuOigFc3/d3U8DXCwSU7dWcJFgge0Tw+63sJA0ujEnQDRyI6A
  RmErtoMoeAJJ5muHxQLyopGUopQLYC4Jm2cEoMQT/iwLgdpyfUs3F0X/y6oLmGqfFxO5iMoKFzLV/wE=
