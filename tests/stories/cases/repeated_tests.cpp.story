$ explain --at 16 --no-remedies -- -O2 --target=x86_64-linux-gnu
repeated_tests.cpp:16:21: a conditional jump (jne .LBB0_12) in choose_limit(float, int, float)
  16 | } else if (weight >= 0 && count == 0 && beam < 0) {
     |            ^^^^^^^^^^^
  It decides whether the call of `note(int)` at line 17 runs. A select would run it always, and LLVM must take it to
  have effects.  [a blocker in the code]
  It falls through to line 17, and jumps to line 19.  [from the compiled code]
    simplifycfg  jump    Weighed it and kept the jump. The call to @_Z4notei at line 17 is not marked speculatable, so
                         it cannot move above the branch.  [speculate-block:_Z12choose_limitfif:if.else17@6]
  The test `count == 0` at 16:35 has a conditional jump (jne .LBB0_12) in choose_limit(float, int, float)
    Decided by simplifycfg: merged its test into the condition at repeated_tests.cpp:16:21. Besides its condition,
    land.lhs.true19 has 1 bonus instruction, within the threshold of 1, so one branch tests both conditions.  [from the
    model]
  The test `beam < 0` at 16:48 has a conditional jump (jne .LBB0_12) in choose_limit(float, int, float)
    Decided by simplifycfg: merged its test into the condition at repeated_tests.cpp:16:21. Besides its condition,
    land.lhs.true21 has 1 bonus instruction, within the threshold of 1, so one branch tests both conditions.  [from the
    model]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 24:34 --no-remedies -- -O2 --target=x86_64-linux-gnu
repeated_tests.cpp:24:27: a conditional jump (je .LBB1_5, one of 2) in past_blanks(char const*, char const*)
  24 | if (!(*at == ' ' || *at == '\t')) return nullptr;
     |     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  Decided by simplifycfg: removed its own jump, and left the choice to another test.  [from the code before and after]
  Its test became a case of the switch at repeated_tests.cpp:24:13.  [from the compiled code]
    simplifycfg  jump    Removed its own jump, and left the choice to another test.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 37:3 --no-remedies -- -O2 --target=x86_64-linux-gnu
repeated_tests.cpp:37:3: a conditional jump (ja .LBB2_3) in Listener::insert(unsigned char)
  37 | switch (kind) {
     |         ^^^^
  Decided by x86-isel: split its test off again, as a jump of its own. Instruction selection takes jumps to be cheap
  here, and so gives each part of a condition its own.  [from the code before and after]
    simplifycfg  jump    Removed its own jump, and left the choice to another test.
    x86-isel     jump    Split its test off again, as a jump of its own.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 53:7 --no-remedies -- -O2 --target=x86_64-linux-gnu
repeated_tests.cpp:53:7: a conditional jump (jne .LBB3_3) in report_excess(…)
  53 | if (is_above(third, 168, &excess)) note(excess + 1);
     |     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  Decided by jump-threading: removed its own jump, and left the choice to another test. Each way that leads to it
  settles the test, and now goes straight on.  [from the code before and after]
  The jump at repeated_tests.cpp:52:14 settles its test, and goes straight to the right arm.  [from the compiled code]
    jump-threading  jump    Removed its own jump, and left the choice to another test.
  At 53:7, `is_above(…)` (repeated_tests.cpp:44) has a conditional jump (jne .LBB3_3) in report_excess(…)
    Decided by simplifycfg: merged its test into the condition at repeated_tests.cpp:52:14. Besides its condition,
    if.end2 has 0 bonus instructions, within the threshold of 1, so one branch tests both conditions.  [from the model]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

