$ branches -- -O
table_of_truths.rs:11:5: none    in token_length
  11 | IS_TOKEN[byte as usize]
     | ^^^^^^^^^^^^^^^^^^^^^^^
table_of_truths.rs:18:13: jump    in token_length
  18 | if !is_token(byte) {
     |    ^^^^^^^^^^^^^^^
/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/slice/index.rs:219:12: jump    in token_length (2 copies: 2 jump)

