$ branches -- -O2 --target=x86_64-linux-gnu
not_its_jump.cpp:14:3: jump    in checked(int*)
  14 | REQUIRE(value);
     | ^^^^^^^^^^^^^^
not_its_jump.cpp:21:12: jump    in widened(long, int)
  21 | if (size < 127) { use(1); width = 1; }
     |     ^^^^^^^^^^
not_its_jump.cpp:23:13: select  in widened(long, int)
  23 | if (width < least) width = least;
     |     ^^^^^^^^^^^^^
not_its_jump.cpp:29:28: jump    in first_set(unsigned char const*, unsigned int) (3 copies: 3 jump)
  29 | for (unsigned at = 0; at < length && at < 3; at++)
     |                       ^^^^^^^^^^^
not_its_jump.cpp:29:43: none    in first_set(unsigned char const*, unsigned int)
  29 | for (unsigned at = 0; at < length && at < 3; at++)
     |                                      ^^^^^^
not_its_jump.cpp:30:9: jump    in first_set(unsigned char const*, unsigned int) (3 copies: 3 jump)
  30 | if (bytes[at]) { use(at); return 1; }
     |     ^^^^^^^^^
not_its_jump.cpp:36:12: jump    in grown(int*, unsigned long) (2 copies: 1 jump, 1 select)
  36 | use(size != 0 ? size * 2 : 1);
     |     ^^^^^^^^^
not_its_jump.cpp:37:33: jump    in grown(int*, unsigned long) (2 copies: 2 jump)
  37 | for (unsigned long at = 0; at < size; at++) use(old[at]);
     |                            ^^^^^^^^^
not_its_jump.cpp:43:3: jump    in hashed(unsigned char const*, long), added by the compiler
  43 | for (long at = 0; at < count; at++) hash = hash * 33 + bytes[at];
     |                   ^^^^^^^^^^
not_its_jump.cpp:43:24: jump    in hashed(unsigned char const*, long) (4 copies: 4 jump)
  43 | for (long at = 0; at < count; at++) hash = hash * 33 + bytes[at];
     |                   ^^^^^^^^^^
not_its_jump.cpp:50:7: jump    in sorted(int, int)
  50 | if (is_near(one) || is_far(one) || is_far(other)) report();
     |     ^^^^^^^^^^^^
not_its_jump.cpp:50:23: jump    in sorted(int, int)
  50 | if (is_near(one) || is_far(one) || is_far(other)) report();
     |                     ^^^^^^^^^^^
not_its_jump.cpp:50:38: jump    in sorted(int, int)
  50 | if (is_near(one) || is_far(one) || is_far(other)) report();
     |                                    ^^^^^^^^^^^^^
not_its_jump.cpp:55:9: jump    in clipped(int, int, int, int*)
  55 | if (x < width) report();
     |     ^^^^^^^^^
not_its_jump.cpp:56:9: jump    in clipped(int, int, int, int*)
  56 | if (y > 2 && x < width) *out = y;
     |     ^^^^^
not_its_jump.cpp:56:18: jump    in clipped(int, int, int, int*)
  56 | if (y > 2 && x < width) *out = y;
     |              ^^^^^^^^^
not_its_jump.cpp:61:10: jump    in has(int const*, unsigned int, unsigned int)
  61 | if (at >= size) return false;
     |     ^^^^^^^^^^
not_its_jump.cpp:65:7: jump    in missing(int const*, unsigned int, unsigned int)
  65 | if (!has(set, size, at)) report();
     |     ^^^^^^^^^^^^^^^^^^^

$ explain --at 29 --no-remedies -- -O2 --target=x86_64-linux-gnu
not_its_jump.cpp:29:28: a conditional jump (je .LBB2_1) in first_set(unsigned char const*, unsigned int), 3 times
  29 | for (unsigned at = 0; at < length && at < 3; at++)
     |                       ^^^^^^^^^^^
  It decides whether the call of `use(int)` at line 30 runs. A select would run it always, and LLVM must take it to have
  effects.  [a blocker in the code]
  It falls through to line 30, and jumps to line 32.  [from the compiled code]
    simplifycfg  jump    Merged its test into the condition at not_its_jump.cpp:29:43. The arms cost 2, within the
                         budget of 4, so the branch becomes 1 select.  [two-entry-phi:_Z9first_setPKhj:for.cond@1]
  The test `at < 3` at 29:43 has no known jump or select in first_set(unsigned char const*, unsigned int)
    Which pass gave it this form is not known.  [from the code before and after]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 43 --no-remedies -- -O2 --target=x86_64-linux-gnu
not_its_jump.cpp:43:24: a conditional jump (jne .LBB4_9) in hashed(unsigned char const*, long)
  43 | for (long at = 0; at < count; at++) hash = hash * 33 + bytes[at];
     |                   ^^^^^^^^^^
  Decided by loop-unroll: added this jump, which has only the line of the written test. It decides whether the unrolled
  loop goes on, by a counter of its own.  [from the code before and after]
    loop-unroll  jump    Added this jump, which has only the line of the written test.
  It is also a conditional jump (jne .LBB4_6) in hashed(unsigned char const*, long)
    Decided by loop-unroll: added this jump, which has only the line of the written test. It counts the turns that the
    unrolled loop leaves over.  [from the code before and after]
  It is also a conditional jump (jle .LBB4_1) in hashed(unsigned char const*, long)
    It decides whether a loop runs, and a select cannot skip a loop.  [a blocker in the code]
  Its other copies are: 1 jump.
  At 43:3, the compiler added a conditional jump (jae .LBB4_8) in hashed(unsigned char const*, long)
    Decided by loop-unroll: made a jump of it. It helps to share the turns out between the unrolled loop and the code
    for those left over.  [from the code before and after]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

