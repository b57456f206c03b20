// explain --at 6:13 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

// The loop has several ways out, and one jump on the mask that they all set. No cost keeps that jump.
kernel void search(global const float *low, global const float *high, global int *found, int count, float stop) {
  int at = __builtin_amdgcn_workitem_id_x();
  while (at < count && low[at] <= stop && high[at] <= stop) {
    if (low[at] > 1) found[at] = 1;
    at++;
  }
  found[0] = at;
}
