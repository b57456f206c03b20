$ explain --at 8 --no-remedies -- -O
rust_merged.rs:8:8: code whose form is not known in both
  8 | && other > 169 { unsafe { note(one) } } }
    |    ^^^^^^^^^^^
  Its test is gone, and may be a part of the jump at rust_merged.rs:7:40.  [from the compiled code]
    simplifycfg  none    Removed the jump. Besides its condition, 5 has 0 bonus instructions, within the threshold of 1,
                         so one branch tests both conditions.  [common-dest:both:5@1]

Compiled by rustc 1.95.0 -O --edition=2021 --crate-type=lib

$ explain --at 11 --no-remedies -- -O
rust_merged.rs:11:8: code whose form is not known in always
  11 | if (key | 8) > 2 { unsafe { note(one) } } } }
     |    ^^^^^^^^^^^^^
  Its test is gone, and may be a part of the jump at rust_merged.rs:10:52.  [from the compiled code]
    simplifycfg  none    Removed the jump. Besides its condition, 8 has 1 bonus instruction, within the threshold of 1,
                         so one branch tests both conditions.  [common-dest:always:8@1]

Compiled by rustc 1.95.0 -O --edition=2021 --crate-type=lib

