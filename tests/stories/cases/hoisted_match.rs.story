$ explain --at 11 --no-remedies -- --crate-type=lib -Copt-level=3 --target=x86_64-unknown-linux-gnu
hoisted_match.rs:11:9: perhaps a conditional jump (jne .LBB0_3) in hoisted_match::start, 2 times
  11 | match margin {
     | ^^^^^^^^^^^^^^
  No instruction is known to be its own. A part of the jump that is named is no known test's, and may be its test.
  [from the compiled code]
    simple-loop-unswitch  none    Moved the jump out of the loop or removed it. Which of the two is not known.

Compiled by rustc 1.95.0 --crate-type=lib -Copt-level=3 --target=x86_64-unknown-linux-gnu --edition=2021

