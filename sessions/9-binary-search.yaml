branchwise: 2
title: 9. The binary search whose cmov turns back into a jump
settings:
  llvm: 22
steps:
  - chapter: The surprise
  - goto: {line: 8}
  - say: "Which half of the array holds the key is as good as a coin toss, so a jump on line 8 would be guessed wrong half the time. The author wrote it with ?: for that reason."
  - ask: {question: "What is line 8 in the final x86 code, at -O2?", predict: form}
  - expect: {form: branch}
  - stop: 1
  - continue
  - expect: {verdict: rewrite}
  - say: "The line under the source tells the story. At its first stop all goes well: both arms are cheap, so simplifycfg makes a select."
  - chapter: The pass that undoes it
  - stop: 2
  - say: Much later, x86-cmov-conversion looks at each select in a loop. A select must wait for its test, while a jump lets the processor guess and run ahead.
  - continue
  - expect: {verdict: rewrite}
  - say: Here the test needs a load, so it is ready later than the two values. The next turn of the loop needs the result, so that wait is paid in every turn.
  - ask: {question: "The pass concludes that a jump is faster. What has it no way of knowing?", choices: {How long a load takes: "It has LLVM's tables for that, and they are what makes the test late.", That this is a loop: "It looks only at loops, and follows two turns of this one.", How often the guess will be wrong: It assumes one wrong guess in four. In a binary search it is one in two.}, answer: How often the guess will be wrong}
  - chapter: Telling it
  - ask: {question: "Now you try: make line 8 a select with one of its remedies.", goal: {form: select}, why: "The hint says the one thing that the pass could not know, and touches only this line. The flag changes the whole file."}
  - apply: 1
  - expect: {form: select}
  - say: "With the hint, the loop has a cmov, and its only jump is the loop's own. Time both versions: on an array too large for the cache, running ahead can still win."
input:
  name: search.c
  text: |2+
    #include <stddef.h>

    /* The first place in a sorted array whose value is not below key. */
    size_t lower_bound(const int *a, size_t n, int key) {
      const int *base = a;
      while (n > 1) {
        size_t half = n / 2;
        base = base[half] < key ? base + half : base;
        n -= half;
      }
      return (size_t)(base - a) + (*base < key);
    }
compiled: |2+
  KLUv/WCF1d3YAGrWuCYykA4RlQcT6CNTqUJB9nIkivJcesKRrxQW5CQLSoMUYcu2JJENKD7xKRoRAAAAAAAAABBaAlQCVwK/M9Y+/Vb3rXO1fIDHhVxI
  AROH9ZRuTYA/zWx1KwCMREpQvtei1CDpJAmnC9a0FyZCG19559b/2bKyK3Es2a3WiVDEwX5Jntt5FFx8kIOcfDKCLookBN2asfzS4RzvueROm99W7LKw
  P1M67dzfMDO2ODc5qXEymmBzgZpLRWxaNS2mKzh/ziTVeupc9KSEz+3q7Us0l/ubsVykHN30FlPXhY7s+3NrpoEm5rkrs3hW+PqtL/RneU/M1r8jGMa2
  afVm1kuqw17vylpKT7snU8E8ya2W8xRfp04w5yLv+w6ubPo17wsTOdCfJ9vJv/NTLq4cSFouirVPOa+1l2elEbugtXVazeXCMA0Mb3jDdMcbGH5ztj9f
  HDh+necPv+5gR76Cqt0vFOCX4W/rpNJgDuBbu1/IgwcNj5rH8QcPKG80GhdSOSZVnq8f0x3HYSZmUu2JVTANJveGAd7gvLl4CyfAKyw7JxQMd+CvJ+Xu
  zjSS4m+1TPPaTmti8tP5k4iuu+YKY2elF1c+Xc+J74qrneFdPWb5yK3b1oyKRP6adwKBmZgrY8m0FsSujAJv2nO83T3XF9ddZXnrW32iN8NUJH8FW78Q
  zK7esp5pKqo3nWU2LDO+hIKGZVaW2aAy7RZeQsGzsdBncNsQG4ZbmG8t5ImWVU9L5ViqSjODW6Dg64k0CBAmOJyiwKvODN68ANwCdlXOUEyMZVXKNMxf
  1cLO8EgOSXJNLZ741r/995xs1zu/1tP3rRP/yQQzMXs+ZVbMBYqJ0V/pX5+Zxtrs3pnprRPHXJiYryqFTuYCRVejydpiNRppqRpNY76VYZUjnfyWtXHG
  HItqXo7kVgybeWsHXwbSGIgDBjLZtFacjHf1FMdOyVvn1ouBOL21cgEA178zqua9p2v4iy9Df562ehp9hp6niQ/clq8APq957nHtkaLb1bR8A7PEe9+K
  dxQhFJ9jiDA2jsr0i87F5lpsKpyiTrCXpElGkYQinz7L2z0wNo/VEHpiAyvZdX2r/RcZHIQNeiNl8kUXFFONq9Dc+N75uC3JaryO4R0M2hv4BB0Mbp+a
  1jP1mmvtNa9hDsdfdb9VreOB04op/qC8z5zUZuBNfPBKv5La2EzpdPiFTM8xcAlFGXgD4MHbTAa3/voDdxvBmvrfaj29lZtZrOYtAd0mLWeSz1UnQtNz
  D04tepjz0+X8zvDFtHNP6hdyzRu5XCyQi5YkVQ8pY6bglB5bz8qhJzY2akYOKvOMH4t6UCqV7x+QahJ8zKo9XiSrh5utgh4OUtDDQqurTi+1XvWAIgUf
  eWMOSUaRgp7HE+GrKug9oPfE+XgilCJ0jyeh+R6tku6pRR8NZ1xtDfkqZ1i/peauKv2M3ezCqtWiwpZyfk+bVY9pi1u3zablOHhrR9OJ7cVXxRONYf8W
  DbDMAmNb1f3XZNc8q4O3MzOdVLtWtEPzrDj4NnBb3+ro7GKN4Qp3s8xA5iOtNl+cUZz/mqRoFL3oIfgSthYpZOPMgpbwSddcIBWrqJBQ9GADUTio0Xrr
  vCoYCIWm8LV4j4E0DAQyMZDnj82qVrxBgwaX5nozGRfyGMAdT7nrzE6Kv8aTil/MnKfT7u7u7u7u7u7u7u7u7u7eoHNWfYbwwYq+EKQ0KLknn3szRw+a
  U+vKOhr43nNNa5LME02pdMIKby6V6eiaI5o+Y47n3H3uEXqzSAOUoARB96TWYJRPg89xhru7BfWCitDngZ7Y4mtNitK9CN0D3wM1B8nokSJIPpB7omVO
  8WHkg+41HMdxHKfRaDQajYYDHW+neU5c14vn9+Yt5na9q668rS4qj1zkT5naqc1wRYGNvUV1+hNJfQgeQ3N5yZ2TqqI5iWLK8m4uzK1gio3lryzvHkyT
  xvB2rv/C1VOO90toRt26tb7ydDjet9K/OZtgJFal7VN8VT2pi/X8zFRvYDi+PhnJrbRWT/XX6EHS4+ID3Tko4WvRvfZAKEUJvSg6Fx1PbC5EGD3JNdfi
  EyVIygiC8oHxeTB60r0GJcnJJ4ocepqLEIzuuece9IkxoT3JxVaSnMyPMb+4M4rcYdATNWNnOLesRoiQoE/VXOmPoK2dD9Y6WOAUb5wjfJoAL/aE4Uo7
  45pUJvGcgwOECW80Hh4P/hLObYzVe+HmJEkyiCRAzz7lJ/gDRIR8InlOqoqLEFsXwh+MbuVZufAYyEX2iXGAa+Ca16db7YWQZLtaTHtzYS+Fib91Ql1A
  1+t9euBm+aobo6CrNwykwWXPUU8vcAy/uOr8FK/8zkp9hCl/lTEGtloPEQQacJgQgSCCTy+ZGWPX68ADRAQGvqtbt65UOvDN+aN9n1Yoo/hqDC4wyCrH
  a6Dzs0+Mi4yvv6ytlepe6P9sUVqydXa5S1Xz35f8zSJpaTTvtW40lisVl8ul4nJhfLq+mFtb5Hm5rr4hJPRE+Fx7JBlBUHyeCMrXIgdBCHqk6CIEZQQ9
  zxMfGCOEz7VHkiRJRk+EED7XYvPm73MPRtXDYkzhTUUwRtEjvifBBkFUNGVlQSpGr7IiyYpkhM/DFkUHPa5FKTZJgvCRDooi90SxufailBCU4gM16N4T
  xYoH7/g8BVNT67eO5ejXzdj1YtcSl1ycofw7z8zCthb2XWfF553+ON/TL3T1C+EOhrsJCRWgZeYAHmzviRDBwe1KPRiRmkcoTEQQkFChPQeljGACKT88
  TEiQEorkc9BzDhJP9MQItQhhBOF7Uob0ra0WL8qvwZErzpY3PKgZDJ8mv/KDD1BgwEmS5iBhgqSuQgLSe9yDDBAJRMRWRU8+h3MRDLjIw4MC7o431lNn
  1wrKEYLggISkT4QgCSIoPGTJFDHoxmHT0KKlMRwD1vqrKtMUdSFPMQMSyzX/1kk1r31xtuvWu0pQIvpCKijc6VuqRauukuyQ5wMXwtY5wcDODg9ESHxm
  YWIUmlegT5kS/xYF/fsCAkV6ESRF6cVteZ8ipukcLPPaOqOAOuzXloWbhJ4iIrDJgMQEpQ4H6PrXzFZkoQ/piwvwMDh2ZjtXSqU5gFvte5KUEfRE+JzD
  NL4RST4YQU+Ez128wp1CAAF8cujn/NbnLKHVL7ij829dpwfyVK2qJ+sr5K0p3RmF/ba62QESE/viBwgHpgQkvHbgLeYBDzhISOiq6yQCX4gDHm6FQM+J
  1n+fUidILKqZ9wRBX1vcCUHy+UK+qpUJXUG/xpjl74U4HA74nGtQSg/KqEEeX+Tgk+61J8nI3QOH1ajTRvwUOodmZEQkSZJ0M4MQGCSczKWarPVUD/PR
  cnEwHAnlOA6DQBCCEAghhjBjCCHIGGKQGaqStEljpo7DCbVyLnuR8w4uNJgmAlDE9jKYxoIRCoNRZ2LREbnZSFEqtUC8xKrZaWF46ensogdbe4RB0dmz
  ltCe22WtoD23Z60wjmMh/3K8helEGlfrvZGcQRag9Yf8CI+/kdHyCIx/F1n3kZ/jW8cnmDbH/Nll+mGRmeBtGV7sbgPQHHaKBv+hqf2U8+DfLPdLgfsv
  +y9E7JPlHmj6Ek1Tgmk6f0Y+3UuJaon/54GujA+YmoV9JkNFNNDynwqNkX4tqapTiI45g+3eRXexKe2i6/LoXUhu/qaRiatp/rHc5CxvEHxHERxdNFrS
  iW6jJKfkTNr63C0WQ/K5Pzrw8S6aTq94Jb5VYiLfX5cefUd6RIWryhUkeBbWkvv6gFTPQOZyjh4KLAfoiYNl8HrUhEIgxyrauhgkrwLqRTQltx+ZLV/C
  ArSTVIoN+QGfgmKXMGYAkkXiGeOpPHbOZO1UIXkSTmK1slAl/RRfl1FS22IUkbz1pDPws9jhb6EeOIvja/FdJZPx0Z6LagDp9NqkryEqsEVp+0//Rt7l
  ptCwEGwSSQlsPb1PzNlOm9cjSfpLC97bpRrCdJAlw6zGpXS2LOIpgCtldYXniZqAuukbh1qE/DJxGOW3JvcYOvJ0UWz/2PltdeYhUDRxX8SuJ/tWCQyL
  0x0uptfN5Ojc6oSRCyCtIMgM81MGQgNRvm4BEXr3RSTWuc/TuqMIAboW5jR2koy3h7V/0bgF9LfcjpsPnFwfWt4hISza+zKvvrCA5YRPZSXPq3MHVJuo
  ret/sgWpdnZYYQNmLBaFmIJoqutxSaC+W7y7nI5BYkm+dDhVCyvGK2qtafZHerGuFPdU/W7rsZyQIZ5KbcuBlQGi/LazSDggaJI4yg1h8hyawniEbxxI
  MG5jk2QK2C7vpIL2Fu7SvHwzglUEeF1laFh1Hl5elh6veIZxAHPdNnu2TIPHPyGwOxWtE2Ytjc8uXcQ137zFEYYB/kqMORDj46YfFNzzroU/d6fah11h
  YVIg6nNSWylaLisV3kvvgF0eqL/h6Z5bBUyVF5RgDDFeKzX4HHuey+qyHOxr7eABO2F0cdJ7zgKHVv17MrNT6I5zgKbxVfMiYUrfZYpb9PMvateiWdq1
  Gr8mIgvn24FCz7MkoSI+eZ2IRQlbIRYkpjmUSoWJ5NaBp9TzZmqwS49iS675LANXkOu3iZmB2/STvCXPMetXb+/2iY9N7ONTYgJCFCU/vhA8qEsN+4q2
  EPbDXbUIlfmTuvsAHQZ9aQjLHx3PL1eF8ulqjk+VQHUaq/KMHA3hl6ZCnrejvU3xSP9C3etQ8RZwBBK19YwEN/5MPJr1eQg9M+3Aq4y+z63vDCAY8Qxa
  9Mm7LxYcBrOl2lh3nuQKttQzNZArxIrd2czCC1tbtbZaORkWXMiyDmH9pLLKRLltydpC3JHCHKt1tSysi6VaFCxIbDBpi8IJqV9J9N8MeQVfHFxLRLm6
  j5iYUODpg8AYlWw9UcQNSKWM41oRu0K2Rjy/Hl3IxrtLPI8fTBu0LYse1zH+ckzXAHnyxk31hwqIPeVC+VYkJPrzC76XayWlpbmgd5mNnL9mHrj7RfMB
  v7WNOOvf9+kbNZw4DLO4eU13mm6xEWKlUHcYOyrUbuCPFwY67/5NkgKaIadZHDE7LS64TwSZ6xpbR+wPKcrbbXfbSOYFOm2M++tKdz3DkNWkhHgXHZpp
  2FmMvWrEwVsdBETZku/tM0/YatvSHJp7bgqFhXnwccfOM1tr5jsnlBif9sOnkfJ8cwvRyXMAtkQMoVgJQ9HsKzAk0PWF9uYwe2mkypfNYbssd2/L3tmz
  rMx9ZWoWVQYsmLIeyihjOXyyVeDcZAC9KbRQkv085sKRTbouChT6784lUVwMWMX85s+PgcUi+NCNka9TP+IgrxtKo3ITGrmnvuzaL0evOBOnbV+oZ8hE
  xIePy8IHNCL7pvneS28w6BSUZSTZPQfkKXLn1GUtWfuUSKu7Mx8NJpmKag2QiyUOhtKHfyPqImk5GF4+SHJ8tZA/pmxXl4CLLmA4sL9zO8K0Kim+3ZnU
  0XEUSG2vdQw04sEQd5iFDuI8vFYdYGMAhGm13BqzXx6kC6oMZ/7RiZ+VC2gNjWoCnyYH8pg0tbSch8LRqkibSCaYvLheQHHR5yE1Xa8qnC5y3g/bNrBR
  AjEz5KF7461YUkPcGIbq8+jsLPHWplftSapQrKgmREnMASs3fpV2qpaHZb7qn1Ypzkpg4giBLeBv+czoGxCUGv0X/WFz8xmy4KokcIgE+YqF1rrSRcYr
  xFcpFr7cMrwYB+bHrUqAP5za+GcTVdXo3Nh8tiGlgbXECF76dOgJT++jpLJ/T5828nSjoShm1YBiQT1laS6uAqFu8wMFtS7eIXq+DBu43DxgX/XV/BRP
  IHv1ReagUcUmK+y6UQ+2H4z5+75d5v/X5XYfxxZBHKuEiY4VB9rHpadLoSblIqTR4XQQw/N5PYsTvTSoGR3Cl5H/NEQFZo15RfmehnZ8EGq/8tcutaRy
  2mnfXEaA9beNgAsc8FzwYl+Cbe7ZXR92Pi2WI9SoVY0GBXPxZNN3AT0rPuD+YpobT81pZybSW2ek1kPTSDUwIrf9YIWsDbdZHoeo7NJ5zrlpJtjV7NEQ
  yIcOBdTJDHQOwjIlc4hAwGprDBgsxMj8+NkgkH1E8hBUczDKkDZrBNYxHNMhvz2ig0PZgdsDVc9NFOEMfO0GSdHp64aMGQD83IxyINP0YSKJjLvsa3g0
  iA+4Zg8JclZ0iNUfP+SQt5Btel8Ha9MiinAsfE42JD758d1452H4KeLMAzPe92HhUMwkCrj6jBWRsGxW/tYaP2wF2iz/H2v40A9aKCcaRXVGhfyAE+2t
  /S8nW9MvFtB590L99PakeVSA30WQ5csTQ54Z0LunRcaDoDK1jf6DqxFpWeLNjEftTMnieTj+wDpMfHlMNvAPLQpYMFOpcKamSRHSL7ffTzYPulI7I47b
  7MHwaAy7G7U07k4onSsWDoyZyJXpgAKqqEMDDt6wlD6OHDvFif3UsHtl/xH1V/ftPE/lp4jbhI6EZqHnV8kCdj8y+rAp4IoItf4lXpg1zkcYBSjvU9Pc
  cfmtSochdOxU/HoORJrCCeNKLr/+fbOqbg8EdysHI+yWns1cFOnPhgg1it/umh5fTXjLGn6ZTj3hn6SoiL9byH6C1XVwqrNQg07gmOvVFWEBFGbeQatX
  bVij/RC8YYfw62AaK5f9irQ6uCy34cLYYEILAGRF+sHTc6+c843KviHsEhGAFHTpFHpcRFIvzTVC4iTHwnjAKeuM3Irxyk2eqqQwAYsM38wOAkw4zaHi
  9mXhLCrYO09nTn6yZ+mFilQQgUnJNG654T7LD0FpcAEOjwywoJLtgofCYIJWZV6DjPtzYANWaLc6aFNlmyhppfgrs1tDLiFFHEJuhp46bOGcFE68yxRr
  tMaZMzMRrhA9ypRtOmzAGJjGZXfsg0bIDt82y3YJ3eO5CVKFNIhz+m+Y+UNvY5qIUK6O9naoXYkZqbc4oWbvfbgsZxGxn3x1uSBKA9ZIuHQH4sCpDRUc
  gL5v1RtBY2tghSCy33hr4km76oT1Av5bhMd1pEVtJUCAFAbZN0MEwcAxnO2Inb5uj0Zrtu9okGlL1SUK9vfL2LtTwEilZAUonoN0jPPsLKICgBNDHbDQ
  CRwoJdhDSl2M45b63pxcbOUAV7O38+jCZTMUNTjzO3/HDcuFQ3MJfANXGJ6CmJcpowNQKM8pbWnn1v4h7Ukad/s+4TVTkxIvOOtsiVKYmQgZ9BKPpI0A
  xtQpv9WvqXTtT81bAz9yDK4hU7jgJM3fMYCvxYnltp3jk0N3h6olTjhd2pPW0tZRohu3yaHkIyDJhEpgDqzlhbF95kCGcD74RJcnEn7jcUOSj1OPGV64
  DlefEGEA/WUcVw+9aOfsRH2kOGRY3eqWxAwUeqXAtbfWCSY9H7xgT1huJdwyzTYhPZ6SGWA4MbUhTZMK8wOKSTlR4gEm1COdpi8Wgt6c7K1mHa8tNF5o
  xgiazijrZIXwd0QU4cCzZ0eRVO+RaDaDxpBiiMrY9AOqGqvi9y9PyFvlKxOs8/MZKxAVjNWzXZ0WQULblYVFfbndLzCSBo+0PdrM2Q2ODVWjfYDbJOfb
  J5AKkETgZiiQegw8a7fuwnapLkRTcLEaBBHHryJmyvMoO0yRE8LhDgTxfbCv+avWQTb1Ra25cKgbesizksbFvl8IDi4KYN01eH/moW4S+y97kMhdSzGH
  bIeCAyOArGi3wJlrEdSrFqMyQ71ChvoC4W/TMZU2IB/FUIbrVtvNfqSHtfgfianakmjEKPYTZm2QHdYEdAEQDr1O2PKo5WdcezQbWbu24b20Fa5t9+q2
  DTm69UYMwgmS7ZM2FeST3i+oKoDWpyjd+HLzZe3Ykgxau5iUrxoYUNShOB9GHlmmgTa1d4khZjM/qecA1jChw+tIndtEkAwVcMrxS1Z9JeNe3J4AkPXC
  NP1/jNVD0M87B9fpGzLV6jdU9fjDu7rhtfzRwr7BYxzmu4YmUHiYTeuBzvdXTNSus16oRIH542E9mDrilnGzj+ovlEcVIOyZNaGNwEmW3qlIf6nGzY6Z
  mx/82iS7jQZy6T4Q3qDUtD2cByDALtnj0CL08HIfdF8EZ2NpZankuIUmKUYwGrx9eWW2ZIoS5pjvkEi7CibSNmiL/04eTet+FcnZrIIk415/ggkGhGFv
  0sxq0jMIEFs/yEFQgQi6ONwdDuaX+srj60CayXGZsEZAtlnfD1NieaAldT5RRCECiuE4MIFBhCjN6WbU2QLF6Tdm9DcIPOfuNaejsK3a3C1500XRq2uD
  iGOr1YA4qOtEgPlgq1qwwq4+KuoDZc0C5nAG/0qDcpi2DI1aQ5UNoQ26YX/mvvnA4A1En/34YIn+gEIRU/FZdoPYJ7a9UG+1ZwgNA5xHPbgq+JGtkFXR
  az0awkRZo+VBYFoK5iKYlLQZgsB0ZKfPNODB+oDETtZt1ELLUKQ1Ipai9YdAAZK5Aj+DDJOLjeKcixBEbathxem7p3fxFrnCg0jL4b3LSFccOGonF8Bj
  86u9Fbx07v58q+8StH4sscDkYWy6DN0cZqfUG+zZMgeKV9YBYTE8jTnEHcx4go7fdbenxEDWuOUNbsNV/owbi9Aa2qBxuYGFcW2quttIGIADe66rMTSq
  Jylj542UgPB3FmRzInjm6hl3tdtmrJ1WRtwM8uMmuDO3dINpic/0bwku11kJFePDOpCb/tnPfZShalJBahNufKvjMkkVUMvVBcPZcVRYX20lQByZ7cPQ
  LPJodPW6Au+IqzcaYQP/IywotIwPn0AHdmWpIEphDde9LWdf5jbpolww3RwYYZSW7QZwi4nWjGVtlutyoB3MRUbkj7lEwIuNcDf3w/IOOpkaxGDHYD6p
  sDCH0jXHKtk+kjKoOFk4wat8sqrwqq8IXRekKxjwbQDhV6V02q5F0JaA5ARLnpuzAp8xCGkPa26tKsBhQUmeRa9keSDw1wWJcmRtwYpYAkUlsobs6RYS
  Fh2MRX8bXVt/fURWmCQOGWJBmNzi/S0iAuU26gVdYBApWFjZJVGJgyA2GgfDPhQjHojqbZHakGtlocsMa2SUyjGZcLSVS82kATgBR5XUMet+kwqHgA9U
  AewU+5EDKvMyMWSYf5Uy4AhObWQBBEM7iaUCHS1NR5V/CeU8NSSHbCbuORTtQ9Gg20OyzNB0Kvkw8oOUltYtM0ST6AoFOgzDYnEUU8fZ6pC71iKJlEfh
  0/6+eT5/rb9jraVnhmfy3ME0KYQswOrW8f+1WWXbYXR/dJNXkxkSGpCVTzd6td5Y71/wkixtbzJANzlbUS2ASYcZXELSVVN/1ND8Bw==
