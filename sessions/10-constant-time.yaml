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
  KLUv/WCaR52SAMqmlB5AQGlTHcMwDMMwIJijKG6XVj++NUukiCaSSJCObZKkJJl5asYRX+lfVWfgCtXXI2op2bZGUtmxixVWe+peqyi6JtIB0gHlAZep
  5Uaj3m/WqE1pthI2BR6AgIc8xIDJI68tgFt2M74rYDToetZFPeg9oEiCqEf1kDBGozM2enoGJ3Xpy4fXdtcs615zLN37dCYqQlkWBre1Cq9D8Sopqi6L
  kirKup70kKIJY+575Wpr79bznihi7eGsPZ3bMC7vUdP1LNK6HlhzqZoLxtRAEU7OVmjt2mmetbww/XRChoUbB8AYfqGnBN53XdJrLt/3uQB2xnKRbrWi
  b2ZjUsmmYSP3e+sLr2XiM7mQY5oKY/qdirZubsDYYMzW12rY7urFmAgXsZB/xzRorTblYczkcm3vdzTOOZFYOC9kmsvleq0w9JktQ7ZwwtdpvB1lGozp
  DT7TMDf2bAsGY7ZK206YMZAPa3PU2XpzOlaaObVvbcrT6DiUZdkoc26OBmcWMb0sseW2DgM3j8dz+rVsn/qNXb32nTGuy6B08k/YGzvLmmkwMtyuj8Gt
  BXH1U+hlQViPRloVYrJIyuG2GN9hhkqtB6uxxOrQuKwODs5AoVvEbRicGF8EatAgwsONoXFbHTjDtX2ZaZjGAtuBZ6UWh7mAMVnm8sKmwMhsPKa5yPZ6
  mQbjAsbYdtlbV6aZs/uHVb5PIGYDYzo6RUJm40KVZYFoorYWorFsG0RTrSWDaCxLhGhgZx0XHasdcOvUzrJLK+dkRHhtd/XCzdHeOQ7Wa9/v9E7i0Gcg
  EANhIL3iOBNqPZ33jYHwA6ZV6NCodOuN5Xslvoa1tYtd6fOGArZ9O4nXeyEkNTzXLX29SvdsVU2l1ONBCULJtfg1n5AbCenkxvLZXGuUjjaSJhZ6ERQ1
  L75T0OMYXF1WU6lDg8EQX/AJB62N84G6ysFKXsBY7UlX7tGQVMJ1D3vGRz6NT0vg5OY5Vwn18NFAGZqd/vNwwKLXwJpENjCkgKuUMCK/i7yDAz/003dY
  jflUwq78HX2ulzuAeUaoldwtv/Ld5LxeC+ohK3MwK3ruTBQWvUjCoCrinMY2p29HNeCEF0qOPMCO41x74YR0rB39rloLOQYyxamvOElIglXMIEVF1ERJ
  08sk0gRJoAfk0i6DFDWXdL3mAnEOA8OiqkhqqgsUBAJJf4cbxEroZ0QRA2kYCARjIBE3ByO39QovWLDg8rW7MIMHFjBwPDgQEOwOrjRrB7zSG5vCD9al
  Y05av2OGmwYrp+AhCyBmwPI7mvFDNvjhmwGYRseNTNR97x5CwAD83K6x7VOW31xLZttU8ncG3PxyXzgJ3WWAHAXEFGRToEV3RmH7ajSgxMcVVdQ1XdGE
  XUszVoHBF2GB27UdBhlx22YZhSwsdt9pxSReWAElWFxIGQHBem+wZpVFUvbCAjwcnAm7W53isgLwPqnHJEXvRdJlVdRjkjhLPxK9C2MwXxBAAMYc2bV2
  1rVq0nmDHczW7ia0UDHP3GJZU6jXSnk7itszfgfB4uI+lZiogCXwoG2FzoAQLERYWFi3PqmgPwFB4p0BCyfW9jfFI2j1YhOyp8PMZjxsoHV9SEevXNiv
  3W0Kti3lLP0PeZ7nPdMj9bXd9kBPil7TbEiX9apLih6R9nRG0vSuKLLew4Ki9y7IqriiIsYcER6TddyOVqjj5gF3UGEhW+I12nZg54QSc0bQS2sFYxEk
  jcvRaB0brBqtnKSziF5ERIMLhoCQIEBic4v3LuX8Nwq967qshuoBFc2mdASWmKiwHpEKJ7HyJolmP8GRNHFWYYUjyTciBqJRGXNAeBM2+MyY9v4+f0Lr
  rk9uPoW96PcI7wtY3xqz0N9VbhiTm1+Owjo3DOThddGTtITgOfip29qUhy5pB1jtWLmG6Rk370lEEJgQESHCgAPGWoOd4/pXkJhw0MA3vl/r0nro19rV
  /ZZOPaanZyfpBjVsNHTxYSDRa39r/V0Yl0tlOVCUdFnWQ4KsF1WPa6KoS5KuCXoTZF1WFb3rYUVSv3xoaf2Svm0lep/p0n9M05uwy9BO5o1svw6JGwZr
  aOV2RnSOo9/eJtcrZOsVaPlO8HOdMwqhhHfJte80vgaykrdI14C1WqsBKxMyve/835Tm67DCcna0wvT+1+5ibtO7YExrDycRIz4kQQQTtCY7cr3GyIR7
  6nwej67ev7Pjtoh9hUasX652tLTl6JXfbK/zhfFartDna/te8BOx7Qy4yXaOSjB94aXVYWrfDLJ8yF1p1hJuLgyV/DBCnkRvnlKt9qTCtvlOWMi17Mmt
  nSFxCyVPLezNL0fcOD84eEJnqL1Ljy1te6XXMg0jTRT1LokJE1P1KFA8PNVpzfhhoqzDwRjGj4i+tUUTFEWVFL0pgl6spAmSLh5QuCyQLWgigYqokt6D
  3nuW9LxXIWHiJiIhocB0uGlqnagLiwcX1yWRFHm0rpLOyp7TMyIUFxEEHlBoUMHCagBYwpactXSuR2eoRpIFCgnXg2qggkICqxws0jb8eM0DJFkgR+RA
  re0YO/tAj0TywENaUgmaZYP9Polwu0+769det5iUiH0IxgVm2RbPpFvXakSFFn5iOryQcGuEhQqLhOmo4wbEGOacQkQjkiRJOuNhGCQmqM+myi6ZD6Oy
  AoJQFukwDmQMQ0gZQ4ghRBERERERkZEoSQdv0HX8H5XJCjt6NZN5ALr5ooP1XU2baF/wB2xPQ28RCL24NXGMvhkdE1uKcrx4Vo5xrN8IhccIe+DJzFD4
  exV998pzfM/5WNosY3dhhj475dA9Zh3jSRzZjQAuMhL4xwxHHFcPSmThVEV65wpp2k7ojLioB4o7CpXl6jLYJ9EcaRGOO24phyoILkya5UruCKZQiWI5
  TdcddnF/gpt+9bEIAOezc5XWmXqnHces1sW16TfsOk6aPBLpaRIq4Vixv3SjgFG5Ln6+sSyU7dtWR8q6bS0D5eCBBoKsiNAVBna5dF9HkJkeUjICTi6D
  KijqgS12uL6XQbrAI6BsI3bueesg0WboQHkkRrYStf0KATFuSSHMhQVF69pLgHTEfnAA4QSvcLoE/VDx11iGuaQ1H5vFd1wX5HM8H4ogu66WiuO46GUe
  7Hl+3KuPIROzG1t2jDvfwaXWGber27VulLHvSoTxUM93/0vPrMgufTqGnf2h7jLiZazX/DzUwGheK3D/yhy4/MWcCIgiseCz4zl8sc6dbs6YijM4c9vH
  IiPWH+jnoctz0x/uUHnvZP1sHMpCfo93YNCCre0d+NntWNHjUisjoqQTkKDlRJs38XCfFiMOU6dJUVXR2ftPck/EuQciKMsp80Efc6EN2muOp8dD/5LM
  0IWSca805975T47yO55VSW/7XXcrNdiNE1v3ahmE6A8ZGCJhfaAbw+WZSm4bUTS+TWYB6tvjrdcad+KSdsmxoP0cvUlwZhUsT+g6kAQGnRKF4Js5iTTz
  J7AVSq5MKqIJeeZUIOFWtGhDUvmjHKfrxYKwmgxWOUr2OL8eleZ3MMNCLvIFVUMUEkMgv4tPhHTYwl8o6Oblwr/OLt4Cv74zMZZzysY6EHd8iptOVMKW
  srUHyCPeKiYX5M04XCOQSegurBGYX4oyfwdtiXhM45D2UwAitZgS7UR4Pq1fBs5nuQNRLwwfGgZVMsJDDSSEzZI4et7/rYlg7KJ0YH/p8rd3GG5ThNSQ
  FEg0xeIQr5oxCuRWqbSiL/XSNlwwUJhI3s2ttbUTqhzPe9xXaHWRafGPF10C/+GsQlwsnKOr/A1tqVDqpmu/HMfZmJEIc2qoq53A2ancWqWmsb9PNsXP
  NTUYKs4xFrabpqn1LzMWei12Q6XWfNHSjBMdGvGoK4sSH0dNs/zrTznCQIWjWvdP2NQLyCwz67nq6qIMnq7AZgUCS/DonI+E/KeIQReDQWYGAC1Olxc+
  Ux6XQreUaktsKr7h0doNV6lpHyBdKAYpO2p2YAF6VuwyxMa7waJKFbBMuTZ27hM8jd2p9CBnKQofWCAKsfrcpI4RM4CkWzmOFF9x2q3pHvuxkdaWxHnU
  vpZ6mEvSDg1PWj1s/BNr6p8neoTibvcXEkKW6VI+lIrkwbtzFbp4Kd6SEVSq5z8tEPtbz88UFUT/ght3i24A5kJYm/L+cYPjcY7eAQdIqlj/wgeluGzv
  NNT9I2sMB7Qay9KZsVGU0yIDOidR5GLR+cCiTzJ6QVH5LxYXBQq0PYp6aKtgkUMCYcfXRRFNHddseJ4HzvafYurLhNMxZJIY8qHrIUM02EEEn4iqWKbm
  8Q8mdSS0qT1iXY6gpeaaMAo05NIbQSWmZ2FmciTxavnTqqSWTPGi76FauaQ0Ka8RT8Z3ZkCbdCs/u0p8ZsD/JXgzDuW+j32NgNKuaysvpmAkejMkEbc0
  3SJRUqsrXInFcL7Q/FUmQPjFhlWks9wC2JMqETz7mifAOOTijDJ5GaYWb7IlgfjaH9oAu5L9oEEM4kuJBR1UUQ1ocN1IgMWiu8VjSXMIaWs2S0lWqLMJ
  HBMfoX52VXIWeL64JIQ7xNLSEUXivekFJo9rqMcRaGa4xXNdyPdCyAnpfzWFjN0+qrZVuNTyK/6kzuAoIFLekCpSq5CAJAHgw9YN0SaBE27MARTrVnMw
  4mFHOZm2OqC+JD9FdGlkI1W/gOzA7GDrKAK92YyqnIdYyBH2nzRYM7oecr2JQodC3jvwhaEKmCuV18FHUReLvOtLwmz7XWwCG/8zypyPY7UeBOXjZmTl
  hJzEwYdcMBJsMBUvj5ioH5RLtBMgvs0l4i9ljE9gs0TUS08XO5hMiMqF9jT5RCnwBEvVc2KO6bDhHYtsJzbxJ4wJBPwhdGDIsmrYGbbM6fr7i/Oye+Fu
  /nMaMN8c9+MH6j+dMgg2lgVrP6IsFDr0rNeLLtXw2I0asahO9HWrGDDSktIKlxKTtsF8ur0rSB3SCn2cmrotOwG6aELnZeKUb0nWqOZq2GQqNhAnk71A
  qD+kvUpBvBTFO3s11+YeadN8Ti3POL8RI6eDZXM2ufFyIvD/i7ayYZ3sjiu1jvot+6gf3lY+Md/Pz2hNLCxroMjJGSyEcv/qwxHrQ86aMGGtSqN689Mv
  aEZYAfFnV+N6gRp8Li1g0McYBDAIbJDdxK4bnnr2ns4pKmGsEA8OUdzUbaqOFO2xcSJHEK6Sa56OOcpOoJMU+TTqKhBg3s6ObSx2EGgIprlsJ6lc4gZc
  F1iPaa3HI7P4g1DLRilFcvrBsEI7XtUqsMrfzkTgKtAYUnorWj4s2chXJHF7kpwiKNJCz0qUVos6Ugb6tXaCx9TmzEqk/m01Nx3k/1VmDNg1NU78DiKe
  Wod0ntkcCRHHbiWDk53Bg03QQHfYwZ1cacC5i0SBg+LxobEX2W4MZHYi1+gBtFbOZmBJ3OET90gbJxVBez6bCAT3OuLKDj0jwipfZ3J9Snb+41GB7xDH
  vY1B47mIwxz7cLPJRyEkXMtUZvA/yAqBy9VHV3dHlGIdQXYgkk0OTDQIeXXr8sEIBEUg7fn/mEMXVg3BIwmE+gdQzwMdGxRM60QIvQeiYakZeaUslyoQ
  G0BCstoJZ9CIOixWjoqU+G0XYOV8ncPykdNWsdE2yJiWkdYzyWQs1tHb76P1kRMT9eky6MiT1gts7QAsH26yLURrtMSQkjrExDy5lenmnS2hYSJwQIBE
  QTRSOx+n5MKJnNngTbJO51hO1t1XFfNTlizcMkauXgstnS2ngZHXcF0CFnP0stENTMSYVAMPqd26Rc49HFqsEExdRJjWrjzHcB4AtuCJ90vaDayiTWj5
  /MZab5TW7O6jJMUM7UejoPk4vG8GvMP7hXawWEFbM00/W4IbrtNi1a/CeKJ+lprF9OFGZ4U+YO59L4d3wBIWQQRelBvk9WwAgKXqpn8rK1qFvs1qDXIR
  59iD8vLYIT6xw+okVA4x0MswyDQvLJsYrzRzQ1ad7t7lvhncn4S60YIqBwpBBeqiFMWVuQgMa5OoJHreQc4jjYwbHqj8ZwcHRO6a83wSjLoIkFgnktlT
  fm0IcmdHlRUDElDZVMzL8BiCbLWJFypvLCFjOsKdzs8lwyBLsyRN5178afcdxxnFWeAtwvMudjd2lEXvIl/nTruFctu9VUWTx0WEqZuFIBAYX+AMXDpc
  G06c+7HHWwynwoZag2d5YXEiuDxrImuLkbF/ZofHZAaRcWsArhYQHICIDF2/6MDvMr5164tDX5bgtdsTWJhbhKPYOFNHzgkHf0UTYuGs7YzwZzZdiHIw
  8BUN
