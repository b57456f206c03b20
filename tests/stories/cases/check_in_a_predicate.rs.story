$ explain --at iterator.rs:2945:20 --no-remedies -- --crate-type=lib -Copt-level=3 --target=x86_64-unknown-linux-gnu
/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/iter/traits/iterator.rs:2945:20: a conditional jump (ja .LBB0_10, one of 2) in check_in_a_predicate::first_kept
  Decided by jump-threading: removed its own select, and left the choice to another test. Each way that leads to it
  settles the test, and now goes straight on.  [from the code before and after]
  The jump at check_in_a_predicate.rs:3:6 settles its test, and goes straight to the right arm.  [from the compiled
  code]
    simplifycfg     select  Turned the jump into a select. Both arms are empty, so the branch goes and its PHIs become
                            selects, whatever the budget and the weights.
                            [two-entry-phi:_ZN4core4iter6traits8iterator8Iterator4find5check28_$u7b$$u7b$closure$u7d$$u7d$17hff1441a5c986a6e4E:bb1@2]
    jump-threading  jump    Removed its own select, and left the choice to another test.
  At 2945:20, `check_in_a_predicate::first_kept::{{closure}}` (check_in_a_predicate.rs:6) has a conditional jump (jae .LBB0_11) in check_in_a_predicate::first_kept
    It is a bounds check, which panics when it fails, and LLVM has not proved that it always passes.  [a blocker in the
    code]
  At 2945:20, `check_in_a_predicate::is_kept` (check_in_a_predicate.rs:3) has a conditional jump (ja .LBB0_10, one of 2) in check_in_a_predicate::first_kept
    Decided by x86-isel: lowered the switch to compares and jumps.  [from the code before and after]

Compiled by rustc 1.95.0 --crate-type=lib -Copt-level=3 --target=x86_64-unknown-linux-gnu --edition=2021

