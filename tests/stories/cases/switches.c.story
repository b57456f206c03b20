$ explain --at 9 --no-remedies -- -O2 --target=x86_64-linux-gnu
switches.c:9:3: a conditional jump (ja .LBB0_2) in days
  9 | switch (month) {
    |         ^^^^^
  Decided by simplifycfg: replaced the switch by a table of its values, or by arithmetic.  [from the code before and
  after]
  It decides whether a load at line 9 runs. A select would load always, and LLVM has not proved that to be safe.  [a
  blocker in the code]
    simplifycfg  jump    Replaced the switch by a table of its values, or by arithmetic.
    simplifycfg  jump    Weighed it and kept the jump. %switch.load (load) at line 9 reads memory that is not known to
                         be readable, so it cannot move above the branch.  [two-entry-phi:days:entry@8]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 18 --no-remedies -- -O2 --target=x86_64-linux-gnu
switches.c:18:3: a conditional jump (ja .LBB1_7, one of 2) in walk
  18 | switch (way) {
     |         ^^^
  Decided by x86-isel: lowered the switch to a jump table.  [from the code before and after]
  Its cases run code of their own, so no table of values can stand for it.  [from the compiled code]
    x86-isel  jump    Lowered the switch to a jump table.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 27 --no-remedies -- -O2 --target=x86_64-linux-gnu
switches.c:27:3: a conditional jump (jg .LBB2_3, one of 5) in price
  27 | switch (code) {
     |         ^^^^
  Decided by x86-isel: lowered the switch to compares and jumps.  [from the code before and after]
  It is no table of values, since its 4 cases fill 0% of the range from 1 to 40000, and LLVM asks for 40%.  [from the
  compiled code]
    x86-isel  jump    Lowered the switch to compares and jumps.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 36 --no-remedies -- -O2 --target=x86_64-linux-gnu
switches.c:36:3: a conditional jump (jne .LBB3_2) in turn
  36 | switch (key) {
     |         ^^^
  Decided by x86-isel: lowered the switch to compares and jumps.  [from the code before and after]
  It falls through to line 38, and jumps to line 40.  [from the compiled code]
    x86-isel  jump    Lowered the switch to compares and jumps.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 43 --no-remedies -- -O2 --target=x86_64-linux-gnu
switches.c:43:11: a conditional jump (je south@PLT, one of 3) in steer
  43 | if (key == 10) north();
     |     ^^^^^^^^^
  Decided by x86-isel: lowered the switch to compares and jumps.  [from the code before and after]
  Its cases run code of their own, so no table of values can stand for it.  [from the compiled code]
  It falls through to line 46.  [from the compiled code]
    simplifycfg  jump    Made one switch of it and the next tests of the same value.
    x86-isel     jump    Lowered the switch to compares and jumps.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 44 --no-remedies -- -O2 --target=x86_64-linux-gnu
switches.c:44:16: a conditional jump (je south@PLT, one of 3) in steer
  44 | else if (key == 200) east();
     |          ^^^^^^^^^^
  Decided by simplifycfg: removed its own jump, and left the choice to another test.  [from the code before and after]
  Its test became a case of the switch at switches.c:43:11.  [from the compiled code]
    simplifycfg  jump    Removed its own jump, and left the choice to another test.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

