branchwise: 2
title: "Start here: is an if always a jump?"
settings:
  llvm: 22
steps:
  - chapter: Two kinds of if
  - goto: {line: 2}
  - say: "Here are five lines of C with two ifs. Space plays or pauses this lesson, and the arrow keys move back and forth."
  - say: A compiler can make an if in two ways. A jump skips the code that is not wanted. The processor guesses which way it will go, and loses time when it guesses wrong.
  - say: A select works out both answers and keeps one. That is a little more work, but there is nothing to guess.
  - ask: {question: "Line 2 sets a local variable to 0. Working that out costs next to nothing, and harms nobody. What do you expect it to become?", predict: form, why: "Both answers are at hand, so the compiler just picks one."}
  - expect: {form: select}
  - say: The margin beside line 2 now says select. The final code has a cmov there, and no jump.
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
  KLUv/WBLWN1/ALqOtBkswJCmPLNOp16TTEHn9J/1ba8qJA7JNnY/ZSnjue9pjYqrCFtLQrZNURRFBwKPAYsBlwGy2njT4EjOWypV1TAwJCiCcYEXqqqq
  aP1bZeaqSlv4ZkCYaVjrqsVVFeUq6J+3rcnpr6vEKSgobnWrCkXAKxxO0XiFS0T4Vd1vteESVm68A/jiEU4r1nCYFKMmiiKcJGiKlKN8hr72rdJWnAMx
  jnIbX7dguO1izGS71TIOBIGkScV+LMvNMG5xEALjMGljjBAEmyk+GB0YQRMkUW7fmrX82K2XW5z0eA8IHbvS5rdVyzAqTsP+/EzoW+dNzZkSE2odiaoz
  RASlMmIaOJtLpXCpuGUiH8JtxhOMtzRTWk1LcP68YfV6uvVbAXxA8xzoONJbKs6Ao9z9vWuWuMU1LsD1vhVrblKBKLcz9ChH77sNi62MoiH7fvZbbu2W
  ipsPJzW3QMr9rdYtzqPczTaLp9uQE9vst6bo11ZelNv6N0TD2EJ0pdUt7jOeGqL9ZzjKXVz3vJvb8+1LcJTLMr5+3sfya9SGcpGtPXWLtdulnN53w9Mt
  GNbK6TYuUE5/ZF6ZLael3dItlQ3K/awaVLqNCwGOBb7WjmWSZY4l68nlWKTJdCwO/Xnb8q9Nm4z0G6pm8l/XZm2cNSZjyq1lxmC3aprMm8HXVRV0vgZj
  JfaWuTVzlUu2KtkA4Pr3ZtW8twTgEp+lnU/j/gzhg8tbMPxCjWgUvQ/hFE79lveDXmzfktZq4IPLje+VE6a9Sm9pXKLv9OBSWjty/GLVygZaJJrHRGb6
  YeEWgqLkfT++B8cs+uANAM8QejdI3hqEb/g6jBZu5cQWgjX1v/V6eiV3s1rNWwJ0G+liKAm+yjgQBR+MVBNBjXkqY35vmCKt3JL6rbzCP5MXUqlM4jSt
  iccDxuoZyxdZE+9Vp3eaJjpB4QRNvJ/gM9H8ZqUGzlvjuXX1M29Yv7XknpV+1u5GuarVspoxsbWY39Ju8zWdcSt267abvBhGf8ZbM5rKi7Ns64ojWqPQ
  tgyM7az7s8iuWWrZrAzejMwU9OLJROauEs3QLCUMvhSvgloc0Z8jm9n6VkZvF1tawxjwbtlV15Su5iV5SRh/Ts9jORAU3zOn5qU0A9V19X2xtc94CxHE
  Y1dGJsZ7UNSW91JxV4Ihum4t/5w8tKCoGtEYBku21vDWO4LVlzxGt/wav2VE4ov+DM+3XF8wiOB6V/0Yc7y17P11lqVHNjbgD8f7Vvo3bxMcdk3t7FOc
  +Ue2Vy2ti7X87PxWl4hwLdsyOL4uHZUfwW6ldT59rrrF3eqJE3zvVdyBE3SkGEWnIhxAj47YG87N5guHiiCCBPpWzVM/Am2tPGBtAQ5O8cY5glMOHMq+
  1WoekcmM4axZm4T4ChQwMMEdjgMTB/wlQLixVm+G33MHqm96kKIEELSv8Q78wEUE6YFkGZmS50R83QuH0fErSwl0FSUvVISC98Ap7NZb7b3Atl3tQrEX
  woS/1UFtoGv2TlX4u+Wsbg2Crr64SuJt8FlPO7wIv7jq/Bp+ZbUeAZV/Zu3hHYAseFDAAcQCAqcekxt2pY3Y9VI4cIHgwfe8detKpwe+Ob+079MaQY8T
  H283irPmYeNhm48Hib/4RlAyzj7z+9naKpmXov/zdbGuWMv4s/Uqs+a/j/3dImkSGJZP7Y70jytFSiy1G5YU8Id2MGCQ/vrzu4zwpXlLQ73nmlotJX7l
  dOhbTmginCD0IHxwerbKrS3nY4WrpCVaoOVZHCg+k+PAGCOMLzYRmp4UQch5ojO9CEEIH4ym/JQrJSmKIig+jhTFKEUUjPDFuDjTAz2R8yIE4wOdCGHj
  TtH79yP7cdXXQDtBT3Ir8+N5DpxolBPNJEkpgi5LmoCcicd5HAtOxH/WNQEj9K73pmZGj4ymyXkevZ6JyifhSwr/vZemMzXwSRE+zZui1EzwwQjG9zyQ
  FD2P80wTBB0IURBqnOfo17zdV1grmZ/5N1Zxii0tBJJpCYH4hpTc2rq1vhu2pC/6NSrm+WvO0loqzgc4GL+VhYXDn+UxbmFhOe6EdIZhHIZb3AIv5HdW
  VnqxjPiueO4Na5OH3Lpt3SwI5LleJsfbJdeaunB7/nU91DJ33mZwx4M0Bgw4eLjO4NAYvy73Wb2wQzzTY5pc2yov3/q31Du/b/kalX72WWbauAqGS9cU
  uTV2a2TfhEOoY/e7lHVQDclIkiQZDlNSECQkII4Gw0EsvgFzUqKaJJQnGZShKIwiEUIMIYQYIjSKkJGRIZLZthj024ROYKK57g/FTkR2CNaEucLbcsNx
  cpw6SeLD5lxuLu5lUhYQt0g5jFihLRxgIx4g/3uTih1Ud/VY+oxggVZ21/t3sTsBGy/vsUj7VmCPvviCMJAn7SZpMGmImXoIZdwiR9vDJOqq5hcosevT
  jDMnTEaHJtDOGgUKeH+NMQ6rPZdy2Sa97/hhhNlqT4IHhbWVw+3UrFPm5bnk3mGUL/rE43ZY1cs2NNy5EhS9vRvjE0g79WVa6t/YE0p6f5mSQUz6+3Jd
  z9xP07wsp18lRHM6cSf1ukcgUDOSNF1rxGK7z4ysE1deMi/CaQmk6BQambF3S2yO6OKPfhWPIxxh4ywxv+0FPfx6Spovq0hPMOPdTRzWFCPveOkw0OVE
  I0kPHH1M9WynKTSkcTvK5bqjRdc7KgJDWiNWEVfUFEJcokOFqjnEKbRFaO8PiyQsWatEHgimEln5X/9qW5gt86rqa9RkAE0wpmqrpcRsmGAdo8bCEpcZ
  3rHJJsb8BkhqS5/p25LRTbOlDmE3jZMHPp7kUf6AzcfaK4PI9IWJhGRd+71UDmHSVB0lKUD/h4kcSBVcB3+p53TnEASb4o/DJgl0JC+fM32YKx7ntTIT
  dNQX8wAwnQ7gl02sKmnz+J8sww8L/KZx0KGlzjyOzlxcy6GEh4keygVJXaY9czfaRIJMIepRDn/5cPik1xnjflBHvhIzaHlQkMZoAEs6H3AaIrtXUcqP
  85rZZ/g0I2TJe+OKWVYxhw1YGtAu1u9hRVYbN64BTNVI7xxee2LqYq8w3H1/rdA50KrnEOqgUR9ceHMSFBVnvbo5HqrLrG1UDUL9bpzQZptlNycA4lTr
  uMJ02q8GOY0Im/VNz4E3W43U4WZk+G0WIQB50+p/t5/aQfBnD8vQkKjqIkQkAP+wX9NiM+hIg8Z14g85TXmXyx4uH9G4DCyB4oPOiHJS27hnTI4q4FeQ
  Gt7uMSherUqI+pUajjFp0k5BIT8jSCDqp+9x06x1TXQ+snMXCiC5aP2LhfOxLdPVYEHkipP4N8BnS6V7LtHqIvvTMjqgtNhF7Gma3kBCcEIRqwiZrZV2
  3IrCZ/JzxGaesCBGg+ksuNpxoYZvQfzGEIh516/+G5ge5Oh8KXqmknb74Q6/ZDIuMiWKuNPV2Szb8ojDk93KXk2Dq9cTDb0RwG+iPkxHXRb2Q5H1izL1
  JkNuFKZ+uDINStuVyKW9QTwIcpD4wp7cEZrwPrZnDjd1JNwDTLeqlAZV2pRRZ5kUpMY2VSU4I9RApRrPgUKrHT3qYTCb0BSA8avw4OhEiouBxaOmyYyC
  EW4KqUe/oMVxepy9tJ1gg6eBrvqrVw34anVEg62r6WCdYcH9jSL7l6gEcovNyjFcG+JbMBaLnL+gmzBMddZXkvn7UyijU64+5D/aIyeXXZgJj1TNPkmU
  +Hcp3UZa9ZZKB+7XLi3GQhNLPeQ5OqDnrpVUNIfk0JK5kRe9JzmX7Hy5dq7qY4gU1aMHzQMhkmZtLDP3ePA5u04JKsUH3dRWhxYR2EH1eCk3riML/LRn
  xvLrB7JW0AqH1Tk4CtHfO1lKJXRFEG0mWYAKffrZ/Al1G9j4SLiKOAwiLsiwTkCPmvW9wx9zasJpFvCj/aN8gk0vAedcV9lmJANw34WZmuvY0Z5gK/pM
  qtA4cWjIKTsdf3JVpksyMry9fHWOsCT2PvcgZgh3ymLohFHawqjOq2LMRH6C1ZkNHKkuKjUB/xaROH2fU19iy3zt9i/Nh7tLzjfgxw++c6Wv002CRJT+
  +Xngpuddtm5Nq0orKTY5IOjI3XDeeyY4a5rMRcHkZDCwOEe/pDN8Nc+P4XEKuBjJ6xwAEWiSURwEDX0Py0TIEVzCc8BYJZcN0JXFKCedxGNmzBikwPss
  tv1ee212lUp1YKnjvUU6swIdav+rQKyAcR8GwehanTCwKNM96ukf1hnMJSK63/yyLmXahLnzAnmw6oz+Z8pn+yeZ+o5kJtonKDw1JMozSC1as9sk9PQl
  OVcE9SR1T5f7Xlznm9tO5MwArMOPnfiwYIZMH9NWkcH3uHvG6PoSZvBvV5PlH46AjzULADvIyrUzoB4AISr8hTVfT5dvZdOa3k6ZbcjrnpUFrBoEq/nF
  yTjbQ+ye3RGu4WywLrOS0i19o7gbvAN3wQiS4qKZrF6Os0nNLC5xBimrV0mXRaQ4m0sXQqFd+EzWhhXhE/QXQkwg2VUFDHJxbH76V3C/xyzLV0QxT5GU
  FuyFKwgEhMCSJA8lLYH7bxs2L4UdXrbdcA00zf9bY88HWN1CG7bbapSQDcfd+1m59eFHfvZO/asCbQ1b4uC/uLcq/9QDg4STHmFoWSSl+4TzJhc/6wnY
  vEtlu6Y4QC4AED/8IuAkDfit262TEq+3qP0qFTg09bTi7KENblHjPGVY5fJmKavXq2X+DrTGHeCMQyd4cfwa7+diZwt0LYLDIap7mz/rP6vEtm/XADxr
  V8cfInxiZGAQ8c42D3YhQgxySVICFQtsIVwCYXCVCt2VyF9VNMtPgWmpdqfc411dgIGz01wkNqoR54wczhsjp4jLV8NHQyycMEbWlwCl909Abr6N4y+F
  Eo5Pt9KrBUWkLdk6Awg5fkxjgZnrzPCJg0clvsKUxT4fiJwiZ/x9ZcZAWcWrDvkPkyADQNVYApvGBNj4BtYIF+f6tbcZHOsrFe7dVJog6SWyZ57pPHmj
  agUEoUQeBWcz5F+oRyWB7s2OHoTctRMLfvBOjbhFrLpsSb5fk5KhvLAo9Rnv3a2I3QY5hKDUdOK2fSa185WKd8DnE63ujOMQbGgqmp2lsPZzdge9r+Tb
  maTEZmoVXI+MbMRFvRGtupYdB1rUONvxjQmUeUcsHIBpBx168/BqEfs5xxesimEt0+PTezgdj6ZsJbkgIPAKCZf3SGZ0MJpiYxhAkKxxEX2Q+KqVDUwh
  bhzJX3gl1CoXCvbNSzjKblcJbElmVAdHZeRqFNrR+j+6S/bNS6ibdb13/+HW6fChC7QbqIVRhCpIxAqcckbloFb9X0POcFOIAah0BFkuKEOhF3Y2Nubc
  MeNqs6OBz4zB9I7Ft4M2D7EdKpVKgv3BhW8d5MYRZU/+EZlmJqVkOQ3whOkWSyTcK8cUA/eCFxGumOZ1/CN3FX+c3JhVQMbhi1mF6BJhp9iK2LlEIC+m
  tfgMXd+FHrhwzGl0
