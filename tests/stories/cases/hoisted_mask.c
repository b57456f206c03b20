// branches -- -O3 --target=aarch64-linux-gnu

// The select becomes arithmetic, and then a test before the loop.
void blend(unsigned flags, unsigned count, unsigned *cells) {
  unsigned mask = (flags & 8) != 0 ? ~0u : 0;
  for (unsigned at = 0; at < count; at++)
    cells[at] ^= cells[at + 20] & mask;
}

static unsigned at_most(unsigned value, unsigned limit) { return value < limit ? value : limit; }

// The minimum is computed ahead of the test, and gets its location.
unsigned clamp(unsigned sum, unsigned first, unsigned second) {
  if (first > 67)
    return sum ^ 13;
  sum += at_most(second, 100);
  return sum;
}
