$ explain --at 11 --no-remedies -- -O2 --target=x86_64-linux-gnu
lent_to_a_value.cpp:11:26: a conditional jump (je .LBB0_6) in digits(unsigned long, int, int)
  11 | static_cast<bool>(rest == 0 || point - 1 >= 0) ? void(0) : fail();
     | ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  Decided by simplifycfg: merged its test into the condition at lent_to_a_value.cpp:11:44. The arms cost 3, within the
  budget of 4, so the branch becomes 1 select.  [from the model]
    simplifycfg  jump    Merged its test into the condition at lent_to_a_value.cpp:11:44.
                         [two-entry-phi:_Z6digitsmii:for.end@1]
  The test `static_cast<bool>(rest == 0 || point - 1 >= 0)` at 11:44 has a conditional jump (je .LBB0_6) in digits(unsigned long, int, int)
    One way calls `fail` at line 11, which does not return, and LLVM has not ruled that way out.  [a blocker in the
    code]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

