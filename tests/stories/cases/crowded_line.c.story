$ explain --at 6 --no-remedies -- -O2 --target=x86_64-linux-gnu
crowded_line.c:6:3: a conditional jump (je .LBB0_2) in steps
  6 | STEP(0) STEP(1) STEP(2) STEP(3) STEP(4) STEP(5) STEP(6)
    | ^^^^^^^
  It decides whether the call of `use` at line 6 runs. A select would run it always, and LLVM must take it to have
  effects.  [a blocker in the code]
    simplifycfg  jump    Weighed it and kept the jump. The call to @use at line 6 is not marked speculatable, so it
                         cannot move above the branch.  [speculate-block:steps:entry@8]
  The test `STEP(1)` at 6:11 has a conditional jump (je .LBB0_4) in steps
    It decides whether the call of `use` at line 6 runs. A select would run it always, and LLVM must take it to have
    effects.  [a blocker in the code]
  The test `STEP(2)` at 6:19 has a conditional jump (je .LBB0_6) in steps, likewise
  The test `STEP(3)` at 6:27 has a conditional jump (je .LBB0_8) in steps, likewise
  The test `STEP(4)` at 6:35 has a conditional jump (je .LBB0_10) in steps, likewise
  Besides, this place has 2 branches: 2 jump. --format json has them all.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

