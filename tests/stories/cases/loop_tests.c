// explain --at 8 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 10 --no-remedies --format json -- -O2 --target=x86_64-linux-gnu
// explain --at 29 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 41 --no-remedies -- -O2 --target=x86_64-linux-gnu

// The first test becomes a part of the loop's guard, which unrolling does not copy.
void scale(unsigned *digits, short count, unsigned long by) {
  if (count == 0) return;
  unsigned long carry = 0;
  for (int at = 0; at < count; at++) {
    carry += by * digits[at];
    digits[at] = carry & 0xfffffff;
    carry >>= 28;
  }
}

// The minimum that the last loop starts from is no select of its test.
struct Number { short count, exponent; unsigned digits[128]; };
void subtract(struct Number *from, const struct Number *other) {
  if (from->exponent > other->exponent) from->exponent -= from->exponent - other->exponent;
  int offset = other->exponent - from->exponent, at = 0;
  unsigned borrow = 0;
  for (; at < other->count; at++) {
    unsigned left = from->digits[at + offset] - other->digits[at] - borrow;
    from->digits[at + offset] = left & 0xfffffff;
    borrow = left >> 31;
  }

  while (borrow != 0) {
    unsigned left = from->digits[at + offset] - borrow;
    from->digits[at++ + offset] = left & 0xfffffff;
    borrow = left >> 31;
  }
}

// The inner loop is dead, so its test is no case of the switch, which has that case already.
int blank(int), other(int);
static int scan(const char *text, int skips) {
  int at = 1;
  switch (*text) {
  case ' ': if (skips) while (text[at] == ' ') at++;
    return blank(at);
  case '\r': return other(7) + 1;
  case '\n': return other(9) * 3;
  }
  return 2;
}
int first(const char *text) { return scan(text, 0); }
