$ explain --at 8 --no-remedies -- -O
rust_loops.rs:8:20: a conditional jump (ja .LBB0_3) in fill, 2 times
  8 | let item = items[at];
    |            ^^^^^^^^^
  It is a bounds check, which panics when it fails, and LLVM has not proved that it always passes.  [a blocker in the
  code]
    loop-vectorize  branch  Vectorised the turns in which it cannot fail. The tests that count those turns carry its
                            line.
  It is also a select and no jump (cmovbq %rcx, %rax) in fill, 2 times
  It belongs to a test of the vectoriser's, which only carries this line.  [from the code before and after]
    x86-cmov-conversion  select  Weighed it and kept the select. It is in no loop and loads nothing, so it stays a cmov.
                                 [cmov:fill:%14]
    loop-vectorize       branch  Vectorised the turns in which it cannot fail. The tests that count those turns carry
                                 its line.

Compiled by rustc 1.95.0 -O --edition=2021 --crate-type=lib

$ explain --at 16 -- -Copt-level=2
rust_loops.rs:16:12: a conditional jump (je .LBB1_3) in noisy
  16 | if is_loud { say(at) }
     |    ^^^^^^^
  It decides whether a call through a pointer in `say(at)` at line 16 runs. A select would run it always, and LLVM must
  take it to have effects.  [a blocker in the code]
  Its loop does not change its test, but was not unswitched: LLVM copies a loop for each outcome only at -O3, and only
  if the loop is small.  [from the compiled code]
    simplifycfg  branch  Weighed it and kept the jump. The call to %2 at line 16 is not marked speculatable, so it
                         cannot move above the branch.  [speculate-block:noisy:8@8]
  change   None was found. These were compiled, and did not help: -Copt-level=3.

Compiled by rustc 1.95.0 -Copt-level=2 --edition=2021 --crate-type=lib

$ explain --at 24 -- -O
rust_loops.rs:24:5: the compiler added a conditional jump (jne .LBB2_2) in order, 2 times
  24 | memcmp(one, other, 16)
     | ^^^^^^^^^^^^^^^^^^^^^^
  Decided by expand-memcmp: made a jump of it. It compares the memory piece by piece, and stops at the first difference.
  [from the code before and after]
    expand-memcmp  branch  Made a jump of it.
  change   Compile with -Cllvm-args=-max-loads-per-memcmp=0
           Compiled so, it has neither a jump nor a select. In order: instructions 18 to 2, jumps 2 to 0. No other
           function changes.

Compiled by rustc 1.95.0 -O --edition=2021 --crate-type=lib

$ explain --at 28 -- -O
/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/option.rs:1014:9: a conditional jump (jne .LBB3_2) in sure
  One way calls `core::option::unwrap_failed` at line 1016, which does not return, and LLVM has not ruled that way out.
  [a blocker in the code]
  change   None was tried: branchwise knows no change that could apply here and keep the meaning. The test is in a file
           that is not yours to change.

Compiled by rustc 1.95.0 -O --edition=2021 --crate-type=lib

