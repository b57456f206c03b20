$ branches -- -O2 --target=x86_64-linux-gnu
absorbed.cpp:6:9: jump    in is(char, char) (2 copies: 2 jump)
  6 | if (c == wanted) return true;
    |     ^^^^^^^^^^^
absorbed.cpp:10:40: jump    in is_sign(char)
  10 | static bool is_sign(char c) { return c == '+' || c == '-'; }
     |                                      ^^^^^^^^
absorbed.cpp:14:7: jump    in token(char)
  14 | if (is_sign(c)) return;
     |     ^^^^^^^^^^
absorbed.cpp:15:9: jump    in token(char)
  15 | if (c == '*') return;
     |     ^^^^^^^^
absorbed.cpp:16:7: jump    in token(char)
  16 | if (is(c, '/')) return;
     |     ^^^^^^^^^^
absorbed.cpp:21:16: jump    in is_marked(int const*)
  21 | if (flags[0] == 0) return false;
     |     ^^^^^^^^^^^^^
absorbed.cpp:22:16: jump    in is_marked(int const*)
  22 | if (flags[1] > 9) return true;
     |     ^^^^^^^^^^^^
absorbed.cpp:28:9: jump    in marked(int const*, int)
  28 | if (n > 3 && !is_marked(flags)) use(3);
     |     ^^^^^
absorbed.cpp:28:17: jump    in marked(int const*, int)
  28 | if (n > 3 && !is_marked(flags)) use(3);
     |              ^^^^^^^^^^^^^^^^^
absorbed.cpp:32:49: jump    in is_space(char const*)
  32 | static bool is_space(const char *s) { return *s == ' ' || *s == '\t' || *s == '\n' || *s == '\r'; }
     |                                              ^^^^^^^^^
absorbed.cpp:32:62: jump    in is_space(char const*)
  32 | static bool is_space(const char *s) { return *s == ' ' || *s == '\t' || *s == '\n' || *s == '\r'; }
     |                                                           ^^^^^^^^^^
absorbed.cpp:32:76: jump    in is_space(char const*)
  32 | static bool is_space(const char *s) { return *s == ' ' || *s == '\t' || *s == '\n' || *s == '\r'; }
     |                                                                         ^^^^^^^^^^
absorbed.cpp:36:3: jump    in skip(char const*)
  36 | while (is_space(s)) s++;
     |        ^^^^^^^^^^^
absorbed.cpp:40:50: jump    in is_short(unsigned char)
  40 | static bool is_short(unsigned char c) { return c >= 214 && c <= 217; }
     |                                                ^^^^^^^^
absorbed.cpp:44:7: jump    in either(char, unsigned char)
  44 | if (is(c, 'v') || is_short(d)) use(1);
     |     ^^^^^^^^^^
absorbed.cpp:44:21: jump    in either(char, unsigned char)
  44 | if (is(c, 'v') || is_short(d)) use(1);
     |                   ^^^^^^^^^^^

