// explain --at 5 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
kernel void total(global float *out, int count) {
  local float shared[64];
  int lane = __builtin_amdgcn_workitem_id_x();
  if (lane == 0) shared[0] = 0;
  __builtin_amdgcn_s_barrier();
  float part = out[lane] + ((volatile local float *)shared)[count];
  __builtin_amdgcn_s_barrier();
  if (lane == 0) out[count] = part / out[1] + out[2];
}
