// explain --at 6 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
// explain --at 13 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
void product(global float *column, local float *row, unsigned first, unsigned count, float *sum) {
  *sum = 0;
#pragma nounroll
  for (unsigned at = first; at < count; ++at)
    *sum += column[at] * row[at];
}
void reflect(global float *matrix, local float *row, unsigned count, unsigned columns, float *sum) {
  for (unsigned first = 0; first < columns; ++first) {
    float total = 0;
    for (unsigned at = first; at < count; ++at) {
      if (at == first) total += row[at];
      else total += matrix[at + first * count] * row[at];
    }
    row[first] = total;
  }
}
