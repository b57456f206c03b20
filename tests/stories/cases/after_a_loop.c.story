$ branches -- -O3 --target=riscv32-none-elf
after_a_loop.c:6:28: jump    in blend
  6 | for (unsigned at = 0; at < count; at++)
    |                       ^^^^^^^^^^
after_a_loop.c:7:32: jump    in blend, whose test is not found
  7 | cells[at] = (cells[at + 8] & mask) | (cells[at] & ~mask);
    |              ^^^^^^^^^^^^^^^^^^^^
after_a_loop.c:8:13: none    in blend
  8 | if (level > 109)
    |     ^^^^^^^^^^^

