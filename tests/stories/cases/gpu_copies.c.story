$ glance --function twice -- -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a
twice on gfx90a: 2 jumps; SGPRs 36, VGPRs 32, code bytes 172
  divergent  loop depth 1  gpu_copies.c:14:22  marks[from] > 0  s_cbranch_execnz .LBB0_1
             Inlined at gpu_copies.c:20.
             It decides whether the loop goes on, which only a jump can do.
  divergent  loop depth 1  gpu_copies.c:14:22  marks[from] > 0  s_cbranch_execnz .LBB0_3
             Inlined at gpu_copies.c:21.
             It decides whether the loop goes on, which only a jump can do.

$ explain --at 14 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a
gpu_copies.c:14:22: a conditional jump (s_cbranch_execnz .LBB0_1) in twice, 2 times
  14 | while (marks[from] > 0)
     |        ^^^^^^^^^^^^^^^
  It decides whether the loop goes on, which only a jump can do.  [a blocker in the code]
  It falls through to line 21, and jumps to line 14.  [from the compiled code]
    inline  jump    Inlined it into twice.

Compiled by clang 22.1.8 -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a

$ explain --at 28 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a
gpu_copies.c:28:10: the compiler added a conditional jump (s_cbranch_execnz .LBB1_1) in by_rows
  28 | return __builtin_amdgcn_raw_buffer_load_b32(row, 8, 0, 0);
     |        ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  Decided by si-fix-sgpr-copies: made a jump of it. The descriptor from line 26 depends on the lane's id at line 25. It
  must be uniform, so a waterfall loop runs the instruction once for each value that the lanes have.  [from the code
  before and after]
  It falls through to line 28.  [from the compiled code]
    si-fix-sgpr-copies  jump    Made a jump of it.

Compiled by clang 22.1.8 -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a

$ explain --at 33 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a
gpu_copies.c:33:10: the compiler added a conditional jump (s_cbranch_execnz .LBB2_1) in by_table
  33 | return chosen(3) + 1;
     |        ^^^^^^^^^
  Decided by si-fix-sgpr-copies: made a jump of it. The address of the callee from line 32 depends on the lane's id at
  line 32. It must be uniform, so a waterfall loop runs the instruction once for each value that the lanes have.  [from
  the code before and after]
  It falls through to line 33.  [from the compiled code]
    si-fix-sgpr-copies  jump    Made a jump of it.

Compiled by clang 22.1.8 -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a

$ explain --at 37 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a
gpu_copies.c:37:10: the compiler added a select and no jump (v_cndmask_b32_e32 v1, v32, v33, vcc) in by_index
  37 | return (*all * *(volatile wide *)all)[LANE];
     |        ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  Decided by amdgpu-isel: made a select of it.  [from the code before and after]
    amdgpu-isel  select  Made a select of it.

Compiled by clang 22.1.8 -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a

$ explain --at 41 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a
gpu_copies.c:41:10: the compiler added a conditional jump (s_cbranch_execnz .LBB4_1) in unseen
  41 | return given(3) + 1;
     |        ^^^^^^^^
  Decided by si-fix-sgpr-copies: made a jump of it. An operand that LLVM takes to differ between lanes must be uniform,
  so a waterfall loop runs the instruction once for each value that the lanes have.  [from the code before and after]
  It falls through to line 41.  [from the compiled code]
    si-fix-sgpr-copies  jump    Made a jump of it.

Compiled by clang 22.1.8 -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a

$ explain --at 46 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a
gpu_copies.c:46:13: a conditional jump (s_cbranch_execz .LBB5_2) in masked
  46 | if (value > 5)
     |     ^^^^^^^^^
  Decided by si-pre-emit-peephole: weighed it and kept the jump. ThenCycles 80 is over the budget of 9.  [from the
  model]
  It decides whether a store in `*out = value` at line 47 runs. A select would store always, which other code could see.
  [a blocker in the code]
  It falls through to line 47, and jumps to line 48.  [from the compiled code]
    si-pre-emit-peephole  jump    Weighed it and kept the jump.  [execz:masked:bb.0]

Compiled by clang 22.1.8 -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a

$ explain --at 52 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a
gpu_copies.c:52:9: a conditional jump (s_cbranch_execz .LBB6_5) in invariant, 2 times
  52 | if (is_odd)
     |     ^^^^^^
  Decided by si-pre-emit-peephole: weighed it and kept the jump. S_WAITCNT at line 53 waits for GLOBAL_LOAD_DWORD at
  line 53, and would stall a wave that could have skipped it.  [from the model]
  It decides whether the call of `llvm.amdgcn.s.sleep` at line 53 runs. A select would run it always, and LLVM must take
  it to have effects.  [a blocker in the code]
  Its loop does not change its test, but was not unswitched: LLVM copies no loop for each outcome on a GPU.  [from the
  compiled code]
  It falls through to line 53.  [from the compiled code]
    si-pre-emit-peephole  jump    Weighed it and kept the jump.  [execz:invariant:bb.2]

Compiled by clang 22.1.8 -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a

