$ branches -- -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
gpu_masks.cl:9:11: jump    in reduced (3 copies: 3 jump)
  9 | if (sum >= most ||
    |     ^^^^^^^^^^^
gpu_masks.cl:10:7: select  in reduced, added by the compiler
  10 | (float)sum < (float)part)
     | ^^^^^^^^^^^^^^^^^^^^^^^^
gpu_masks.cl:10:18: jump    in reduced
  10 | (float)sum < (float)part)
     | ^^^^^^^^^^^^^^^^^^^^^^^^
gpu_masks.cl:10:20: select  in reduced, added by the compiler
  10 | (float)sum < (float)part)
     | ^^^^^^^^^^^^^^^^^^^^^^^^
gpu_masks.cl:17:12: jump    in count
  17 | if (LANE < 7) __atomic_fetch_add(totals, amount, __ATOMIC_RELAXED);
     |     ^^^^^^^^
gpu_masks.cl:17:17: jump    in count, added by the compiler
  17 | if (LANE < 7) __atomic_fetch_add(totals, amount, __ATOMIC_RELAXED);
     |               ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
gpu_masks.cl:22:3: jump    in shaped
  22 | switch (shape) {
     |         ^^^^^
gpu_masks.cl:29:78: jump    in share, added by the compiler (5 copies: 3 jump, 2 select)
  29 | unsigned long share(unsigned long whole, unsigned long parts) { return whole / parts; }
     |                                                                        ^^^^^^^^^^^^^

$ explain --at 10 --no-remedies -- -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
gpu_masks.cl:10:18: a conditional jump (s_cbranch_execz .LBB0_2) in reduced
  10 | (float)sum < (float)part)
     | ^^^^^^^^^^^^^^^^^^^^^^^^
  Decided by simplifycfg: weighed it and kept the jump. Besides its condition, lor.lhs.false has 2 bonus instructions,
  over the threshold of 1.  [from the model]
  The back end has laid the ways one after the other, and this jump acts on a mask that its test sets together with
  gpu_masks.cl:9:11.  [from the compiled code]
    simplifycfg  jump    Weighed it and kept the jump.  [common-dest:reduced:lor.lhs.false@8]
  At 10:7, the compiler added a select and no jump (v_min_u32_e32 v10, 32, v8) in reduced
    Decided by amdgpu-isel: made a select of it.  [from the code before and after]
  At 10:20, the compiler added a select and no jump (v_min_u32_e32 v9, 32, v9) in reduced, likewise

Compiled by clang 22.1.8 -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

$ explain --at 29 --no-remedies -- -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
gpu_masks.cl:29:78: the compiler added a conditional jump (s_cbranch_execnz .LBB4_3) in share, 3 times
  29 | unsigned long share(unsigned long whole, unsigned long parts) { return whole / parts; }
     |                                                                        ^^^^^^^^^^^^^
  Decided by codegenprepare: made a jump of it. A wide division is slow on this processor, so it tests whether the
  operands fit a narrower one.  [from the code before and after]
    The first of them:
    codegenprepare  jump    Made a jump of it.
  The compiler also added a select and no jump (v_cndmask_b32_e64 v9, 0, -1, s[4:5]) in share, 2 times
    Decided by amdgpu-isel: made a select of it.  [from the code before and after]

Compiled by clang 22.1.8 -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

