branchwise: 2
title: "Start here: is an if always a jump?"
settings:
  llvm: 22
steps:
  - chapter: Two kinds of if
  - goto: {line: 2}
  - say: Here are five lines of C with two ifs. Space plays or pauses this lesson, and the arrow keys move back and forth.
  - say: A compiler can make an if in two ways. A jump skips the code that is not wanted. The processor guesses which way it will go, and loses time when it guesses wrong.
  - say: A select works out both answers and keeps one. That is a little more work, but there is nothing to guess.
  - ask: {question: "Line 2 sets a local variable to 0. Working that out costs next to nothing, and harms nobody. What do you expect it to become?", predict: form, why: "Both answers are at hand, so the compiler just picks one."}
  - expect: {form: select}
  - say: The margin beside line 2 now says select. The final code has a cmov there, and no jump.
  - chapter: What stands in the way
  - goto: {line: 4}
  - ask: {question: "Line 4 looks much the same, but it writes through a pointer, and stays a jump. Why may the compiler not use a select there?", choices: {The comparison is too slow: "It is one instruction, just as on line 2.", A select would write to memory every time: "The source writes only sometimes. That memory might be read-only, or in use by another thread.", The compiler knows that a new best is rare: Nothing in the code tells it that.}, answer: A select would write to memory every time}
  - expect: {form: branch}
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
  KLUv/WAIWo2CADqTcBorsFBNefN228FIqK4k2Wd92+2SPuSD+yGR++OGY1uSVV5VwdlKftB/0H/QhZoBlwGkAfE5U2JeRlNCNs40NFHzXAVSsYyM6IFg
  dPACBPK3WgiE1r9VXg0C0RS+GhBeG9Y2iGsQyNQg0D9nG5PTX9eJV1RUXMiFVCYCbjHhFYxbuESEV9X9QjpcwsqNdwB3HuG04o1mRRFiIChCKXqkODWO
  19Bva7VvlbbSmmdpU9v4NpfRsmstlOxWuzRP5IkoFvutLPeyNNcghKVZ0sYYnwcyUnwwNhB6pCea2r41Y/mtW6vmWvR4DwjdutLmtxW7MipNw/7sUOi/
  iTVTgkJtI1F1hoigVEZrA1+TcZVCV2mOIh/CbcaUjOeYKS02wflzZtXq6dZPBfABzGtg00TPVZqBNrX7e9c8aa4xLsD1vhVjjVJ5prbz86ZG77cOi6mL
  Q0f2/eu33Lq5SpuPJrHm4NT+Vttc86Z2r8zi2TrkxPb6rTn0ayurqW39O4JhbCO60tpc+4ynjmD/Gm1qF9c9b9b2fPsS2tSujKuf9638G5WZmmRjT5uz
  NrtT0/tmeDaXYa2crePC1PRL5pWZah1T09Ju2VylY2o/6waVreNCFWMZf6ZeZdb8962/GRRRJhx8rScc5bomXNaUasJFlDnhJvTnbMuvMmwu0W+oeslf
  VRm1ccYWjSm3ltdi3YphMu8F3wZhGsSCzt9YrLTeLrdeDeKTrE46ALj+nVE17y0BuMRnaefTuD9D+KB7LsMvVAk20fsQXuHTZ3k/6MX2KWkpBj643Phe
  KVnaa/Qc4xN9pQeXktpQ49eqVjKPk2AeFHnpx4VbiIkj7/vxPbhF0QdnAHiO0JtF8sYgPMPXYbxwKye2Eayp/63V0zu5mcVq3hKey0TVMkXw1aV5Jvhg
  nBgIYstP1/I7wxzSyi2pX4hb+F/yRioVSpQmRfF4wFg9Y/kgiuK96vRKkkQpKJVQeijeS9ChYD6zcgPnrfHcGvIzZ1i/peSelX7GbsZRVYtdVWNiSy2/
  pc3mY1rjVuvWbTNZLYv+jLdeNJUXX9fWFUs0VoFlGhjbWfdfkl2zxK5ZF7wXmSvoxXORzF0neqFZThZ8K54FtViiP0v2svWti84upjSGM+DNcoNUM6qY
  j2QlYfwpOQ7VPE9ZZsq0SoZL1xxya+tWyda3uq6+MTb2Gm8BgnCVqb11pWRmvMc0ZXm7SrsTHNF1Y/kn5eHFNFUJtix4sjWGt94Sq/7kLZrl3/gtJRN3
  +i88n3KNwSCC6131Y8vxxq7311eWLtnYgD8c71vp35xNaFY1tcSaa/Ypvvwl26uWF2v5ufmtLhHh2JVlcHxdNipfYt1K63w6tddqc+05UYLvvYo3UIJN
  xLwIRZ8iHDyOjtgZzkzGoSKIIEEBfarmqR+BtlYesLYAB6d44xzBJwcNx77VYh5xyWzhjFGZhPgKFDAwwScmDlAc8JcA4cZYvRd+z5unPukhghI80P7G
  O/ADGBEiJ5KlZE5eE3F1MRzGxqssJ7BBOLKbIhS8B5e8Plm33movhpXtah2HvRAm/K0OagNdr3fH+FThb5avujEIurprEImXwUc97fAi/OKq82/4lZV6
  BFP+mbEHW6t3ILLgQQEHEQsIfHpLZtaVNmLXS+EABoIH3/PWrSuVHvjm/NG+Tyv0OE18vM0ovpiHjodsPh4k/uIbwZHx9Zffz9bWybwc+j9XF+sZlE/t
  TeRovF1iZThX9B9P7KSAP3SDAYP015/fZYQ75jlmes81tVpO/Mrp0LeUTGAilODzIHxQerbKranmo0WDRA5yj3Nc80RHahoYY4TxRSY+0osg+DRObKQX
  Hwjhg5CUn+PKKPKHQRD0RKeJoBgjaIIRvhhdIzmPAzUvPjA6sIkQMu4TvX9fsh9VfQy00vOiyK3MD+c1UKJRUjBSJCPoqaiI4mkonMZpKEgR/1EVBYzP
  q96TmAk5EpKkxnm0ciQqn4QvKfz3PpqNxMAXRegwT4oRI8EHIRif4zwR5DiNI0kPbOAzwYdpKvKd2kwyq9PXmBWr8N/X6Ne821tYK5ef+bdV8YotbSRy
  aRmJeIeM3Nq6tb4ZpqQ7/41qef6as6RcpfmAicUv5OJiwh33Fr+4oCYuhfRlWVpGk2DcNQcvyJfkp7ZZWenFUuK74rkzHIFRPnLrtjWjIpHn2kmOt0eu
  9YTR9vyqeohd3rzN4BMvwhgw4ODhOsMEtnhVtb9qhR3CkR6S5NpWWfnWv6Xe+X3L36j0rw+ETagTB8SYdZAZkpEkSTIcA1IQJCSmjQbTOUy+ASPyQpos
  HooyJIRBEEcRgoghAmIIMYQRERkZGpltiwFR3Uz0T5G6p0MoG4Uo0RWW754F+tagvy5kjDhhaPhgoiVWitLbhsibj9c1BkiYeaf4ZtslG5CNRn4tO3vA
  ZQAZgGFBjDkVkJgYlNlRGT3KebVGfEZpYQZv1+eD3d0XG39vTwRny6Wg5sMQAt19krwSaWbiMJTNr6f2le7xIki0QRVePWJXb+JktNEFz/qikID6b4zk
  YpUs8kzTJO47WpunGcvJPqCwnnLocjPb23nDIq5YOyWjXnFhO+Lf9A/pdiOqFLUdQkYMnZ1ZHS9rKewkxkLoNG3yMAGV093L3kGueaVdX0pYA0OIZPXh
  V9MnXv8qLsOCzWwU+4kbfaghymsVZNEt1FC/dsE5q2i8n/4VcxZWZnHM7jrjAsjqej/bLk1nV2S6UTcVLNea7TjvYjA9xyZJj5adTDHSjkLoeVE7zuW4
  Y8Vud6AI4GxDqPKuxhRFcEAnURJzkosvJmgGQRn342V5FyZTlk9J/st+IedSnvxVD7Shpo/r0I+rkLaBGct4irIs+bvXSGpSMs8j6+7TwLdUCQ04/cwx
  dZbdHUDySFRhc0V5RpmQbCQLZAJASfe9nAK9vmyqTxB8QPAoJsJxFW2HCKbO3huEwJgUvDQrUcFDbOw5q2925Yx2K1P/zsxjxiDMp8HgSya2u1RGtleB
  j6dZpJuIwUe0ZGwFGJiLQh8a92f0Tn8oRo7KlTlUoEaCv7CZUTKPyxC7pAuIkeVb979YGeD8HIfHEABKKl/VpBXsw0TRTH/2mJ3s01R9ub2PwgfrR697
  9qjn8Ww1zqDNfKTjskUK+uOQMprzRqGKmoAfiP4+7tf/mb2elXDikgebgEJxblDIHsfgpociKqLIt8Mle9LX754BXD1RO04z05jpudWR3NML2FvnhwVg
  jX2ipJ2WkOePx63G7ffxGpgJHGD1nZlOz13UA/AfOzUpNhMNSe+YbmK8YpfO5bKTy/Z30Kl6GwI2HkAdQ/GWsl6dJTbbVpsczy/ciaBvkBIu/R7P6neQ
  XV3p1fwpFRxyihLov1rqzdgsshKcDUUwS4G3QbDks1BuyT+A9Ohgz9IjwDr367xsB3ZLwBWPdhethbnb7wWSRbgb6tG/Es+diXo8P5NgCO7KFdBY8AK3
  NFTcS4GFtkglizIPk7hJ++UTY2ACIxfAP2tEe5Fk8wJZADqGybg6Pv2NAm+eq0ZgouELd/23H7EDgf2+0FpfoFU1QjnXOZJW/XApJ7XFiW0Qm8Sy9CEy
  4UuNH+grbeuXg3+W0xBUXuqnVG5EepumNSar/W4/lgimr1QhON5pioS8ZiI4iLv0l/OId8eoGTukiDx1qE352aCNJzoDJP2ZiiWoHE5MpRSdq0F7FY3E
  YSCeJwo03YV7oO+ki0fwqFF7IKJQZMPJqcXvF/KmjtKOVodr94pY3ehcJ60FF7YIqX7Z6/tRUBvhkKVbdT5llrucXY7lbe7eQmAR6BqFlwsb7sfN4Mpi
  CjUrrMTbvf+BfSNzQ4L3eQ6U9b0qIXLpfYpU7JYwD8VvNA3L2oFlk+LZFxBjPz0qH0gyp3XhERW9mk4uA/Il7Zy1/phBTQ+apNIYkPJ4oQSlBq7rmLJX
  0Alpnbwi3us5PKHKd+mzxdcklYzlzgNTI2SFWKlDNUqsiXrCsUYIeBDeTAIVFF7x734lZF8AzomwcfFAxFTQ6ZrWh/rxx8ZTOn8jDC6gpvlzfJpFvPjo
  hJNqkyyidb8QuSn3KKI9xurIpOLPWp8oySkq3VHJcJzLpBeuZuzHwwr4hgmTNIoRAHMTUvQCGZ2qysuabyhTsCoe3qq7YtgWLEQPch5bpvP29ffjYepJ
  f6P/OIfXaPStRhNRFUVrBXx2tfnfh3Gu74tMDCAtcnWfty/TyQo7pEk8jQzvs2ggLJIYd8+1YIgyzbko8GIEwEGIjmScP34V+hDLfMKfsVM1Fu0yXbk6
  lMxJlbh1nJ7xCXh/QDrUNfhm7xDrDiSNvU+is5rxw/i/ej8uv2MzGI+uHC99wqR7cBNjwCzYIDDULYTJns20xMynC3IGHlAE+k61TWUK0pTYLB373NB+
  WrXJBkhSSHtsEnjgrqPVnZqKOtDl3JeKGWV9JZJjGO3wGyQ+NJhHZpDbEmRYPTOdFgsz/d8yzBLuHbHF+jIGTvfVqwEgocInXnPM6fJDCK1ViFO/DUx1
  rUUqwVpzcTLddl53v2eEWtCm2ZY5fGnmRU9xf39kcEGpPsdPw1jxOK6p2lFcvRn5Vu/CLstIeGFuXMiYnjBr2SIrBzPob39sBmfpEBjJBa4HQq/IdiO7
  LEngQPP8UuFgJq4gFn4BbV8eFMK0DUWXZqxeud2QGTSdf1dL6AfcuAWLtPsdJRaGNN2P10T0ESCceyftlUW5wxo7C9/6r4optWvwwqcrGNoNSXnFwJlJ
  DhUbBjScqWFW2Qe6Aj7xW1WEypKRoPm6lSox9R4BUF8FQm029Z1NUiMvavDdGETlvLK27lXETt8NjZo04q6hX31J8trqaaJnc1oQYoQQDby1y+O7VK/Q
  tSvQO9lXrz614kS04BK1vi0Fx0EmDMpKfAIShU3BALwYnNtAdw/xtxPNkRTIFk7dneXkVNcZ4Hk1d6XhOHHK7sOB45GL+LxalTRctImgsS4VKHxVhTNs
  o/8EpJALkI8OC7GBiLglWxH9kJZj2i8wv05dnvTKCNj3THH2bpWAFA3yf+cTH1iOQhckrec0ZW3sKyfqAxx4i4iQxblbFgIfStVK1YM7rPO4epjQE8qE
  fsLoTAAwoUQPBQkOTSiwBOWFvE32H/Tc2RNjD8gTPRLpVORN38dq8vGIdy1K3WO0uxBmdzAHhZQ6JRq0p5CCH5jiN1jJROY7TZcKWj4SJetxO3CO/qDq
  xpbumBe7zA0EuaM5m42m3pQOXPuOElog/UsoGrtb24sLBw8a7uv0bJCMsxIbWLmxV+lBmQ9HLXtS/ipJMRGAC9+CB0dZarVl02AewrHz3KLVKvTBUCOL
  tCgKNNx/jU2Y5Y6+mWmG5ZBQmlsSNIUpRqqBsQP7T+sDocIjjR0c9Y4e6OklTpDL30UaJPoq2TC/E0g7Vk8VKmsqru9XEdVwxvIuFUZJ3bRjurNuKt5L
  qFtFHjdCRq94wrKPd7MZCQGcdFhtSm0NLoJi2WbUE/sLf/5Mk06JU9KUdxiErke4daK0f8R98EIfFgOtjL+GzsavkTR4LFDwEF9WAV4y3yljRcS7ROQX
  41L8Cx3nIt3z7Qo=
