$ explain --at 14 -- -O2 --target=aarch64-linux-gnu
conditions.c:14:11: a conditional jump (b.lt .LBB0_3) in both
  14 | if (one > 3 && other > 9) touch();
     |     ^^^^^^^
  It decides whether the call of `touch` at line 14 runs. A select would run it always, and LLVM must take it to have
  effects.  [a blocker in the code]
  Besides, aarch64-isel split its condition into 2 jumps. Instruction selection takes jumps to be cheap here, and so
  gives each part of a condition its own.  [from the code before and after]
    simplifycfg   jump    Weighed it and kept the jump. The call to @touch at line 14 is not marked speculatable, so it
                          cannot move above the branch.  [speculate-block:both:entry@8]
    aarch64-isel  jump    Split its condition into 2 jumps.
  The test `other > 9` at 14:24 has a conditional jump (b.lt .LBB0_3) in both
    Decided by aarch64-isel: split its test off again, as a jump of its own. Instruction selection takes jumps to be
    cheap here, and so gives each part of a condition its own.  [from the code before and after]
  change   Write at line 14: if (__builtin_unpredictable(one > 3 && other > 9)) touch();
           Compiled so, it has 1 jump where it had 2. In both: instructions 13 to 12, jumps 2 to 1. No other function
           changes. The hint asserts that the test is hard to predict.
  change   Compile with -mllvm -jump-is-expensive
           Compiled so, it has 1 jump where it had 2. In both: instructions 13 to 12, jumps 2 to 1. It also changes 2
           other functions: instructions -4, jumps -3.

Compiled by clang 22.1.8 -O2 --target=aarch64-linux-gnu

$ explain --at 14 -- -O2 --target=armv7a-none-eabi
conditions.c:14:11: a conditional jump (bge .LBB0_2) in both
  14 | if (one > 3 && other > 9) touch();
     |     ^^^^^^^
  It decides whether the call of `touch` at line 14 runs. A select would run it always, and LLVM must take it to have
  effects.  [a blocker in the code]
    simplifycfg  jump    Weighed it and kept the jump. The call to @touch at line 14 is not marked speculatable, so it
                         cannot move above the branch.  [speculate-block:both:entry@8]
  The test `other > 9` at 14:24 has a conditional jump (bge .LBB0_2) in both
    Decided by simplifycfg: merged its test into the condition at conditions.c:14:11. Besides its condition,
    land.lhs.true has 1 bonus instruction, within the threshold of 1, so one branch tests both conditions.  [from the
    model]
  change   None was found. These were compiled, and did not help: __builtin_unpredictable; `&` for `&&`.

Compiled by clang 22.1.8 -O2 --target=armv7a-none-eabi

$ explain --at 14 -- -O2 --target=riscv64-linux-gnu
conditions.c:14:11: a conditional jump (blt a0, a2, .LBB0_3) in both
  14 | if (one > 3 && other > 9) touch();
     |     ^^^^^^^
  It decides whether the call of `touch` at line 14 runs. A select would run it always, and LLVM must take it to have
  effects.  [a blocker in the code]
  Besides, riscv-isel split its condition into 2 jumps. Instruction selection takes jumps to be cheap here, and so gives
  each part of a condition its own.  [from the code before and after]
    simplifycfg  jump    Weighed it and kept the jump. The call to @touch at line 14 is not marked speculatable, so it
                         cannot move above the branch.  [speculate-block:both:entry@8]
    riscv-isel   jump    Split its condition into 2 jumps.
  The test `other > 9` at 14:24 has a conditional jump (blt a1, a2, .LBB0_3) in both
    Decided by riscv-isel: split its test off again, as a jump of its own. Instruction selection takes jumps to be cheap
    here, and so gives each part of a condition its own.  [from the code before and after]
  change   Write at line 14: if (__builtin_unpredictable(one > 3 && other > 9)) touch();
           Compiled so, it has 1 jump where it had 2. In both: instructions still 14, jumps 2 to 1. No other function
           changes. The hint asserts that the test is hard to predict.
  change   Compile with -mllvm -jump-is-expensive
           Compiled so, it has 1 jump where it had 2. In both: instructions still 14, jumps 2 to 1. It also changes 2
           other functions: instructions +4, jumps -3.

Compiled by clang 22.1.8 -O2 --target=riscv64-linux-gnu

$ explain --at 14 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
conditions.c:14:11: a conditional jump (s_cbranch_execz .LBB0_2) in both
  14 | if (one > 3 && other > 9) touch();
     |     ^^^^^^^
  Decided by si-pre-emit-peephole: weighed it and kept the jump. SI_CALL at line 14 is a call, and the callee could do
  anything with EXEC empty.  [from the model]
  It decides whether the call of `touch` at line 14 runs. A select would run it always, and LLVM must take it to have
  effects.  [a blocker in the code]
  It falls through to line 14, and jumps to line 15.  [from the compiled code]
    si-pre-emit-peephole  jump    Weighed it and kept the jump.  [execz:both:bb.0]
  The test `other > 9` at 14:24 has a conditional jump (s_cbranch_execz .LBB0_2) in both
    Decided by simplifycfg: merged its test into the condition at conditions.c:14:11. Besides its condition,
    land.lhs.true has 1 bonus instruction, within the threshold of 1, so one branch tests both conditions.  [from the
    model]

Compiled by clang 22.1.8 -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

$ explain --at 20 --no-remedies -- -O2 --target=x86_64-linux-gnu
conditions.c:20:32: a conditional jump (jg .LBB1_2) in scoped
  20 | if (__builtin_expect(ready > 3, 1)) goto done;
     |     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  It decides whether the call of `touch` at line 22 runs. A select would run it always, and LLVM must take it to have
  effects.  [a blocker in the code]
  Besides, simplifycfg dropped its hint, so the odds that it gave are lost on every later pass.  [from the code before
  and after]
    simplifycfg  jump    Dropped its hint, so the odds that it gave are lost on every later pass.
    simplifycfg  jump    Weighed it and kept the jump. The call to @touch at line 22 is not marked speculatable, so it
                         cannot move above the branch.  [speculate-block:scoped:entry@8]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 28 -- -O2 --target=x86_64-linux-gnu
conditions.c:28:18: a conditional jump (jl .LBB2_2) in in_macro
  28 | TOUCH_IF(level > 9);
     |          ^^^^^^^^^
  It decides whether the call of `touch` at line 28 runs. A select would run it always, and LLVM must take it to have
  effects.  [a blocker in the code]
  It falls through to line 28, and jumps to line 29.  [from the compiled code]
    simplifycfg  jump    Weighed it and kept the jump. The call to @touch at line 28 is not marked speculatable, so it
                         cannot move above the branch.  [speculate-block:in_macro:entry@8]
  change   None was tried: branchwise knows no change that could apply here and keep the meaning. The test is inside a
           macro, and branchwise does not rewrite macros.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 32 -- -O2 --target=x86_64-linux-gnu
conditions.c:32:11: a conditional jump (je .LBB3_2) in either
  32 | if (one == 3 || other == 9) touch();
     |     ^^^^^^^^
  It decides whether the call of `touch` at line 32 runs. A select would run it always, and LLVM must take it to have
  effects.  [a blocker in the code]
  Besides, x86-isel split its condition into 2 jumps. Instruction selection takes jumps to be cheap here, and so gives
  each part of a condition its own.  [from the code before and after]
    simplifycfg  jump    Weighed it and kept the jump. The call to @touch at line 32 is not marked speculatable, so it
                         cannot move above the branch.  [speculate-block:either:entry@8]
    x86-isel     jump    Split its condition into 2 jumps.
  The test `other == 9` at 32:25 has a conditional jump (jne .LBB3_3) in either
    Decided by x86-isel: split its test off again, as a jump of its own. Instruction selection takes jumps to be cheap
    here, and so gives each part of a condition its own.  [from the code before and after]
  change   Write at line 32: if (__builtin_unpredictable(one == 3 || other == 9)) touch();
           Compiled so, it has 1 jump where it had 2. In either: instructions 10 to 12, jumps 2 to 1. No other function
           changes. The hint asserts that the test is hard to predict.
  change   Compile with -mllvm -jump-is-expensive
           Compiled so, it has 1 jump where it had 2. In either: instructions 10 to 12, jumps 2 to 1. It also changes 1
           other function: instructions +2, jumps -1.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 36 --no-remedies -- -O2 --target=x86_64-linux-gnu
conditions.c:36:16: a conditional jump (jge .LBB4_4) in until
  36 | while (level < most && key != 9) {
     |        ^^^^^^^^^^^^
  Decided by x86-isel: split its test off again, as a jump of its own. Instruction selection takes jumps to be cheap
  here, and so gives each part of a condition its own.  [from the code before and after]
    simplifycfg  jump    Merged its test into the condition at conditions.c:36:30. The arms cost 2, within the budget of
                         4, so the branch becomes 1 select.  [two-entry-phi:until:while.cond@1]
    x86-isel     jump    Split its test off again, as a jump of its own.
  It is also a conditional jump (jne .LBB4_5) in until
    Decided by simplifycfg: merged its test into the condition at conditions.c:36:30. The arms cost 2, within the budget
    of 4, so the branch becomes 1 select.  [from the model]
  The test `key != 9` at 36:30 has a conditional jump (jne .LBB4_2) in until
    It decides whether the loop goes on, which only a jump can do.  [a blocker in the code]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 36 --no-remedies -- -O2 --target=aarch64-linux-gnu
conditions.c:36:16: a conditional jump (b.ge .LBB4_5) in until, 2 times
  36 | while (level < most && key != 9) {
     |        ^^^^^^^^^^^^
  Decided by aarch64-isel: split its test off again, as a jump of its own. Instruction selection takes jumps to be cheap
  here, and so gives each part of a condition its own.  [from the code before and after]
    simplifycfg   jump    Merged its test into the condition at conditions.c:36:30. The arms cost 2, within the budget
                          of 4, so the branch becomes 1 select.  [two-entry-phi:until:while.cond@1]
    aarch64-isel  jump    Split its test off again, as a jump of its own.
  The test `key != 9` at 36:30 has a conditional jump (b.ne .LBB4_3) in until
    It decides whether the loop goes on, which only a jump can do.  [a blocker in the code]

Compiled by clang 22.1.8 -O2 --target=aarch64-linux-gnu

$ explain --at 43 --no-remedies -- -O2 --target=x86_64-linux-gnu
conditions.c:43:13: a conditional jump (jg .LBB5_5) in again, 2 times
  43 | if (other > level) poll();
     |     ^^^^^^^^^^^^^
  It decides whether the call of `poll` at line 43 runs. A select would run it always, and LLVM must take it to have
  effects.  [a blocker in the code]
  Besides, jump-threading copied the jump. Its block was copied into a way on which some test's outcome is known.  [from
  the code before and after]
  Of the first: it falls through to line 44, and jumps to line 43.  [from the compiled code]
    jump-threading  jump    Copied the jump.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

