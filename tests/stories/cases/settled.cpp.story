$ explain --at 22:7 --no-remedies -- -O2 --target=x86_64-linux-gnu
settled.cpp:22:13: a conditional jump (jle .LBB0_1) in doubled(int)
  22 | if (!copy.is_valid) { fail(); return 0; }
     |     ^^^^^^^^^^^^^^
  Decided by jump-threading: removed its own jump, and left the choice to another test. Each way that leads to it
  settles the test, and now goes straight on.  [from the code before and after]
  The jump at settled.cpp:12:13 settles its test, and goes straight to the right arm.  [from the compiled code]
    jump-threading  jump    Removed its own jump, and left the choice to another test.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 41:3 --no-remedies -- -O2 --target=x86_64-linux-gnu
settled.cpp:41:3: a conditional jump (je .LBB1_3) in report(char const* const*), 2 times
  41 | switch (kind) {
     |         ^^^^
  Decided by jump-threading: removed its own jump, and left the choice to another test. Each way that leads to it
  settles the test, and now goes straight on.  [from the code before and after]
  Of the first: the jump at settled.cpp:30:8 settles its test, and goes straight to the right arm.  [from the compiled
  code]
    jump-threading  jump    Removed its own jump, and left the choice to another test.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 57:7 --no-remedies -- -O2 --target=x86_64-linux-gnu
settled.cpp:57:7: a conditional jump (je _Z4failv@PLT) in find(int const*, int, int), 3 times
  57 | if (is_found) note(key);
     |     ^^^^^^^^
  Decided by early-cse: removed its own jump, and left the choice to another test.  [from the code before and after]
  Of the first: the jump at settled.cpp:51:23 settles its test, and goes straight to the right arm.  [from the compiled
  code]
    early-cse  jump    Removed its own jump, and left the choice to another test.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 65 --no-remedies -- -O2 --target=x86_64-linux-gnu
settled.cpp:65:21: no known jump or select in tripled(int)
  65 | if (sum.turns / 3 > 400) fail();
     |     ^^^^^^^^^^^^^^^^^^^
  Decided by correlated-propagation: removed the jump. It proved that the test has one outcome on all the ways that
  still led to it.  [from the code before and after]
    correlated-propagation  none    Removed the jump.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

