// branches -- -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
// explain --at 12 --no-remedies -- -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
// explain --at 19 --no-remedies -- -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
// explain --at 35 --no-remedies -- -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
// explain --at 31 --no-remedies -- -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

#define LANE __builtin_amdgcn_workitem_id_x()

// The jump over the store tests a mask that both parts set.
unsigned long reduced(unsigned long sum, unsigned long part, unsigned long most, global unsigned long *out) {
  if (sum >= most ||
      (float)sum < (float)part)
    *out = sum - most;
  return sum;
}

// One lane does the addition for all, behind a jump that is not this test's.
kernel void count(global int *totals, int amount) {
  if (LANE < 7) __atomic_fetch_add(totals, amount, __ATOMIC_RELAXED);
}

// The tests of the cases have no line.
float shaped(int shape, float x, global float *table) {
  switch (shape) {
  case 1: return table[1] * x;
  case 2: table[2] = x; return 0;
  case 4: return table[(int)x] / x;
  }
  return x;
}
unsigned long share(unsigned long whole, unsigned long parts) { return whole / parts; }

// All lanes go one way, and the second jump is copied onto a way that settles it.
kernel void corrected(global float *out, float a, float b, char is_corrected) {
  if (is_corrected == 1) a = __builtin_sqrtf(a + LANE) - __builtin_sqrtf(b);
  else a = a - b;
  out[LANE] = a;
}

// Both compares become one maximum, which is no select.
void far(float x, float y, float limit, global int *out) {
  if (__builtin_fabsf(x) >= limit || __builtin_fabsf(y) >= limit) *out = 1;
}
