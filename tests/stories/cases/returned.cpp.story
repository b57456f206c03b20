$ explain --at 7 --no-remedies -- -O2 --target=x86_64-linux-gnu
returned.cpp:7:12: a conditional jump (je .LBB0_2) in round_only(double)
  7 | return n == 16.0 || n == 32.0 || n == 64.0 || n == 128.0 ||
    |        ^^^^^^^^^
  Decided by simplifycfg: removed its own jump, and left the choice to another test.  [from the code before and after]
  Its test also decides the jump that is listed at returned.cpp:12:7.  [from the compiled code]
    simplifycfg  jump    Removed its own jump, and left the choice to another test.
                         [speculate-block:_ZL8is_roundd:entry@2]
  The test `n == 32.0` at 7:25 has perhaps a conditional jump (je .LBB0_2) in round_only(double)
    No instruction is known to be its own. The jump at returned.cpp:12:7 tests what its function returns, and may hold
    its test.  [from the compiled code]
  The test `n == 64.0` at 7:38 has perhaps a conditional jump (je .LBB0_2) in round_only(double), likewise
  The test `n == 128.0` at 7:51 has perhaps a conditional jump (je .LBB0_2) in round_only(double), likewise

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 16 --no-remedies -- -O2 --target=x86_64-linux-gnu
returned.cpp:16:43: a select and no jump (cmovel %esi, %eax) in scaled(double, int, int)
  16 | static bool is_whole(double n) { return n == 1.0 || n == 2.0 || n == 3.0 || n == 4.0 || n == 5.0 ||…
     |                                         ^^^^^^^^
  Decided by simplifycfg: removed its own jump, and left the choice to another test.  [from the code before and after]
  Its test also decides the select that is listed at returned.cpp:18:51.  [from the compiled code]
    simplifycfg  select  Removed its own jump, and left the choice to another test.
                         [speculate-block:_ZL8is_wholed:entry@2]
  The test `n == 2.0` at 16:55 has perhaps a select (cmovel %esi, %eax) in scaled(double, int, int)
    No instruction is known to be its own. The select at returned.cpp:18:51 tests what its function returns, and may
    hold its test.  [from the compiled code]
  The test `n == 3.0` at 16:67 has perhaps a select (cmovel %esi, %eax) in scaled(double, int, int), likewise
  The test `n == 4.0` at 16:79 has perhaps a select (cmovel %esi, %eax) in scaled(double, int, int), likewise
  The test `n == 5.0` at 16:91 has perhaps a select (cmovel %esi, %eax) in scaled(double, int, int), likewise
  Besides, this place has 2 branches: 2 select. --format json has them all.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

