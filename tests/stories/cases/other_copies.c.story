$ explain --at 12 --no-remedies -- -O2 --target=x86_64-linux-gnu
other_copies.c:12:25: neither a jump nor a select in sums
  12 | for (int row = 0; row < 2; row++)
     |                   ^^^^^^^
  Decided by loop-unroll-full: removed the jump. The loop was unrolled, and each turn's outcome is known.  [from the
  code before and after]
    loop-unroll-full  none    Removed the jump.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 20 --no-remedies -- -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
other_copies.c:20:20: a conditional jump (s_cbranch_execz .LBB1_2) in picked, 4 times
  20 | if (wanted[at] == 1)
     |     ^^^^^^^^^^^^^^^
  Decided by si-pre-emit-peephole: weighed it and kept the jump. S_WAITCNT at line 21 waits for FLAT_LOAD_DWORD at line
  21, and would stall a wave that could have skipped it.  [from the model]
  It decides whether a load in `in[at * 9]` at line 21 runs. A select would load always, and that memory may not be
  there.  [a blocker in the code]
  Besides, loop-unroll-full copied the jump. The loop was unrolled or peeled.  [from the code before and after]
  Of the first: it falls through to line 21, and jumps to line 20.  [from the compiled code]
    loop-unroll-full      jump    Copied the jump.
    si-pre-emit-peephole  jump    Weighed it and kept the jump.  [execz:picked:bb.0]

Compiled by clang 22.1.8 -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

