$ explain --at 7 --no-remedies -- -O
rust_merged.rs:7:8: a conditional jump in both
  7 | && other > 169 { unsafe { note(one) } } }
    |    ^^^^^^^^^^^
  Decided by simplifycfg: left it to another jump to pick its arm. Besides its condition, 5 has 0 bonus instructions,
  within the threshold of 1, so one branch tests both conditions.  [from the model]
  Its test is a part of the jump at rust_merged.rs:6:40.  [from the compiled code]
    simplifycfg  branch  Left it to another jump to pick its arm.  [common-dest:both:5@1]

Compiled by rustc 1.95.0 -O --edition=2021 --crate-type=lib

