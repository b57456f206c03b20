branchwise: 2
title: "11. The estimate meets the clock"
settings:
  llvm: 22
steps:
  - chapter: The estimate
  - goto: {line: 8}
  - expect: {form: branch}
  - say: "This binary search was run on a million and a half random keys, in an array of 4096. The margin gives each line's share of the wrong guesses, as valgrind simulates them."
  - continue
  - expect: {verdict: rewrite, total: 15}
  - say: "The compiler had a select on line 8, and turned it into a jump. It reckons that the select must wait for a load, and that a jump is guessed wrong one time in four."
  - ask:
      question: A hint keeps the select. What does that do to the time of this program?
      choices:
        It gets slower, as the compiler expects: "The compiler assumes how often the guess is wrong. How often would you guess which half a random key is in?"
        It makes no difference: "The two bars are close only if the compiler's assumption holds. Look at line 8's share of the wrong guesses."
        It gets faster: "With random keys every second guess is wrong, and this small array is in the cache, so the wait for the load is short."
      answer: 3
  - chapter: The measurement
  - remedy: 1
  - say: "Both versions were built and run in turns. The measurement stands under the patch: the select is more than three times as fast here."
  - say: "A cost model knows nothing of your data. With keys in order, or an array far larger than the cache, the jump may win. So time your own program: branchwise tune does that."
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
  KLUv/WDpRQ2cAOqvFCAsoJLNNlui0bVo1xLsBPqMlAVOInRMG53/fzMnOD21hPnV+IeoHMbL8XK8HKvtAegBAQLYBFFNSIfUQJp7YMXevyFHt58Up2CP
  sZKWpKRKqqBroq6pqiTLimSsnxlLyHWliL1ns++CKbm+50mKIui6ohQnCrriFJ+/3mGmoTBGxi/0rGv2+4wv+MObMSbjzxTQWg+iNdwUPBfBx7mGVvO8
  LsPuZWfm05tDGMvA9GyH/3bZuZ/vf1SrOQ5lWb4Pz2tCQhgm0pKW8HZaItL1hvlviAGnqyN7omsbyJTvQHE3SEvEPtA10u/RrkLAB3TG1WrdXScJEki6
  aianEyTIWiKR1In2dNr1xxPejuMwGNNp2cEOhgDWLUHQEpfn0AW6Y/O844i0gX7sWXc301gclXpM89jzzb+jVErB9P707JbprTC29qzeuL2xd52p1XJo
  38u8hpRKs0fDjEL5z+t7r8FgzHct594WNQa/cEM3UUrZuFqatfBmXGljs4Y2o9yvWK+rBc7ab9szTcd1Ort9g0TiLK4502cbnGg992G9scyPaA/8NImE
  1ETaw9/zuB22KLa4RZNYPAuxBL8NjkWj80a0x4f9IgqkQMHF09mGZhqG4hvRjQzQHuCnNcOBMdtGJ9MwWaPzL9g297zeNaad8ef+7F1unO9j7J0r7fq7
  DQZjsv+HawwIB8bgp/O/v0zjeWGtfmelXWRAMOY1+jGdAeEI3389K61o9YLxDbW//3eztUEANP4cZvTm7FL+GzUVXKfLSFq+w0eMoCjKK8qsueW9uZbN
  uVKbb87YtQd33vNU7hhr3tM0Jj2RlLHJHr4g2j3LUleOet7NdAtBsqmEtXGl3lsmvW6HvRh9Rh3d1KajsxBHNAftQClCz1PbisCzCTQ26/8Fn8u02fOZ
  e91E2rfKtlanmpi5sKmMEdjl5vpRhGgumxANAeg7p1NmDSkyqs32tW8GE7RE1I2cruiioigvCIqkSDodue1RLJ79P8PKOZawUs/RQIoH0ps1qApZm4NZ
  MlJHojAZZYRBlQSdxz7nc2gv7nn22RPbxGWCgqTrirTLZZZdkpIm8HQmvtNcm3geZvJ5pXjIOLs3ee2GtoYXYweZiRSrOckt+88mSFKvURt1uRXnJNvQ
  o1qKLxllfmdF0opNyISCHR0WVcmooTgiBU1aqX8TnNnKQUpm0jCTCcZMZD/oGq00AQIEQprajUfqZGJAP59149Dzj35su0pf/F7v+fla3N6Vdmd86dbf
  bfSAiTqpkwPds/2cGRfon6GnVQqA4SZqkiBJQtAlWVFKGMjmHvXc9WwrBiQjNElUJUVVRVkTVOkF73OVWk98pGyuunffo+Dnkf/O6Z7nl/BrLTFOUrSq
  j1cYy5XajE7LngG6BI2NOSkaYPqf362yzKdwSAuYIhzPw3zpB503QKWelJdlVdQkRTJGENtKuSwZVdQkRTKGdEc3hwABjTnz7/3tL3i5SRukHQzfz5iG
  nlu4GN0oxrancDOeM4cY+T2thg00NnK1FRYVsAcMHld4Dt7AAoWGBqaYdhm2WjSoqPQC9g7jr/9BL7ibMYv5HvUNc6iugPtbJ6/RygamgB9b0PK1Tp7n
  ka4oyijqaEGRjC5JRguqMP6Mw++B4kRNEkSS1RVJS8ooowXJKKvLaqqKGotcUBOO5NBeKOzGA12QoTE/o1fDv6DC8yg89LTZ3ozGLqRLxkCr4Y58frks
  1IgiBYWCjZZIKiYqPqohZbYgrZ+NMV4QVsWgoqT3H3/RFRYZ1kS53mmVKEV2qxYtI6m365UKRDKTy20s0iBKfLUTPq/dWKVeteDCTD0QexUDb3ylFzQC
  pt83ZuFreLv5aAYxMO2GmUjEUMbs54cY6a5Os1+A3dcuhEe3CoqDCRQXlAsLGnvOw0imtUKFxQKIzlqlGdN5Pbbe+1auP2lFTeG0HwQBAhFqj0bv1+e+
  hpVlkTTyMZY0lu+TNBdbNkljWTRJg/23ENQcy7m/bWGW7QUdDppn/OHN/jlcpSDoNzu2MhOImRiYtOJcm7X/cDzn3nMq7UrYEtMx7nrkcm0dISG4hlKk
  rkmypHhFk2VJynkJoioJSVOUUpwi65HXdUExTs8yzSQjVcUIqnyN5BQlWUWWJT1QI1myoqzqsiQUQdKSz/3431+uhkw2S9N/2Mwxfs/Z4nyaIzIiSs/N
  MKu0y7TyXX+4TbtsuMYIxb8uq3o4LKvCnvBmarpzOjVJtWIpmGbwvmb5mADDaAc6jq1k0OYLN1a3zd1xob1etvg5mxAG/2e1z9ribqrFmGuu2kvF+/l6
  6JG9zXamXmmv3lPs97SLdsG0G2fa1aIfb5vr/HrDDQZ//V1mKPZqsf9l6CSjBers3UTac9rOcJVOqv3ET6/NmGmYDQYUJIvfAFE0LVhAETPNZER5LgrG
  BsUBAwqQlJaFQcN1Kyo2GFhWRFVXpCSFxmRNklRBUhRVURTJ60bzPY9yuLK6UuK51N6tJWSEI5HGsP6ujCxgSIiQ5CCJgsHFNSOFB5ecoowiLB5kQBKk
  VdKST4wZEiKlogIC5XSz/XQy1Sh1JUpBBQ1rThJFZcjAqLgcVkXgpqNGApIsUCRGWIxf00L8QE+WeaiTn1YCZ/n8K+00/3K1YaYZZ6rxQcF10sHRPd9C
  t0kx5S7FdQvVwqO+ISFfCgsZGh96OIgBNYX5H67xv2HgzxcFH9p0yYq6pEtKWLZ8YxmYRwqLfxmHGyZFfrxtFtIIhVKokzbMGpWQmRoRSZIUMhxTkhAg
  Jh4OR5NRVG+TAhN6RBbJQIiCKIwoZQxBhBBjyIiMiIiMVoXh4PxIuN8C1Pqqc7aUkbOrj3EjJR2iqI/Nf1rXpTksyDhwGxa49d/Onu8QQqFkecVyh//Q
  UdJ/9QqLWZd8nfoiSN5oB7R4thYOJJ6F/6pAT3Qvs4mjJi4l1X4xMbKB0jXU+/+g04rOyjvQWqZB/wNCfeAGUWgJxkID7RUyL0OA7s9xxuYHytimW4B0
  8NKX8dDDIv2qmlTEGdGTphDrh3+1fRP/T5S3eZRDgh+eG/QWaBYfUly8pzD7/ULUr+Nuyy7WIueWMxbGARldyMh9D752vzcwwykU33uPk9j8pOTlfjsY
  w92MHdMjtWKtg1iu5NiA2EeVo49KV8lUFtSIuYFYdH9pHtmyDT3286xifj7OTb72hiNjfn7rsyBOEUHYXPoxzI/0yeS6MBj8cTI0vETxacgOlmL7lVgq
  MO2bJQYaL4LLnV2gsfJYcYwHgNf1OcEQKiSOKcZWMRxYcCwOTBx/MxxE11kX24aYQ+xYI2q38NptaM4cx0LkW3PU+vB1H52DcYeHcSuiIOxXjw2tWUoy
  kNYslOwBx9jroXeoFnyrMZznPAvUMcR5Tg1F0d5tp5dP9tXvE4SFe86NcOiC8aW14Uw6r9XLy2rNW8lxrtj1hZUCUoSZ9QqbqjvINNR3KVdVuS8Sz4lz
  VZ8In64tCcBMwt9EB05kDmaS82hzI3xOLe2jV8fpPuZAmXB5AFy+ozO/i7zpsKKOjJitljaL8/Yu0xd58Zdr5wBM3DTW3IJKoB/nWhrpISjTZOhCu0dn
  p1+YJ6gj8QEuIORM7Ogwlcy1QTByFebPZme3hmNYX+3exUsks0cqeSX7en/ODzytMPCuGRwDNLEBwb9KiFxtl2GvFQY3deBnINEfne3SgH0hEg7lZFwb
  E8BLSVG5YWW9uq09O51e1AF7L62cawd7z19crYQxWRiTpWhOYPu/gJi6RWsjiNtzhlThYwPQ5QMTkpabF2l/zlKvg26tlDBfGmAOAI2pVKpa4/5LAPTI
  YhsS5nNYWiWPLdXm0VzIcWMXGWxWNnslu0AcFBgUt/s7rUNigAkCKq/rbwUAd0WKDic2Pe8mzCBFpzxV8gHVQIMPFJbzF2tRKH7SCqdMHmBtTpxp+qLT
  Or0xTT37rSYqZ2lEG2MLS7gYTgYPXsuPXPAc5X4f5YhnwXu4qcctt/t0VShOKrY5Zo3u12qyKGiHH/i/0lCRATwmgtyN1YyUe17EUuUw7FwEnRoRr1sD
  oPSvW+bGJwTew2v/RzDDmQlmcqmRox4vdN8WNx690+MVkULF8H7JeMgsqT3jldo/vNX96oOfIJHIv+PzCxK2q3QFP0Gt5GbNHDxo+TsNjNRjLENw09Z+
  QLXXMra7LyQBY7QY1XMwsP8z+NEsesiUEz4YuNafLouzyFQfzrHChDzMOsN7Oxvxxm6SJ0XMliSqBqILEZEWs6F5gWiOaCY0J4XGRaPV4ehPMpomShbF
  XS0wKkBA8R6tRitoFVqLVqADwZekhWfn3BYc/gYun09x3dDmp66MGSjwVjW0lWpZT2QgwkkKUWm5vkYBjixY10DY5b5G9cZh0xpsHRU6jPiXdLoWPGXh
  m/IPr5MOXJ9+EZnAaaoElxJWApBauCSX+Q98iGvNAOf9eMb0lNzf+xyGonQIy6fKF7U7aBsbQZ+FToPm6q8THPMBmJEBa3GTIptRoUBxYizvOERCLxEr
  ai1f4YooVwmluMJYNHU9jdCo9PBNrO43rFqIoqqQBvqM/uIbN7U2pAKXjJZn9MH5iI1/bz89+Wi13CmcIGg8+gZ/BYaGxr5lpcbOyyYkvHjJD77TqVN6
  Pq7R2ozfhidySPDo7VUfb2vCcu5fBzL91TnxPYiRkpms6Np1YpUcrO0hrrGlABoH5zV7QVnWzZnSB57GHmacZkVFkHNpO3MmeQ0a2GqGs3zWFkCzWzKu
  S5zHpHRSN6xFQeDQL84s3QXyANgARf5+EnxpMKdaht1/yYSnjroOIsltBgY/sG9+Cmx/BOTkgUxGbzdZrAmL1PWGa4xPel0ZOInZmc3VqPPpWfzNQeX2
  i/zxMOENCnfs8FUy3A77kAAfhnwasyMv0WFs/ln+u85uTGfH8Kot/L3ePRnEuQO27kkBFPJW462ONZTmQXNL9rupndealv2UU5c5IvQhGAIYFwslWmBp
  oiXL+KDfs48RaTCs/eKOrG4COFMzLyk/Jy+03jFBury2Vb8ljchXvu1yWflfsvgeZLBEthFkE5x6j7I0L17vjxnkqpe2LB7Np9sGWwtffocFAftz6TDF
  UoE57pJubt6ScZTqMaFWaA++GG379wVYEwZOm4oKG+DaAp6IvY6wjTkQjPkDyEgOOqX/lpsDIbOwfFR3+TcA14MlhkrF1wnfsOkcDZ/JZKBmP4ldIgNt
  gcxc5Y3svXjI1aCgkbKaGfUJ9k9FvyXZY+FtVdXh1GJoObcYbhy9hgEDAzkcqR1y/Hm7jsQ+uvLG0XqH6ujmTA9ktAJEOUs8iiAFqmdv+t0MLvpkcNgw
  ldoHYvsqZqL4IX6w0ppp4lusAN1cwulVMReZUNddGYjnVZYQxqpB0H7pn8aLLJHY988GCtgrrYKeNY/XxPkoQkuAZahZEBBP0bGJW0+XCo8BXV5ldw/j
  TGvQwqsyaS9m2Ss2J3EKxGbTsIapqo77AcOEA4By9sdnODj5eR7QkhVn2KuQgZr9isc1YpLbZTNUe7GGfmk//fITuD7QD22VnH7uqHW3CODq8yHAYuYL
  AVS12ewspzM5WU0KdNBttnPuJLgpgFMuDyGcxMBqO5UIhltHABsPVVB27WmTfimEGEBwHmLk/zuUfFm2B8cGDYwPQVb8g4YkvSALDVLCaaCL5yghyJ0M
  /NpVyz3J2grNlkoW6unDWXV5tNAtnkRjlTZwMhaI/cPPVbXJA4jSexN++et9mypYRkCioip3xZD8xUGYzrNHGw/L18mkTyDAM230me+IMhpEj9j6qhhq
  DwgSubgVgMfhSMGWRJoIfeP8h/C6C1cfkgRKalhSRdiAdcDTsPvtab2zijFENNjKUAuNJWEeIAcwAkGrwDFHiESJSgyFuC8iHivZm5J2i+IJYo+eVmSz
  Ufc5GCrxItN+CEQhSdeO/3TU4+9mAkuKa7eWQyrcpidogFmPmB+G3PAyM+PU8fqbRiy0CCAhlgQRvgKRbZ37WjIN8jStrxLdm3qNYodtXDNWLaHSHXe/
  mn2+nmypOHi9ixJm5/m5GfqdB7h7ZqlHZSn5j9Pn/gj/AR2tzjdxnELANQPr3xeDgaBGrl0Oumezosx8TiL+YMVGf3WONZB3WIIAof9LUyBRnXlXK8w8
  1zmAfHiyjRDK67QY9VAJKfJRt8k/PBJIMKoDdj2bI/UEz/1gy9ulQzSbH2xiWopqj+yWJ2TRxxxC0zaO22slrW/MHxUD0o/YWoCsMtwVhehK6PHV/L5x
  zPNm49hWtX5F9KIlwqvl5GdLo7BQPL5rjW6TTqtKgP5blRE7wMQ+osheozZEBAOlCYncIxnrru83Me/f/WdMK3czKPxbtQSfyc0hn1oq1p11Jvrvff40
  Eh6/ps+CKqA3CGd4hxuoJeVv+hdzomGFHnWzN1lJEg+PWCTM3r3PSz2EM9DWUBRPPiqmyYStYU50ZRmISuOq1v3j9HmzUvmxMTt5y9ZN2N5R/IvlkNZ1
  tWlY2iamy5FgrwLw7PmI3PiJVPgQqhPLvLcBKHplsuYuYKA3VxhWi00783cFG9if1HWkuZONwjJrwJlOxIf9JgyawQYSkGH4IOql2HqAuTSSkskGnU/A
  cQ/SfRNCjskqkHruXX/BLRBLLo4Xa/BeWcHeAmWGZDoHIqIrvHoxbIEJUjQ=
