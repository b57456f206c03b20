$ explain --at 8 --no-remedies -- -O
rust_split.rs:8:12: a conditional jump (je .LBB0_3) in last_link
  8 | if next == 0
    |    ^^^^^^^^^
  It decides whether the loop goes on, which only a jump can do.  [a blocker in the code]
  Besides, x86-isel split its condition into 2 jumps. Instruction selection takes jumps to be cheap here, and so gives
  each part of a condition its own.  [from the code before and after]
    x86-isel  jump    Split its condition into 2 jumps.

Compiled by rustc 1.95.0 -O --edition=2021 --crate-type=lib

$ explain --at 9 --no-remedies -- -O
rust_split.rs:9:16: a conditional jump (jbe .LBB0_1) in last_link
  9 | || gap > reach
    |    ^^^^^^^^^^^
  Decided by x86-isel: split its test off again, as a jump of its own. Instruction selection takes jumps to be cheap
  here, and so gives each part of a condition its own.  [from the code before and after]
    simplifycfg  jump    Merged its test into the condition at rust_split.rs:8:12. Besides its condition, bb3 has 0
                         bonus instructions, within the threshold of 1, so one branch tests both conditions.
                         [common-dest:last_link:bb3@1]
    x86-isel     jump    Split its test off again, as a jump of its own.

Compiled by rustc 1.95.0 -O --edition=2021 --crate-type=lib

