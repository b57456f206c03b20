$ explain --at 9 --no-remedies -- -Copt-level=3
other_copies.rs:9:12: a conditional jump (je .LBB3_8) in other_copies::hoisted
  9 | if at_end && byte == 13 { one() } else { other(); other() }
    |    ^^^^^^
  It decides whether a loop runs, and a select cannot skip a loop.  [a blocker in the code]
  The test `byte == 13` at 9:22 has a conditional jump (je .LBB3_5) in other_copies::hoisted
    It decides whether a call through a pointer in `other()` at line 9 runs. A select would run it always, and LLVM must
    take it to have effects.  [a blocker in the code]

Compiled by rustc 1.95.0 -Copt-level=3 --edition=2021 --crate-type=lib

$ explain --at 20 --no-remedies -- -Copt-level=3
other_copies.rs:20:38: a conditional jump (jae .LBB2_12) in other_copies::twice, 2 times
  20 | #[inline] fn byte(&self) -> u8 { self.text[self.at] }
     |                                  ^^^^^^^^^^^^^^^^^^
  It is a bounds check, which panics when it fails, and LLVM has not proved that it always passes.  [a blocker in the
  code]

Compiled by rustc 1.95.0 -Copt-level=3 --edition=2021 --crate-type=lib

$ explain --at 41 --no-remedies -- -Copt-level=3
other_copies.rs:41:8: a conditional jump (je .LBB0_2) in other_copies::copy
  41 | if is_wanted { *to = *from }
     |    ^^^^^^^^^
  It decides whether a store in `*to` at line 41 runs. A select would store always, which other code could see.  [a
  blocker in the code]
  It falls through to line 41, and jumps to line 42.  [from the compiled code]
    simplifycfg  jump    Weighed it and kept the jump. The call to @llvm.memcpy.p0.p0.i64 at line 41 is not marked
                         speculatable, so it cannot move above the branch.
                         [speculate-block:_ZN12other_copies4copy17h92b584cd7b88cd31E:start@8]

Compiled by rustc 1.95.0 -Copt-level=3 --edition=2021 --crate-type=lib

$ explain --at 47 --no-remedies -- -Copt-level=3
other_copies.rs:47:10: a conditional jump (je .LBB1_5) in other_copies::rest
  47 | &text[at..]
     |  ^^^^^^^^^^
  This line inlines it from `<str>::is_char_boundary` (mod.rs:382).
  It decides whether the call of `core::str::slice_error_fail` at core/src/str/traits.rs:543 runs. A select would run it
  always, and LLVM must take it to have effects.  [a blocker in the code]
    inline  jump    Inlined it into other_copies::rest.
  At 47:10, `<str>::is_char_boundary` (mod.rs:386) has a conditional jump (jbe .LBB1_2) in other_copies::rest
    It decides whether a load at core/src/str/mod.rs:398 runs. A select would load always, and that memory may not be
    there.  [a blocker in the code]
  At 47:10, `core::ops::range::RangeFrom<usize>::get` (traits.rs:508) has a conditional jump (jge .LBB1_5) in other_copies::rest, 2 times
    One way calls `core::str::slice_error_fail` at core/src/str/traits.rs:543, which does not return, and LLVM has not
    ruled that way out.  [a blocker in the code]
  At 47:10, `core::ops::range::RangeFrom<usize>::index` (traits.rs:541) has a conditional jump (jge .LBB1_5) in other_copies::rest, 2 times
    The jump at core/src/str/traits.rs:508:12 settles its test, and goes straight to the right arm.  [from the compiled
    code]

Compiled by rustc 1.95.0 -Copt-level=3 --edition=2021 --crate-type=lib

