$ explain --at 7:20 --no-remedies -- -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
second_jump.cl:7:20: a conditional jump (s_cbranch_execz .LBB0_3) in fill, 2 times
  7 | if (is_masked && mask[at]) out[at] = 7.0f;
    |                  ^^^^^^^^
  The back end has laid the ways one after the other, and this jump acts on a mask that its test sets together with
  second_jump.cl:7:7.  [from the compiled code]

Compiled by clang 22.1.8 -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

$ explain --at 15 --no-remedies -- -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
second_jump.cl:15:23: a conditional jump (s_cbranch_scc0 .LBB2_7) in sum
  15 | for (int at = 0; at < count; at++)
     |                  ^^^^^^^^^^
  It decides whether the loop goes on, which only a jump can do.  [a blocker in the code]
  Besides, loop-rotate copied the jump. That put the test once before the loop and once at its end.  [from the code
  before and after]
  It falls through to line 16, and jumps to line 17.  [from the compiled code]
    loop-rotate  jump    Copied the jump.
  It is also a conditional jump (s_cbranch_scc1 .LBB2_7) in sum
    It decides whether a loop runs, and a select cannot skip a loop.  [a blocker in the code]

Compiled by clang 22.1.8 -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

