$ explain --at 11 --no-remedies -- -O2 --target=x86_64-linux-gnu
shared.c:11:7: a conditional jump in threaded
  11 | if (found(key, &value)) note(value);
     |     ^^^^^^^^^^^^^^^^^^
  Decided by jump-threading: left it to another jump to pick its arm.  [from the code before and after]
  The call that it tests was inlined, and the jump at shared.c:6:11 now picks its arm.  [from the compiled code]
    jump-threading  branch  Left it to another jump to pick its arm.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 20 --no-remedies -- -O2 --target=x86_64-linux-gnu
shared.c:20:7: neither a jump nor a select in folded
  20 | if (is_so) note(0);
     |     ^^^^^
  Decided by ipsccp: removed the jump.  [from the code before and after]
    simplifycfg  branch  Weighed it and kept the jump. The call to @note at line 20 is not marked speculatable, so it
                         cannot move above the branch.  [speculate-block:folded:entry@1]
    ipsccp       none    Removed the jump.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 25 --no-remedies -- -O2 --target=x86_64-linux-gnu
shared.c:25:13: a conditional jump in merged
  25 | other > 9) note(1);
     | ^^^^^^^^^
  Decided by simplifycfg: merged its test into the condition at shared.c:23:11. Besides its condition, land.lhs.true has
  1 bonus instruction, within the threshold of 1, so one branch tests both conditions.  [from the model]
    simplifycfg  branch  Merged its test into the condition at shared.c:23:11.  [common-dest:merged:land.lhs.true@1]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

