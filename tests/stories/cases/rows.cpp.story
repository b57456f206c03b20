$ explain --at 11 --no-remedies -- -O2 --target=x86_64-linux-gnu
rows.cpp:11:12: a conditional jump (ja .LBB0_1) in Field::check()
  11 | if (kind == 1 || kind == 2)
     |     ^^^^^^^^^
  It decides whether the call of `note(int)` at line 12 runs. A select would run it always, and LLVM must take it to
  have effects.  [a blocker in the code]
  It falls through to line 12, and jumps to line 13.  [from the compiled code]
    simplifycfg  jump    Weighed it and kept the jump. The call to @_Z4notei at line 12 is not marked speculatable, so
                         it cannot move above the branch.  [speculate-block:_ZN5Field5checkEv:entry@8]
  The test `kind == 2` at 11:25 has a conditional jump (ja .LBB0_1) in Field::check()
    Its test is a part of the jump at rows.cpp:11:12.  [from the compiled code]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 16 --no-remedies -- -O2 --target=x86_64-linux-gnu
rows.cpp:16:15: a select and no jump (cmovel %ecx, %eax) in Field::width()
  16 | return kind == 8 || kind == 12 ? 40 : 7;
     |        ^^^^^^^^^
  Decided by simplifycfg: turned the jump into a select. The arms cost 2, within the budget of 4, so the branch becomes
  1 select.  [from the model]
    simplifycfg          select  Turned the jump into a select.  [two-entry-phi:_ZN5Field5widthEv:entry@2]
    x86-cmov-conversion  select  Weighed it and kept the select. It is in no loop and loads nothing, so it stays a cmov.
                                 [cmov:_ZN5Field5widthEv:%6]
  The test `kind == 12` at 16:28 has a select and no jump (cmovel %ecx, %eax) in Field::width()
    Its test is a part of the select at rows.cpp:16:15.  [from the compiled code]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 22 --no-remedies -- -O2 --target=x86_64-linux-gnu
rows.cpp:22:16: a conditional jump (jne .LBB2_3) in Field::set(int)
  22 | if (wanted == 1) format = 1; else format = 0;
     |     ^^^^^^^^^^^
  It was written as a jump, and it stayed one.  [from the code before and after]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

