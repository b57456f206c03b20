// explain --at 5 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

// The switch gets a test before it, for whether the size is a power of two at all.
kernel void sized(global int *out, int size) {
  switch (size) {
  case 1: out[0] = 7; break;
  case 2: out[9] += 3; break;
  case 4: out[5] *= size; out[1] = 2; break;
  case 8: out[out[2]] = 1; break;
  case 16: out[3] ^= out[4]; break;
  }
}
