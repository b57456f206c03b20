$ branches -- -O2 --target=x86_64-linux-gnu
in_a_callee.c:10:3: jump    in log_it, inside a function that is called here
  10 | report(level * 3);
     | ^^^^^^^^^^^^^^^^^

$ explain --at 10 --no-remedies -- -O2 --target=x86_64-linux-gnu
in_a_callee.c:10:3: a conditional jump (jl .LBB0_2) in log_it
  10 | report(level * 3);
     | ^^^^^^^^^^^^^^^^^
  It decides whether the call of `use` at line 10 runs. A select would run it always, and LLVM must take it to have
  effects.  [a blocker in the code]
  It is a test inside `report`, which has no lines.  [from the compiled code]
  It falls through to line 10, and jumps to line 11.  [from the compiled code]
    inline       jump    Inlined it into log_it.
    simplifycfg  jump    Weighed it and kept the jump. The call to @use at line 10 is not marked speculatable, so it
                         cannot move above the branch.  [speculate-block:log_it:entry@8]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

