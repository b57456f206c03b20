$ explain --at 5 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
powers_of_two.cl:5:3: a conditional jump (s_cbranch_scc1 .LBB0_18) in sized
  5 | switch (size) {
    |         ^^^^
  Decided by simplifycfg: made a plain jump beside the switch.  [from the code before and after]
  It decides whether a store in `out[0] = 7` at line 6 runs. A select would store always, and LLVM has not proved that
  to be harmless.  [a blocker in the code]
    simplifycfg  jump    Made a plain jump beside the switch.
  It is also a conditional jump (s_cbranch_scc1 .LBB0_13, one of 9) in sized
    Decided by lowerswitch: lowered the switch to compares and jumps.  [from the code before and after]

Compiled by clang 22.1.8 -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

