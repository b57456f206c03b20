$ explain --at 5 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
gpu_unrolled.cl:5:22: a conditional jump (s_cbranch_vccnz .LBB0_20) in blend, 4 times
  5 | int colours = mode == 9 ? 3 : 4, colour = in[lane + 99];
    |               ^^^^^^^^^
  Its test also decides the jump that is listed at gpu_unrolled.cl:11:27.  [from the compiled code]
  It is also a select and no jump (s_cselect_b32 s16, 3, 4) in blend
    The front end wrote it as a select, and it stayed one.  [from the code before and after]

Compiled by clang 22.1.8 -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

$ explain --at 10 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
gpu_unrolled.cl:10:25: a conditional jump (s_cbranch_execz .LBB0_28) in blend
  10 | if (in[lane + side] <= limit)
     |     ^^^^^^^^^^^^^^^^^^^^^^^^
  Decided by si-pre-emit-peephole: weighed it and kept the jump. S_CBRANCH_VCCNZ at line 11 is a branch inside the
  region, which LLVM must assume could loop for ever with EXEC empty.  [from the model]
  It decides whether a loop runs, and a select cannot skip a loop.  [a blocker in the code]
  Besides, loop-unroll-full copied the jump. A loop round it was unrolled or peeled.  [from the code before and after]
  It falls through to line 11, and jumps to line 10.  [from the compiled code]
    loop-unroll-full      jump    Copied the jump.
    si-pre-emit-peephole  jump    Weighed it and kept the jump.  [execz:blend:bb.0]
  It is also a conditional jump (s_cbranch_execz .LBB0_56) in blend
    Decided by si-pre-emit-peephole: weighed it and kept the jump. S_CBRANCH_VCCNZ is a branch inside the region, which
    LLVM must assume could loop for ever with EXEC empty.  [from the model]

Compiled by clang 22.1.8 -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

