// glance --function twice -- -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a
// explain --at 12 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a
// explain --at 26 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a
// explain --at 31 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a
// explain --at 35 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a
// explain --at 40 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a
// explain --at 57 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a
// explain --at 49 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=gfx90a
#define LANE __builtin_amdgcn_workitem_id_x()
typedef __attribute__((address_space(1))) int shared_int;
static int count_down(shared_int *marks, int from) {
  while (marks[from] > 0)
    from -= 3;
  return from;
}

int twice(shared_int *marks, int start) {
  int first = count_down(marks, start);
  return first + count_down(marks, LANE * 5);
}

int by_rows(int *rows, int pitch) {
  unsigned lane = LANE;
  __amdgpu_buffer_rsrc_t row = __builtin_amdgcn_make_buffer_rsrc(rows + lane * pitch, 0, 4096, 0);
  // Each lane has its own descriptor.
  return __builtin_amdgcn_raw_buffer_load_b32(row, 8, 0, 0);
}

int by_table(int (**table)(int)) {
  int (*chosen)(int) = table[LANE];
  return chosen(3) + 1;
}

int unseen(int (*given)(int)) {
  return given(3) + 1;
}

unsigned out_of_line(unsigned value, unsigned other) {
  // The second of its jumps has no line.
  if (value > 5)
    value = (((value ^ other) + 77) >> 3 ^ 9) + other;
  else
    value = ((value | 64) - other) >> 2 & other;
  return value;
}

void invariant(shared_int *out, int n, int is_odd) {
  for (int i = 0; i < n; i++)
    if (is_odd)
      __builtin_amdgcn_s_sleep(1), out[i] = out[i + 9];
    else
      out[i * 2] = 1;
}

void masked(shared_int *out, unsigned value, unsigned other) {
  // So few instructions cost less than a jump.
  if (value > 5)
    value = (((value ^ other) + 77) >> 3 ^ 9) + other;
  else
    value = ((value | 64) - other) >> 2 & other;
  for (int i = 0; i < 8; i++)
    out[i * 9] = value * i;
}
