$ explain --at 4 -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
gpu_skip_kept.c:4:9: a conditional jump (s_cbranch_execz .LBB0_2) in soften
  4 | if (y > knee) y = y / (1 + y * y);
    |     ^^^^^^^^
  Decided by si-pre-emit-peephole: weighed it and kept the jump. ThenCycles 15 is over the budget of 9.  [from the
  model]
  It falls through to line 4, and jumps to line 5.  [from the compiled code]
    simplifycfg           jump    Weighed it and kept the jump. The arms cost 15, over the budget of 4.
                                  [two-entry-phi:soften:entry@8]
    si-pre-emit-peephole  jump    Weighed it and kept the jump.  [execz:soften:bb.0]
  change   Write at line 4: if (__builtin_expect_with_probability(y > knee, 1, 0.88)) y = y / (1 + y * y);
           Compiled so, it has neither a jump nor a select. In soften: instructions 19 to 18, jumps 1 to 0, code bytes
           108 to 104, SGPRs still 36, VGPRs still 7. The hint asserts that the test holds 88% of the time.
  change   Compile with -mllvm -two-entry-phi-node-folding-threshold=15
           Compiled so, it has a select and no jump. In soften: instructions 19 to 17, jumps 1 to 0, code bytes 108 to
           100, SGPRs still 36, VGPRs 7 to 8.

Compiled by clang 22.1.8 -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

