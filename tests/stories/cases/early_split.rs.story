$ explain --at 5 --no-remedies -- --crate-type=lib -Copt-level=3 --edition=2021
early_split.rs:5:8: a conditional jump (jne .LBB1_1) in early_split::check
  5 | if left != ends[0] || right != ends[1] {
    |    ^^^^^^^^^^^^^^^
  One way calls `early_split::fail` at line 6, which does not return, and LLVM has not ruled that way out.  [a blocker
  in the code]
  Besides, codegenprepare split its condition into 2 jumps.  [from the code before and after]
    codegenprepare  jump    Split its condition into 2 jumps.
  The test `right != ends[1]` at 5:27 has a conditional jump (jne .LBB1_4) in early_split::check, 2 times
    Decided by codegenprepare: split its test off again, as a jump of its own.  [from the code before and after]

Compiled by rustc 1.95.0 --crate-type=lib -Copt-level=3 --edition=2021

