// explain --at 9 --no-remedies -- -O3 --target=x86_64-linux-gnu
// explain --at 21 --no-remedies -- -O3 --target=x86_64-linux-gnu

/* Once the loop is unswitched, one copy of the arm has no store. The back end makes a jump of that one again. */
int *descend(int *base, int key, int steps, int *restrict last, _Bool records) {
#pragma clang loop unroll(disable)
  for (int i = 0; i < steps; i++) {
    int *next = base + i;
    if (*next < key) {
      if (records) last[i] = key;
      base = next;
    }
  }
  return base;
}

/* The unroller's test for the last iteration gets the location of the `if`. */
int count(const int *values, int n, int *restrict last, _Bool records) {
  int sum = 0;
  for (int i = 0; i < n; i++)
    if (values[i] > sum) {
      if (records) last[i] = sum;
      sum = sum * 3 + 1;
    }
  return sum;
}
