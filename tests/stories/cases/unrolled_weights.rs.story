$ explain --at 7 --no-remedies -- --crate-type=lib -Copt-level=3 --edition=2021
unrolled_weights.rs:7:25: no known jump or select in unrolled_weights::checksum
  7 | for (at, weight) in WEIGHTS.iter().enumerate() {
    |                     ^^^^^^^^^^^^^^^^^^^^^^^^^^
  Decided by jump-threading: removed the jump. Each way that leads to it settles the test, and now goes straight on.
  [from the code before and after]
    jump-threading  none    Removed the jump.

Compiled by rustc 1.95.0 --crate-type=lib -Copt-level=3 --edition=2021

