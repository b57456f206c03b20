$ branches -- -O2 --target=x86_64-linux-gnu
handlers.cpp:10:23: jump    in Text::~Text() (5 copies: 4 jump, 1 unknown)
  10 | ~Text() { if (start != room) release(start); }
     |               ^^^^^^^^^^^^^

