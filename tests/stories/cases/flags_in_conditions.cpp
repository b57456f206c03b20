// branches -- -O2 --target=x86_64-linux-gnu

void use(int);

// The first test leaves nothing but an operand of the last one's compare.
void due(unsigned late, unsigned lost) {
  int is_due = 0;
  if (late != 0) is_due = 1;
  if (lost != 0) is_due = 1;
  if (is_due) use(3);
}

static bool needs_quotes(bool only_ascii, signed char c) { return only_ascii && c < 0; }

// The flag needs no compare, and each call has its own copy of the tests.
int first_to_quote(const signed char *s, bool only_ascii) {
  if (needs_quotes(only_ascii, s[0])) return use(0), 0;
  if (needs_quotes(only_ascii, s[1])) return use(1), 1;
  return -1;
}

static bool next_code(const char *&at, const char *end, int &code) {
  if (at == end) return false;
  code = *at++;
  if (code < 0) { use(code); code = 63; }
  return true;
}

// Only the test for the end settles the loop's test.
void codes(const char *at, const char *end) {
  int code;
  while (next_code(at, end, code)) {
    if (code == 10) use(1);
    else use(code + 2), use(5);
  }
}
