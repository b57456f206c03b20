$ explain --at 7 --no-remedies -- -O2 --target=x86_64-linux-gnu
two_cases.c:7:3: a conditional jump (je .LBB0_1, one of 2) in weight
  7 | switch (c) {
    |         ^
  Decided by x86-isel: lowered the switch to compares and jumps.  [from the code before and after]
    x86-isel  jump    Lowered the switch to compares and jumps.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

