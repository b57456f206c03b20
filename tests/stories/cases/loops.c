// explain --at 65 --no-remedies --format json -- -O2 --target=riscv64-linux-gnu
// explain --at 17 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 18 -- -O2 --target=x86_64-linux-gnu
// explain --at 23 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 28 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 31 --no-remedies -- -O3 --target=x86_64-linux-gnu
// explain --at 33 -- -O2 --target=x86_64-linux-gnu
// explain --at 38 -- -O3 --target=x86_64-linux-gnu
// explain --at 42 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 46 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 52 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 58 --no-remedies -- -O3 --target=x86_64-linux-gnu
// explain --at 65 --no-remedies -- -O2 --target=riscv64-linux-gnu
void use(int);
int poll(void);
void keep_large(int *restrict out, const int *restrict in, int count) {
  for (int i = 0; i < count; i++)
    if (in[i] > 9) out[i] = in[i] + 1;
}
void shape(int *restrict out, const int *restrict in, int count) {
  for (int i = 0; i < count; i++) {
    int value = in[i];
    if (value > 9) value = (value * value + 3) * value ^ (value >> 2) * 5;
    out[i] = value;
  }
}
void each(int count) {
  for (int i = 0; i < count; i++) use(i);
}
void noisy(int *items, int count, int is_loud) {
  for (int i = 0; i < count; i++) {
    items[i]++;
    if (is_loud) use(i);
  }
}
void chosen(int count, int is_high, int high) {
  for (int i = 0; i < count; i++)
    use(is_high ? high : i);
}
void thrice(const int *items) {
  for (int i = 0; i < 3; i++)
    if (items[i]) use(i);
}
unsigned hash(const unsigned *items, long count) {
  unsigned sum = 0;
  for (long i = 0; i < count; i++)
    sum = sum * 31 + items[i];
  return sum;
}
int thrice_picked(const int *items, int sum) {
  for (int i = 0; i < 3; i++)
    sum = items[i] ? sum * 3 : sum;
  return sum;
}
void gated(int count, int first, int level) {
  for (int i = 0; i < count; i++) {
    if (i > first &&
        level > 3) use(i);
    poll();
  }
}
void twice(int level, int parts) {
  for (int i = 0; i < 2; i++) {
    int value = level;
    if (poll() > 3)
      value = i ? level / parts : parts;
    use(value);
  }
}
