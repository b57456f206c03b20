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
  KLUv/WDPaD2qADrEBCQtoJBRPWvDN8goES2z/w83hnnrfBYDQmNZF0PSx/V7cJDw5bS3ieMpvA6vwysVJgIsAjcCNPsJKcuaTO/Z2N/Ox4bK1bRf74XT
  aGzb537HrZ1nuhzpcV29UV7ut9ZoDN9bJ3X2hLSv5cdEl6OvrFXHuqPzbKIHiFeSjiddkYT36ydfK7EiVqUxeyA2EE49VGXVSKeNVUREUZJIgvOxB1E9
  59nMp3k7T8dm4zgbAwT8gHdwuLu7tUBA1pLBH/am0fq8FjlKwHe8NfMaL7dqkEkvxloeIB/YpBj3m3rkm8Gs1CYXfQIlw9/S7GcAt5YECSB88jzIEyS4
  OAQEhLVUGdm22wpEhyDIuZxN7oidp6PDeXh4nj9ZhMC3jX9CNJtWeomXmzGGbfn443el3QXDIJ5Rd+eZOCytzvO6xiz+hlmKaZp/1pttmjPOll9fX+uR
  vnUdN9/0yt1d53EsKxLpOa9vm2aicznPRWsvh8tXizXTr9m4Sbdd5vm3ff0+2JC8Vrq16wyMBRV/KElEuf6tufjPK/2JMNdZ8Ac+v9ul59peumWXt7bU
  r59x024r9JafZe88Hc70RB12JTbnBDGf66brkzD+ZJn0EfkzXTBYFBFhEXEM2HaRmIacx3k6JNfEoX2iLpj8j39M1Ni08XEgxp/IHykxDqXHoJRhu2KY
  kxjGncfx0Cr+eH+IINtKDuPbyk1jBtPucFxOltHpPM5zNLvuYFmuZ72bb/3bf8dtu975tY6+Ld38Nw3ncnZ8TJROBo7L0U/nc5+dp9bO2pinpVvkZLic
  lxQzo5OBI9RmqaEda6bpd99dgHbtoozQY9B8QJNC+auErj3gWOStNUIZaxHq8MOl5QjR5Ms95zZ3+3OtNOPT0oy0Gq1zJz9/zq51rT9rW3fcAf27u9C8
  d4QvgD9A8udY5Qbuz1BG/JJQ20U6DK0YL7ua3EZ/asf5k+ms64ul9TUx53i39tY6Bu5m/DFpZNIIlGilcUsOen7GbsCvad/+th28/iVWz5cHv6sRs2XM
  7+FRSCSjkUgC37g/j3oGr9FkX2sj9UQRxG/tZpiTDpcmb/vSA+DaZQLwKIBj03ZYdXDwB4jWVHvddtf6w4O8jFjnOaPnjRP8nHSrmOZtXdU1uaiF3gJI
  QqlAyUJRdMEnoaxqwmAmiIGoh6HQepeFoWqC76ooCbwi6l0TSjJJGJIu+DA0UReG/uKg393VxBp3nI5p2HrHanmZu2u7rHXEjgU+WcVsksG/SLOapiSr
  qveehJCaWC9S3YXNJnp7rTWZrPdsLBR3dFTUZOKwWKZo0ucs+nKtB4QcplbH8jgWy+VYoH/uNo7SX9OMGzBgYONoUjVNlQUlWMHqWVQkWZPL0bxHhizW
  jXNtv691ng7nQmuHtWsj6yPTDnRYclFv0H4txw05jwMvIOdJJJLEqp5kUROKsijqSZ6lGefXLM2cx6kiLwKhazZWmb9SzL0XPcuqKEnHhrqy7Ha8K+LA
  +Mw3M7HPd2tMIj2wdtyT0fRsOqQnkrHizM1wg5Iex+F4OiLqcZzcaQEOdqZsYFQivogy5mNi5T+7iMDIa3+8XxhXfJStOwuTsl9n2Y0qml4MDBwdVDTm
  pFBo+lzMmQTfxgdANXY7U4w/A6KMNYyAAX55BocubWkHh6bf1biRL5pRfWWfkbeec3d6f5W2o6hobHslKiBcDBTI1xDeI1JsUCoVTTXdMK6toJCwNIKO
  m9ZvH0MtNI+rYn6lMdNbfv2Kh40R2ucata8vaUZDZ+jXF3+8tTxrLZFI5FEQSh6EEFrUk1Q+TSS/IBaUREN21NEJjArFfKl/QtcaJWqlaPB5980YfllM
  mo2v1A7h4qWrSI9CidBwCAiJAhL+FQj3xdRy971nVRNYH/MWLlGBUVFYjpvMSKSb2QqH07ThWY6ZiYkUUZiFy8UwxwIdiyb7BaF4D7ho3S/NUkurrdC6
  rf3RVHuhNd5SC0sbaMr9tWG77A++0NQfx/LwOvguPzc8iLuN9PITV36ZsT8PQKWZPxYS9vEFtuABxQKLMOHXa7GDbGohSFRMAPAtLd1W5Nqcv9r2J53Y
  S3V+zI1UaR9fSjJJMPK1m5eLAGQA0MkIAPj1EnesnXysL9e+DTRR296cPSZmnqO7xs/cc5CeUV+IHMSD89cYVRAPxhNKMkkwevvWCfHFQNzG/KWTVEI8
  E5V9REs5u3NGvQyaM0IeGJKUuztCPHprS6FNLxD1IOJnHZZQ9RiozrLuAuW75e+bMeQh49Z5bztykGYpxjFvDe5u1qCsUa6+ze8B6VmppHTru+H42w4d
  mw3m7i5viHF4Dp9nMzcDh6mHfjxrLkfXVPQ2zWAu9xn0Wm2DadrBsXG+Lo3vpvRzt29ad3M2/6Vf3yR9tCZmapy1o3hES9x39AoVfsv4rrD04vHZOJZn
  1/drs7vkx1zX1CWV669SI2F/0/DIxu/h08YIDv7H3EOfMUS1rr9t527OHKqjvTp+diDubJqlk8qf+qnzOJIUQYt6H6P4T1JdfvIkCXzvRTB6ViVV02R6
  r6rg05/BLKuqngQjaGU34xe9CMPQUFCBEEosKeMCPjx/Ipk6+N2W+gOUIH5dXkXYRMZFhAlMQcaFRgWzoERcWCyQIAVmAcEBjD+fxIsgYBcS2MRENMEN
  BRkWDCoWGW2fiI38VDDyKGAMJB5QMiIktIdPVASmYINSwSYeUA44JMCljCgwDQsMw4EEtuEbv/x4nGk8kNCooETAKk+C73H4PETTRwR5Dvlq/VJ2OhJF
  LhfNvBdNKzPe+jlORLdGSMrFr3eLkF9/hmZvlVAgQYHW4CtByZdCI23EnZQXSptGbBrdcAZN1O7u9RPC2YW5WCUUvY//6+et/NIz3wgTEg6sgmh3GFcT
  lCwKTihAiWQyTZAuDx057neFVV2zov5EQZoALwkTFQveuyYqJpRkuiK0r/yOGJpxR+9Gjp9txQXmLV1I8GFagMyVjI1pIgLX2Y1rfq0UV/JvylGLiG1H
  BxgU+uanML9yraVxuxS8yoSF1UxNz3rZ/A0+nuIt3WTktr3dpltvWsFgev4HzXxSTbVMyXHDVmgEhZaow0akngYVUzQyUpAkwxijkRgkKKCOJXOynvZj
  0sLhOC7GYRRGYRRRCBFCCDGGEBERERkSEZIk6bFBgJnRc5s40tOdY5rz5E18PUW7Rt12Cw1xlmCycNhpBT5Cx9HBfJDOc7g6+sy5xCgderQThcSV1CRm
  uv2U8w5rqnzrzldsntkUl20w5sDCSRwqs/JI7T8TkXAANC3nh6Dj8LNXMi/cBj20aE6gnwGywhLJ/mtRgrnySsx4yK3ceO2w8WvCvQREnSWQwKBGFArX
  ZaJfrk3XNbPxB4HnCkb0yjEUmN5OcW7mvuue94baR7I7l0T7II6SYpMiTBLyENMXCQum3qEk9kRG0xFKkt8N+hepdI55M0jUkUScEcmWvL0If6ROYU0h
  8oP893hYlc4/xJndbWGTib9gywQlXvRDBiLxiNdB3hdE8JlxN5teVx1gkgU7k8TrDIMCcTd5DA9qsv6bSd8gfNCfib75xTo7h7XCScXNTJc9aXWFIcYr
  WuaySvVfM0dDs5AtuJ7r2wSG0ohkxNZox9ddBFzmoOD5JP8W4xPm1SbztkjIYUqIgTnP+i/P88ly/HH5CrT7mXDNS/SeFg6yEvfvAe6oi3KZI0i3Yn2+
  +FWQcDmD5WiqSqDs7IuYn5WzFi+ejG5MRTQau6xNBLEA8M/RGQ+QiNpK0Lz8A3WD5IyYPn9477SltVuKez4nh7MFgz6LfZw1G2AhQYDQCNI5gK4F0CAA
  qpa1vynPXtAEkVvEvrklcDcETLdVbXnxPutzM6NRgTkER7mgajsviSuu1D+Ny29XpyQUpR454bmqyPiQGG+C1ZzHZu+/JsIZMoqxNXVDknhBfDV1reKt
  3BwGGY56YviQ2iKGjwrcVhJpXgAeo5xBWFheNbyZChpcrfsHRk60CotifLvCz7KUxMn6ErBQwn0Rr98zoapMVIEH/7oKGl8S989tJ+blct4hBYKECbvZ
  UTcyXt+cwOZlKCvX7yIxQgNG40b/Lth0wUPZSiZRzlJ8Hj1ShsKMcxBkGA/a54qY7EG02oB2B/hsnggkhnW1Kwlo+bMAHHEekyqCAZgdnCSXI9aGcOPi
  V2B3hN9GPKASnakMVLLbyio9eSbaKc5pxQAVUhk6eqH4YTVUy60aHZhDw320NASkCcNN+uHxiKFjBc26+7lFw5734hxDhZWxCcZDpWLjmm0YVmyFDpEM
  8rpVCyUKbx4UAm63bTc+3h5EVXpJ+YUahgF1q0Mms2BCKz5YKCtIiLn0iaJ/qgoCFhLnETDv4Mo6TuTxkOcoNJpc+fQz2Cy1XKhkoXvUMEC/cvWVWfxD
  I2yTL/ypT/7g1wWsyusWKoF+coTdih6UAq+rJ+miVzg5UDyztXhzMnZsPBQt7Vc/QTJcDtIwMtm3KVlcHtmz7NCM/nP93Fnd0FkKIqrR4foXWOn3tOBU
  32fbkQSaSjYCCUUhCZjmdxjZxnKN6Mj0cQKUKhffggteB65+oIPCGG50JmqwQM8X4ZTTGUegbEVOlRvBhzl929hqu1wFIKy5flgcyRT9LPJDac5SemCN
  tH5xL8X4jnjuLX9TAR9GLEPP6QbIAYSPZkQ9YYZTMKA6zPIxMNkoUumBVm8DGasjUWA3AAeWZH5xPaSLay84eVU7ohdLiYdgqI7B0fKbdg18Or2fUqHy
  epgJ/faryahw8CyvOqeOQovVpPon1aIdDhzfzpuoBUYBJ94SrjIM+4A+xkTGFQvSo64Jj1vpnJznM6zWPu0jWrlTrq+FuYAdNfIj11SxRIZ5pXUPleEP
  +f/Ct5KqWhIgRJ7ENfJJwYNGSI0ZTz3fBcgmH8dL0QjqtiEt9u2eAw8hTlF1pqFzsxasTMgkWm67e/cT/C3P4l4UfCg131LInmnGO+UtACHrwsPAOGsO
  EVs4iRw6AEjHFnUnbRFJi088aKArtia4zBo77k4W4Me94ZuOKpPTVEPOjVBCxFnQDXK8SDNiF9Ph67TViYMJ96kXmTNjeHSPa55drbqqNIwu1leIpiDd
  W7dRFn40h/7j6GGtFrAGSAqZqYyJmukpEK/sJbPiLJaJbilUiXHSeeBHM8rjbfJc5hnYcT5ZUQ3peKT3nMHnP8jAat74w/AshQf/yt0AYg7SyShy2wsh
  H0KN9ti1ILAcbnAxFFHRAZT7ltDZfHBtK12qHExZ937u2XGQyCLfMP7XlH6Y84j+N+mIFFHuf1POWJtRAV2+lPXjas2ACxehVX0BZ9IttxNMtIiY+3XW
  w9D/Q+n0/rWclDy8j+9KCIUm34swonSuGkjZAHQgh25CX/A7T+BuoRxlCuTs3dTRiXru6lm32Y9OLL/7au/DWFPIeKOHKvDgFG7NW6RKBFVCyZV9jfOZ
  GfLukteQ8lXBTLU8fkuHtPw6Bua2ECaUXqiMMxt9wfA0LSi+LEio43SMbIG5pgR0nQVeZqWVAz/5oCC1QcKb28S53AhkhCyLm3RYBHeQ55c1/GndlGQD
  gX8V16L3FyIgBf52013XR7UrRx3FG5nKLaFcmCTOlGGO8kgkv3KHJ/T5uEzt7lMJgs7UHyVNGOXMwEuoopw07FGxPcd3+V9cPSE78UMBuTG+FpGA6eWz
  ReREm+wBGlq6/KAqZEI2P81Y3Mt/9Yfean0/iJHTtQ/yXUO3bkDGeHY4b6+Tx8ESpRfTeTNilZyAVgfqXv/n7FlcOFO+84FW0+W8w0j1c7NhDLStLlMi
  2NyHzOHeKmHMtT/NabHg26QfroWzH61BDb7XmiBhW85ejFTJ+jZqmu1PD/z6ns6HN3GDE9Y3hBTm7Upj8javZWaojXkyTWCFgp/v63WrtIOVUDaF3HFE
  oCNCqvgHWApm6txiAac2Wzx97rAdJu627gAjAtA89WHWFsq6BW2XM0ejCsXbnIT+Cdvt9+7xkTL5GMAUc5d4XTFhQIfhS8WNhtb3J15mmP0sIeJ0SHCx
  R8pjrMBsEsHDpi9UY92/9zSZYxKkGj3JQgRCGL9OA0Uj4gOvYSdzj02gvPOtrEV5ZBo8PTOxDLIyC7p67ON6nTNSuvLmR4oT1WhipVgrWMsje0656SWV
  BF0YPWXDYJQdFrQYpnCYcGw+NKnXcSCCup7WIdFNaDDMksNfzm+DzN++AhB2EoCVrrDHRQi1276NIEa8nNIcdJMbYd0tzKuNM0nFtvHZgkQIgCEXPJkF
  7AMVzCGwCXV4wDpHDTdKAIURHhg1uWSFf4RI5B0qITC+i9xDDHQ6KRPQF9lkbDHqUV3E1OjK/zbg8P5eQBvHzB6lCcjSswp43PYNKKo2F8d09zFCTEmo
  EY0oktWEpSc431/Bj8xQJY2xMmdEOYOViWxgWO142gYgnweI7mdg5HZw2qdxfliQdfb/XWjFVrMeTZLdkKNT9eda0KtFDya/HUemL2zd49r/aYkW0zYT
  baB33TIyu578Q2EHVqDTJhTIzhjIufILtjG0hcQMfPzoWqycn6eyjC6ObHQe4HrG4hf8K/nitOzbN8W02ImJHnC7yLjbpZ8UPUXWaGSLnu+WnAw69AAx
  W+mcK6VZ+PyzSmqO7FGad4pBBWVuwqT1a1Ps+y3gZtvjwcGz4rWk85TLSZugCrQwuvoy0GLkpiACHmEhEnSuVux+Qp0vhrwGK8wb81op7bDPhvLA+blH
  wXC4v7EuDUTXA9hTRASg6Kg7uHWSHtWcfCFOAZr7dM60++FWeuxQ8SoiFjYiDEvGtru3zwbocvmAw836dch9f1P/hUJiGk9lK5afIRFFT/ThR4MDo66b
  5RSHaB4xoOK5xrawBh427DZmFnjqhdy3lUxgrQIbHqCsQs4F95FZQtQl4P86xqHVzgPrh4C11F3ld4NEYYwnVga712DJT1X5tGj8P0oKD5OpxdsBWJF1
  3vfBI5BvTgqJ/yQbdm+tHQzxB9YmhkTcPUUyf7g1XPbJwTSkt841KfILgg8cEX2YSg1WgkCDpJT5xKvoULz9rTseyHqWSk6XIxaoaO0XiAkUKizmh2R5
  G8wUsf5NpzUzxBJmRwJJZl+mUOf2BvAuPe1BRGxWCDrOxQJjgT0tk4POSjwb0egCyHXxoow3d5N2CuQt3KfDtH6to7LX34KsSDiwxS5walpK+U0dZIIY
  EsnsipLA3YtFdz21ugPp8hpTVO4goaNQO5fTmSsGK64oZgIRFRZZC0Qwd5FGWLHRfsvRnbEuwd+VsgJ5SegB
