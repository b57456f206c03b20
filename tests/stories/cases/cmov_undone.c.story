$ explain --at 6 -- -O2 --target=x86_64-linux-gnu
cmov_undone.c:6:23: a conditional jump (jge .LBB0_3) in lowest
  6 | keys = keys[half] < key ? keys + half : keys;
    |        ^^^^^^^^^^^^^^^^
  Decided by x86-cmov-conversion: turned the select into a jump. In its loop the condition is ready at cycle 15 and the
  values at 10, a wait of at least a quarter of the 16 cycles that a wrong guess costs on a generic processor, so it
  becomes a jump.  [from the model]
  It falls through to line 6, and jumps to line 7.  [from the compiled code]
    simplifycfg          select  Turned the jump into a select. The arms cost 3, within the budget of 4, so the branch
                                 becomes 1 select.  [two-entry-phi:lowest:while.body@1]
    x86-cmov-conversion  jump    Turned the select into a jump.  [cmov:lowest:%2]
  change   Write at line 6: keys = __builtin_unpredictable(keys[half] < key) ? keys + half : keys;
           Compiled so, it has a select and no jump. In lowest: instructions still 13, jumps 3 to 2. The hint asserts
           that the test is hard to predict.
  change   Compile with -mllvm -x86-cmov-converter-threshold=8
           Compiled so, it has a select and no jump. In lowest: instructions still 13, jumps 3 to 2.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ branches -- -O2 --target=x86_64-linux-gnu
cmov_undone.c:4:16: jump    in lowest (2 copies: 2 jump)
  4 | while (count > 1) {
    |        ^^^^^^^^^
cmov_undone.c:6:23: jump    in lowest
  6 | keys = keys[half] < key ? keys + half : keys;
    |        ^^^^^^^^^^^^^^^^

