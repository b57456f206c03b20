// branches -- -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
// explain --at 10 --no-remedies -- -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
// explain --at 29 --no-remedies -- -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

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
