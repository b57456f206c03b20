$ explain --at 9 --no-remedies -- -O3 --target=x86_64-linux-gnu
copies.c:9:15: a conditional jump (jge .LBB0_9) in descend
  9 | if (*next < key) {
    |     ^^^^^^^^^^^
  It decides whether a store in `last[i] = key` at line 10 runs. A select would store always, and LLVM has not proved
  that to be harmless.  [a blocker in the code]
  It falls through to line 10, and jumps to line 7.  [from the compiled code]
    simplifycfg  jump    Weighed it and kept the jump. The store at line 10 writes memory, so it cannot move above the
                         branch.  [two-entry-phi:descend:for.body@8]
  It is also a conditional jump (jge .LBB0_5) in descend
    Decided by x86-cmov-conversion: turned the select into a jump. In its loop the condition is ready at cycle 14 and
    the values at 9, a wait of at least a quarter of the 16 cycles that a wrong guess costs on a generic processor, so
    it becomes a jump.  [from the model]

Compiled by clang 22.1.8 -O3 --target=x86_64-linux-gnu

$ explain --at 21 --no-remedies -- -O3 --target=x86_64-linux-gnu
copies.c:21:19: a conditional jump (jle .LBB1_10) in count, 2 times
  21 | if (values[i] > sum) {
     |     ^^^^^^^^^^^^^^^
  It decides whether a store in `last[i] = sum` at line 22 runs. A select would store always, and LLVM has not proved
  that to be harmless.  [a blocker in the code]
  Besides, loop-unroll copied the jump. A loop round it was unrolled or peeled.  [from the code before and after]
    The first of them:
    simple-loop-unswitch  jump    Copied the jump. The loop was copied for each outcome of a test that it does not
                                  change.
    loop-unroll           jump    Copied the jump.
    simplifycfg           jump    Weighed it and kept the jump. The store at line 22 writes memory, so it cannot move
                                  above the branch.  [two-entry-phi:count:for.body.us@8]
  It is also a conditional jump (jle .LBB1_8) in count, 2 times
    It decides whether a store in `last[i] = sum` at line 22 runs. A select would store always, and LLVM has not proved
    that to be harmless.  [a blocker in the code]
  It is also a select and no jump (cmovlel %eax, %esi) in count, 5 times
    Decided by simplifycfg: turned the jump into a select. The arms cost 2, within the budget of 4, so the branch
    becomes 1 select.  [from the model]
  At 21:19, the compiler added a conditional jump (je .LBB1_21) in count
    The loop was unrolled, and this jump tests whether any iterations are left over.  [from the compiled code]

Compiled by clang 22.1.8 -O3 --target=x86_64-linux-gnu

