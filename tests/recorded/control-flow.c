int next(int);

void early(int *cell, int is_set) {
  if (is_set)
    next(*cell);
}

int dispatch(int key, int (*step)(int)) {
  switch (key) {
  case 0: return next(4) + 1;
  case 1: return step(key);
  case 2: return next(9) - 3;
  case 3: return next(1) | 8;
  case 4: return next(2) ^ 5;
  }
  return 0;
}

void interpret(const unsigned char *code, volatile int *cell) {
  for (;;) {
    switch (*code++) {
    case 0: *cell += 1; break;
    case 1: *cell ^= 2; break;
    case 2: *cell |= 4; break;
    case 3: *cell &= 8; break;
    case 4: return;
    }
  }
}

void count(volatile int *cell, int times) {
#pragma nounroll
  for (int at = 0; at < times; at++)
    *cell = at;
}

#if !defined __AMDGPU__ && !defined __NVPTX__ && !defined __bpf__ && !defined __wasm__ && !defined __mc68000__
void thread(const unsigned char *code, volatile int *cell) {
  static void *const steps[] = {&&add, &&flip, &&stop};
  goto *steps[*code++];
add:
  *cell += 1;
  goto *steps[*code++];
flip:
  *cell ^= 2;
  goto *steps[*code++];
stop:
  *cell = 0;
}
#endif
