$ explain --at 10 --no-remedies -- -Copt-level=3
other_copies.rs:10:12: a conditional jump (je .LBB4_8) in other_copies::hoisted
  10 | if at_end && byte == 13 { one() } else { other(); other() }
     |    ^^^^^^
  It decides whether a loop runs, and a select cannot skip a loop.  [a blocker in the code]
  The test `byte == 13` at 10:22 has a conditional jump (je .LBB4_5) in other_copies::hoisted
    It decides whether a call through a pointer in `other()` at line 10 runs. A select would run it always, and LLVM
    must take it to have effects.  [a blocker in the code]

Compiled by rustc 1.95.0 -Copt-level=3 --edition=2021 --crate-type=lib

$ explain --at 21 --no-remedies -- -Copt-level=3
other_copies.rs:21:38: a conditional jump (jae .LBB3_12) in other_copies::twice, 2 times
  21 | #[inline] fn byte(&self) -> u8 { self.text[self.at] }
     |                                  ^^^^^^^^^^^^^^^^^^
  It is a bounds check, which panics when it fails, and LLVM has not proved that it always passes.  [a blocker in the
  code]

Compiled by rustc 1.95.0 -Copt-level=3 --edition=2021 --crate-type=lib

$ explain --at 42 --no-remedies -- -Copt-level=3
other_copies.rs:42:8: a conditional jump (je .LBB1_2) in other_copies::copy
  42 | if is_wanted { *to = *from }
     |    ^^^^^^^^^
  It decides whether a store in `*to = *from` at line 42 runs. A select would store always, and LLVM has not proved that
  to be harmless.  [a blocker in the code]
  It falls through to line 42, and jumps to line 43.  [from the compiled code]
    simplifycfg  jump    Weighed it and kept the jump. The call to @llvm.memcpy.p0.p0.i64 at line 42 is not marked
                         speculatable, so it cannot move above the branch.
                         [speculate-block:_ZN12other_copies4copy17h92b584cd7b88cd31E:start@8]

Compiled by rustc 1.95.0 -Copt-level=3 --edition=2021 --crate-type=lib

$ explain --at 48 --no-remedies -- -Copt-level=3
other_copies.rs:48:10: a conditional jump (je .LBB2_5) in other_copies::rest
  48 | &text[at..]
     |  ^^^^^^^^^^
  This line inlines it from `<str>::is_char_boundary` (mod.rs:382).
  It decides whether a load at core/src/str/mod.rs:398 runs. A select would load always, and LLVM has not proved that to
  be safe.  [a blocker in the code]
    inline  jump    Inlined it into other_copies::rest.
  At 48:10, `<str>::is_char_boundary` (mod.rs:386) has a conditional jump (jbe .LBB2_2) in other_copies::rest
    It decides whether a load at core/src/str/mod.rs:398 runs. A select would load always, and LLVM has not proved that
    to be safe.  [a blocker in the code]
  At 48:10, `core::ops::range::RangeFrom<usize>::get` (traits.rs:508) has a conditional jump (jge .LBB2_5) in other_copies::rest, 2 times
    One way calls `core::str::slice_error_fail` at core/src/str/traits.rs:543, which does not return, and LLVM has not
    ruled that way out.  [a blocker in the code]
  At 48:10, `core::ops::range::RangeFrom<usize>::index` (traits.rs:541) has a conditional jump (je .LBB2_5) in other_copies::rest, 3 times
    Of the first: the jump at core/src/str/mod.rs:382:12 settles its test, and goes straight to the right arm.  [from
    the compiled code]

Compiled by rustc 1.95.0 -Copt-level=3 --edition=2021 --crate-type=lib

$ explain --at 53:9 --no-remedies -- -Copt-level=3
other_copies.rs:53:9: a conditional jump (je .LBB0_5) in other_copies::declaration
  53 | if !text.starts_with(b"encoding") {
     |    ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  It decides whether a call through a pointer in `read()` at line 56 runs. A select would run it always, and LLVM must
  take it to have effects.  [a blocker in the code]
    inline       jump    Inlined it into other_copies::declaration.
    simplifycfg  jump    Weighed merging it with the test before, and did not. %bcmp.i.i.i (call to @bcmp) at
                         library/core/src/slice/cmp.rs:154 is not marked speculatable, so it cannot move above the first
                         branch.
                         [common-dest:_ZN12other_copies11declaration17h8c18ba70587263a3E:_ZN4core5slice29_$LT$impl$u20$$u5b$T$u5d$$GT$11starts_with17h4329b36e3a9a9070E.exit.i@8]

Compiled by rustc 1.95.0 -Copt-level=3 --edition=2021 --crate-type=lib

