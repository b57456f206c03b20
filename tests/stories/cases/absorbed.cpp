// branches -- -O2 --target=x86_64-linux-gnu

void use(int);

static bool is(char c, char wanted) {
  if (c == wanted) return true;
  return false;
}

static bool is_sign(char c) { return c == '+' || c == '-'; }

// The helper's switch takes in the test that its caller makes next, and one whose number is passed.
void token(char c) {
  if (is_sign(c)) return;
  if (c == '*') return;
  if (is(c, '/')) return;
  use(c);
}

static bool is_marked(const int *flags) {
  if (flags[0] == 0) return false;
  if (flags[1] > 9) return true;
  return false;
}

// The compare of the helper's last test decides the caller's jump.
void marked(const int *flags, int n) {
  if (n > 3 && !is_marked(flags)) use(3);
  use(4);
}

static bool is_space(const char *s) { return *s == ' ' || *s == '\t' || *s == '\n' || *s == '\r'; }

// The helper's jumps end the loop.
const char *skip(const char *s) {
  while (is_space(s)) s++;
  return s;
}

static bool is_short(unsigned char c) { return c >= 214 && c <= 217; }

// Only its number says whose the second compare is.
void either(char c, unsigned char d) {
  if (is(c, 'v') || is_short(d)) use(1);
  use(2);
}
