$ branches -- -O2 --target=x86_64-linux-gnu
not_its_jump.cpp:13:3: jump    in checked(int*)
  13 | REQUIRE(value);
     | ^^^^^^^^^^^^^^
not_its_jump.cpp:13:3: none    in checked(int*)
  13 | REQUIRE(value);
     | ^^^^^^^^^^^^^^
not_its_jump.cpp:20:12: jump    in widened(long, int)
  20 | if (size < 127) { use(1); width = 1; }
     |     ^^^^^^^^^^
not_its_jump.cpp:22:13: select  in widened(long, int)
  22 | if (width < least) width = least;
     |     ^^^^^^^^^^^^^
not_its_jump.cpp:28:28: jump    in first_set(unsigned char const*, unsigned int) (3 copies: 3 jump)
  28 | for (unsigned at = 0; at < length && at < 3; at++)
     |                       ^^^^^^^^^^^
not_its_jump.cpp:28:43: none    in first_set(unsigned char const*, unsigned int)
  28 | for (unsigned at = 0; at < length && at < 3; at++)
     |                                      ^^^^^^
not_its_jump.cpp:29:9: jump    in first_set(unsigned char const*, unsigned int) (3 copies: 3 jump)
  29 | if (bytes[at]) { use(at); return 1; }
     |     ^^^^^^^^^
not_its_jump.cpp:35:12: jump    in grown(int*, unsigned long) (2 copies: 1 jump, 1 select)
  35 | use(size != 0 ? size * 2 : 1);
     |     ^^^^^^^^^
not_its_jump.cpp:36:33: jump    in grown(int*, unsigned long) (2 copies: 2 jump)
  36 | for (unsigned long at = 0; at < size; at++) use(old[at]);
     |                            ^^^^^^^^^

$ explain --at 28 --no-remedies -- -O2 --target=x86_64-linux-gnu
not_its_jump.cpp:28:28: a conditional jump (je .LBB2_1) in first_set(unsigned char const*, unsigned int), 3 times
  28 | for (unsigned at = 0; at < length && at < 3; at++)
     |                       ^^^^^^^^^^^
  It decides whether the call of `use(int)` at line 29 runs. A select would run it always, and LLVM must take it to have
  effects.  [a blocker in the code]
  It falls through to line 29, and jumps to line 31.  [from the compiled code]
    simplifycfg  jump    Merged its test into the condition at not_its_jump.cpp:28:43. The arms cost 2, within the
                         budget of 4, so the branch becomes 1 select.  [two-entry-phi:_Z9first_setPKhj:for.cond@1]
  The test `at < 3` at 28:43 has neither a jump nor a select in first_set(unsigned char const*, unsigned int)
    Which pass gave it this form is not known.  [from the code before and after]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

