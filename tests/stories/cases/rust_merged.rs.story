$ explain --at 8 --no-remedies -- -O
rust_merged.rs:8:8: a conditional jump (je .LBB1_1) in both
  8 | && other > 169 { unsafe { note(one) } } }
    |    ^^^^^^^^^^^
  Decided by simplifycfg: merged its test into the condition at rust_merged.rs:7:40. Besides its condition, bb1 has 0
  bonus instructions, within the threshold of 1, so one branch tests both conditions.  [from the model]
    simplifycfg  jump    Merged its test into the condition at rust_merged.rs:7:40.  [common-dest:both:bb1@1]

Compiled by rustc 1.95.0 -O --edition=2021 --crate-type=lib

$ explain --at 11 --no-remedies -- -O
rust_merged.rs:11:8: no known jump or select in always
  11 | if (key | 8) > 2 { unsafe { note(one) } } } }
     |    ^^^^^^^^^^^^^
  Its test was merged into another's, and is not found in any condition that is left.  [from the code before and after]
    simplifycfg  none    Removed the jump. Besides its condition, bb1 has 1 bonus instruction, within the threshold of
                         1, so one branch tests both conditions.  [common-dest:always:bb1@1]

Compiled by rustc 1.95.0 -O --edition=2021 --crate-type=lib

