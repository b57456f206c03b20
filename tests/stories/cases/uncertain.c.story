$ explain --at 6 --no-remedies -- -O2 --target=x86_64-linux-gnu
uncertain.c:6:7: neither a jump nor a select in folded
  6 | if (is_on) note(one); }
    |     ^^^^^
  Decided by ipsccp: rewrote the merged condition, and no part of that is known to be its test.  [from the code before
  and after]
    simplifycfg  none    Merged its test into the condition at uncertain.c:5:78. Besides its condition, if.then has 1
                         bonus instruction, within the threshold of 1, so one branch tests both conditions.
                         [common-dest:guarded:if.then@1]
    ipsccp       none    Rewrote the merged condition, and no part of that is known to be its test.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 16 --no-remedies -- -O2 --target=x86_64-linux-gnu
uncertain.c:16:17: a conditional jump (je mark@PLT, one of 3) in chain
  16 | else if (copy == 200) east();
     |          ^^^^^^^^^^^
  Decided by simplifycfg: removed its own jump, and left the choice to another test.  [from the code before and after]
  Its test became a case of the switch at uncertain.c:14:11.  [from the compiled code]
    simplifycfg  jump    Removed its own jump, and left the choice to another test.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 21 --no-remedies -- -O2 --target=x86_64-linux-gnu
uncertain.c:21:7: a conditional jump (jb .LBB2_2) in count
  21 | if (found(key)) total = key * key;
     |     ^^^^^^^^^^
  Decided by jump-threading: removed its own select, and left the choice to another test. Each way that leads to it
  settles the test, and now goes straight on.  [from the code before and after]
  The jump at uncertain.c:9:11 settles its test, and goes straight to the right arm.  [from the compiled code]
    simplifycfg     select  Turned the jump into a select. The block's one instruction, %mul (mul) at line 21, costs 1
                            of 2, so the branch becomes 1 select.  [speculate-block:count:entry@2]
    jump-threading  jump    Removed its own select, and left the choice to another test.
  At 21:7, `found` (uncertain.c:9) has a conditional jump (jb .LBB2_2) in count
    It decides whether the call of `note` at line 9 runs. A select would run it always, and LLVM must take it to have
    effects.  [a blocker in the code]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

