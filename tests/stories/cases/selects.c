// explain --at 20 -- -O2 --target=x86_64-linux-gnu -march=znver2
// explain --at 25 -- -O2 --target=x86_64-linux-gnu
// explain --at 30 -- -O2 --target=x86_64-linux-gnu
// explain --at 36 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 42 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 42 -- -O2 --target=thumbv6m-none-eabi
// explain --at 45 --no-remedies -- -O2 --target=riscv64-linux-gnu
// explain --at 48 --no-remedies -- -O2 --target=riscv64-linux-gnu
// explain --at 48 --no-remedies -- -O2 --target=riscv64-linux-gnu -mcpu=sifive-u74
// explain --at 51 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 55 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 60 --no-remedies -- -O3 --target=x86_64-linux-gnu -mllvm -enable-dfa-jump-thread
// explain --at 68 -- -O2 --target=x86_64-linux-gnu -mllvm -x86-cmov-converter-force-all
// explain --at 71 -- -O2 --target=aarch64-linux-gnu
// explain --at 80 -- -O2 --target=thumbv6m-none-eabi
int poll(void);
void touch(void);
long mostly(long level, long usual, long rare) {
  long result = rare;
  if (__builtin_expect_with_probability(level < 9, 1, 0.995)) result = usual;
  return result;
}
float costly(float total, float parts, int wanted) {
  float share = total / parts;
  return wanted ? share : total;
}
int settled(int is_open, int wanted) {
  int handle = wanted;
  if (is_open)
    handle = poll() > 3 ? wanted : -1;
  if (handle < 0) touch();
  return handle;
}
void either(int is_left, int value, int *out) {
  int left = 1, right = 2;
  *(is_left ? &left : &right) = value;
  out[0] = left;
  out[1] = right;
}
unsigned masked(unsigned flag, unsigned one, unsigned other) {
  unsigned mask = -(unsigned)(flag != 0);
  return (one & mask) | (other & ~mask);
}
float level(int is_on, float high, float low) {
  return is_on ? high : low;
}
char *side(int is_left, char *left, char *right) {
  return is_left ? left : right;
}
unsigned rows(unsigned total, unsigned width, int has_width) {
  if (has_width) return total / width;
  return total / 12;
}
int born(int level) {
  return level > 9 ? 70 : 3;
}
int machine(void) {
  for (int state = 0;;) {
    switch (state) {
    case 0: state = poll() ? 1 : 2; break;
    case 1: touch(); state = 2; break;
    case 2: poll(); state = 3; break;
    case 3: if (poll()) return 1; state = 0; break;
    }
  }
}
long forced(long level, long high, long low) {
  return level > 9 ? high : low;
}
long double wide(long level, long double one, long double other) {
  if (level > 9) {
    level = ((level ^ 5) + 3 | 64) * level + 7 ^ level;
    one = other;
  }
  return one + level;
}
int settled_late(int is_open, int wanted) {
  int handle = wanted;
  if (is_open)
    handle = poll() > wanted ? wanted : -7;
  if (handle < 0) touch();
  return handle;
}
