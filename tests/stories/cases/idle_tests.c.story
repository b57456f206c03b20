$ explain --at 10 --no-remedies -- -O2 --target=x86_64-linux-gnu
idle_tests.c:10:11: a select and no jump (cmovel %r8d, %eax) in comes_before
  10 | if (one != other) return one < other;
     |     ^^^^^^^^^^^^
  Decided by simplifycfg: turned the jump into a select. The arms cost 2, within the budget of 4, so the branch becomes
  1 select.  [from the model]
    simplifycfg          select  Turned the jump into a select.  [two-entry-phi:comes_before:entry@2]
    x86-cmov-conversion  select  Weighed it and kept the select. It is in no loop and loads nothing, so it stays a cmov.
                                 [cmov:comes_before:%10]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 18 --no-remedies -- -O2 --target=x86_64-linux-gnu
idle_tests.c:18:10: neither a jump nor a select in settle
  18 | if (at == 1000) {}
     |     ^^^^^^^^^^
  Decided by simplifycfg: removed the jump.  [from the code before and after]
    simplifycfg  none    Removed the jump.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 28 --no-remedies -- -O2 --target=x86_64-linux-gnu
idle_tests.c:28:9: perhaps a conditional jump (je .LBB2_4) in weigh
  28 | if (is_edge) sum = sum * from[at + 5] / weights[0];
     |     ^^^^^^^
  It is listed with the jump at idle_tests.c:30:7, but LLVM may have left nothing of its test there.  [from the compiled
  code]
    adce  none    Removed the jump.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

