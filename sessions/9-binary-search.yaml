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
  - say: "The strip under the source tells the story. At its first stop all goes well: both arms are cheap, so simplifycfg makes a select."
  - chapter: The pass that undoes it
  - stop: 2
  - say: Much later, x86-cmov-conversion looks at each select in a loop. A select must wait for its test, while a jump lets the processor guess and run ahead.
  - continue
  - expect: {verdict: rewrite}
  - say: Here the test needs a load, so it is ready later than the two values. The next turn of the loop needs the result, so that wait is paid in every turn.
  - ask: {question: "The pass concludes that a jump is faster. What has it no way of knowing?", choices: {How long a load takes: "It has LLVM's tables for that, and they are what makes the test late.", That this is a loop: "It looks only at loops, and follows two turns of this one.", How often the guess will be wrong: It assumes one wrong guess in four. In a binary search it is one in two.}, answer: How often the guess will be wrong}
  - chapter: Telling it
  - ask: {question: "Now you try: make line 8 a select. The keys 1 and 2 show the remedies, and Enter applies one.", goal: {form: select}, why: "The hint says the one thing that the pass could not know, and touches only this line. The flag changes the whole file."}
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
  KLUv/WBM1d3YANrWzCYykA4RlQcT6CNTqUJB9nIkivJcesKRrxQW5CQLSoMUYcu2JJENKD7xKRoRAAAAAAAAABBbAlgCVwJOf2esffqt7lvnavkAjwu5
  kAImDusp3ZoAf5rZ6lYAGImUoHyvRalB0kkSThesaS9MhDa+8s6t/7NlZVfiWLJbrROhiIP9kjy38yi4+CAHOflkBF0USQi6NWP5pcM53nPJnTa/rdhl
  YX+mdNq5v2FmbHFuclLjZDTB5gI1l4rYtGpaTFdw/pxJqvXUuehJCZ/b1duXaC73N2O5SDm66S2mrgsd2ffn1kwDTcxzV2bxrPD1W1/oz/KemK1/RzCM
  bdPqzayXVIe93pW1lJ52T6aCeZJbLecpvk6dYM5F3vcdXNn0a94XJnKgP0+2k3/np1xcOZC0XBRrn3Jeay/PSiN2QWvrtJrLhWEaGN7whumONzD85mx/
  vjhw/DrPH37dwY58BVW7XyjAL8Pf1kmlwRzAt3a/kAcPGh41j+MPHlDeaDQupHJMqjxfP6Y7jsNMzKTaE6tgGkzuDQO8wXlz8RZOgFdYdk4oGO7AX0/K
  3Z1pJMXfapnmtZ3WxOSn8ycRXXfNFcbOSi+ufLqeE98VVzvDu3rM8pFbt60ZFYn8Ne8EAjMxV8aSaS2IXRkF3rTneLt7ri+uu8ry1rf6RG+GqUj+CrZ+
  IZhdvWU901RUbzrLbFhmfAkFDcusLLNBZdotvISCZ2Ohz+C2ITYMtzDfWsgTLauelsqxVJVmBrdAwdcTaRAgTHA4RYFXnRm8eQG4BeyqnKGYGMuqlGmY
  v6qFneGRHJLkmlo88a1/++852a53fq2n71sn/pMJZmL2fMqsmAsUE6O/0r8+M4212b0z01snjrkwMV9VCp3MBYpaNxrLdTWarC1Wo5GWqtE05lsZVjnS
  yW9ZG2fMsajm5UhuxbCZt3bwZSCNgThgIJNNa8XJeFdPceyUvHVuvRiI01srFwBw/Tujat57uoa/+DL052mrp9Fn6Hma+MBt+Qrg85rnHtceKbpdTcs3
  MEu89614RxFC8TmGCGPjqEy/6FxsrsWmwinqBHtJmi5ERpGEIp8+y9s9MDaP1RB6YgMr2XV9q/0XGRyEDXojZfJFFxRTjavQ3Pje+bgtyWq8juEdDNob
  +AQdDG6fmtYz9Zpr7TWvYQ7HX3W/Va3jgdOKKf6gvM+c1GbgTXzwSr+S2thM6XT4hUzPMXAJRRl4A+DB20wGt/76A3cbwZr632o9vZWbWazmLQHdJi1n
  ks9VJ0LTcw9OLXqY89Pl/M7wxbRzT+oXcs0buVwskIuWJFUPKWOm4JQeW8/KoSc2NmpGDirzjB+LelAqle8fkGoSfMyqPV4kq4ebrYIeDlLQw0Krq04v
  tV71gCIFH3ljDklGkYKexxPhqyroPaD3xPl4IpQidI8nofkerZLuqUUfDWdcbQ35KmdYv6Xmrir9jN3swqrVosKWcn5Pm1WPaYtbt82m5Th4a0fTie3F
  V8UTjWH/Fg2wzAJjW9X912TXPKuDtzMznVS7VrRD86w4+DZwW9/q6OxijeEKd7PMQCLpsR4+rorokx74UOkg9FAFuYeCbJxZ0BI+6ZoLpGIVFRKKHmwg
  Cgc1Wm+dVwUDodAUvhbvMZCGgUAmBvL8sVnVijdo0ODSXG8m40IeA7jjKXed2Unx13hS8YuZ8wySjNzd3d3d3d3d3d3d3d3d3d0bdM6qzxA+WNEXgpQG
  Jffkc2/m6EFzal1ZRwPfe65pTZJ5oimVTljhzaUyHV1zRNNnzPGcu889Qm8WaYASlCDontQajPJp8DnOcHe3oF5QEfo80BNbfK1JUboXoXvge6DmIBk9
  UgTJB3JPtMwpPox80L2G4ziO4zQajUaj0XCg4+00z4nrevH83rzF3K531ZW31UXlkYv8KVM7tRmuKLCxt6hOfyKpD8FjaC4vuXNSVTQnUUxZ3s2FuRVM
  sbH8leXdg2nSGN7O9V+4esrxfgnNqFtdX3k6HO9b6d+cTTASq9L2Kb6qntTFen6u3sBwfH0ydP5Eciut1VP9NXqQ9Lj4QHcOSvhadK89EEpRQi+KzkXH
  E5sLEUZPcs21+EQJkjKCoHxgfB6MnnSvQUly8okih57mIgSje+65B31iTGhPcrGVJCfzY8wv7owidxj0RM3YGc4tqxEiJOhTNVf6I2hr54O1DhY4xRvn
  CJ8mwIs9YbjSzrgmlUk85+AAYcIbjYfHg7+Ecxtj9V64OUmSDCIJ0LNP+Qn+ABEhn0iek6riIsTWhfAHo1t5Vi48BnKRfWIc4Bq45vXpVnshJNmuFtPe
  XNhLYeJvnVAX0PV6nx64Wb7qxijo6g0DaXDZc9TTCxzDL646P8Urv7NSH2HKX2WMga3WQwSBBhwmRCCI4NNLZsbY9TrwABGBge/q1q0rlQ58c/5o36cV
  yii+GoMLDLLK8Rro/OwT4yLj6y9ra6W6F/o/W5SWbJ1d7lLV/Pclf7NIWhrN+xWXy6XicmF8ur6YW1vkebmuviEk9ET4XHskGUFQfJ4Iyug5B0EIeqTo
  IgRlBD3PEx8YI4TPtUeSJElGT4QQPidJLUrNm7/PPRhVD4sxhTcVwRhFj/ieBNt0EoSRku0pR2cF26Qs94+CT6NHsmQUHfS4FqXYJAnCRzooitwTxeba
  i1JCUIoP1KB7TxQrHrzj8xRMTa3fOpajXzdjV9cSl1ycofw7z8zCthb2XWfF553+ON/TL3T1C+EOhrsJCRWgZeYAHmzviRDBwe1KPRiRmkcoTEQQkFCh
  PQeljGACKT88TEiQEorkc9BzDhJP9MQItQhhBOF7Uob0ra0WL8qvwZErzpY3PKgZDJ8mv/KDD1BgwEmS5iBhgqSuQgLSe9yDDBAJRMRWRU8+h3MRDLjI
  w4MC7o431lNn1wrKEYLggISkT4QgCSIoPGTJFDHoxmHT0KKlMRwD1vqrKtMUdSFPMQMSyzX/1kk1r31xtuvWu0pQIvpCKijc6VuqRauukuyQ5wMXwtY5
  wcDODg9ESHxmYWIUmlegT5kS/xYF/fsCAkV6ESRF6cVteZ8ipukcLPPaOqOAOuzXloWbhJ4iIrDJgMQEpQ4H6PrXzFZkoQ/piwvwMDh2ZjtXSqU5gFvt
  e5KUEfRE+JzDNL4RST4YQU+Ez128wp1CAAF8cujn/NbnLKHVL7ij829dpwfyVK2qJ+sr5K0p3RmF/ba62QESE/viBwgHpgQkvHbgLeYBDzhISOiq6yQC
  X4gDHm6FQM+J1n+fUidILKqZ9wRBX1vcCUHy+UK+qpUJXUG/xpjl74U4HA74nGtQSg/KqEEeX+Tgk+61F4fSqMNW/BQ6h2ZkRCRJknQzgxAYJJsMppqs
  9VQP89FycTAcCeUwDoNAEIIQCCGGMGMIIcoYYpAZqpK0SWOmDr4JNW3ugNHTES4GmKYCUMT2BJhGQhEqgNE4TNHL+dkzUXB1LmXEHvk5A+sSC9S5Jy1/
  4QHKWbP20JJbZa2gPbdmrTGOY5F8W2/BdL8CVPxFhbUygUPk/XlExo/I6D/C4+9F1n2BR/3FcP6lzTN/ypn86MEi+NR7A6GUd/WMnaLBfWhrf+Vc+D/L
  5VLo/sr+CwH7ZvkDpYl6tnDkqN8iI/eX9vOP+HQDSjwy+z8c6MoPv9RQ1GE+KqiAhu9RicX3/AM8zIN0U07YNl26l5l2Lj0uj2uK/C7uGYcvk/jvQTkA
  /YKMS18kheccJTkmJ9W+5sRiMcSaW6ADX+mi6WmKV+RbJSbyHXPp0VSkRyaIqlxBgk8dLSEXHyQhe7bT9t1Qtv7rEweUwctRE4qDHLP4yWJ5vEqoF5F9
  HFYEU74h60TycQYcegbcYwrrYYBBHr9cMtLG72Ocn9s+5nFvToBrSRVIjbXFK3hMFSzxCMlzSH2TJyiGiVaqunSTV6CNkhjk4z0XZf/9xITBuEbpulaF
  K6eKK87X8Ksi2b2CjoIzhAa9xzNS41U5l+UzcuU0gveyRfHoV7IYZ3b5kxEUfPppaFcbhvFpZ53LvnqJX7SGY0TryIVozEfy+6UzBCHSVG/Re4EZvHpa
  LN6m8pjuMJm9c+0TxvxFtmaRmc5PABCaMflCoTon3fv0r5uWZ26HJAIcIxw67DqYivdrI023R+/Po46b8CpI387v2EIL2hN0XqrYBXN2qbIBRXQ5MCaa
  Fib6d8RLqlZ52I0Bn//elk5PVMC9XjaubwbtJqdjkXiSLx+i3snK1tXr9729vN5dJ8x7iN/tVjc/6N260kUfeBoBkaHt7NYEChRJLGVAoDhnszMe6jdu
  BMyZsWmZAp4nmFGDvd2l9B4fBmC4ATRTSTSsQkguN6OHP1Y3KZFcGszBLPniAS1E5k49ixZYk9ZvCwfhsj/ecV3TAIsgVgtouzijAxTck66EP3cn2oc9
  YWFSIOxzUlspGi4rDd5L79CuXqifmQmPWxFUOReUYAgRVquUthx7ntvqsjz8n+ygLhuhuOGk5ZyFEq369WSuodBd5wBd463mBcIUvcskd+jnX9SqRiNg
  ayx+vUQWxbbjh55VSUBF/PIyEYslbEUsSE9zKJUKI8k1GE8L6B/UgJkuoZYh8+EH8mGk/2g0g695OwlqiqP2L3vgbRYfprCPG2Lah3hJSn4VPEAX5fvR
  bQnsF6xqFdr58/b3wToIftwSFj+6nn9HCWTSyhyRaAP1NEilmTkawh/9hYxuR8M2xYc+J3XvoeIz4DQWjPUcDjT/iXY04Xvok4d0qAyMPovyvYZ+AFTu
  PnrnA60pGODZ7G2sdZ7Ep7bE+TVwJsSKqdNq4YVZOlgarZ1ECy5mVYewfFJZaqLcphxsgdlIYc7VWi0Ky2JZrQsWIwaqtK2rKdevJPRvhrz2Lw6tJaKB
  ut9OTBCw5EHglUowP1HyBoRS7kNteLtCkiOOWQ9QuB/dWSSNLqYNtD2EHv/4ffFMV7Y8FYWF0wMziJ0D7j0pcliqiQd+y7gCfq951rvc5skfMb3a/Vrx
  4b11h/DQv/ukEJEaXsCJu3nAqwmFstE1ShF+jMknqJ35j6WMmXd5StJrmwHSYl5iNiQuWIgIMtZsdR0pYeNLNxfHaiMMr5f9D+TUDOLqzBJXGhdeLvGE
  0ogyupOpQQB8/vi/fqAqgmee8AMp0ujPWGl8hb8LY2G8ziM/Gd0dh5YAPBVBB8HjsXBeEMdTBU8hF/qOuIXiMNdaSCwyC+3NMHt5vMqXafN2GWDZlnVF
  Zhmb88rWDFUG7JmyHvIoY9l8slX03GQAlU1ojyT7Kf7SkWliq9hK6N6eNaK/CLBYstvP+cDSLtohB0C+TGrE2Rxa14wWZRlRFrmsKAEcKd0uzye/jE3J
  LIdfTpdSB7Qg+2Twdc02mHX6ok8kyXXgwTPET+pqnAy3NCRRJ2YaPVg8VTbtrDZWKoxcHA6rbR0pchnObBtpq9XerBzbrmFCFV22wpG/J+6IQpUkF5bO
  bkbFVjTXXgMhyEMMdjZf9ixEJQRWaV+LcQeb1bVtrJQ8UxeaMsHzR+c2eS7AWprpsh2abIjXUrFpWXluI0bRBJEQcwIFe1qZRZiXdNm9fKS06GQ/fNsY
  ldZthh9C17b9se0NujAZqsR7Y/TE+6kvsicp/VfRhhElAa+rnJFU+tofF7px1UdEpdh+gIm8AFuTv2W60V0g3DDkL/qDPcJnyAZX5L8h/t4r0ljrShcZ
  t+RepXh7eWZ4KRyYGbcNAf4AaSOaTXBVg3Ij89mMlAbWEiNM6dOpJzy4j5LK/il9iPEnFm2jnhUDimH15KS5uAt5us0PvNO6eIfo+TPsi3LqgF3grGZG
  PLGU1ReYgwaFTZzCdbvJry0x5sH1a5n/q5bbDRsbC2JGsUq0U5pZX5SeLnqalBchTXesQaquhPUsatQSnh70CF2YTKdttcu3yOvI4bRZ8XEo+Kqea4kn
  nekG+lIgr+U2qoJciIBwgB8bq2IGjLlS2CYTscKdHBPHIUPESCL7zvAyWfXJY3ul2xxUjnEbQ386Q+Qb4kZJgLVy+4H/sdm4yTp10EI/zlzPN3PLmKbP
  BkE9dCigWmbYOSwblLJ9BDsrux+AupAA84OEBun2+d5DSOZgRCgp1Gi4YpBPmiB7UByMhgS6RlQpFyJ9OOD6Gd4Wml4N5AkAtufiIAKXpf/mIc75al6X
  Y5/+D529JUhb0zCcfeQ7w91GtHW8DtImQAxyMfjsA4UYjMVhg/EDZPWHP0RsPC6Hg6CfySVQijJSPlHJjP2iJZwwC58Z/CiWYg/2tYzlZxQRGBXcA0/U
  tDZgnOxM+qaAzv5F/C9/ndxpleWdtuWnh8McgQLyrKR2eJz+mH2Yv1GWEqGVLOzJ0SPOcrKTZz4JGOGGpzCI/VQJQSXhv+GCvNw2P9k86KrpDGRQsu5R
  wzVMYtXotwjC0FUx2hhnxJGgLuqpozxNtJkaSnRfWMy3JJY/qd1H8kcCvDrreamUxyrQIXS+FI2eqSMLSP+abpIFvZX6MXlQduVWR6PJ7WIv307rFSUp
  e/Vj0NsEM1oRLsOtfBrJoLwSfVPNr7xLIyzr3E6EPbumKGZv+wm1yK94dAa+jukZEVpoTjzyqYxoXrp0sxGCVSQ4eVlojE6CmnNgRUA7VAnZt6sPw1Df
  rrC880Vz7j4tKkOcjuQLPyyD5FLXgLiFInRNwsR38wmfe6DauMHhUgVgOzhoY/RMY69uzTUzcTbPzLjBrb6Mzor9ymFPl1KQgC2eZ2ICBSec1lHR+7L0
  ERXvnWe8k0my5yuFCiqI8KRkNb8E4LRlcZwSpOCAXoVuEJ/tGIdgMV21ytggrYVmJAGLcXy4KimlzjEx6Uwgi6OGbKJDnU4iQh4yamWdjH64YIxltObM
  OZEIbnANws82LTYwTkwLpjvagqFkD6k2QLvivsQ7AKmiGsQh+m+Z+UNrYyqIYK6Oe3t5XM0ZqfA40773YbgshxExn3x1uRhKA8NIuHQH4sCpDRUcgL5n
  3RtCY2tgRaCynz5r4kq77oTxAv5bhMcVp0VtJUCAFwbdN3OExcNNKKuAnX7YkkgLtu9onmmL1iUdzP+D2G+h8E5fwwqYfAd2hv/sTKKCixNDHbDQiVwp
  I9ijl7ow4Tb1vZTYmeYBrqp/75HbZS/YNLgxuS+Pc5ULd5US6w3MLjxlKb/wjJQAbTzn2tLmtv1DvSdp0c3b1Nc8BkO8gKiza7okkzYk/IGRdItRGG2p
  7KSqptUpPU1ui3uo43HdnOGOkVDuDgG6lk/83/w6mATBdKjacPrjUpkEhLaizdW4Ph0Mj/A0plV6LbAuO4wwzNdhEPJAhCMkQlzlI4ckLieNREqpO75+
  wnECYKZxiBS0aYgzsQueIrNhrVUeib9Ri3uN1v79E1yepXJBHFoWytcyFXbmeEQmU3VM3ztanWZ19hsKSz2BmQHByONO2ytxYjfH58ZZ/6tZg3eIYzkz
  J3L0mIWgGRHQIHjWCaJgerfZnULWILdvyImKw/eDuiq/4vubS4jt+ZcRy/z3GzMQP5bS0aSmsUja7crBqmS77Q+wCRyftB92p1kGh20q0faAZ+qXWicc
  BBCCCGBYq3rpemputALz8jeE/+CAmioRl6kimDB7lBZM2SIEw602ljsKV+P5x0Eg9xXDWaEVNIjQuiUfFO+/UZxYJNS6a4D8ynPXJO5f9iGRm5ZiD7EB
  BQhEAJlTyxRn3l3wj5pOT4c6YswVAgE/pgkubUB+FMMZrlttkU2kheugvxdT2JLQtlFUE2bhnR2tAXSBYDx6nQzlUctPOfQoNLFW7cN66Spe69zPbdHy
  p9VrGIQSJLpfcmq0T3qHUFXSrV/WBjH8pnlaAjs3lMBKUl4VoKB0l+JSOLnIgj7baG8AHJlN/+S2A06pqQ3vF9djQ0VOAsMmLjTB/G7GlLEmAcBZC6L6
  L7KqB6c/Pjf9RzEEQb1oGG/HV+GCU6+VRbryDbFxkHON55OCALtIB56vrzTBo4nzQimKxC9P6+HLEbeUm31UfyEAqtBgz6AJSwROs+BHoTRDNW53OEx6
  zNc8GWxUgEgXqdAGpabVdQ6YQPreFm9L0KaXfVDq4piNSotLkePWnusxhuHgBUtpo/dTrDG3bI/EGjcUcfIDM77fZ2hak+p88AAHEd+l9oD3yHQI8IZm
  o2cegxqhdTs5mxWgQYVHngPRJVRXFj0SvpmWylTdBaLN9jyYEpQBJKszWSMQIlgMnxNTDcKoMkY3qU5WKEq/Kae/QZhzTq85Mor72upulTdXlP5qGUQ2
  tsoNiEPcgiDeA62z4NM7K60kBigLC9iHE8FUg3L+vchEHxmyWgFyDTtiukHtnCs2pd5xNJ+V/kQefhCODqdYoRwAMdQspK8jaG8QNwPehwPQJniwTSvL
  ogsvRsLIXsBjUICzfPlFNgr+GX/BaMhbLyTF439A737TuqmFr6HoZUQ5owkPoQFYcQU2g7Spf9zenEMW/IoWZNHTd2Hvwp1yqWmC3+EdgnGVGrjVTjyB
  R+dneCvcdO7m+VZfJZn9GDOB28P0cL6DeXYP1+PasxlnFg/RlfBpeGA06U5780R/+uuOkxuXtVZ8ObdhiD9TiEVoFG3muDTEwug29eu2Vx7AOjwn3U4G
  1dsU8/01Y6Dynd3etks+1nqTW7LaFL2KlbC2VPx4ez787YhgiBAzrdq06ZpxQvNcs+Zz06z2g40SvU3CQxnOjeHPK+Cpsr62seAbUUfCq0+qPJ+jFT12
  ekwaGN0Cq993juYNKdjsTQMDCK2B7CfomFtJJoissAZ21M5Jmbn8dLktkjeccwOgxbKREj+5NWOxzXK4nLUbexHo6U8ukvflg+7Y/1nFYUWmAzG8NJgb
  KCzZ0GONNksoj6TyK64Kp8YqXrggXu7lka6idP8HPhTAZnuTzpG2WKvFp5wGz3PvVjQ0xsDs1Tqtyg88FlTlGfgVlgfC/vtLJ0e9LViFSmCpRJCQ9bWF
  BFgcY8Gno0ugfzEjX0MSB5lYeENu8f6LiIt2G3iAPkBECpBG7JMY4B6bjS2F0R9mjgcaegO9N8pFs5A6E3YZpVEsNgQJ5V6zaDbOAAmVKHbZbVCBIeAD
  WYBdqp/lQlOiHNga2LmSA0AFE43UPUH1S/JU4KalgVElX6I5Ww1JJNuUPLuifSIaQPYQMjMwTjAfbv8AqKXfMrjoXLUips9wSBbXf784og6Z1jrGC1Ww
  fOje087vZys7Fm25XrjMZ9VFTfBgB9RpUf83zhLTtpe6hbpwx2dDaANs9PkCj60I689LzxV/EBh6AyRJK04L4ulwt0tgd2XyR971fw==
