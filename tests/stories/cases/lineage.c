// explain --at 16:24 --no-remedies -- -O2 --target=x86_64-linux-gnu -fno-unroll-loops
// explain --at 18:24 --no-remedies -- -O2 --target=x86_64-linux-gnu -fno-unroll-loops
// explain --at 23:10 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 30 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
// explain --at 39:21 --no-remedies -- -O3 --target=x86_64-linux-gnu -fno-vectorize -fno-unroll-loops
// explain --at 48:15 --no-remedies --format json -- -O2 --target=x86_64-linux-gnu -mllvm -force-vector-interleave=1 -mllvm -force-vector-width=2
// explain --at 52 --function print --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 62 --no-remedies --format json -- -O2 --target=x86_64-linux-gnu -mllvm -x86-br-merging-base-cost=-1
// branches --function inside -- -O3 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
typedef unsigned long size_t;
void use(size_t);
void other(size_t); int is_busy(void);

// Both loops are entered by one compare, and each has its own jump.
void twice(size_t size) {
  for (size_t i = 0; i < size; i++) use(i);
  while (is_busy()) use(0);
  for (size_t i = 0; i < size; i++) other(i);
}

size_t digits(const char *text, int length) {
  size_t value = 0; int at = 0;
  while (at < length && value <= 1844674407370955160) value = 10 * value + text[at++];
  return value;
}

// The second jump is that of the other arm, and of no part of the condition.
void arms(float *out, float *in, float limit) {
  float value = in[0], weight = in[1];
  if (value >= 0 && weight > limit) {
    for (int i = 0; i < value; i++) out[i] = in[i + 5];
  } else {
    for (int i = 0; i < weight; i++) out[2 * i] += value;
  }
}

// The jump before the loop is made before the loop is unswitched, and is seen only after that.
void noisy(int *items, int count, int is_loud) {
  for (int i = 0; i < count; i++) {
    items[i]++;
    if (is_loud) use(i);
  }
}

// The plain loop keeps the written test, and each lane gets a copy.
void keep(int *restrict out, const int *restrict in, int count) {
  for (int i = 0; i < count; i++)
    if (in[i] > 9) out[i] = in[i];
}

// The test is always true here, and the loop before it only delays it.
void report(const char *text) { if (text) use(*text); }
static inline void wait(void) { do other(0); while (is_busy()); }
void print(const char *text) {
  use(text[1]);
  wait();
  report(text);
}

// The vectoriser's two checks are one jump until instruction selection.
void move(long *to, long *from, long *end) {
  for (; from != end; ++from, ++to) *to = *from;
}

// Each pair of tests becomes one unsigned compare.
void inside(float *out, const float *in, int x, int y) {
#pragma unroll
  for (int i = 0; i < 2; i++) {
    int a = x + i, b = y - 1;
    if (b >= 0 && a >= 0 && b < 19 && a < 19) out[i] = in[b * 19 + a]; else out[i] = 0;
  }
}
