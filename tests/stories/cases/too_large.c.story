$ explain --at 10 --no-remedies -- -O2 --target=x86_64-linux-gnu
too_large.c:10:7: a conditional jump (je .LBB0_2) in pad
  10 | if (is_wanted)
     |     ^^^^^^^^^
  It decides whether the call of `note` at line 11 runs. A select would run it always, and LLVM must take it to have
  effects.  [a blocker in the code]
  It falls through to line 11, and jumps to line 12.  [from the compiled code]
  Which passes changed it is not known, since its functions are too large to trace.  [from the compiled code]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

