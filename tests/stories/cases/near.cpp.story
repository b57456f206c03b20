$ explain --at 16 --no-remedies -- -O2 --target=x86_64-linux-gnu
near.cpp:16:13: a conditional jump (jl .LBB0_5) in Rows::both()
  16 | while (at < count) second(at++);
     |        ^^^^^^^^^^
  It decides whether the loop goes on, which only a jump can do.  [a blocker in the code]
  Besides, loop-rotate copied the jump. That put the test once before the loop and once at its end.  [from the code
  before and after]
    loop-rotate  jump    Copied the jump.
    inline       jump    Inlined it into Rows::both().
  It is also a conditional jump (jle .LBB0_6) in Rows::both()
    It decides whether a loop runs, and a select cannot skip a loop.  [a blocker in the code]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 30 --no-remedies -- -O2 --target=x86_64-linux-gnu
near.cpp:30:30: a conditional jump (jne .LBB1_3) in step(Cursor*)
  30 | compare(cursor->key()) == 0) // The temporary makes a value of the whole condition.
     | ^^^^^^^^^^^^^^^^^^^^^^^^^^^
  It decides whether the call of `Cursor::next` at line 31 runs. A select would run it always, and LLVM must take it to
  have effects.  [a blocker in the code]
    simplifycfg  jump    Weighed it and kept the jump. The call to @_ZN6Cursor4nextEv at line 31 is not marked
                         speculatable, so it cannot move above the branch.  [speculate-block:_Z4stepP6Cursor:land.rhs@8]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 37:25 --no-remedies -- -O2 --target=x86_64-linux-gnu
near.cpp:37:30: a conditional jump (jne .LBB2_4) in remove(Node*, int, long)
  37 | while (node && (node->hash != hash || *node->key != key))
     |                 ^^^^^^^^^^^^^^^^^^
  It decides whether a load in `*node->key` at line 37 runs. A select would load always, and LLVM has not proved that to
  be safe.  [a blocker in the code]
  It falls through to line 37, and jumps to line 38.  [from the compiled code]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 45 --no-remedies -- -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
near.cpp:45:12: a conditional jump (s_cbranch_execnz .LBB3_3, one of 8) in widened(char*, int)
  45 | if (kind == 1) value = bytes[1];
     |     ^^^^^^^^^
  Decided by si-pre-emit-peephole: weighed it and kept the jump. S_CBRANCH_EXECZ is a branch inside the region, which
  LLVM must assume could loop for ever with EXEC empty.  [from the model]
  Besides, lowerswitch lowered the switch to compares and jumps.  [from the code before and after]
  Its cases run code of their own, so no table of values can stand for it.  [from the compiled code]
    simplifycfg           jump    Made one switch of it and the next tests of the same value.
    lowerswitch           jump    Lowered the switch to compares and jumps.
    si-pre-emit-peephole  jump    Weighed it and kept the jump.  [execz:_Z7widenedPci:bb.1]

Compiled by clang 22.1.8 -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

$ explain --at 52 --no-remedies -- -O2 --target=thumbv6m-none-eabi
near.cpp:52:11: a conditional jump (blt .LBB4_3) in both(int, int, void (*)())
  52 | if (one > 3 && other > 9) then();
     |     ^^^^^^^
  It decides whether a call through a pointer in `then()` at line 52 runs. A select would run it always, and LLVM must
  take it to have effects.  [a blocker in the code]
  Besides, arm-isel split its condition into 2 jumps. Instruction selection takes jumps to be cheap here, and so gives
  each part of a condition its own.  [from the code before and after]
    simplifycfg  jump    Weighed it and kept the jump. The call to %then at line 52 is not marked speculatable, so it
                         cannot move above the branch.  [speculate-block:_Z4bothiiPFvvE:entry@8]
    arm-isel     jump    Split its condition into 2 jumps.
  The test `other > 9` at 52:24 has a conditional jump (blt .LBB4_3) in both(int, int, void (*)())
    Decided by arm-isel: split its test off again, as a jump of its own. Instruction selection takes jumps to be cheap
    here, and so gives each part of a condition its own.  [from the code before and after]

Compiled by clang 22.1.8 -O2 --target=thumbv6m-none-eabi

