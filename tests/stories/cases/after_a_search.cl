// explain --at 11 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
// branches --function retry -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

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

// Whether the loop has gone round is known from its first test, which has a jump of its own too.
kernel void retry(global const float *errors, global int *counts) {
  int lane = __builtin_amdgcn_workitem_id_x(), at = 0;
  bool is_first = true;
  while (errors[lane + at] > 1) {
    if (errors[at] < 0) return;
    is_first = false;
    at++;
  }
  if (is_first)
    counts[lane] += counts[counts[lane + 1]] / counts[3];
  counts[0] = at;
}
