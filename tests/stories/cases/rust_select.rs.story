$ explain --at 4 -- -O
rust_select.rs:4:8: a select and no jump (cmovael %ecx, %eax) in pick
  4 | if a < b { c } else { d }
    |    ^^^^^
  Decided by simplifycfg: turned the jump into a select. Both arms are empty, so the branch goes and its PHIs become
  selects, whatever the budget and the weights.  [from the model]
    simplifycfg          select  Turned the jump into a select.  [two-entry-phi:pick:start@2]
    x86-cmov-conversion  select  Weighed it and kept the select. It is in no loop and loads nothing, so it stays a cmov.
                                 [cmov:pick:%5]
  change   Write at line 4: if a < b { c } else { core::hint::cold_path(); d }
           Compiled so, it has a conditional jump. In pick: instructions 4 to 6, jumps 0 to 1. The hint asserts that the
           test holds 99.95% of the time.
  change   Write at line 4: if a < b { core::hint::cold_path(); c } else { d }
           Compiled so, it has a conditional jump. In pick: instructions 4 to 5, jumps 0 to 1. The hint asserts that the
           test fails 99.95% of the time.
  change   Write at line 4: if a < b { core::hint::black_box(()); c } else { d }
           Compiled so, it has a conditional jump. In pick: instructions 4 to 5, jumps 0 to 1. The barrier gives no
           code, and asserts nothing about the data.
  change   Compile with -Cllvm-args=-x86-cmov-converter-force-all=true
           Compiled so, it has a conditional jump. In pick: instructions 4 to 5, jumps 0 to 1.

Compiled by rustc 1.95.0 -O --edition=2021 --crate-type=lib

