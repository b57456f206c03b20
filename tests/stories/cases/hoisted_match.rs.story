$ explain --at 11 --no-remedies -- --crate-type=lib -Copt-level=3 --target=x86_64-unknown-linux-gnu
hoisted_match.rs:11:9: a conditional jump (jne .LBB0_3) in hoisted_match::start, 2 times
  11 | match margin {
     | ^^^^^^^^^^^^^^
  It decides whether a loop runs, and a select cannot skip a loop.  [a blocker in the code]

Compiled by rustc 1.95.0 --crate-type=lib -Copt-level=3 --target=x86_64-unknown-linux-gnu --edition=2021

