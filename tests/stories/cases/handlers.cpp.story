$ branches -- -O2 --target=x86_64-linux-gnu
handlers.cpp:11:23: jump    in Text::~Text() (5 copies: 4 jump, 1 unknown)
  11 | ~Text() { if (start != room) release(start); }
     |               ^^^^^^^^^^^^^

$ explain --at 11 --no-remedies -- -O2 --target=x86_64-linux-gnu
handlers.cpp:11:23: a conditional jump (je .LBB0_5) in record(char const*), 2 times
  11 | ~Text() { if (start != room) release(start); }
     |               ^^^^^^^^^^^^^
  It decides whether the call of `release(char*)` at line 11 runs. A select would run it always, and LLVM must take it
  to have effects.  [a blocker in the code]
  Of the first: it falls through to line 11, and jumps to line 23.  [from the compiled code]
    The first of them:
    inline       jump    Inlined it into record(char const*), in several steps.
    simplifycfg  jump    Weighed it and kept the jump. The call to @_Z7releasePc at line 11 is not marked speculatable,
                         so it cannot move above the branch.  [speculate-block:_Z6recordPKc:invoke.cont2@8]
  It is also a conditional jump (je .LBB0_13) in record(char const*), 2 times
    Decided by simplifycfg: weighed it and kept the jump. The call to @_Z7releasePc at line 11 is not marked
    speculatable, so it cannot move above the branch.  [from the model]
  It is also code whose form is not known in record(char const*), inlined at handlers.cpp:22
    No jump is known to be its own, but the back end may have merged one with that of another copy.  [from the compiled
    code]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

