$ explain --at 6:13 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
masked_loop.cl:6:13: a conditional jump (s_cbranch_execz .LBB0_9) in search
  6 | while (at < count && low[at] <= stop && high[at] <= stop) {
    |        ^^^^^^^^^^
  It decides whether the loop goes on, which only a jump can do.  [a blocker in the code]
  The back end has laid the ways one after the other, and this jump acts on a mask that its test sets together with
  masked_loop.cl:6:32 and masked_loop.cl:6:52.  [from the compiled code]
    loop-rotate           jump    Copied the jump. That put the test once before the loop and once at its end.
    si-pre-emit-peephole  jump    Weighed it and kept the jump. S_WAITCNT at line 6 waits for GLOBAL_LOAD_DWORD at line
                                  6, and would stall a wave that could have skipped it.  [execz:search:bb.8]
  It is also a conditional jump (s_cbranch_execz .LBB0_10) in search
    Decided by si-pre-emit-peephole: weighed it and kept the jump. S_WAITCNT at line 6 waits for S_LOAD_DWORDX4_IMM at
    line 5, and would stall a wave that could have skipped it.  [from the model]

Compiled by clang 22.1.8 -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

