$ explain --at 6 --no-remedies -- -O2 --target=x86_64-linux-gnu
uncertain.c:6:7: neither a jump nor a select in folded
  6 | if (is_on) note(one); }
    |     ^^^^^
  Decided by simplifycfg: merged its test into the condition at uncertain.c:5:78. Besides its condition, if.then has 1
  bonus instruction, within the threshold of 1, so one branch tests both conditions.  [from the model]
    simplifycfg  none    Merged its test into the condition at uncertain.c:5:78.  [common-dest:guarded:if.then@1]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 16 --no-remedies -- -O2 --target=x86_64-linux-gnu
uncertain.c:16:17: code whose form is not known in chain
  16 | else if (copy == 200) east();
     |          ^^^^^^^^^^^
  Its test is gone, and may have become a case of the switch at uncertain.c:14:11.  [from the compiled code]
    simplifycfg  branch  Weighed it and kept the jump. This branch is no candidate: it tests one value against
                         constants, and LLVM makes a switch of it (the output keeps the branch).
                         [merge-branches:chain:if.else3@2]
    simplifycfg  none    Removed the jump.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 21 --no-remedies -- -O2 --target=x86_64-linux-gnu
uncertain.c:21:7: code whose form is not known in count
  21 | if (found(key)) total = key * key;
     |     ^^^^^^^^^^
  The call that it tests was inlined, and a jump from there may now pick its arm.  [from the compiled code]
    simplifycfg     select  Turned the jump into a select. The block's one instruction, %mul (mul) at line 21, costs 1
                            of 2, so the branch becomes 1 select.  [speculate-block:count:entry@2]
    jump-threading  none    Replaced the select by code that picks nothing, such as arithmetic. Each way that leads to
                            it settles the test, and now goes straight on.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

