$ explain --at 14 --no-remedies -- -O2 --target=x86_64-linux-gnu
fed.c:14:13: no known jump or select in skip
  14 | if (count > 0)
     |     ^^^^^^^^^
  Decided by early-cse: removed the select. Other code, such as arithmetic, may stand for it.  [from the code before and
  after]
    simplifycfg  select  Turned the jump into a select. The block's one instruction, %add (add) at line 15, costs 1 of
                         2, so the branch becomes 1 select.  [speculate-block:skip:entry@2]
    early-cse    none    Removed the select. Other code, such as arithmetic, may stand for it.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

