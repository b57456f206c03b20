$ explain --at 5 --no-remedies -- -O2 --target=x86_64-linux-gnu
shared_compare.c:5:11: a conditional jump (jne .LBB0_8, one of 2) in step
  5 | if (now == before) return;
    |     ^^^^^^^^^^^^^
  Decided by x86-isel: split its test off again, as a jump of its own. Instruction selection takes jumps to be cheap
  here, and so gives each part of a condition its own.  [from the code before and after]
    simplifycfg  jump    Weighed it and kept the jump. The call to @report at line 6 is not marked speculatable, so it
                         cannot move above the branch.  [speculate-block:update:entry@6]
    inline       jump    Inlined it into rescale.
    simplifycfg  jump    Merged its test into the condition at shared_compare.c:10:12. Besides its condition, if.then3
                         has 0 bonus instructions, within the threshold of 1, so one branch tests both conditions.
                         [common-dest:rescale:if.then3@3]
    x86-isel     jump    Split its test off again, as a jump of its own.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 10 --no-remedies -- -O2 --target=x86_64-linux-gnu
shared_compare.c:10:12: a conditional jump (jne .LBB0_7) in step, 2 times
  10 | if (slot != -1) update(now, before);
     |     ^^^^^^^^^^
  It decides whether the call of `report` at line 6 runs. A select would run it always, and LLVM must take it to have
  effects.  [a blocker in the code]
  Besides, x86-isel split its condition into 2 jumps. Instruction selection takes jumps to be cheap here, and so gives
  each part of a condition its own.  [from the code before and after]
    inline       jump    Inlined it into step.
    simplifycfg  jump    Weighed it and kept the jump. The call to @report at line 6 is not marked speculatable, so it
                         cannot move above the branch.  [speculate-block:step:if.end.i@8]
    x86-isel     jump    Split its condition into 2 jumps.
  At 10:19, `update` (shared_compare.c:5) has a conditional jump (jne .LBB0_8, one of 2) in step
    Decided by x86-isel: split its test off again, as a jump of its own. Instruction selection takes jumps to be cheap
    here, and so gives each part of a condition its own.  [from the code before and after]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

