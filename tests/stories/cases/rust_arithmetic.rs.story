$ explain --at 6 --no-remedies -- -O
rust_arithmetic.rs:6:5: a conditional jump (je .LBB2_5) in remainder
  6 | total % parts
    | ^^^^^
  One way calls `panicking::panic_const::panic_const_rem_by_zero` at line 6, which does not return, and LLVM has not
  ruled that way out.  [a blocker in the code]
  At 6:5, the compiler added a conditional jump (je .LBB2_2) in remainder
    A wide division is slow here, and this jump tests whether a narrower one will do.  [from the compiled code]

Compiled by rustc 1.95.0 -O --edition=2021 --crate-type=lib

$ explain --at 13 --no-remedies -- -O
rust_arithmetic.rs:13:14: neither a jump nor a select in length_of_month
  13 | 2 if leap => (31, 29),
     |      ^^^^
  Decided by simplifycfg: removed the jump. Both arms are empty, so the branch goes and its PHIs become selects,
  whatever the budget and the weights.  [from the model]
    simplifycfg  none    Removed the jump.  [two-entry-phi:length_of_month:bb8@2]

Compiled by rustc 1.95.0 -O --edition=2021 --crate-type=lib

$ explain --at 21 --no-remedies -- -O
rust_arithmetic.rs:21:31: a conditional jump (ja .LBB0_1) in digits
  21 | let tens = (tens as char).to_digit(10)?;
     |            ^^^^^^^^^^^^^^^^^^^^^^^^^^^
  This line inlines it from `<char>::to_digit` (methods.rs:423).
  Decided by instcombine: removed its own select, and left the choice to another test.  [from the code before and after]
  Its test also decides the jump that is listed at core/src/option.rs:2766:9.  [from the compiled code]
    simplifycfg  select  Turned the jump into a select. The arms cost 0, within the budget of 4, so the branch becomes 1
                         select.  [two-entry-phi:_RNvMNtNtCsgEmfK2I1SDS_4core4char7methodsc8to_digit:bb7@2]
    instcombine  jump    Removed its own select, and left the choice to another test.
  At 21:16, `core::option::Option<T>::branch` (option.rs:2766) has a conditional jump (ja .LBB0_1) in digits
    It was written as a jump, and it stayed one.  [from the code before and after]

Compiled by rustc 1.95.0 -O --edition=2021 --crate-type=lib

