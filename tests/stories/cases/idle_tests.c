// explain --at 10 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 18 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 28 --no-remedies -- -O2 --target=x86_64-linux-gnu

void note(int);

// It picks one of two truth values, and so is a select like any other.
_Bool comes_before(int one, int other,
                   int next, int last) {
  if (one != other) return one < other;
  return next > last;
}

// A test with no body decides nothing.
int settle(const int *values) {
  int at;
  for (at = 0; at < 1000; at++) if (values[at] == 7) break;
  if (at == 1000) {}
  return values[0];
}

// Nothing needs what the first test guards. The second tests the same.
void weigh(int is_edge, const float *from) {
  float weights[2], sum = 0;
  for (int at = 0; at < 2; at++) weights[at] = from[at];
  for (int at = 0; at < from[2]; at++) {
    note(at);
    if (is_edge) sum = sum * from[at + 5] / weights[0];
  }
  if (is_edge) note(1);
}
