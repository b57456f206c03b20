branchwise: 2
title: A session with no first goto
settings:
  llvm: 22
steps:
  - say: "This is the loop's test."
  - expect: {form: branch}
input:
  name: drain.c
  text: |2+
    int take(void);

    int drain(int left, int least) {
      while (left > 0)
        left -= take();
      if (left < least)
        left = least * 3;
      return left;
    }
compiled: |2+
  KLUv/WBKDW0jANauiy5wa3P8//+fq6r+N9BseidJLUVOX3OJTSJl7y7Kgv2Y67O3X1vbqzss+S+h/t8LewCEAH8ABrTgxYaSYmHq5GPzV9YyzDXV82Qt
  mlhHh0TrgpKdhKx1hVzpr5jaF/2Jfe2fTCnhpDrOGovO9LGJRenv4sUW2MQsKitN0b7wZ2LVz3714yUdhOwYRkWpDJ9Zy2ReO33WJBMTq+2vraasQXjF
  yPRFrxyGMbF2fvGYYUwEj8jjiSQDp+Cj00mbih5pngaClooMaUOflsU3nXLOGglYi/c4Apu6kO1hAqgNLGQ4LQla6sKUq0o4QCh0Bf9aQKYHmjgLCw7N
  NqSI+r3mtQUWXkiLL5TooQJrUdVrSh7NcQxntUhKL8or/b5ywz2QIpIEPe8adoQT+9+pxdmE/UpDdskE21RWmrKWpBX5NrLjxcDKeYtya0tqaVeWrb3f
  ULerp13hJKRs9cqUKCs3rW35L7Rtoy/BwE7roljI/qJ0y4+7eu761XYqvzYVPR6RE0UGUBRxpMcjGUCYrsCADyXHy8iuSDkuV3ToiKSJFLkgfFOU3+GA
  HhyMYhh5SE8BBCJJAZJMJiPJNBW5cpJ3OGtTryfv1E0aSdLI2KhmQ2EDgUyWGiGAJRhQWOj83fbxi76z7anqT1JakyyGftyJhR6+Xs1FWKeh73EjMDXp
  moYUhksp0SIn1Sdtd+kovU75L/bW9312X9ci40psA1Ww9dqnZGD9/JI6GO2v8L7IAYD+qFE1YohqZCYFhTQGQEQgRjGjejK5TIaQLKQIIQYRQgRDApEh
  EZFASEGSJI0Boh+pqbOtFPFICAsJPDNpa0c0D9rHOWsNj23u54fY5ewDAA0rbVG/GZHN6h2GSdQLaxk3h4gEF60/gNbKXhWRQcj6v6ECVqi5YSlFhqRV
  h4ofT5tnAdk9PAD53Le6NgQde8Zo+ITByTKWdm4MBNLAo3XGFYLDduir+M1GdXzDdcFcxY5apkSuiOCAbNeKLhQgXdk0m3RuFXimF6lJuUSxLCtrSRuU
  aG2JCMXkQsBD/BIYEnKiRFFgh17wQu+7va7tDn61tSOWwGMMpLZnDE8gSwVPz1EGSgSv4HL+RxcOk8vfHo4WE837RVVKo/4wFRaMrg7p2IerK30PEBY9
  8cFng8bZhatxlxz0MgidP8lIquhJCniktgbYLyGPDxczyrGOISFPQyjvF8Csjiww8n9l6v1jyD6iLF/1o8smZOw/RO3/ezOkZbDOpYXNq+tOSmJjZgkw
  oey1HSUkX8R1DiwCwrE8hfkxMXgC/DgewVRZajqj3+xCIxLeao7CaRg3IYNDZCgRjZO2iXVb89ax5QJ8a+X2cKGrJyTY6bkws+VKJ1cQdZLjCMxCG+Hj
  N1Lufwp50uXQ8Z2MtekbBntbupxHhhHBBh3tcUSRcxoIWzDG60n+7BrEryaVlcFp+EBoJFzRkUCCd1Z+QlkWQz8GOX8TiMx34mdVmD1OxXuZ3NC88d1x
  rdHjYCkzteYj6Hga
