// explain --at 5 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
// explain --at 10 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
kernel void blend(global float *out, global float *in, local float *weights, float limit, int mode) {
  int lane = __builtin_amdgcn_workitem_id_x();
  int colours = mode == 9 ? 3 : 4, colour = in[lane + 99];
  float sums[4] = {0};
#pragma unroll
  for (int side = 0; side < 2; side++)
    // Each turn has its own copy of this test.
    if (in[lane + side] <= limit)
      for (int at = 0; at < colours; at++) {
        if (at == colour && lane + side)
          sums[at] += weights[at] + weights[lane + side];
        else
          sums[at] += weights[lane + at];
      }
  out[lane] = sums[0] + sums[1] + sums[2] + sums[3];
}
