$ explain --at 17 --no-remedies -- -O
probed.rs:17:19: neither a jump nor a select in probed::count
  17 | if is_there { key.rotate_left(7) / slots[0][0].max(1) } else { 0 }
     |               ^^^^^^^^^^^^^^^^^^
  Decided by early-cse: removed the jump. It proved that the test always goes the same way here.  [from the code before
  and after]
    early-cse  none    Removed the jump.

Compiled by rustc 1.95.0 -O --edition=2021 --crate-type=lib

