$ explain --at 15 --no-remedies -- -O2 --target=x86_64-linux-gnu
repeated_tests.cpp:15:21: a conditional jump (jne .LBB0_12) in choose_limit(float, int, float)
  15 | } else if (weight >= 0 && count == 0 && beam < 0) {
     |            ^^^^^^^^^^^
  It decides whether the call of `note(int)` at line 16 runs. A select would run it always, and LLVM must take it to
  have effects.  [a blocker in the code]
  It falls through to line 16, and jumps to line 18.  [from the compiled code]
    simplifycfg  jump    Weighed it and kept the jump. The call to @_Z4notei at line 16 is not marked speculatable, so
                         it cannot move above the branch.  [speculate-block:_Z12choose_limitfif:if.else17@6]
  The test `count == 0` at 15:35 has a conditional jump (jne .LBB0_12) in choose_limit(float, int, float)
    Decided by simplifycfg: merged its test into the condition at repeated_tests.cpp:15:21. Besides its condition,
    land.lhs.true19 has 1 bonus instruction, within the threshold of 1, so one branch tests both conditions.  [from the
    model]
  The test `beam < 0` at 15:48 has a conditional jump (jne .LBB0_12) in choose_limit(float, int, float)
    Decided by simplifycfg: merged its test into the condition at repeated_tests.cpp:15:21. Besides its condition,
    land.lhs.true21 has 1 bonus instruction, within the threshold of 1, so one branch tests both conditions.  [from the
    model]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 23:34 --no-remedies -- -O2 --target=x86_64-linux-gnu
repeated_tests.cpp:23:27: a conditional jump (je .LBB1_5, one of 2) in past_blanks(char const*, char const*)
  23 | if (!(*at == ' ' || *at == '\t')) return nullptr;
     |     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  Decided by simplifycfg: removed its own jump, and left the choice to another test.  [from the code before and after]
  Its test became a case of the switch at repeated_tests.cpp:23:13.  [from the compiled code]
    simplifycfg  jump    Removed its own jump, and left the choice to another test.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 36:3 --no-remedies -- -O2 --target=x86_64-linux-gnu
repeated_tests.cpp:36:3: a conditional jump (ja .LBB2_3) in Listener::insert(unsigned char)
  36 | switch (kind) {
     |         ^^^^
  Decided by x86-isel: split its test off again, as a jump of its own. Instruction selection takes jumps to be cheap
  here, and so gives each part of a condition its own.  [from the code before and after]
    simplifycfg  jump    Removed its own jump, and left the choice to another test.
    x86-isel     jump    Split its test off again, as a jump of its own.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

