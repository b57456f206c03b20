$ explain --at 14 --no-remedies -- -O2 --target=x86_64-linux-gnu
select_beside_split.c:14:14: a conditional jump (jbe .LBB0_1) in descend
  14 | if (here < to_left && here < to_right) break;
     |     ^^^^^^^^^^^^^^
  It decides whether the loop goes on, which only a jump can do.  [a blocker in the code]
  Besides, x86-isel split its condition into 2 jumps. Instruction selection takes jumps to be cheap here, and so gives
  each part of a condition its own.  [from the code before and after]
    simplifycfg  jump    Weighed merging it with the test before, and did not. %3 (load) at line 9 reads memory that is
                         not known to be readable, so it cannot move above the first branch.
                         [common-dest:descend:while.body@8]
    x86-isel     jump    Split its condition into 2 jumps.
  The test `here < to_right` at 14:32 has a conditional jump (jbe .LBB0_1) in descend
    Decided by x86-isel: split its test off again, as a jump of its own. Instruction selection takes jumps to be cheap
    here, and so gives each part of a condition its own.  [from the code before and after]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 15 --no-remedies -- -O2 --target=x86_64-linux-gnu
select_beside_split.c:15:17: a conditional jump (ja .LBB0_4) in descend
  15 | if (to_left < to_right) at = left; else at = right;
     |     ^^^^^^^^^^^^^^^^^^
  The optimiser left it as a select, and the back end made a jump of that.  [from the compiled code]
    simplifycfg  select  Turned the jump into a select. Both arms are empty, so the branch goes and its PHIs become
                         selects, whatever the budget and the weights.  [two-entry-phi:descend:if.end@2]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

