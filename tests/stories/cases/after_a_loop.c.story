$ branches -- -O3 --target=riscv32-none-elf
after_a_loop.c:7:28: jump    in blend
  7 | for (unsigned at = 0; at < count; at++)
    |                       ^^^^^^^^^^
after_a_loop.c:8:32: jump    in blend, whose test is not found
  8 | cells[at] = (cells[at + 8] & mask) | (cells[at] & ~mask);
    |              ^^^^^^^^^^^^^^^^^^^^
after_a_loop.c:9:13: none    in blend
  9 | if (level > 109)
    |     ^^^^^^^^^^^

$ explain --at 8:32 --no-remedies -- -O3 --target=riscv32-none-elf
after_a_loop.c:8:32: a conditional jump (beqz a0, .LBB0_3) in blend
  8 | cells[at] = (cells[at + 8] & mask) | (cells[at] & ~mask);
    |              ^^^^^^^^^^^^^^^^^^^^
  Decided by simple-loop-unswitch: turned the select into a jump. The loop does not change its test, so the loop was
  unswitched: there is a copy for each outcome, and a jump before them picks one.  [from the code before and after]
  Besides, riscv-isel split its test off again, as a jump of its own. Instruction selection takes jumps to be cheap
  here, and so gives each part of a condition its own.  [from the code before and after]
  No written test is found for this jump, so it is listed at a value that it tests, or else at its own line.  [from the
  compiled code]
  It falls through to line 7, and jumps to line 12.  [from the compiled code]
    instcombine           select  Made a select of it. It saw that this arithmetic picks one of two values by a test.
    simple-loop-unswitch  jump    Turned the select into a jump.
    simplifycfg           jump    Merged its test into the condition at after_a_loop.c:7:28.
    riscv-isel            jump    Split its test off again, as a jump of its own.

Compiled by clang 22.1.8 -O3 --target=riscv32-none-elf

