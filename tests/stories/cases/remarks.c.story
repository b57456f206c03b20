$ explain --at 10 -- -O3 --target=aarch64-linux-gnu -mcpu=neoverse-v2
remarks.c:10:20: a conditional jump (b.lo .LBB0_2) in sink
  10 | if (tree[node] < tree[node + 1]) (void)node++;
     |     ^^^^^^^^^^^^^^^^^^^^^^^^^^^
  Decided by select-optimize: turned the select into a jump. LLVM says: "Profitable to convert to branch (loop
  analysis). BranchCost=7.5625, SelectCost=15.0".  [LLVM's remark]
    simplifycfg      select  Turned the jump into a select. The block is empty, so the branch becomes 1 select.
                             [speculate-block:sink:while.body@2]
    select-optimize  jump    Turned the select into a jump.
    early-ifcvt      jump    Weighed it and kept the jump. LLVM says: "did not if-convert branch: the condition would
                             add 6 cycles to the critical path exceeding the limit of 5 cycles".
  change   Compile with -mllvm -aarch64-select-opt=false
           Compiled so, it has a select and no jump. In sink: instructions still 15, jumps 3 to 2. No other function
           changes.

Compiled by clang 22.1.8 -O3 --target=aarch64-linux-gnu -mcpu=neoverse-v2

$ explain --at 10 -- -O3 --target=x86_64-linux-gnu -mllvm -disable-select-optimize=false
remarks.c:10:20: a conditional jump (jae .LBB0_3) in sink
  10 | if (tree[node] < tree[node + 1]) (void)node++;
     |     ^^^^^^^^^^^^^^^^^^^^^^^^^^^
  Decided by select-optimize: turned the select into a jump. LLVM says: "Profitable to convert to branch (loop
  analysis). BranchCost=10.5, SelectCost=15.0".  [LLVM's remark]
  It falls through to line 10, and jumps to line 11.  [from the compiled code]
    simplifycfg      select  Turned the jump into a select. The block is empty, so the branch becomes 1 select.
                             [speculate-block:sink:while.body@2]
    select-optimize  jump    Turned the select into a jump.
  change   None was found. These were compiled, and did not help: __builtin_unpredictable; -disable-select-optimize.

Compiled by clang 22.1.8 -O3 --target=x86_64-linux-gnu -mllvm -disable-select-optimize=false

$ explain --at 16 --no-remedies -- -O3 --target=aarch64-linux-gnu -mcpu=neoverse-v2
remarks.c:16:16: a select and no jump (csel x0, x1, x2, gt) in pick
  16 | return level > 9 ? high : low;
     |        ^^^^^^^^^
  Decided by simplifycfg: turned the jump into a select. The arms cost 2, within the budget of 4, so the branch becomes
  1 select.  [from the model]
    simplifycfg      select  Turned the jump into a select.  [two-entry-phi:pick:entry@1]
    select-optimize  select  Weighed it and kept the select. LLVM says: "Not profitable to convert to branch (base
                             heuristic)".

Compiled by clang 22.1.8 -O3 --target=aarch64-linux-gnu -mcpu=neoverse-v2

$ explain --at 19 -- -O2 --target=aarch64-linux-gnu
remarks.c:19:13: a select and no jump (csel x0, x8, x9, lt) in short_arms
  19 | if (level > 9) one = ((one ^ other) + 5 | level) - 3;
     |     ^^^^^^^^^
  Decided by early-ifcvt: turned the jump into a select. LLVM says: "performing if-conversion on branch: the condition
  adds 0 cycles to the critical path, and the short leg adds another 1 cycle, and the long leg adds another 1 cycle,
  each staying under the threshold of 5 cycles".  [LLVM's remark]
    simplifycfg  jump    Weighed it and kept the jump. The arms cost 8, over the budget of 4.
                         [two-entry-phi:short_arms:entry@8]
    early-ifcvt  select  Turned the jump into a select.
  change   Write at line 19: if (level > 9) { __asm__ volatile(""); one = ((one ^ other) + 5 | level) - 3; }
           Compiled so, it has a conditional jump. In short_arms: instructions 11 to 12, jumps 0 to 1. No other function
           changes. The barrier gives no code, and asserts nothing about the data.
  change   Compile with -mllvm -disable-early-ifcvt
           Compiled so, it has a conditional jump. In short_arms: instructions 11 to 12, jumps 0 to 1. No other function
           changes.

Compiled by clang 22.1.8 -O2 --target=aarch64-linux-gnu

$ explain --at 24 --no-remedies -- -O2 --target=aarch64-linux-gnu
remarks.c:24:13: a conditional jump (b.lt .LBB3_2) in long_arm
  24 | if (level > 9) one = (one / other + 5) / (one - 1);
     |     ^^^^^^^^^
  Decided by early-ifcvt: weighed it and kept the jump. LLVM says: "did not if-convert branch: the resulting critical
  path (38 cycles) would extend the shorter leg's critical path (1 cycle) by more than the threshold of 5 cycles, which
  cannot be hidden by available ILP".  [LLVM's remark]
  It falls through to line 24, and jumps to line 25.  [from the compiled code]
    simplifycfg  jump    Weighed it and kept the jump. %div1 (fdiv) at line 24 costs 4, over the budget of 2.
                         [speculate-block:long_arm:entry@8]
    early-ifcvt  jump    Weighed it and kept the jump.

Compiled by clang 22.1.8 -O2 --target=aarch64-linux-gnu

$ explain --at 28 -- -O2 --target=aarch64-linux-gnu
remarks.c:28:13: a select and no jump (csel x8, x2, xzr, gt) in bonus
  28 | if (level > 9) one += other;
     |     ^^^^^^^^^
  Decided by simplifycfg: turned the jump into a select. The block's one instruction, %add (add) at line 28, costs 1 of
  2, so the branch becomes 1 select.  [from the model]
    simplifycfg  select  Turned the jump into a select.  [speculate-block:bonus:entry@2]
  change   Write at line 28: if (level > 9) { __asm__ volatile(""); one += other; }
           Compiled so, it has a conditional jump. In bonus: instructions 4 to 5, jumps 0 to 1. No other function
           changes. The barrier gives no code, and asserts nothing about the data.
  change   Write at line 28: if (__builtin_expect(level > 9, 0)) one += other;
           And compile with -mllvm -disable-early-ifcvt
           Compiled so, it has a conditional jump. In bonus: instructions 4 to 6, jumps 0 to 1. It also changes 1 other
           function: instructions +1, jumps +1. The hint asserts that the test fails 99.95% of the time.

Compiled by clang 22.1.8 -O2 --target=aarch64-linux-gnu

