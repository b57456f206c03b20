$ explain --at 8 --no-remedies -- -O2 --target=x86_64-linux-gnu
other_variable.c:8:16: no known jump or select in decode
  8 | if (side == -1) return -__builtin_infl(); else return __builtin_infl();
    |     ^^^^^^^^^^
  Decided by simplifycfg: removed the jump. Both arms are empty, so the branch goes and its PHIs become selects,
  whatever the budget and the weights.  [from the model]
    simplifycfg  none    Removed the jump.  [two-entry-phi:decode:if.then9@2]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

