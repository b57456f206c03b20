$ branches -- -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
gpu_masks.cl:11:11: jump    in reduced (3 copies: 3 jump)
  11 | if (sum >= most ||
     |     ^^^^^^^^^^^
gpu_masks.cl:12:7: select  in reduced, added by the compiler
  12 | (float)sum < (float)part)
     | ^^^^^^^^^^^^^^^^^^^^^^^^
gpu_masks.cl:12:18: jump    in reduced
  12 | (float)sum < (float)part)
     | ^^^^^^^^^^^^^^^^^^^^^^^^
gpu_masks.cl:12:20: select  in reduced, added by the compiler
  12 | (float)sum < (float)part)
     | ^^^^^^^^^^^^^^^^^^^^^^^^
gpu_masks.cl:19:12: jump    in count
  19 | if (LANE < 7) __atomic_fetch_add(totals, amount, __ATOMIC_RELAXED);
     |     ^^^^^^^^
gpu_masks.cl:19:17: jump    in count, added by the compiler
  19 | if (LANE < 7) __atomic_fetch_add(totals, amount, __ATOMIC_RELAXED);
     |               ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
gpu_masks.cl:24:3: jump    in shaped
  24 | switch (shape) {
     |         ^^^^^
gpu_masks.cl:31:78: jump    in share, added by the compiler (5 copies: 3 jump, 2 select)
  31 | unsigned long share(unsigned long whole, unsigned long parts) { return whole / parts; }
     |                                                                        ^^^^^^^^^^^^^
gpu_masks.cl:35:20: jump    in corrected (2 copies: 2 jump)
  35 | if (is_corrected == 1) a = __builtin_sqrtf(a + LANE) - __builtin_sqrtf(b);
     |     ^^^^^^^^^^^^^^^^^
gpu_masks.cl:35:30: select  in corrected, added by the compiler
  35 | if (is_corrected == 1) a = __builtin_sqrtf(a + LANE) - __builtin_sqrtf(b);
     |                            ^^^^^^^^^^^^^^^^^^^^^^^^^
gpu_masks.cl:35:58: select  in corrected, added by the compiler
  35 | if (is_corrected == 1) a = __builtin_sqrtf(a + LANE) - __builtin_sqrtf(b);
     |                                                        ^^^^^^^^^^^^^^^^^^
gpu_masks.cl:41: select  in far, added by the compiler
  41 | void far(float x, float y, float limit, global int *out) {
gpu_masks.cl:42:26: jump    in far
  42 | if (__builtin_fabsf(x) >= limit || __builtin_fabsf(y) >= limit) *out = 1;
     |     ^^^^^^^^^^^^^^^^^^^^^^^^^^^
gpu_masks.cl:42:57: jump    in far
  42 | if (__builtin_fabsf(x) >= limit || __builtin_fabsf(y) >= limit) *out = 1;
     |                                    ^^^^^^^^^^^^^^^^^^^^^^^^^^^

$ explain --at 12 --no-remedies -- -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
gpu_masks.cl:12:18: a conditional jump (s_cbranch_execz .LBB0_2) in reduced
  12 | (float)sum < (float)part)
     | ^^^^^^^^^^^^^^^^^^^^^^^^
  Decided by simplifycfg: weighed merging it with the test before, and did not. Besides its condition, lor.lhs.false has
  2 bonus instructions, over the threshold of 1.  [from the model]
  The back end has laid the ways one after the other, and this jump acts on a mask that its test sets together with
  gpu_masks.cl:11:11.  [from the compiled code]
    simplifycfg  jump    Weighed merging it with the test before, and did not.  [common-dest:reduced:lor.lhs.false@8]
  At 12:7, the compiler added a select and no jump (v_min_u32_e32 v10, 32, v8) in reduced
    Decided by amdgpu-isel: made a select of it.  [from the code before and after]
  At 12:20, the compiler added a select and no jump (v_min_u32_e32 v9, 32, v9) in reduced, likewise

Compiled by clang 22.1.8 -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

$ explain --at 19 --no-remedies -- -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
gpu_masks.cl:19:12: a conditional jump (s_cbranch_execz .LBB1_3) in count
  19 | if (LANE < 7) __atomic_fetch_add(totals, amount, __ATOMIC_RELAXED);
     |     ^^^^^^^^
  Decided by si-pre-emit-peephole: weighed it and kept the jump. S_CBRANCH_EXECZ at line 19 is a branch inside the
  region, which LLVM must assume could loop for ever with EXEC empty.  [from the model]
  It decides whether a volatile or atomic access in `__atomic_fetch_add(totals, amount, __ATOMIC_RELAXED)` at line 19
  runs. That must happen just as written.  [a blocker in the code]
  It falls through to line 19, and jumps to line 20.  [from the compiled code]
    si-pre-emit-peephole  jump    Weighed it and kept the jump.  [execz:count:bb.0]
  At 19:17, the compiler added a conditional jump (s_cbranch_execz .LBB1_3) in count
    Decided by amdgpu-atomic-optimizer: made a jump of it. That is a part of having one lane do the atomic operation for
    the whole wave.  [from the code before and after]

Compiled by clang 22.1.8 -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

$ explain --at 35 --no-remedies -- -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
gpu_masks.cl:35:20: a conditional jump (s_cbranch_scc0 .LBB5_2) in corrected
  35 | if (is_corrected == 1) a = __builtin_sqrtf(a + LANE) - __builtin_sqrtf(b);
     |     ^^^^^^^^^^^^^^^^^
  Decided by simplifycfg: weighed it and kept the jump. The arms cost 8, over the budget of 4.  [from the model]
  It falls through to line 36, and jumps to line 35.  [from the compiled code]
    simplifycfg  jump    Weighed it and kept the jump.  [two-entry-phi:corrected:entry@8]
  It is also a conditional jump (s_cbranch_execz .LBB5_3) in corrected
    This jump is left over on a way where the outcome is known, and only asks whether any lane is running.  [from the
    compiled code]
  At 35:30, the compiler added a select and no jump (v_cndmask_b32_e64 v2, 0, 32, vcc) in corrected
    Decided by amdgpu-codegenprepare: made a select of it.  [from the code before and after]
  At 35:58, the compiler added a select and no jump (s_cselect_b32 s0, 32, 0) in corrected, likewise

Compiled by clang 22.1.8 -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

$ explain --at 31 --no-remedies -- -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
gpu_masks.cl:31:78: the compiler added a conditional jump (s_cbranch_execnz .LBB4_3) in share, 3 times
  31 | unsigned long share(unsigned long whole, unsigned long parts) { return whole / parts; }
     |                                                                        ^^^^^^^^^^^^^
  Decided by codegenprepare: made a jump of it. A wide division is slow on this processor, so it tests whether the
  operands fit a narrower one.  [from the code before and after]
    The first of them:
    codegenprepare  jump    Made a jump of it.
  The compiler also added a select and no jump (v_cndmask_b32_e64 v9, 0, -1, s[4:5]) in share, 2 times
    Decided by amdgpu-isel: made a select of it.  [from the code before and after]

Compiled by clang 22.1.8 -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

