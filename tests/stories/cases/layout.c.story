$ explain --at 13 --no-remedies -- -O2 --target=x86_64-linux-gnu
layout.c:13:7: a conditional jump (je far@PLT) in either
  13 | if (__builtin_expect(is_near, 1))
     |     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  It decides whether the call of `near` at line 14 runs. A select would run it always, and LLVM must take it to have
  effects.  [a blocker in the code]
  Besides, branch-folder made a conditional tail call of it. It does so before blocks are placed, so no hint chooses
  which way falls through.  [from the code before and after]
  It falls through to line 14.  [from the compiled code]
    branch-folder  jump    Made a conditional tail call of it.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 20 --no-remedies -- -O2 --target=x86_64-linux-gnu
layout.c:20:28: a conditional jump (jge .LBB1_1) in rare_first
  20 | if (__builtin_expect(key > 90, 0))
     |     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  It decides whether the call of `near` at line 21 runs. A select would run it always, and LLVM must take it to have
  effects.  [a blocker in the code]
  It falls through to line 23, and jumps to line 21.  [from the compiled code]
  Without its hint, the other way falls through.  [from the code before and after]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 28 --no-remedies -- -O2 --target=x86_64-linux-gnu
layout.c:28:28: a conditional jump (jl .LBB2_2) in usual_first
  28 | if (__builtin_expect(key > 90, 1))
     |     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  It decides whether the call of `near` at line 29 runs. A select would run it always, and LLVM must take it to have
  effects.  [a blocker in the code]
  It falls through to line 29, and jumps to line 31.  [from the compiled code]
  Without its hint, the same way falls through.  [from the code before and after]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 36 --no-remedies -- -O2 --target=x86_64-linux-gnu
layout.c:36:30: a conditional jump (jle .LBB3_1) in sure
  36 | if (__builtin_expect(level > 7, 1))
     |     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  Decided by codegenprepare: turned the select into a jump. Its hint says that it goes one way 99.95% of the time, and
  above 99% LLVM takes a jump to be cheaper.  [from the code before and after]
  Without its hint, it is no jump.  [from the code before and after]
    simplifycfg     select  Turned the jump into a select. The block is empty, so the branch becomes 1 select.
                            [speculate-block:sure:entry@2]
    codegenprepare  jump    Turned the select into a jump.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 43 --no-remedies -- -O2 --target=x86_64-linux-gnu
layout.c:43:47: a select and no jump (cmovlq %rdx, %rax) in fairly_sure
  43 | if (__builtin_expect_with_probability(level > 7, 1, 0.99))
     |     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  Decided by simplifycfg: turned the jump into a select. The block is empty, so the branch becomes 1 select.  [from the
  model]
  Its hint says that it goes one way 99.00% of the time, and codegenprepare makes a jump for a hint only above 99%.
  [from the compiled code]
    simplifycfg          select  Turned the jump into a select.  [speculate-block:fairly_sure:entry@2]
    x86-cmov-conversion  select  Weighed it and kept the select. It is in no loop and loads nothing, so it stays a cmov.
                                 [cmov:fairly_sure:%4]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 50 --no-remedies -- -O2 --target=x86_64-linux-gnu
layout.c:50:5: a conditional jump (je .LBB5_6, one of 3) in cycle
  50 | switch (state) {
     |         ^^^^^
  Some turns of its loop hand it a constant, but jump-threading does not cross a loop's header. dfa-jump-threading can,
  and is off in this compile.  [from the compiled code]
  Besides, x86-isel lowered the switch to compares and jumps.  [from the code before and after]
  Its cases run code of their own, so no table of values can stand for it.  [from the compiled code]
    x86-isel  jump    Lowered the switch to compares and jumps.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 60 --no-remedies -- -O3 --target=x86_64-linux-gnu -mllvm -unswitch-threshold=0
layout.c:60:9: a conditional jump (je .LBB6_4) in each
  60 | if (is_near)
     |     ^^^^^^^
  It decides whether the call of `near` at line 61 runs. A select would run it always, and LLVM must take it to have
  effects.  [a blocker in the code]
  The loop round it does not change its test, but was not unswitched: even at -O3, LLVM copies a loop for each outcome
  only within a budget.  [from the compiled code]
  It falls through to line 61, and jumps to line 63.  [from the compiled code]

Compiled by clang 22.1.8 -O3 --target=x86_64-linux-gnu -mllvm -unswitch-threshold=0

