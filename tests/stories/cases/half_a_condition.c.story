$ explain --at 5 --no-remedies -- -O2 --target=x86_64-linux-gnu
half_a_condition.c:5:15: a conditional jump (je .LBB0_5) in put
  5 | while (left != 0) {
    |        ^^^^^^^^^
  It decides whether the loop goes on, which only a jump can do.  [a blocker in the code]
  Besides, loop-rotate copied the jump. That put the test once before the loop and once at its end.  [from the code
  before and after]
    loop-rotate  jump    Copied the jump.
  It is also a conditional jump (je .LBB0_6) in put
    It decides whether a loop runs, and a select cannot skip a loop.  [a blocker in the code]
  It is also perhaps a conditional jump (je .LBB0_5) in put
    Decided by simplifycfg: merged its test into the condition at half_a_condition.c:11:23. Besides its condition,
    cleanup has 1 bonus instruction, within the threshold of 1, so one branch tests both conditions.  [from the model]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

