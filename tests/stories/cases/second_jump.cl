// explain --at 7:20 --no-remedies -- -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
// explain --at 15 --no-remedies -- -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

// The back end copies a jump that has no line.
kernel void fill(global float *in, char is_masked, global char *mask, global float *out) {
  int at = __builtin_amdgcn_workitem_id_x();
  if (is_masked && mask[at]) out[at] = 7.0f;
  else out[at] = in[at];
}

// The jumps over the arms of a function with no lines are not those of the loop round its call.
__attribute__((nodebug)) static float scaled(float x, float y) { return x < y ? x / y / y / y : y / x / (x + 1) / 3; }
kernel void sum(global float *in, global float *out, int count) {
  float total = 0;
  for (int at = 0; at < count; at++)
    total += scaled(in[__builtin_amdgcn_workitem_id_x() + at], total);
  *out = total;
}
