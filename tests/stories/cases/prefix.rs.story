$ explain --at 7 --no-remedies -- --crate-type=lib -Copt-level=3 --target=x86_64-unknown-linux-gnu
prefix.rs:7:11: a conditional jump (jbe .LBB0_2) in prefix::head
  7 | bytes.get(..count).map(sum)
    | ^^^^^^^^^^^^^^^^^^^^^^^^^^^
  This line inlines it from `core::ops::range::Range<usize>::get` (index.rs:369).
  It decides whether a division in `it.len()` at line 6 runs. A select would divide always, and LLVM has not proved that
  it cannot trap.  [a blocker in the code]
  At 7:24, `prefix::head::{{closure}}` (prefix.rs:6) has a conditional jump (je .LBB0_6) in prefix::head
    It is a bounds check, which panics when it fails, and LLVM has not proved that it always passes.  [a blocker in the
    code]
  At 7:24, `prefix::head::{{closure}}` (prefix.rs:6) has a conditional jump (je .LBB0_7) in prefix::head
    One way calls `panicking::panic_const::panic_const_div_by_zero` at line 6, which does not return, and LLVM has not
    ruled that way out.  [a blocker in the code]

Compiled by rustc 1.95.0 --crate-type=lib -Copt-level=3 --target=x86_64-unknown-linux-gnu --edition=2021

