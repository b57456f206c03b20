$ explain --at 5 --no-remedies -- -O2 --target=x86_64-linux-gnu
harmless_calls.c:5:10: a conditional jump (jne weight@PLT) in weigh
  5 | return wanted ? weight(name) : 0;
    |        ^^^^^^
  It decides whether the call of `weight` at line 5 runs. That has no effects, but LLVM does not know it to be safe for
  every input.  [a blocker in the code]
  Besides, branch-folder made a conditional tail call of it. It does so before blocks are placed, so no hint chooses
  which way falls through.  [from the code before and after]
  It falls through to line 5.  [from the compiled code]
    simplifycfg    jump    Weighed it and kept the jump. %call (call to @weight) at line 5 is not marked speculatable,
                           so it cannot move above the branch.  [two-entry-phi:weigh:entry@8]
    branch-folder  jump    Made a conditional tail call of it.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 8 --no-remedies -- -O2 --target=x86_64-linux-gnu
harmless_calls.c:8:15: a conditional jump (jne .LBB1_2) in is_magic
  8 | return size == 4 && __builtin_memcmp(bytes, "\177ELF", 4) == 0;
    |        ^^^^^^^^^
  It decides whether a load in `__builtin_memcmp(bytes, "\177ELF", 4)` at line 8 runs. A select would load always, and
  LLVM has not proved that to be safe.  [a blocker in the code]
    simplifycfg  jump    Weighed it and kept the jump. %bcmp (call to @bcmp) at line 8 is not marked speculatable, so it
                         cannot move above the branch.  [two-entry-phi:is_magic:entry@8]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

