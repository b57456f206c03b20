$ explain --at 6:23 --no-remedies -- --crate-type=lib -Copt-level=3 --target=x86_64-unknown-linux-gnu
checked_copy.rs:6:23: a conditional jump (je .LBB0_20) in checked_copy::close_gaps
  6 | row[to] = row[from];
    |           ^^^^^^^^^
  It is a bounds check, which panics when it fails, and LLVM has not proved that it always passes.  [a blocker in the
  code]
  It is also a conditional jump (jb .LBB0_6) in checked_copy::close_gaps, 2 times
    Decided by loop-vectorize: added this jump, which has only the line of the written test. It helps to decide which
    turns the vector loop takes, and which a plain loop does.  [from the code before and after]

Compiled by rustc 1.95.0 --crate-type=lib -Copt-level=3 --target=x86_64-unknown-linux-gnu --edition=2021 -Clink-dead-code

$ explain --at 4 --no-remedies -- --crate-type=lib -Copt-level=3 --target=x86_64-unknown-linux-gnu
checked_copy.rs:4:11: a conditional jump (jae .LBB0_13) in checked_copy::close_gaps
  4 | while from < end {
    |       ^^^^^^^^^^
  It decides whether the loop goes on, which only a jump can do.  [a blocker in the code]
  Besides, loop-rotate copied the jump. That put the test once before the loop and once at its end.  [from the code
  before and after]
  It falls through to line 5, and jumps to line 15.  [from the compiled code]
    loop-rotate  jump    Copied the jump.
  It is also a conditional jump (jae .LBB0_13) in checked_copy::close_gaps
    It decides whether a loop runs, and a select cannot skip a loop.  [a blocker in the code]

Compiled by rustc 1.95.0 --crate-type=lib -Copt-level=3 --target=x86_64-unknown-linux-gnu --edition=2021 -Clink-dead-code

