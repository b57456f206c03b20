$ explain --at 14 --no-remedies -- -O --target=x86_64-unknown-linux-gnu
calls.rs:14:16: a conditional jump (jae .LBB1_6) in running
  14 | best = costs[pick].min(best + 2);
     |        ^^^^^^^^^^^^^^^^^^^^^^^^^
  It is a bounds check, which panics when it fails, and LLVM has not proved that it always passes.  [a blocker in the
  code]
  At 14:28, `core::cmp::Ord::min` (cmp.rs:1076) has a select and no jump (cmovael %r8d, %eax) in running
    Decided by simplifycfg: turned the jump into a select. Both arms are empty, so the branch goes and its PHIs become
    selects, whatever the budget and the weights.  [from the model]

Compiled by rustc 1.95.0 -O --target=x86_64-unknown-linux-gnu --edition=2021 --crate-type=lib

$ explain --at 22 --no-remedies -- -O --target=x86_64-unknown-linux-gnu
calls.rs:22:20: a conditional jump (jb .LBB2_2) in second
  22 | report(*digits.get(1)?);
     |         ^^^^^^^^^^^^^
  This line inlines it from `usize::get` (index.rs:219).
  It decides whether a call through a pointer in `report(*digits.get(1)?)` at line 22 runs. A select would run it
  always, and LLVM must take it to have effects.  [a blocker in the code]
  It falls through to line 22, and jumps to line 24.  [from the compiled code]
    simplifycfg  jump    Weighed it and kept the jump. The call to %report at calls.rs:22 is not marked speculatable, so
                         it cannot move above the branch.  [speculate-block:second:start@8]

Compiled by rustc 1.95.0 -O --target=x86_64-unknown-linux-gnu --edition=2021 --crate-type=lib

$ explain --at 27 --no-remedies -- -O --target=x86_64-unknown-linux-gnu
calls.rs:27:121: a conditional jump (jne .LBB3_5) in total, 2 times
  27 | pub fn total(rows: &[&[u32]], weigh: fn(u32) -> u32) -> u32 { rows.iter().flat_map(|row| row.iter()…
     |                                                               ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  This line inlines it from `core::slice::iter::Iter<T>::fold` (macros.rs:284).
  It decides whether the loop goes on, which only a jump can do.  [a blocker in the code]
    inline  jump    Inlined it into total, in several steps.
  At 27:121, `core::slice::iter::Iter<T>::fold` (macros.rs:25) has a conditional jump (je .LBB3_6) in total
    It decides whether a loop runs, and a select cannot skip a loop.  [a blocker in the code]

Compiled by rustc 1.95.0 -O --target=x86_64-unknown-linux-gnu --edition=2021 --crate-type=lib

