$ branches -- -O2 --target=riscv64-none-elf
register_constant.c:5:13: jump    in pick
  5 | if (first <= 75)
    |     ^^^^^^^^^^^
register_constant.c:7:14: none    in pick
  7 | if (second == 35)
    |     ^^^^^^^^^^^^

