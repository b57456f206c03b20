$ explain --at 8 --no-remedies -- -O
rust_loops.rs:8:20: a conditional jump (je .LBB0_10) in fill
  8 | let item = items[at];
    |            ^^^^^^^^^
  It is a bounds check, which panics when it fails, and LLVM has not proved that it always passes.  [a blocker in the
  code]
  It is also a conditional jump (ja .LBB0_3) in fill
    Decided by loop-vectorize: added this jump, which has only the line of the written test. It helps to decide which
    turns the vector loop takes, and which a plain loop does.  [from the code before and after]

Compiled by rustc 1.95.0 -O --edition=2021 --crate-type=lib

$ explain --at 16 -- -Copt-level=2
rust_loops.rs:16:12: a conditional jump (je .LBB1_3) in noisy
  16 | if is_loud { say(at) }
     |    ^^^^^^^
  It decides whether a call through a pointer in `say(at)` at line 16 runs. A select would run it always, and LLVM must
  take it to have effects.  [a blocker in the code]
  The loop round it does not change its test, but was not unswitched: LLVM copies a loop for each outcome only at -O3.
  [from the compiled code]
  It falls through to line 16, and jumps to line 14.  [from the compiled code]
    simplifycfg  jump    Weighed it and kept the jump. The call to %say at line 16 is not marked speculatable, so it
                         cannot move above the branch.  [speculate-block:noisy:bb5@8]
  change   Compile with -Copt-level=3
           Compiled so, its jump stands before the loop. In noisy: instructions 28 to 31, jumps 3 to 4. No other
           function changes.

Compiled by rustc 1.95.0 -Copt-level=2 --edition=2021 --crate-type=lib

$ explain --at 24 -- -O
rust_loops.rs:24:5: the compiler added a conditional jump (jne .LBB2_2) in order, 2 times
  24 | memcmp(one, other, 16)
     | ^^^^^^^^^^^^^^^^^^^^^^
  Decided by expand-memcmp: made a jump of it. It compares the memory piece by piece, and stops at the first difference.
  [from the code before and after]
    expand-memcmp  jump    Made a jump of it.
  change   Compile with -Cllvm-args=-max-loads-per-memcmp=0
           Compiled so, it has neither a jump nor a select. In order: instructions 18 to 2, jumps 2 to 0. No other
           function changes.

Compiled by rustc 1.95.0 -O --edition=2021 --crate-type=lib

$ explain --at 28 -- -O
rust_loops.rs:28:11: a conditional jump (jne .LBB3_2) in sure
  28 | given.unwrap()
     | ^^^^^^^^^^^^^^
  This line inlines it from `core::option::Option<T>::unwrap` (option.rs:1014).
  One way calls `core::option::unwrap_failed` at core/src/option.rs:1016, which does not return, and LLVM has not ruled
  that way out.  [a blocker in the code]
  change   None was tried: branchwise knows no change that could apply here and keep the meaning. The test is in a file
           that is not yours to change.

Compiled by rustc 1.95.0 -O --edition=2021 --crate-type=lib

