$ explain --at 7 --no-remedies -- -O2 --target=x86_64-linux-gnu
returned.cpp:7:12: a conditional jump (je .LBB0_2) in round_only(double)
  7 | return n == 16.0 || n == 32.0 || n == 64.0 || n == 128.0 ||
    |        ^^^^^^^^^
  Decided by simplifycfg: removed its own jump, and left the choice to another test.  [from the code before and after]
  Its test also decides the jump that is listed at returned.cpp:12:7.  [from the compiled code]
    simplifycfg  jump    Removed its own jump, and left the choice to another test.
                         [speculate-block:_ZL8is_roundd:entry@2]
  The test `n == 32.0` at 7:25 has perhaps a conditional jump (je .LBB0_2) in round_only(double)
    It has no code of its own. The jump at returned.cpp:12:7 tests what its function returns, and may hold its test.
    [from the compiled code]
  The test `n == 64.0` at 7:38 has perhaps a conditional jump (je .LBB0_2) in round_only(double), likewise
  The test `n == 128.0` at 7:51 has perhaps a conditional jump (je .LBB0_2) in round_only(double), likewise

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

