$ explain --at 5 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
lent_mask.cl:5:12: a conditional jump (s_cbranch_execz .LBB0_4) in total
  5 | if (lane == 0) shared[0] = 0;
    |     ^^^^^^^^^
  Its test also decides the jump that is listed at lent_mask.cl:9:12.  [from the compiled code]
  It is also a masked region and no jump in total
    Decided by si-pre-emit-peephole: removed the jump. ThenCycles 6 is within the budget of 9.  [from the model]

Compiled by clang 22.1.8 -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

