// explain --at 15 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 23 --no-remedies -- -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
// explain --at 30 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 42 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 54 --no-remedies -- -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

// The last loop is unrolled, and the jumps of the one before it are not its own.
void sums(float *out, const float *in, int count) {
  float totals[2];
  for (int row = 0; row < 2; row++) {
    totals[row] = 0;
    for (int at = 0; at < count; at++)
      totals[row] += in[at + row * 16];
  }
  for (int row = 0; row < 2; row++)
    out[row * 16] = totals[row];
}

// Unrolling makes four jumps, and each has a history of its own.
float picked(const int *wanted, const float *in) {
  float total = 0;
  for (int at = 0; at < 4; at++)
    if (wanted[at] == 1)
      total += in[at * 9];
  return total;
}

// Each of these tests becomes a case of its caller's switch.
static inline void copy(char *to, const char *from, unsigned long count) {
  if (count == 0)
    return;
  __builtin_memcpy(to, from, count);
}

void put(char *to, const char *from, unsigned long count) {
  if (count == 1) *to = *from;
  else copy(to, from, count);
}

int work(int);
static inline int weight(int kind, int size) {
  if (kind == 7)
    return size / kind * size;
  return 1000 / size;
}

int total(int kind, int size) {
  if (kind == 2) return work(size);
  return weight(kind, size);
}

// A GPU skips each arm with a jump of its own.
void either(int *to, const int *from, int is_wanted) {
  if (is_wanted)
    to[1] = from[3] / from[4];
  else
    __atomic_store_n(to, 5, __ATOMIC_SEQ_CST);
}
