$ branches -- -O
table_of_truths.rs:12:5: none    in token_length
  12 | IS_TOKEN[byte as usize]
     | ^^^^^^^^^^^^^^^^^^^^^^^
table_of_truths.rs:19:13: jump    in token_length
  19 | if !is_token(byte) {
     |    ^^^^^^^^^^^^^^^
table_of_truths.rs:37:12: jump    in has_no_wide
  37 | if byte & 0xC0 == 0x80 {
     |    ^^^^^^^^^^^^^^^^^^^
table_of_truths.rs:42:13: none    in has_no_wide
  42 | WIDTHS[byte as usize];
     | ^^^^^^^^^^^^^^^^^^^^^
table_of_truths.rs:43:12: jump    in has_no_wide
  43 | if width > 3 {
     |    ^^^^^^^^^
/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/slice/index.rs:219:12: jump    in token_length (2 copies: 2 jump)
/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/slice/iter/macros.rs:180:28: jump    in has_no_wide

$ explain --at 43 --no-remedies -- -O
table_of_truths.rs:43:12: perhaps a conditional jump (ja .LBB0_1) in has_no_wide
  43 | if width > 3 {
     |    ^^^^^^^^^
  No instruction is known to be its own. A part of the jump at table_of_truths.rs:37:12 is no known test's, and may be
  its test.  [from the compiled code]
    simplifycfg  none    Removed the jump. Besides its condition, bb4 has 1 bonus instruction, within the threshold of
                         1, so one branch tests both conditions.  [common-dest:has_no_wide:bb4@2]

Compiled by rustc 1.95.0 -O --edition=2021 --crate-type=lib

