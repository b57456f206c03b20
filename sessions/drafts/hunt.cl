#define RAY __builtin_amdgcn_workitem_id_x()

void shade(global float *image, float depth, float light) {
  if (depth > 0.0f)
    image[RAY] = depth * light;
}

void shade_hinted(global float *image, float depth, float light) {
  if (__builtin_expect_with_probability(depth > 0.0f, 1, 0.99))
    image[RAY] = depth * light;
}
