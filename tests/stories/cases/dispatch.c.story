$ explain --at 8 -- -O2 --target=x86_64-linux-gnu
dispatch.c:8:3: an indirect jump (jmpq *(%rcx,%rdx,8), one of 4) in threaded
  8 | goto *steps[*code++];
    | ^
  Decided by early-tailduplication: copied the jump. It has 5 instructions, within tail-dup-indirect-size=20, so it is
  copied into 4 of its 4 predecessors.  [from the model]
    early-tailduplication  jump    Copied the jump.  [tail-dup:threaded:bb.5]
  change   None was found. These were compiled, and did not help: -tail-dup-indirect-size=4; -disable-early-taildup;
           -disable-tail-duplicate -tail-dup-placement=false.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 8 -- -O2 --target=x86_64-linux-gnu -mllvm -tail-dup-indirect-size=2
dispatch.c:8:3: an indirect jump (jmpq *(%rcx,%rdx,8), one of 4) in threaded
  8 | goto *steps[*code++];
    | ^
  Decided by tailduplication: copied the jump. Late, after registers were allocated, its block was copied onto the end
  of those that lead to it.  [from the code before and after]
  Besides, early-tailduplication weighed copying it, and did not. It has 5 instructions, over tail-dup-indirect-size=2,
  so it is not copied early.  [from the model]
    tailduplication        jump    Copied the jump.
    early-tailduplication  jump    Weighed copying it, and did not.  [tail-dup:threaded:bb.5]
  change   Compile with -mllvm -disable-tail-duplicate -mllvm -tail-dup-placement=false
           Compiled so, it has 1 jump where it had 4. In threaded: instructions 18 to 12, jumps 4 to 1. It also changes
           1 other function: instructions -2, jumps -1.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu -mllvm -tail-dup-indirect-size=2

$ explain --at 8 --no-remedies -- -O0 --target=x86_64-linux-gnu
dispatch.c:8:3: an indirect jump (jmpq *%rax) in threaded
  8 | goto *steps[*code++];
    | ^
  It was written as a computed goto, and it stayed one.  [from the code before and after]

Compiled by clang 22.1.8 -O0 --target=x86_64-linux-gnu

$ explain --at 23 --no-remedies -- -O2 --target=x86_64-linux-gnu
dispatch.c:23:5: an indirect jump (jmpq *%rdx, one of 5) in switched
  23 | switch (*code++) {
     |         ^^^^^^^
  Decided by x86-isel: lowered the switch to a jump table.  [from the code before and after]
  Besides, early-tailduplication copied the jump. Its block was copied onto the end of those that lead to it.  [from the
  code before and after]
  Its cases run code of their own, so no table of values can stand for it.  [from the compiled code]
    x86-isel               jump    Lowered the switch to a jump table.
    early-tailduplication  jump    Copied the jump.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 37 --no-remedies -- -O3 --target=x86_64-linux-gnu
dispatch.c:37:7: a conditional jump (je .LBB2_5) in rejoined, 2 times
  37 | if (other) last();
     |     ^^^^^
  It decides whether the call of `last` at line 37 runs. A select would run it always, and LLVM must take it to have
  effects.  [a blocker in the code]
  Besides, block-placement copied the jump. Late, after registers were allocated, its block was copied onto the end of
  those that lead to it.  [from the code before and after]
  Of the first: it falls through to line 37, and jumps to line 38.  [from the compiled code]
    simplifycfg      jump    Weighed it and kept the jump. The call to @last at line 37 is not marked speculatable, so
                             it cannot move above the branch.  [speculate-block:rejoined:if.end@8]
    block-placement  jump    Copied the jump.

Compiled by clang 22.1.8 -O3 --target=x86_64-linux-gnu

