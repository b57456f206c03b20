// branches --format json -- -O2 --target=x86_64-linux-gnu

void note(int);

// A list has no trace, so it only says that the first jump may settle the second test.
int pick(int level, int one, int other) {
  int is_high = 0;
  if (level > 9) { note(level); is_high = 1; }
  return is_high ? one * other : other;
}
