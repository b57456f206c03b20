$ explain --at 15 --no-remedies -- -O2 --target=x86_64-linux-gnu
other_copies.c:15:25: neither a jump nor a select in sums
  15 | for (int row = 0; row < 2; row++)
     |                   ^^^^^^^
  Decided by loop-unroll-full: removed the jump. The loop was unrolled, and each turn's outcome is known.  [from the
  code before and after]
    loop-unroll-full  none    Removed the jump.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 23 --no-remedies -- -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
other_copies.c:23:20: a conditional jump (s_cbranch_execz .LBB1_2) in picked, 4 times
  23 | if (wanted[at] == 1)
     |     ^^^^^^^^^^^^^^^
  Decided by si-pre-emit-peephole: weighed it and kept the jump. S_WAITCNT at line 24 waits for FLAT_LOAD_DWORD at line
  24, and would stall a wave that could have skipped it.  [from the model]
  It decides whether a load in `in[at * 9]` at line 24 runs. A select would load always, and LLVM has not proved that to
  be safe.  [a blocker in the code]
  Besides, loop-unroll-full copied the jump. A loop round it was unrolled or peeled.  [from the code before and after]
    loop-unroll-full      jump    Copied the jump.
    si-pre-emit-peephole  jump    Weighed it and kept the jump.  [execz:picked:bb.0]

Compiled by clang 22.1.8 -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

$ explain --at 30 --no-remedies -- -O2 --target=x86_64-linux-gnu
other_copies.c:30:13: a conditional jump (je .LBB2_3, one of 2) in put
  30 | if (count == 0)
     |     ^^^^^^^^^^
  Decided by simplifycfg: removed its own jump, and left the choice to another test.  [from the code before and after]
  Its test became a case of the switch at other_copies.c:36:13.  [from the compiled code]
    inline       jump    Inlined it into put.
    simplifycfg  jump    Removed its own jump, and left the choice to another test.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 42 --no-remedies -- -O2 --target=x86_64-linux-gnu
other_copies.c:42:12: a conditional jump (je .LBB3_3, one of 2) in total
  42 | if (kind == 7)
     |     ^^^^^^^^^
  Decided by simplifycfg: removed its own jump, and left the choice to another test.  [from the code before and after]
  Its test became a case of the switch at other_copies.c:48:12.  [from the compiled code]
    inline       jump    Inlined it into total.
    simplifycfg  jump    Removed its own jump, and left the choice to another test.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 54 --no-remedies -- -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
other_copies.c:54:7: a conditional jump (s_cbranch_execnz .LBB4_3) in either
  54 | if (is_wanted)
     |     ^^^^^^^^^
  It was written as a jump, and it stayed one.  [from the code before and after]
  It is also a conditional jump (s_cbranch_execnz .LBB4_4) in either
    The back end has laid the ways one after the other, and this jump acts on a mask that its test sets.  [from the
    compiled code]
  It is also a conditional jump (s_cbranch_execz .LBB4_2) in either
    Decided by si-pre-emit-peephole: weighed it and kept the jump. The branch jumps backward, and only a forward branch
    skips a region.  [from the model]

Compiled by clang 22.1.8 -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

