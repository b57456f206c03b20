$ explain --at 6:20 --no-remedies -- -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
second_jump.cl:6:20: a conditional jump (s_cbranch_execz .LBB0_3) in fill, 2 times
  6 | if (is_masked && mask[at]) out[at] = 7.0f;
    |                  ^^^^^^^^
  The back end made several jumps of it, and its log does not show in which pass.  [from the code before and after]

Compiled by clang 22.1.8 -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

