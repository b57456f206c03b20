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
  KLUv/WBh2j3bAMrZQCcykA4RlQcT6CNTqUJB9nIkivJcesKRrxQW5CQLSoMUYcu2JJENKD7xKRoRAAAAAAAAABBjAl4CXQI5T6e/M9Y+/Vb3rXO1/CcT
  PsDjQi6kgInDekq3JsCfZra6FQBGIiUo32tRapB0koTTBWvaCxOhja9smDu3/s+WlV2JY8lutU6EIpC0ONgvyXM7zqPg4oMc5OSTEXRRJCHo1ozllw7n
  eM8ld9r8tmKXhf2Z0mnn/oaZscW5yUlORhNsUHOpiE2rpsUqOH/OJNV66lz0pITP7ertSzSX+5uxXKQc3fQWU9eFjuz71++5NdNAE/PclVk8K3z91hf6
  s7wnZuvfEQxj2+rNrJdUh73elbWUnnZPpoJ5kludp/g6dYI5F3nfd3Bl0695X5jIAbV4oj9PtpN/56dcXDmQtFwUa59yXmsvz0ojdkFr67Say4VhGhje
  8Ibpjjcw/OZsf744cPw6zx9+3cGOfAVVu18owC/D39ZJpcEcwLd2v5AHDxoeNY/jDx5Q3mg0LqRyTKo8Xz+mO47DTMyk2hOrYBpM7g0DvMF5c/EWToBX
  WHZOKBjuwF9Pyt2daSTFrZZpXttpzZ9EdM1v7ZorjJ2VXlz5dD0rrnaGGb6rxywfuXXbmlGRyF/zTiAwE3NlLJnWgtiVUeBNe463u+f64rqrLG99q0/0
  ZpiK5K9g6xeC2dVb1jNNRfWms8yGZcaXUNCwzMoyG1Sm3cJLKHg2FvoMbhtiw3AL862FPNGy6mmpHEtVaWZwCxR8PZEGAcIEh1MUeNWZwZsXgFvArsoZ
  iomxrEqZhvmrWtgZHskhSa6pxRPf+rf/npPteufXevq+deI/mWAmZs+nzIq5QDEx+iv96zPTWJvdOzO9deKYCxPzVaXQyVygCJG0NJr3Wjcay3U1mqwt
  VqORlqrRNOZbGVY50slvWRtnzLGo5uVIbsWwmbd28GUgjYE4YCCTTWvFyXhXT3HslLx1br0YiNNbKxcAcP07o2ree7qGv/gy9Odpq6fRZ+h5mvjAbfkK
  KPB5zXOPa48U3a6m5RuYJd77VryjCKH4HEOEsXFUpl90LjbXYlPhFHWCvSRNMookFPn0Wd7ugbF5rIbQExtYya7rW+2/yOAgbNAbKZMvuqCYalyF5sb3
  zsdtSVbjdQzvYNDewCfoYHD71LSeqddca695DXPsPLd2/FX3Ox44rZji1YPyPnNSm4E38cEr/UpqY2emdDr8QqbnGLiEogy8AfDgbSaDW3/9gbuNYE39
  b7We3srNLFbzloBuk5YzyeeqE6HpuQenFj3M+elyfmf4Ytq5J/ULueaNXC4WyEVLkqqHlDE3OKXH1rNy6ImNjZqRg8o848eiHpRK5fsHpJoEH7NqjxfJ
  6uFmq6CHgxT0sNDqqtNLrVc9oEjBR96YQ5JRpKDn8UT4qgp6D+g9cT6eCKUI3eNJaL5Hq6R7atFHwxlXW0O+yhnWb6m5q0o/Yze7sGq1qLClnN/TZtVj
  2uLWbbNpOQ7e2tF0YnvxVfFEY9i/RQMss8DYVnX/Ndk1z+rg7cxMJ9WuFe3QPCsOvg3c1rc6OrtYY7jC3SwzkPlIq80XZxTnvyYpGkUvegi+hK1FCtk4
  s6AlfNI1F0jFKiokFD3YQBQOarTeOq8KBkKhKXwt3mMgDQOBTAzk+WOzqhVv0KDBpbneTMaFPAZwx1PuOrOT4q/xpOIXM+1JMnJ3d3d3d3d3d3d3d3d3
  d3dv0DmrPkP4YEVfCFIalNyTz72ZowfNqXVlHQ1877nWJJknmlLphBXeXCrT0TVHNLm7z5jjOXefe4TeLNIAJShB0D2pNRjl0+BznOHubsEFFaHPAz2x
  xdeaFKV7EboHvgdqDpLRI0WQfCD3RMuMT2RG9JTQvYbjOI7jNBqNRqPRcKDj7TTPiet68fzevMXcrnfVlbfVReWRi/wpUzu1Ga4osLG3qE5/IqkPwWN4
  yZ2TqqI5SaKYsrxvBUd03Vj+yvLuwTRpDG/n+i9cPeXYLez7JTSjbt1aX3k6HO9b6d+cTTASq9L2Kb6qnhfr+Zmp3sBwfH0ydP5Eciut1VP9NeOtmYaJ
  HiQ9Lj7QnYMSvhbdaw+EUpTQi6Jz0fHE5kKE0ZNccy0+UYKkjCAoHxifB6Mn3WtQkpx8osihp7kIweiee+5BnxgT2pNcbCXJyfwY84s7o8gdBj1RM3aG
  c8tqhAgJ+lTNlf4I2tr5YK2DBU7xxjnCpwnwYmO40s64JpVJPOfgAGHCG42Hx4O/hHMbY/VeuDlJkgwiCdCzT/kJ/gARIZ9InpOq4iLE1oXwB6NbeVYu
  PAZykX1iHOAauOb16VZ7ISTZrhbT3lzYS2Hib51QF9D1ep8euFm+6sYo6OoNA2lw2XPU0wscwy+uOj/FK7+zUh9hyl9ljIGt1kMEgQYcJkQgiODTS2Ym
  udMydr0OPEBEYOC7unXrSqUD35w/2vdphTKKr8bgAoOscrwGOj/7xLjI+PrL2lqp7oX+zxalJVtnl7tUNf99yd8sFZfLpeJyYXy6vphbW+R5ua6+IST0
  RPhceyQZQVB8ngjK1yIHQQh6pOgiBGUEPc8THxgjhM+1R5IkSUZPhBA+12Lz5j73YFQ9LMYU3lQEYxQ94nsSbBBERVNWFqRi9CorkqxIRvg8bFF00ONa
  lGKTJAgf6aAock8Um2svSglBKT5Qg+49Uax48I7PUzA1tX7rWI5+3QxJN9Idb59IMpwt3xBP6a4Xu5a45OIM5d95Zha2tbDvOis+7/TH+Z5+oatfCHcw
  3E1IqAAt88H2nggRHNyu1IMRh9Q8QmEigoCECu05KGUEE0j54WFCgpRQJJ+DnnOQeKInRqhFCCMI35MypG9ttcgvyq/BkSvOljc8qBkMnya/8oMPUGDA
  SZLmIGGCpK5CAtJ73IMMEAlExFZFTz6HcxEMuMjDgwLujjfWU2fXCsoRguCAhKRPhCAJIig8ZMkU6cZh09CipTEcA9b6qyrTFHUhTzEDEss1/9ZJNa99
  cbbr1rtKUCL6Qioo3OlbqkWrrpLskOcDF8LWOcHAzg4PREh8ZmFiFJpXoE+ZEv8WBf37AgJFehEkRenFbXmfIqbpHCzz2jqjgDrs15aFm4SeIiKwyYDE
  BKUOB+j618xWZKEP6YsL8DA4dmY7V0qlOYBb7XuSlBH0RPicwzS+EUk+GEFPhM9dvMKdQgABfHLo5/zW5yyh1S+4o/NvXacH8lStqifrK+StKd0Zhf22
  utkBEhP74gcIB6YEJLx24C3mAQ84SEjoquskAl+IAx5uhUDPidZ/n1InSCyqmfcEQd/WaWmLOyFIPl/IV7UyoSvo1xiz/L0Qh8MBn3MNSulBGTXI44sc
  fNK9h+mo02b0FDKHZmREJEmSdDODEBwkmwymoqrlVA8jYsJhLCCIJCkOg0gOghAIUQgxhhhCFCLEIGWoStImjQGmjmgKmXEmexHfCy6Im6YEoBLtDTf1
  gpFLuNHlvGI/+TcTxSBrLFuJO+ZVTVsjhLFEPc9gwjL0Gw4KGTI7F07xeXYezrgNcX27+/260aEYcMLb2JoTw7Fij9jx44mPbOEh+P5cZLpC9k93u9/b
  KGjmzi7lP9F+FjzCviqNGhp1Vlf4uB+0xX8/B/YLud4Lnb/CXydmPiH3Q9eOSJq8jfJ5/fOJmUJ3lm36HsanP7ZRoNCFkKSSTqCDHnMpZX3FNJv9ic7Q
  hO2zRneZqVej45JVbZFMfMIEdBTT/KvcpNyHEdSPIdjU6EXSYm+jKg7PMm1Wz6EXQ1a9Czo8MWv6RS5ppd8qVBHfsxodDTQXaoXFxCVIkhmBJvjKgsTO
  ANJpWK4gLzbiCdDLjHnURONDDlhkmSP4vDDUNcRP1kRo5m3DgtF9slOFYgC3QHEGTOzAp041Kl3pv49nHnNhfF4qJ7Er6hDSiGK7s4zUXmUKULkGLeMm
  EN2ws2qref6rSvpOdOR9QhBFXYhxQRBwcmFkltU7XXB7/AOcV0hkxPZdk1c4tP8wpPT4mpNDQcqFYrtB//a6y9NWq2PKPUYBsBKSfd22/4auJy4Rc1oC
  t181j5izg6Fs6DGl17FOz3vOrv1SJL7ClaybwKRwK1YgG53bhEWgpXFxk45Km/snXNGZpkf/2VNFyPgZjTqpxUYKTykemT42fxrn7hM+oG5i/SXvD6kR
  us34zqOpft3ha06vC88PDuAE1CFU1NhVYZyo106qbo/eXyOOe3wXmT4x3rVBK7WnkbxWMEjnNFJl8RON5i0cTVnV9S+gPFVr05CgAYfoZfyOULT8C1+e
  V9+AElXOWZC45V7OhhKCVfaVRtJdYelFdBXcU/LdsimFgbnMVuoJgUkKEFlrZzNNQK1I4iYNYeKcoL1wKG4cGJi2wiY5CdiQ56CC7S3e0hi+GcAIA/yz
  MkZY7fS+/KfHoUDiYQOzMDfHWzKeB5gQyU7t4MpYr7C/wSgiRp9+HNXWVdEQK1SooVCoQxd04q71PzfFbgnhYZdSTMBTUyzqPJdJj/dyA+Byz9EvVIPO
  Xgsw94JFplNDMdR6MUdKPUteXTArRGrz2AsLgYBwui9ngYRWxT1ZsKBQ884xefHL4OXO1Ns5KG42hli81UQDumsAfo2+LMS0g0Z4e5lB5Wc/mAiVJAwB
  TMKMEF/KgMGbuw9Pwcuj1+Ax3Z4WiOXrAn4BJ98Uwwxjk8Uk0JQjql40+C0UH+Pej/OI6RZRyLz/ivCoL03sKdrCsP9k1bYo5s9Z30e/KvRFQlgidEC/
  q4KUF21z/Ndt1WlsyqMzNMRVmuhzvx0ZAUz9unfqbgcVw4C1Er/vWRZe+lP0aAb0UFDN/lCBGQ1ivHeNvgqka0N8kWdapTAJZjO8cYzxJEFsaXNr4GyI
  Koegcd4L4bDmNHI7KRxdiLMOwfkk5+xE+cr02EItwzZlraVbdsvOslj21iesP9IiKHO8AYvkHwXyo1V8jZUIW7qBi5i54EVBKAoqKj5h1QZIpcTl2pVd
  UWwj1LJeXgjhnSrzjxGmiFvsip6sOOAyQdeYecKSpeAH4xxf2rN7pkhIuicU7CxRyslFqzRyueSTB2LqtPtM8a3jvwc4S06tLh4yxwKA7BWdhrHhKaVI
  LzCWVKRdzh+XDE/eXU6SNzcDR7MMYmRKXAiSBmKpTXQcgT8BUeZd4Z1GDOoruamAM10eX+mUuPJxYdIyrKadvjzx3jvk4eBXpCLYlNQ3nQ3e4TY78ndf
  AyooPG9kPoMmz3s9ExKWMh1TEOqLZEiO40PHECIIsGSSEISYtPq/gkkUXS+pKH5ZdOBVXbY2tgzXX5YVlK9M+rTKTF+mbAYQZcH/J6unbDI587xkBr1G
  UjyOjCyyiyKzwQYFQJJ4dy6WdpFfdeMZRjH4KybClK5DfB1vD7d51lU0UTpoKqwdmwt/bTqpJCPkeKHWWKYjvkFcjiwgEa4vI19lu6ETp++t+pjr1J5B
  EA1JF2zlUF08LXI1c2YwhVRtmoohFuMwbnmYJ5Usn4xkqK/Ib39yzJTeyuzuDuOgUdtw+P7e0fjUTxTft/WKXqbgeUzuTYAM3FlpTjYLRPl5ZOE6aINX
  kdF1zSRMh9ynq11mAQv2SZhREKA9GpWuxlrjs0KSmAvbPmLTawQjJCg6KUc8ICImEljOOa90DMUkcBA92uCusJqzjc89R9b4MQ3GmGnVSuoGxdAN4r8a
  MVSupZmDctYglwOfqFPRg9HFcX1nExWzZTNBwmbrBsXcMfoPrINEZ1b/sW6wGYDgQad2V4uW/aK0nnAdIAtZtorFMioKX8YcfW+SvN1tQb/iN7c8VXlc
  h1itTWhwzrEIADx3PahGtR0Srf5dnyL6lL2ta2RFD2MiA+1vLh6BCW/z40m4rvXNR+BLmPadNZbL+ad4JhL70qQ4FaCKuDE/lUee4y/mw01R8cxVtYlT
  9ZGQE/BsRIeQq4oikfch0cmYk1m7hirBvI92m6t7X5yZ/N4VEYl1uDFfP2NHKW3vRI9Q+cnXu6GztVFF+OGnN//jQ3lF96R0KQ/c3gP2ZfGnAHRjJwEX
  S+En8QGsPoedcuvS7jTp7jJAzBtVQknRFM68XVwdumUT1lzevKNmTrM8GcB1Rgo8NJHSAuO/9mFFSOLBmfXrAH60szMSPeyZQinpBpd2HFJAjc8Q4piz
  UupPgihWJDLQsRCH+eEwg0D26XmI7oEiczAKkj40ShcY9+m4cyEhB0HaQHGCqucS0dYL9BtDNqLvhYhMAZDs3Dk1sB29KHru6Wr2umMh/su3nnqQMshh
  r/w3hUOIiwBpvx6gphKRBGFOOSc7IodDyA1DNOgERAQQFmrVMfz3UBSUT4AC8EV8EL3MKrpaSQp3SeLgKI1peqitBXuHZnnATONe4Xbz3BCYs18B8/oP
  46WgJ621krpvWbrgKTFtxQCTaz1jELZJqh36PVnpVa/KKUNv3Tgy0BBqf1YzJXFhKbJNPxCoodXkseByHUTvFuems5/Fs2mzxzIcN9VyywiHcRfFmMFY
  QC+Htq47jNJdM3Pq3OTeI+ONa+ImEOk+Kn8kdFenZ16m8m/ChULHRwTUM7FZBUg+Z+FlEamsNkui2CLMPcKiiC72LmUaaS5L1fsfDz1/e4fq0oKgTIZh
  DGorxTale+XSimpZV26GxNkRRbH6yZRQx/21pH3ha0BqLSjFiYjHCb0mjrI3US0G2CSEU1cL9diJA3PeuxvOgmaIut71Y6rYCSQBb5ZBM1xY38pco5Do
  xQXLxrh0N6BrMQ0lk5bwpjnjzoFSo29YvQQC5AE5ep0eEOinEXPlS5zB8h0G4IMyIxrFMsqhoi4pYIANhy0x8AG/mCD3ZAWLso4iKpw7Lz8n9wjPQIRq
  yRWBS8ngcsHdzZQpN6XM4gJsLnQBc7YrByFiepHK6oJ82cpmCuy3E8AypuQ16YRim/cs/4Yp9yCKFwkUwkvZ8JxwOsoFSRa2NX3OGUS8S2q7bLFJuIGu
  Ma2DumMzeCAjfdol7TTrT+GKvyoWZhz99obYH8Iapr+E5urQfP+5q9iRuorzb/bevstyIhEvyNcUl9aqxjbPIt3s6ILLoo/7NhVt/D30U6jYx6I1VaXh
  nZS8zPkJwGPX02KwUh8BDIPamyGEAeEoZ/sQmkBZO7Al03e0/rRF01J36/0R7AMputMaWMH6+aBlYY+dvaqAdmIQByxggR7lBrovqQvDKJm+taY5i32A
  a+tHebS6nAapBrF+N+Sorr5iby4Z2MBBhafEzLNkSAZwiidPbYkt1/5xtyfx2Zc7tOuTKSIeOXVeif7N/Al5+MdF3dIGowEo95et+bvkTzua1h52AL7u
  jHCZ579j0a91GMvcEIdX53tXq9ZNFr5USLJBW5wnzjgOB/cjLL3TKslVWNuE0T7zF6MsDxYu/JyUjzm2fA/n7F5GkqVDtRMiNKDQxvH10O4uzjBX0xQ5
  DMtVnyQ+R4k11rt2vJXg6FlMFvyhZSOJvEzjTdPHv8nMlv/99xbTnFl/Q5HkE8tJABfJ3SmUYqHYh3N3o6J+roGOh/CxqJEWOj2/kIyNWMyZPKsh1MzK
  tsnWEbRAihkq7NKP16onVLzvaUIOyaoGyMvvaQSG6JIVqg12mkbSZFdcE6XbbWuBvd3xpflsK8/WcJigHo0E+O51jHxC44BxBI5DKqjP24Ptai+QFrBB
  SgSP1fopcRYqwlVK22PN1AGhIFzr/H0n52o+Jw7Smq9NciZMTMMVglsyJRH41cZhIOP4XbOsLc+JBIJ/8E0ilZacZtgABYhHkDKfwwB/zj1ovbqeDod6
  BXUVAoEGprWtZvBnFL0Mkm3LLsQeZ90ylRgJLSXtLMpkQltCs4AtAr04+Ive3kJ5oMAn3BR6vxeb8vA4le6V43a+LSt/fF16Bh+Ccf2RNxX5Tv6uKuCx
  T7fBwDfB0+5Yh6BYKmmETIBCpVT0ZsJCI/r00ebxXnG92eCQNOKADJiDw5tUcNpMkU8YmMqxRsq8ozHJsfAwmxb6MAoqrZ46/f+tB2hcIaWqQwPdOn4o
  1xm4bymu/28oHseM17iTKpaw9WMAf05ktJg76KtP168QZ33NUyduoTL7OPhlx6gyhB0GTZBHIJAlqdQlINSwnnu/I4Y/2c+sUjDn3n5h+YSWJtU5ioJs
  zB71LWuBUPtU0lFt5Mt2DltOIz9lYgTUYTUU7ibOT4Ft+mxah/ff6YgNBwDhgyoXhTVN6DMYjEECdy9PAiI7dZDONfsxKwzCva0R5IKo0AnqM5YHVepX
  IfLvDDHZfRI7AQzIbmb3hCgZPdBTnawJsREBVTipTHAjFpXitGE1/UAh9s1mvyTx/74WLaApKXY7yxPdTEXW6tBH5LNVEGYO7jrZw5bQW1pIZRc7leaM
  +rJwcRjZv9KgDi8sw77W4XGGZKkUSZ3PI7wUUOjjZxsfp9hiilBNBgCXuCF+im1xKrbWEKE3UPXRAVA4A7FuSMNIfBOFhxncFM9iQHJRckwv1HgzVB0b
  l3ZnteXRntBmv2owblG0V2QDItjQsooYB7wBW4kg6X4LryM6PxR/q4VdjDX9e0Jle6jacpJJDw2U8ZBtpv9DIYf39AftF0R0nVNPQkl66YHpB4d6Nsws
  cuvTE+pZHycRB9al4UEea3FHx6axGTCrHIyYwX9Vsf9jIhnBESW0EaHOBjvotFOSgcbf1BlWJwyYDpuYhYWq3vF5hZku6G9PmR6Q0503Gzt3JVY7LejN
  iZTFW1omC61AOZuh9ewwuJ4C3M2sa0r+/8Ti+tTzKe9hFGR21nvaJmp3/JmfbOjqTS1wvJj+Ed3rlv1yhHb2QcOdpLSHoDp1/Je5MqWGLtWu/LR1aAwd
  o9HRBe1NJprBGoukI+cMc6PswrHtGEj01rKWyUY3ldxlxkK5lgtyAS7gIjPe/7xCxX8PZxf46ycORrnkUmYOA2FJ+yrUMC650SSVx3KHOJVVrbIFvLSn
  6C5W6P7Hg1GBDFStTvC2mNoiVFi9n3t7q8xBDYLZg5vWxF8WCEV9mRNeQe5HOFT/J2YkfRfImiJWZABvnXEW4Tv8+LIJ4+CGsG0qecUmW0tzivRfhABS
  +RS2nxnJJ+gzwUggZySDRjrHgi+iB0z4oDi7wOR3irjhLrrElzPGxVXyxZYhuyZXlBVCcNwkQtq/XbepHIdAD8T0O5R/hENhgRTYGtJccwJAAWsY6e/I
  jH1NV+CspYnTNLfCP/t3kgjW5VgiEBVlh8d+kTCQmrtaYWJ+5wFeZQ5wSAeOLX5JSRMG6GSgM2VFjibX4aZYlE/DcXXIW6visszr+Qx1r41/q1ZpWXnS
  esDx8zwCMHkHMACHzOz/yTPut28oK6hMf6zCCDKAVz5L0VEtU+++sid/u6WlnN0E1wpnAQgdbnYJia6G/EHg/h8=
