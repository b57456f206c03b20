$ explain --at 11:15 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
handed_on.c:11:15: a conditional jump (s_cbranch_execnz .LBB0_5) in find_cell, 2 times
  11 | while (at >= size && cell < cells) {
     |        ^^^^^^^^^^
  Decided by simplifycfg: merged its test into the condition at handed_on.c:11:31. The arms cost 3, within the budget of
  4, so the branch becomes 1 select.  [from the model]
    simplifycfg  jump    Merged its test into the condition at handed_on.c:11:31.
                         [two-entry-phi:find_cell:while.cond@1]

Compiled by clang 22.1.8 -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

$ explain --at 24 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
handed_on.c:24:16: a conditional jump (s_cbranch_execz .LBB1_5) in reduce, 2 times
  24 | if (lane < stride) sums[lane] += sums[lane + stride] * sums[round];
     |     ^^^^^^^^^^^^^
  Decided by si-pre-emit-peephole: weighed it and kept the jump. S_WAITCNT at line 24 waits for FLAT_LOAD_DWORD at line
  24, and would stall a wave that could have skipped it.  [from the model]
  It decides whether a volatile or atomic access in `sums[lane + stride]` at line 24 runs. That must happen just as
  written.  [a blocker in the code]
  Besides, loop-unroll-full copied the jump. A loop round it was unrolled or peeled.  [from the code before and after]
    loop-unroll-full      jump    Copied the jump.
    si-pre-emit-peephole  jump    Weighed it and kept the jump.  [execz:reduce:bb.2]
  It is also a conditional jump (s_cbranch_execz .LBB1_2) in reduce
    Decided by si-pre-emit-peephole: weighed it and kept the jump. The branch jumps backward, and only a forward branch
    skips a region.  [from the model]

Compiled by clang 22.1.8 -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

