$ branches -- -O
flags.rs:9:9: jump    in flags::is_plain (5 copies: 5 jump)
  9 | match byte {
    | ^^^^^^^^^^^^
flags.rs:9:9: jump    in flags::quote, added by the compiler (2 copies: 2 jump)
  9 | match byte {
    | ^^^^^^^^^^^^
flags.rs:16:9: jump    in flags::is_plain
  16 | if !is_odd { return 0; }
     |    ^^^^^^^
flags.rs:17:8: jump    in flags::is_plain
  17 | if has_break && !has_quote { 1 } else { 2 }
     |    ^^^^^^^^^
flags.rs:17:22: jump    in flags::is_plain
  17 | if has_break && !has_quote { 1 } else { 2 }
     |                 ^^^^^^^^^^
flags.rs:21:5: jump    in flags::quote (2 copies: 2 jump)
  21 | match is_plain(text) {
     | ^^^^^^^^^^^^^^^^^^^^^^
/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/slice/iter/macros.rs:180:28: jump    in flags::is_plain (3 copies: 3 jump)

$ explain --at 17 --no-remedies -- -O
flags.rs:17:8: a conditional jump (je .LBB0_38) in flags::quote
  17 | if has_break && !has_quote { 1 } else { 2 }
     |    ^^^^^^^^^
  Decided by simplifycfg: removed its own jump, and left the choice to another test.  [from the code before and after]
  Its test is a part of the jump at flags.rs:21:5.  [from the compiled code]
    simplifycfg  jump    Removed its own jump, and left the choice to another test.
                         [two-entry-phi:_ZN5flags8is_plain17h1f3ee20c2f746dd7E:bb6@2]
  The test `!has_quote` at 17:22 has a conditional jump (je .LBB0_38) in flags::quote
    Its test is a part of the jump at flags.rs:21:5.  [from the compiled code]

Compiled by rustc 1.95.0 -O --edition=2021 --crate-type=lib

