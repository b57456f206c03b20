$ branches -- -O3 --target=aarch64-linux-gnu
hoisted_mask.c:5:31: jump    in blend
  5 | unsigned mask = (flags & 8) != 0 ? ~0u : 0;
    |                 ^^^^^^^^^^^^^^^^
hoisted_mask.c:6:3: jump    in blend, added by the compiler (3 copies: 3 jump)
  6 | for (unsigned at = 0; at < count; at++)
    |                       ^^^^^^^^^^
hoisted_mask.c:6:28: jump    in blend (4 copies: 4 jump)
  6 | for (unsigned at = 0; at < count; at++)
    |                       ^^^^^^^^^^
hoisted_mask.c:10:72: select  in at_most
  10 | static unsigned at_most(unsigned value, unsigned limit) { return value < limit ? value : limit; }
     |                                                                  ^^^^^^^^^^^^^
hoisted_mask.c:14:13: select  in clamp
  14 | if (first > 67)
     |     ^^^^^^^^^^

