$ explain --at ascii.rs:72 --no-remedies -- --crate-type=lib -Copt-level=3 --target=x86_64-unknown-linux-gnu
/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/slice/ascii.rs:72:16: perhaps a conditional jump (je .LBB0_10, one of 3) in unit_names::seconds, 4 times
  Of the first: its own jump is gone. The jump at core/src/slice/ascii.rs:61:12 guards what is left of an arm, and may
  be what settles it.  [from the compiled code]
    simplifycfg  none    Removed the jump.
  It is also no known jump or select in unit_names::seconds, 3 times
    Decided by simplifycfg: removed the jump.  [from the code before and after]

Compiled by rustc 1.95.0 --crate-type=lib -Copt-level=3 --target=x86_64-unknown-linux-gnu --edition=2021

