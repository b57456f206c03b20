$ explain --at 11 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
after_a_search.cl:11:7: a conditional jump (s_cbranch_execz .LBB0_4) in count_near
  11 | if (is_near)
     |     ^^^^^^^
  Decided by si-pre-emit-peephole: weighed it and kept the jump. S_WAITCNT at line 12 waits for S_LOAD_DWORD_IMM at line
  12, and would stall a wave that could have skipped it.  [from the model]
  It decides whether a store in `counts[lane] += counts[counts[lane + 1]] / counts[3]` at line 12 runs. A select would
  store always, and LLVM has not proved that to be harmless.  [a blocker in the code]
  It falls through to line 12, and jumps to line 13.  [from the compiled code]
    si-pre-emit-peephole  jump    Weighed it and kept the jump.  [execz:count_near:bb.2]

Compiled by clang 22.1.8 -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

$ branches --function retry -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
after_a_search.cl:19:28: jump    in retry (3 copies: 3 jump)
  19 | while (errors[lane + at] > 1) {
     |        ^^^^^^^^^^^^^^^^^^^^^
after_a_search.cl:20:20: jump    in retry (3 copies: 3 jump)
  20 | if (errors[at] < 0) return;
     |     ^^^^^^^^^^^^^^
after_a_search.cl:24:7: jump    in retry
  24 | if (is_first)
     |     ^^^^^^^^
after_a_search.cl:25:46: select  in retry, added by the compiler
  25 | counts[lane] += counts[counts[lane + 1]] / counts[3];
     |                 ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

