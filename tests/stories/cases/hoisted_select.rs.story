$ explain --at 9 --no-remedies -- -O --crate-type=lib
hoisted_select.rs:9:18: no known jump or select in rings
  9 | note(row.abs() ^ column);
    |      ^^^^^^^^^
  This line inlines it from `<i32>::abs` (int_macros.rs:3608).
  Decided by licm: moved the select out of the loop or removed it. Which of the two is not known.  [from the code before
  and after]
    simplifycfg  select  Turned the jump into a select. The arms cost 1, within the budget of 4, so the branch becomes 1
                         select.  [two-entry-phi:rings:bb3@2]
    licm         none    Moved the select out of the loop or removed it. Which of the two is not known.

Compiled by rustc 1.95.0 -O --crate-type=lib --edition=2021

