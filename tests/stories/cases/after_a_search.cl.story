$ explain --at 10 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
after_a_search.cl:10:7: a conditional jump (s_cbranch_execz .LBB0_4) in count_near
  10 | if (is_near)
     |     ^^^^^^^
  Decided by si-pre-emit-peephole: weighed it and kept the jump. S_WAITCNT at line 11 waits for S_LOAD_DWORD_IMM at line
  11, and would stall a wave that could have skipped it.  [from the model]
  It decides whether a store in `counts[lane] += counts[counts[lane + 1]] / counts[3]` at line 11 runs. A select would
  store always, and LLVM has not proved that to be harmless.  [a blocker in the code]
  It falls through to line 11, and jumps to line 12.  [from the compiled code]
    si-pre-emit-peephole  jump    Weighed it and kept the jump.  [execz:count_near:bb.2]

Compiled by clang 22.1.8 -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

