$ explain --at 6 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
loop_ends.cl:6:32: a conditional jump (s_cbranch_execnz .LBB0_2) in product
  6 | for (unsigned at = first; at < count; ++at)
    |                           ^^^^^^^^^^
  It decides whether the loop goes on, which only a jump can do.  [a blocker in the code]
  Besides, loop-rotate copied the jump. That put the test once before the loop and once at its end.  [from the code
  before and after]
    loop-rotate  jump    Copied the jump.
  It is also a conditional jump (s_cbranch_execz .LBB0_4) in product
    Decided by si-pre-emit-peephole: weighed it and kept the jump. S_WAITCNT at line 7 waits for DS_READ_B32_gfx9 at
    line 7, and would stall a wave that could have skipped it.  [from the model]

Compiled by clang 22.1.8 -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

$ explain --at 13 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
loop_ends.cl:13:14: a conditional jump (s_cbranch_execz .LBB1_19) in reflect, 8 times
  13 | if (at == first) total += row[at];
     |     ^^^^^^^^^^^
  Decided by si-pre-emit-peephole: weighed it and kept the jump. S_WAITCNT at line 14 waits for DS_READ_B32_gfx9 at line
  14, and would stall a wave that could have skipped it.  [from the model]
  Of the first: it decides whether a load in `matrix[at + first * count]` at line 14 runs. A select would load always,
  and LLVM has not proved that to be safe.  [a blocker in the code]
  Besides, loop-unroll copied the jump. A loop round it was unrolled or peeled.  [from the code before and after]
    loop-unroll-full      jump    Copied the jump.
    loop-unroll           jump    Copied the jump.
    si-pre-emit-peephole  jump    Weighed it and kept the jump.  [execz:reflect:bb.12]
  It is also a conditional jump (s_cbranch_execz .LBB1_16) in reflect
    Decided by si-pre-emit-peephole: weighed it and kept the jump. The branch jumps backward, and only a forward branch
    skips a region.  [from the model]

Compiled by clang 22.1.8 -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

