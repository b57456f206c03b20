$ branches -- -O2 --target=x86_64-linux-gnu
flags_in_conditions.cpp:8:12: jump    in due(unsigned int, unsigned int)
  8 | if (late != 0) is_due = 1;
    |     ^^^^^^^^^
flags_in_conditions.cpp:9:12: jump    in due(unsigned int, unsigned int)
  9 | if (lost != 0) is_due = 1;
    |     ^^^^^^^^^
flags_in_conditions.cpp:10:7: jump    in due(unsigned int, unsigned int)
  10 | if (is_due) use(3);
     |     ^^^^^^
flags_in_conditions.cpp:13:67: jump    in needs_quotes(bool, signed char) (2 copies: 2 jump)
  13 | static bool needs_quotes(bool only_ascii, signed char c) { return only_ascii && c < 0; }
     |                                                                   ^^^^^^^^^^
flags_in_conditions.cpp:17:7: jump    in first_to_quote(signed char const*, bool) (2 copies: 2 jump)
  17 | if (needs_quotes(only_ascii, s[0])) return use(0), 0;
     |     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
flags_in_conditions.cpp:18:7: jump    in first_to_quote(signed char const*, bool) (2 copies: 2 jump)
  18 | if (needs_quotes(only_ascii, s[1])) return use(1), 1;
     |     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
flags_in_conditions.cpp:23:10: jump    in next_code(char const*&, char const*, int&) (2 copies: 2 jump)
  23 | if (at == end) return false;
     |     ^^^^^^^^^
flags_in_conditions.cpp:25:12: jump    in next_code(char const*&, char const*, int&)
  25 | if (code < 0) { use(code); code = 63; }
     |     ^^^^^^^^
flags_in_conditions.cpp:32:3: jump    in codes(char const*, char const*) (2 copies: 2 jump)
  32 | while (next_code(at, end, code)) {
     |        ^^^^^^^^^^^^^^^^^^^^^^^^
flags_in_conditions.cpp:33:14: jump    in codes(char const*, char const*)
  33 | if (code == 10) use(1);
     |     ^^^^^^^^^^

