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
  - say: So branchwise works out the odds, writes the hint into a copy, and compiles that to prove it. The key 1 shows the result.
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
  KLUv/WBQaeWpAPrFUCQtkJCReZvODHBSteUTGrINfh0xt6kY98c9DtChW8WwERveXvR/VgEAAAAAAABAKQIxAjkCGqO3/n11GFtamy3RvJb/g6xG42mt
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
  xETc3zI80rGrhKb7755duX8+d0/V2v62ncM5a6qW2MVafoZ4Q+Vv2q20zqf6a+M0UQTFaoIvIflQQmE/gZEkQgihWFERJU0kCCkqQv2Xq6ooCkYRilWG
  cwcheEHXRcaCSoxRUkUYFtEBuhPJdYDjfas7xAjiluUUdElgWEiQuBZgWGRUrgoKhEUFgyhOXBURHkT5FEZAKMJlEXFJSEBS1FiAUdGgUnHR14HQyA4V
  I7DC1SACAgUDIkJ3uDRBXAs0KJVLAgIFgT8CfE5o4sqouC4eRFwavrufHt9lGRAiMigoEq4KjCJ0PDoOkOQBQeCAjLX+OT0dgSIYhqEY07VCJbafpQSE
  LcSsnHyLNwn59WNoF9uIBRMWaEyHIygZT2DmlZ03J47RrhCbVrcue6Rpe9h6+nSZ1XHSzgeCHv/WU0y5pWnGEiQiHtwF0Pa6jpJiVE1xUiFKJBOJQmR1
  aMlxvykqyqIU9qUKEYVoTZCgYAChJUExmSQStSC0r/yWX82dV7FGlp8vBRbzjiyiCC8tYOYKhoYkIYHzroZF39raVfLvytUKiG3LBxcTGuevQL+C761y
  sxbAikTFxVBNU2vd/A48fuJv3abk9sXerlv/rpXv0vQ9aua06qplSpYal8JWmfFgZ4rGRUV2FhAG/U9W/jML/RsD8U1re7xbF5aEAYWJqOM2nB4HFUM0
  MlKQJMMYs5EgJCYoTWUDXk57YyIjqlwe4zCOgpQjRhlDCCFEKBIRERERkZE06TSBAGv55pl89KRnpvHNz88lbSYdB3MWidQg9DJkKM2Y9eNgXeN8cv+6
  9VJwel6LplikBaAkJ5VrTaZstS1ieQMPrDSpVm9/ChMJWLaQS82LH6Kr4Xr5lH3aNkWPkVmLc6C2jGbRTePM5COCUjJLC8owao9A9aLCWLd0owhjXaqZ
  WDfqZZj7pwMUSaEjz0X942059Y6Y2pTCLBXkSBEBoiLjIH0PSgaiYjgK9HSkBz+sFinDQ3bhfRw1qVJvvIC/ewj2Q3aLekOM104H5knwVY2kNrGiHw7k
  HVnakvAe2Z+qavW0Z3LNLQbq+81bVtX6i4CBfXrNemhAMd1uSYknvFdORJsrtbpyZ1ZnfkvUAQokG2sJEbDFX2aNDm4BW3A117O7WQQjmhF3o//+fxG5
  zj+MZ8XcROiZNIabUhfJncwPU3oLZnO+ejlvPoLGHwXvYlHhyp3HLgaJPIj7w6Y13N0X5VJHli7Veg49eEG26ZcVl4B/0/YsjARvKx2VIzw1XWxFtmh0
  SZ5IrBjEXyxiXEAi+pGg4/gPNDRI6hABpi3uJENrF4Z7lcjxjjUyO690HMsYsFW4LlSC6A6gcYF0kOZWE9jfmWdbHpBI67DvJgrc5gTT/VfVuXjryTna
  NREAkuCuvEVt+YxEFqebnwhBQVRvJRRG084fc+7IFGwOHppVb7CZBfEarGREK7LaOA2RblTbBY/T1mHhyGGTcY4R70NWin4fSbsNQvSzAABsewZJYfl9
  uIUqfLdakPmCvCyEtMo4GywIKiPKnDxSBABq5Kfz2ugHatyjyiTwK6oY8FIcf27xlqYl59XqPHwwLZvFqHVBtJvbbd5wan5P/IFAKBw0YvTcbcmHUMmi
  ZdKDskTKn8jM3AoREPASi2N+brMn2ztUV2J3LIAt2AKzYWm7p4CMv/jBAw40bTAYTbsDLHOZZ42aG0D7Cm1HgrbBIGLonK2nnHWSsOIez5pPQZTGCiDZ
  ldejY+MnmxVabhXQoRxUXqKl2keWD3Hp1c0ju845mpXU6hoNluzlKC7aymkD3EOlLuPGbfD224Vua9ZzmatdSHQzei9AiG8o95D4FRJV0iQdSlT6DkBb
  k2T3wpYWmcEiwwKjyAUQ1fon7+TCeW8Tl0mtPtRxA4+TaR5qXvYc10fy4RJzgslCwOjY+P5wC1dSCRuCytwL+emDC/ynjjFcY8ESKDvHsVtHhkKb1xpJ
  C3pBkKPGE+XkECLgxlICEFm32hXk3uX/vjBhdZvLIq+RTWSHgbK7YzgLuqEV6kKiqo+UpN8z7FmI0yPOckESWyopVxDQQvyw3lqYSg2RdcUjdnQOxiMP
  3jJpb0IMhA9TIwr0ZGKBBuLu+S+c1FrGbhMVEVS3mfaw9reWrdrLInamtn7ITSMz6lk8iM89QPRcFQn5hTCpRHdUFG+nbwF4PmTRZW4fEITs/8yJWJ3D
  A270ta9NE6STZh20bw26Lzo+AS5Iri+pB35R7X42WpVb6FXWqSAmq+MZov0hXHNKXeO7qqrJTcxov+VUYVTYO5VjNCc4PXUxJalrbKpxJp13VUuMhU28
  b3CQMdmnKcZ3NjjsdkdlG7zMa+gx9IJ4pXtSJaKyd/B9QZpjNJVGUnP1JBY4HLo0DVMp7Ae+v9YjUhIuqQUROcTBfEJeDhw4x/qeddwals0gthbU8Orc
  IL3NbSIHfoRpDsZFhuXOArAAQklbuQ33spB5Lzwee5X30zVXZ/+M8EleJK+Bw9klR3tcafagLWUWDkEAmGMzufNAET1LCHhcRFe07MdEJTaou8vwFSfe
  MKAjHjMDUQMzoyppfY7vKNeQEkVTTIc6abkmKhOoXCtazAujqHmuojZb6X40GLlIrh6mT31Z51AiP2qDwuPYtaYBkAY3Hc/kiKFmUsx7rpwqQ+Iys1uG
  oqQ4EgOkY0IFzQCPm8p8Fhgw4OyhiBrv4zHquRk+30IGx/dGeofX134orszPfe9gi3wNbrzIHyfQ0M75OkmE4z8uGGIieuBms3vQxSZdM6BwmvWFbxDl
  u5EUKbqNKb1PM4d3kyN7wXDxqRj/tPJ92Y0SdP3T/FiCSQZkLCJPdRUcqbb15WQCHOFrVXkBQ/E36Vya1F/eSWbWk3KLWYX2ovv8qwqpOUAZ5O5dkgtW
  5wy4L0iVBZ59ehR1j30NrPQ/g/gDBicnTSB9NP8W6XTIiOhdlHgrA7cgKUlVDMldOd98j3iOJDpxydLQ9dZAOWFvPmyH0f2iAXdaaCs8cXjFGdeOwYSD
  Fqa+nJPYdqpXFcB8ky26NADPs6LHASLfMaS4jnD3Js2qfqkWVVX10gkuUoIfZ9e4SZxTxratiYKu1zzKaUBceGC40Zxq1d4zOs3/8Oo4iKoDrEvrf27l
  LY2Rkt3G6dJFjo9j3tJe+jUMRf0i6Wsz6qpHPo1cPNzU8Os5RHF6IQszHOAeRtWiaWDZfEOEihDIdlGD4MxpvEqlENunuMVVOf3/8I0WBYOq8fI4OR+O
  3s0NIuqqM+R7nfYMs4qomNPFDiIT4DPne9iL6f+JmGKcz4esDuclwl1yzZcxMG21SwmD5jxkLsxRC2Auzm4OlAXDJjrhfs6ELxL78t2zCeNt6yxXtCi7
  2kAvmzpV6CtxOp+ncPMniE0TEg7Q9Q+zhXHcTLH2NmbiBNsn3q8c3c2T7lp6WfOr4+NlPKHJ+ec2KXBJfAsg7hxbYwq7Ay+Y+nEdDQwJID2ZNmXLleUE
  l+sdR1HluTqHnc9jPkm6WiymxNaYY7q2D955TDBHR4aFaIehfccZ7Ex9f0FIf+EoVJtK2Ubfw2YhdDCXIn3L+LuoeVmMz1qsjexzwGMMXUciVUtYt69+
  J5UiFqeSM8TMQuE0pcav2MnNWTJfXn0PnyTHUJsI+SIlz3othxnx8wILrIChL6N6KHWAHc1LW+yjuR2jBfx+BwLH9IOiq06DRwg7YP+dTqTyYdLiKQeV
  IYbnWBUAYwmEk4TIY8axC29sMFTwO78yOsMZCUi0LePqFfqbuMmimnSvVNJNhOBKEGSVd+IsmMXsZNWKm931UtHr3vTMOSdugsx4nJAorp9LRY9dVZaY
  2Hud1+RTKr+7BGriqNgzbyIlPHTRM4CEPsmogrm4kM+jDXlKWkYDUYOoA6AT9LqkahzwQ4NwKXQyqWI22tgIG/js2LffwKfHQiNPURx10LbjcVkATet7
  vnj1baiGWDSKl0EH2TpAXGZuu2g3q3+/tUD0iHaQyrzmP6NXJX0jTHvY1QrIUR36B8QuTsHSBhB+xx4bZbHsmv2BE3KoQIZ4PrUklymLWuCrCkLQ1Ea9
  u3XrLn4/YXDXx7VWOmE6AKWc8yTkXqeewzWV6B/aEPdClEUucSBxzmOdz4Tu9/iMhlfr6kG+rR+NyEiN69p+Qm1j/AJxx5b+SHHKwn9ZAoeqv5rI7oQC
  5uTmcbWGW5RxfKQ0FejXQPyIPfZ2qs8Kf/FZnfZWixEA8lCGTIaiwVBbpkIMfwAcPzS1RFddEBsn+VFN9AtBdSK4fG0m7UP9+TxUkEx9LNk3SVPCcNSV
  Xkqki+QNDsZ915uCR5d6wArBpZoKljIPTyKi5Yitgh4SFbxZmVN7hNDLIwSnqlJF/cbUXvI+d3/QkqSipfBF7dd68zfrY+15/5WMMCraHUtqldv2GHg6
  6NWCE/xPMoj6oqu3Oz7wgyZ4c7RRtQq/tbZ6v2O1eaO4gMmMNGaFv9GvCrWv+SnYYwPu/+h8Tw5RsMWnT/BGh84ohQNFyX4F39BYvlz2a3mDyy/HIeQR
  fGPDex4ErOUEma+GiDi6/ue8ckGLBZ/NhAGPldzD/xYAF3AB6tU0DKOVAlGS4MBvlTN+WdnNFEuw6YnYeRflVgDR6Qs0RA56MDpKuewR/gpefuxFoHmX
  oAIOTgqtAETLp2mYfuODnBd19ajjsv8aXqQ/ugXGBWhaJlbdA01UmVHCD+32Ra74t2XBOlTKXrpst44WRIqE3y22LScN8kszdTxgyDqTvq+zjIrsLjqB
  QeKOSpdnnSQ5eBjyhCh0WAe4NYbjdAwdOFq4y0rPYdxFmoHi7X7roDshXMLR1XoFCGTQAw==
