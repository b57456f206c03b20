// explain --at 11:15 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
// explain --at 24 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

void note(int);

// The last `if` has the compare of the second half of the loop's condition, and nothing of the first.
void find_cell(const int *sizes, int at, int cells, int turns) {
  int size = 0, cell = -1;
  for (int turn = 0; turn < turns; turn++) {
    at += 64;
    while (at >= size && cell < cells) {
      at -= size;
      size = sizes[++cell];
    }
    if (cell < cells) note(at);
  }
}

// The inner loop is unrolled whole. Its turns each have a test that the outer loop does not change.
void reduce(volatile int *sums, int lane, int rounds) {
  for (int round = 0; round < rounds; round++) {
#pragma unroll
    for (int stride = 4; stride >= 1; stride >>= 1) {
      if (lane < stride) sums[lane] += sums[lane + stride] * sums[round];
    }
  }
}
