// explain --at 10 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

// The test after the loop is of a value that also ends the loop. Its jump is its own.
kernel void count_near(global const float *places, global int *counts) {
  int lane = __builtin_amdgcn_workitem_id_x();
  bool is_near = false;
#pragma nounroll
  for (int at = 0; at < 32 && !is_near; at++)
    is_near = places[lane + at] < 1.2f;
  if (is_near)
    counts[lane] += counts[counts[lane + 1]] / counts[3];
}
