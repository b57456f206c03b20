// explain --at 12 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 20 --no-remedies -- -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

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
