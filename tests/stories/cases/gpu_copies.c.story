$ glance --function twice -- -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a
twice on gfx90a: 2 jumps; SGPRs 36, VGPRs 32, code bytes 172
  divergent  loop depth 1  gpu_copies.c:12:22  marks[from] > 0  s_cbranch_execnz .LBB0_1
             Inlined at gpu_copies.c:18.
             It decides whether the loop goes on, which only a jump can do.
  divergent  loop depth 1  gpu_copies.c:12:22  marks[from] > 0  s_cbranch_execnz .LBB0_3
             Inlined at gpu_copies.c:19.
             It decides whether the loop goes on, which only a jump can do.

$ explain --at 12 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a
gpu_copies.c:12:22: a conditional jump (s_cbranch_execnz .LBB0_1) in twice, 2 times
  12 | while (marks[from] > 0)
     |        ^^^^^^^^^^^^^^^
  It decides whether the loop goes on, which only a jump can do.  [a blocker in the code]
    inline  jump    Inlined it into twice.

Compiled by clang 22.1.8 -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a

$ explain --at 26 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a
gpu_copies.c:26:10: the compiler added a conditional jump (s_cbranch_execnz .LBB1_1) in by_rows
  26 | return __builtin_amdgcn_raw_buffer_load_b32(row, 8, 0, 0);
     |        ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  Decided by si-fix-sgpr-copies: made a jump of it. The descriptor from line 24 depends on the lane's id at line 23. It
  must be uniform, so a waterfall loop runs the instruction once for each value that the lanes have.  [from the code
  before and after]
    si-fix-sgpr-copies  jump    Made a jump of it.

Compiled by clang 22.1.8 -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a

$ explain --at 31 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a
gpu_copies.c:31:10: the compiler added a conditional jump (s_cbranch_execnz .LBB2_1) in by_table
  31 | return chosen(3) + 1;
     |        ^^^^^^^^^
  Decided by si-fix-sgpr-copies: made a jump of it. The address of the callee from line 30 depends on the lane's id at
  line 30. It must be uniform, so a waterfall loop runs the instruction once for each value that the lanes have.  [from
  the code before and after]
    si-fix-sgpr-copies  jump    Made a jump of it.

Compiled by clang 22.1.8 -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a

$ explain --at 35 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a
gpu_copies.c:35:10: the compiler added a conditional jump (s_cbranch_execnz .LBB3_1) in unseen
  35 | return given(3) + 1;
     |        ^^^^^^^^
  Decided by si-fix-sgpr-copies: made a jump of it. An operand that LLVM takes to differ between lanes must be uniform,
  so a waterfall loop runs the instruction once for each value that the lanes have.  [from the code before and after]
    si-fix-sgpr-copies  jump    Made a jump of it.

Compiled by clang 22.1.8 -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a

$ explain --at 40 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a
gpu_copies.c:40:13: a conditional jump (s_cbranch_execnz .LBB4_3) in out_of_line, 2 times
  40 | if (value > 5)
     |     ^^^^^^^^^
  Decided by simplifycfg: weighed it and kept the jump. The arms cost 9, over the budget of 4.  [from the model]
    simplifycfg  jump    Weighed it and kept the jump.  [two-entry-phi:out_of_line:entry@8]
  It is also a conditional jump (s_cbranch_execz .LBB4_2) in out_of_line
    Decided by si-pre-emit-peephole: weighed it and kept the jump. The branch jumps backward, and only a forward branch
    skips a region.  [from the model]

Compiled by clang 22.1.8 -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a

$ explain --at 57 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a
gpu_copies.c:57:13: a masked region and no jump in masked
  57 | if (value > 5)
     |     ^^^^^^^^^
  Decided by si-pre-emit-peephole: removed the jump. ThenCycles 4 is within the budget of 9.  [from the model]
  Its arms run masked under EXEC, with no jump to skip them.  [from the compiled code]
    simplifycfg           jump    Weighed it and kept the jump. The arms cost 9, over the budget of 4.
                                  [two-entry-phi:masked:entry@8]
    si-pre-emit-peephole  none    Removed the jump.  [execz:masked:bb.0]

Compiled by clang 22.1.8 -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a

$ explain --at 49 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a
gpu_copies.c:49:9: a conditional jump (s_cbranch_execz .LBB5_5) in invariant
  49 | if (is_odd)
     |     ^^^^^^
  Decided by si-pre-emit-peephole: weighed it and kept the jump. S_WAITCNT at line 50 waits for GLOBAL_LOAD_DWORD at
  line 50, and would stall a wave that could have skipped it.  [from the model]
  The loop round it does not change its test, but was not unswitched: LLVM copies no loop for each outcome on a GPU.
  [from the compiled code]
    si-pre-emit-peephole  jump    Weighed it and kept the jump.  [execz:invariant:bb.2]
  It is also a conditional jump (s_cbranch_execz .LBB5_2) in invariant
    Decided by si-pre-emit-peephole: weighed it and kept the jump. The branch jumps backward, and only a forward branch
    skips a region.  [from the model]

Compiled by clang 22.1.8 -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a

