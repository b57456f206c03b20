$ explain --at 11 --no-remedies -- -O2 --target=x86_64-linux-gnu
shared.c:11:7: a conditional jump (jb .LBB0_1) in threaded
  11 | if (found(key, &value)) note(value);
     |     ^^^^^^^^^^^^^^^^^^
  Decided by jump-threading: removed its own jump, and left the choice to another test. Each way that leads to it
  settles the test, and now goes straight on.  [from the code before and after]
  The jump at shared.c:6:11 settles its test, and goes straight to the right arm.  [from the compiled code]
    jump-threading  jump    Removed its own jump, and left the choice to another test.
  At 11:7, `found` (shared.c:6) has a conditional jump (jb .LBB0_1) in threaded
    It decides whether the call of `note` at line 11 runs. A select would run it always, and LLVM must take it to have
    effects.  [a blocker in the code]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 20 --no-remedies -- -O2 --target=x86_64-linux-gnu
shared.c:20:7: neither a jump nor a select in folded
  20 | if (is_so) note(0);
     |     ^^^^^
  Decided by ipsccp: removed the jump.  [from the code before and after]
    simplifycfg  jump    Weighed it and kept the jump. The call to @note at line 20 is not marked speculatable, so it
                         cannot move above the branch.  [speculate-block:folded:entry@1]
    ipsccp       none    Removed the jump.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 25 --no-remedies -- -O2 --target=x86_64-linux-gnu
shared.c:25:13: a conditional jump (jne .LBB2_1) in merged
  25 | other > 9) note(1);
     | ^^^^^^^^^
  Decided by simplifycfg: merged its test into the condition at shared.c:23:11. Besides its condition, land.lhs.true has
  1 bonus instruction, within the threshold of 1, so one branch tests both conditions.  [from the model]
    simplifycfg  jump    Merged its test into the condition at shared.c:23:11.  [common-dest:merged:land.lhs.true@1]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

