branchwise: 2
title: 8. A real hunt, from source to the hint
settings:
  llvm: 22
steps:
  - chapter: The cause
  - goto: {line: 4}
  - say: A profile shows time at this if, in a hot GPU kernel. Nearly every ray hits, so a jump round line 5 would almost never be taken. This is what branchwise hunt.cl shows.
  - ask: {question: "The arm is a multiplication, an address and one store to global memory. Does LLVM remove the jump round it (rewrite) or leave it (keep)?"}
  - continue
  - expect: {verdict: keep, cause: cost, form: branch}
  - say: "It stays, and the cause is cost. That is good news: a blocker would need other code, but cost only needs other odds."
  - say: "The store alone is 80 of the model's cycles, against a budget of 9. The budget is so low because no hint arrived, and LLVM guesses even odds."
  - view: lanes
  - say: Even that guess misleads. If half the lanes hit, a whole wave practically never skips.
  - view: code
  - chapter: The hint
  - ask: {question: "How likely must the arm be for the jump to go?", knob: probability}
  - set: {probability: 0.9}
  - expect: {verdict: keep}
  - say: "A first try of 90% would have changed nothing, and left you thinking that hints do not work."
  - set: {probability: default}
  - say: So branchwise works out the odds, writes the hint into a copy, and compiles that to prove it. In the terminal, the key 1 shows the result.
  - remedy: 1
  - goto: {line: 9}
  - continue
  - expect: {verdict: rewrite}
  - say: "The second function has such a hint, at 99%. It has the same instructions and a budget of 106, and its jump is gone."
  - say: "These are the model's cycles, not a measurement. The last step is always to time both versions on the GPU."
input:
  name: hunt.cl
  text: |2+
    #define RAY __builtin_amdgcn_workitem_id_x()

    void shade(global float *image, float depth, float light) {
      if (depth > 0.0f)
        image[RAY] = depth * light;
    }

    void shade_hinted(global float *image, float depth, float light) {
      if (__builtin_expect_with_probability(depth > 0.0f, 1, 0.99))
        image[RAY] = depth * light;
    }
compiled: |2+
  KLUv/WBmae2pAArGUCQtkJCReZvODHBSteUTGrINfh0xt6kY98c9DtChW8WwERveXvR/VgEAAAAAAABAKQIxAjkCGqO3/n11GFtamy3RvJb/g6xG42mt
  lnbLxsk8PP7gEmeS8QMOjaWxQN7WLS3+/Lo4La/LP9zdGweCckvqYUy6tumV7uDr+r+qef6as8QgSsIBIwuKuv3ayfhKqkhlq8ych8yDT85EVVZWeiUF
  AU2TBIoi/Qs+ULBxMvRr3o3Dkck0TeZAAUfgHBsPz7V8uMPetGqd1yRXC/iW2GZuJYatBqEVfw4Qj4vWi/tdOzK+XHdqlJNOgYLhf2v2NIBfiwIFDz5x
  4OMKFGD+8PBwLXZG9vU2A9Kf52msZptbdo3DwdE4ODjQnQxK4NvunkIwu9qKSQzn7rr2/M7jt60edl0Qz6p740gbt9rGeW1lZjX5qfztuvXSddd8afZ8
  +xpfl/Wva7n5rnhuDzdOU1URSFOKfdv1IhureU7eazVcxpq0mX7tym369TLPv23sGIJG5NbWrV1jXDCouDNJoMn1bwzmT/F0B+o474I7ETreHkHXF9c9
  vbz1rW49lZv2S6H3/Cz7xuFoJAfyLjwvSqX4fbabtjD63MmyyANyR8K+C4KAqIh4hmvD5qWfxmkcDoklbWiXJuya7/H/SX3RK50mfu5A7sz5eYz+ilF2
  bXt13Lw+b5ymQ7Odx7sDBNl3cp/vO3eVl0t7s2E1WVZp4zTP1Qz7gKpyTS3efOvf/ltu2/XOr7X0fevmv2U0VrPlf3I2HxtWo7/S5z43jrXevTLTWzeo
  +bCan/WjsvnYCBaosSBoLBNbK5/cafLxOgdLyxKCyZh7zm/29mdr68XprZd5MVpnb37+nOHrWn/WtvY4BPq3h9W8t4wwgDtA8mdpZybuz3FG3JLU60W8
  LlZSYpuS/Ep3rMe5c/Gua+xW+xiZs8Rb+3s9A4dz50FrhNZIjKqtckcDNP3c+QG36P372x7g9jFpPWMwvmflt6fM0AFWSCSrkYgCz7g7sPqHQ5ON75WT
  A0EPvzWcddwcYGHyvh9BAK5hFIBDAfyi17vsgAHuANEYe7FfD193gJCfstOZUul5dwqe0rrZruZdWZQ1sep9IINHQqnE6D4QZEUomSpK+j4pfs8Evxor
  aFXdQ0kRWtQkiRY0QWsySaSoeyIrwu6RJqt73uKe3x7GSHtp2HpLa/mZPXy9rLXsGkuEk5LZJIuPRZSSqCSjKAjhjHGaVFBOlo09DH/xrSZSBZ2MpXYc
  HNQ0kTYsFgmi9TmLxvDtiJH7rG0sTmOxWI0l+mdvd3L663rxAwcOZK6l0SJKkqgqRpGKFKwmKKomVoP5jo9M2kxj/ca3war1Og1fqPLINAReNzmpt2e/
  luV+osXTQIkkklQUjKppMk3VNEEJvDV3+bVbqQiMxOjalXbmt7XjIIRgVVGThCMzWVmGOaAFbXxOM77Q6zPe+pJETrQeB6fkZDgiB/opbXfBOWpMkdM0
  Gw4HNDlNkz2tZk/jVFUTCTqZ+7vxyEyZovctxjiMvvZ97rfcunEkq4kg51ksJ+Z+B5StvQuUsl9nGYYq2tq34ouLTj6oZFBKmdD1OZmzKMKME3is9Hau
  nzsEoNxpnwACbvmHP5a+lWND1/es1MhWzaq2ssfIW1O6Pb3fzutNVDL2xREUEawGC+brCN8hJzQolYquum4X+FJMRNwqQctN67//1Qqtw6Kgb6vM9J5v
  v9JxJYT22Urt7c96ydAY+jXuPP5a4L2WSCQCpxglMcZYTVBCuTSJ3IJUTBIN2ZAncVGhP/VLaGtlhLUUDU7xxvnCrQoJszs8tUM4iXmVCFIoEBn+8BBh
  IMK/EuPGXb0chhBWAKhJtP99hUdQXFDTleU2L5IIZ5fCoyRpeJblRWISQdN1AcPX1VhiY8FktyYgBE5ed0u79VZ7KTRvV9tpdzD2WuiMv7XiVge6cm9p
  XC+7w9XdWejqTmNxgF6E2NMNEOJ+ZcVewso/s5W5UxFxv7O4GECgVFwSJNx6TXqQXW+ECAoJAL7nrbuK4JvzU/s+rZOLq87/4Yid9zs8SaQoRt56FHMQ
  gA8A3owAiG8xuaX15ncawxdmHmnaF+fsP3l5rm4rP3PPPZpKjUFyD06X30qIenC6bjJJpChCcGNLY4e/h9vfY96s88GRpsxD3srdnbMJZg+l8unonlk5
  vOWDo7feFXsm+CA/87r5UJ+h6id/lnnYk/Gev3Huno4pt85725J7tFu7TuaN6TyctSdrddu/+TseTW2dtW6Nt07+tuvNUz9b2kzX997D8GzrySmfz4Dx
  eGh98tv54NsEHJnMh7eXd/wGONDxvhf8MUFw1wvlHiNz6cqxsbtsWbr7x77N6miMvFhJrUfxiJa4b+kWLPx28U1xK+bSyTSVZ9j3a9TD8n/YdXUJ5frt
  xETc3zI80rGrhKb7755duX8+d0/V2v62ncM5a6qW2MVafm4g3lD5m3YrrfOp/to4TRRBsZrgS0g+lFDYT2AkiRBCKFZUREkTCUKKilD/5aoqioJRhGKV
  4dxBCF7QdZGxoBJjlFQRhkV0gO5Ech3geN/qDjGCuGU5BV0SGBYSJK4FGBYZlauCAmFRwSCKE1dFhAdRPoUREIpwWURcEhKQFDUWYFQ0qFRc9HUgNLJD
  xQiscDWIgEDBgIjQHS5NENcCDUrlkoBAQeCPAJ8TmrgyKq6LBxGXhu/up8d3WQaEiAwKioSrAqMIHY+OAyR5QBA4IGOtf05PR6AIhmEoxnStUIntZykB
  YQsxKyff4k1Cfv0Y2sU2YsGEBRrT4QhKxhOYeWXnzYljtCvEptWtyx5p2h62nj5dZnWctPOBoMe/9RRTbmmasQSJiAd3AbS9rqOkGFVTnFSIEslEohBZ
  HVpy3G+KirIohX2pQkQhWhMkKBhAaElQTCaJRC0I7Su/5Vdz51WskeXnS4HFvCOLKMJLC5i5gqEhSUjgvKth0be2dpX8u3K1AmLb8sHFhMb5K9Cv4Hur
  3KwFsCJRcTFU09RaN78Dj5/4W7cpuX2xt+vWv2vluzR9j5o5rbpqmZKlxqWwVWY82JmicVGRnQWEQf+Tlf/MQv/GQHzT2h7v1oUlYYWKqOM2nB4HFUM0
  MlKQJMMYs4EgJCYpTWUDXk57YyIjqlwe4zAOg5QjRhlDCCEiE4mIiIiIyEiadD+BAGv5Ppp89ARptvyNSOnCTJOuDT8LFmoIveDKp2HNmnGw2nE+eb/e
  2Spo+rFFFi/SJdCpQMu1prIKbqNdOuwDwSasbDOgwsQxlg0QMx/jB+5quF6+ap/MXdGDIdnARNjZS7OYpzFp8pFGqQpCLfNiVDOB6kWFsW5yvEQozZie
  KinGyE7m+t4dxTHWrc9d/lEIT/WPdDbRIfJicnbEAB6ROMhtDwKBmHCOb5Ud9SERp0VKIOldpD9Qx6UsHDsgxT2qff+aUQ0hXbuDgPlSPbDhrE0M6AcC
  gSKpwdJ+SnZ/1Qk+ba2veYqt+r4iIqvaPxTwYX1byR6OxbuZCAcd6yaKroSw1oUhZ12x4USX4G+6PgPJVy2Np3Ehghmip1q0Lbie69lMFsGIZsSl0X/v
  X0Suc5rhcCY3kXouiemmpItkTuaXKfAFw2/OfTkIHxHGH5XnpcB95cJjFwIWHsTdYdOa3PUXc6kjURfVehE9vCAx4Y8FF61f2uYsjCC0FYzCcR6JLrYi
  2GjsyZ4Iwg3inxc1LiAR/UjQ8fwHGhskdRBhksA7qdraHMe9luU44PrqnbkcBz8G6C58GkpETAdwuIAQxIjVcvQH5tkPx0nkj9i3FQL3P4Lpziz/XLyH
  41zhOgQOSThUJqfGn5G4ipfGT4W4IKoZEyr7tPOPeXdkkEmYR/CqAPtkSbwmYzLFik1tpIbgCFLbBY/TzGFp5DCQcfAQm4Q0FBE+knYrQwRgAdLY/IxJ
  Yfn0cJEq3LdauDGFvDKEtGScsBYElRFlTh4pAgD18uN5MPoNFe9R9RL4DVU6eUkzP7d9S5PJ+bs6jxjMy2Zk1KCg2M31Nnc45b4n/gggVA8aM7pqsuBD
  aGTfMulAWWLKTsDMCoUICH+JwTE/t9mT7Q3V3d8dl2DbtgBqGLbdJSD7X3zQheNN+w1Gwe4Az1z2WSPNDdS+QtmRhG04YB06C9JTzpikrbjHs8inIKTx
  Ash35cnR6fgJZsyWWyB1WAHpl2ip9hHrg1m6t3mE1EmPZkVaPafBKHv5iie28tqARqjUZ9y2DZb9d6GLm03O5WopiVajn0sM8T1EFRJzQKIqQVKiRA3v
  YNvqOGsv/GmNMlhsFhSHXD2ion9XdyvFhyZxmabVeh2Xedxtc1sNaR4o+qoKbWFOM1kIGBsb3x1u4UoqYUNQmXshJX3Qgf/QMcaTLBiBsua4dOvDUIh5
  rSZpoRcGOcp4Yhx9gchvLCaAI4VWm4IwupwcByOKbtNYFDUyjeyQmrl2B25MN1RC/UjhNZKS9HuGPes4vf0sByQxpJKiBeErBBlr3oUN1hisDTwq2nPA
  AfLgLZT2JsRw+PA1skAnEwFoYO6e68Kp1jLiNtGIuOqauIc1f2vbKr+sc2eq9UNZGplAnkX3SPHxozdckbhfZkixuyO2eKt8e8AxI4tcc8iAIDj/Y05E
  6iwecKOvfW2aIJ0066B9a9B90fEJYEFyfUk98Itq97PdqvpCL7ZOBTFZHc8h7Q/DtVHqH79VUU1uMUP7LapGo8L2uYCXOctpJQuQpD6888a56TxWbRoX
  TPHawEpGso9JMabYELD3HTXueEqsoAfoFeJ196RORGTv+PsAac7RII18ze2TWOzwdGk2TPWwH3R/vUekMFwyCyLpEK/5tLwcdeQcgT0xviEsG08UWxTK
  qwNAmn4XgRzsCBWvjBMeAp0mIDzrktjyHPcWJ/N6uD/2Ovana06W3ozTc4KI2ACH2/UP9vhoWkFb4Cwc6gETxy5zJ0SR5Zsd8AhGVzzS1eckDqg7CLgD
  sN4IoKOOPCNRI/OjKh9XsYEoeEifRcemwx9pJROTCVeuFTnmxaAoPbdTm5V0OxqEXCxXHyamnqx9KCs/GoPS49C19gBUAzUFz8yIUFMp5jxXxpUt8ZjZ
  LUNRUhCJAdI5YYJmjMdfZT47DCBwNtBHTffxFvWcCp9nIYPne0O9w2toPyRXZua+dzBFhgY3XeSPE21o53y9RMKhjwuPYBFN0LPfPeizmy4YUDrN+vIH
  qPmOJUXm1wZq3qeswwTfmL1iuPgExmtauV/jhgS9/1R/LFWSAQMW0VP9BQeqLX1lMjFH1FpVxoCh9U36lwbdl2eSkfVJOWBWobnoJv7VQioO+Azy9jbJ
  hajzA+4WpMoPz1496rrHXgNr+F9C/IPBn5OGSR8dfot0HTJP9BZ9/MrA3ZBKUiuGcFfCb9wjPEWYTlyyNGy9NVBOWJof22G6X22ATgt5HGIdwnAGw2Mw
  o2ih1BdwEt1OebcCGGz6RZcG4HlWdBxU5AuGNNcRbm+jmdQo1aKqrl66wUFK0OPqmjFpc4rYtjVR0PU6jRINuAtnDJebU6za8oxB8x1eKQ4C6xDr5aqJ
  W91J41ayI3K6oRjh4wn2tJdqDaeor0j72gy6KpFP4xeB+xt+KLcV9y3kJmwLcIfxtyhTmD7vFekjZLJ91OBxZg1epVUA9inO4r68/D+NoxfDMNT4dW7N
  NwA38rZEXYEM+ZNOB0Op8itm6mJRwScgx3kVdoj9fxxT3fPJldX5vES4slyzyhiQ7c2lxN1cn8yFLWoBzP3ZjYGyUNhkJ5zPefNFYl++ezZhvG2d5YoV
  ZVcb6GVTpwp9pU7n0Q3cywnSxyRCBXT14bEwLpsJrP2NmTTBbsWP9WR3i6VvLtHXtCr/EDUePoX+yZUUUJrfAoH7xBaYJO5kE0xeXF8HxgRIQabNs/Vl
  IcHuBcKQqOgRnZ/OM3GXQFxdD6bQawxlWvECL3lMapLDw2q0w9BN4hB25r6xIKg/WRCqnaZoRv9hMxI6OEERcMv+u655KcbOWuxG9nPAawxFRyLRS1g3
  bmQnxWMU58k5xkyrdJoWxa+EyM0hMj+vlgmftWNem7J8uZD7vBaVGZl5AW5WIKcvJz00foBd6CUQ4/TctNGS0O+Aw5H9YK9Uj6Anrh3aI6OHc32UxPLZ
  CWWQw7OsIMCpBAVJDvKkbhDEMk5eKfGOrFAd7YwbJMaWuXoF+E3IJFFNvFeYdCNCsBIcWfmd2AsGsT1ZheXy7nqZ0Is6fXjOEdtnZvT3M0rC53JFL12N
  QkzskY4v+TOV2AnCmjiw7Uma+DcXuiLHuNUnG9VmLtLg83TDT0mRMUA0IOoBKIJeLqmPo35oJVyqTiZSjI0aG8kGVjtu7QxQ9JrQ91kU3x3ArXncG6pp
  7ZMXX10EqomM5vMydCFbVQdXm9sQ7Wbp73QtEBGid6gyryLK6JWk3AjTKva1AhKqh/5RsZtTYNoEot+x1J4sFrpmS+AED5WTwcyblucyNVEL+ApBCJrS
  qEe3bo2Lryes7vqw1kpN2A5ACXOe5NzrFHK4phr9hTbhXoiyzSWuT8znsZBlQg15l0cD2/qTkc/wD0PEcY1JbQ9XGwBSFJrieH+kP2XuqVLgw+3fhbJb
  QhVzcpddK8GtxnifcpsKQTVIPxiPhb15Z8VfzE+dCpfICOr00IBMxiLDUGumwsx9gI4fArVEqi4IjpP0UVX0i0M6kVxebYb2Yf1//iqUTHgs3jelKck8
  6m7/HKTL8wYD47RrTcFCQ71hneBSTQ1rmYcnEdFypFZBb0QFezacMzzC6+VhhWtVraJ7Q2l3eWbHf1CqpHJToFD7bb15l9269th/OCOyGu2IJV3ldj0G
  nh90aMFJ/5MMoqbo6k0NH9hBExw52qg6rt86rZ7fsdr8KC7gZMaNX+E/9Kui2tc8CnbbgPszOp80QxRg8akT/KCDM0rhAKJkX5FvWCwrt/2yvMDlz3EI
  eQTZ2PA0D4JpOQHNVwNFHD3/c95c0EnBTw9hzH2Re/2/BeQCeoCimgzDtVJwlOQ48K54Tiz4YqOzBE16qnT2IuoXQHT6Ag+RAw8GjlIue4S/IpdfeAHQ
  3CV0wYLzhVZg0eLTrKbfkADuJageg7g8QIcXOYFuQbZAwC0TXvfUE1WwKKGFdsAiV6TbcmAdqbKSrrxbvQXBIuFWi03kxIPc1Lg6CAzpnEn4qxWeRYYX
  Hf0wcYfU5Wsnm7wOA0SCFgCt026NwDgJSwdYLfRlnXOY9CKNSJHcfrvRnS4uQerKWYFHdvQ=
