$ explain --at 4:12 --no-remedies -- --crate-type=lib -Copt-level=3 --target=x86_64-unknown-linux-gnu
later_check.rs:4:12: a conditional jump (jae .LBB0_7) in later_check::first_match, 2 times
  4 | if at + step < count && row[at] == pair[step] {
    |    ^^^^^^^^^^^^^^^^^
  It decides whether a load in `row[at]` at line 4 runs. A select would load always, and LLVM has not proved that to be
  safe.  [a blocker in the code]
  Besides, loop-unroll-full copied the jump. A loop round it was unrolled or peeled.  [from the code before and after]
    simple-loop-unswitch  jump    Copied the jump. The loop was copied for each outcome of a test that it does not
                                  change.
    loop-unroll-full      jump    Copied the jump.
  It is also a conditional jump (jae .LBB0_10) in later_check::first_match
    One way calls `core::panicking::panic_bounds_check` at line 4, which does not return, and LLVM has not ruled that
    way out.  [a blocker in the code]
  It is also a conditional jump (jb .LBB0_4) in later_check::first_match, 3 times
    One way calls `core::panicking::panic_bounds_check` at line 4, which does not return, and LLVM has not ruled that
    way out.  [a blocker in the code]

Compiled by rustc 1.95.0 --crate-type=lib -Copt-level=3 --target=x86_64-unknown-linux-gnu --edition=2021 -Clink-dead-code

