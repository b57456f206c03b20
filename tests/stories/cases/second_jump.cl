// explain --at 6:20 --no-remedies -- -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

// The back end copies a jump that has no line.
kernel void fill(global float *in, char is_masked, global char *mask, global float *out) {
  int at = __builtin_amdgcn_workitem_id_x();
  if (is_masked && mask[at]) out[at] = 7.0f;
  else out[at] = in[at];
}
