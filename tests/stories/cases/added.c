// explain --at 11 -- -O2 --target=x86_64-linux-gnu
// explain --at 14 --no-remedies -- -O2 --target=riscv64-linux-gnu
// explain --at 17 -- -O2 --target=x86_64-linux-gnu
// explain --at 20 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 23 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 26 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 29 --no-remedies -- -O2 --target=msp430
double sqrt(double);
int memcmp(const void *, const void *, __SIZE_TYPE__);
unsigned long each(unsigned long total, unsigned long parts) {
  return total / parts;
}
int low_zeros(unsigned long bits) {
  return __builtin_ctzg(bits, 64);
}
double side(double area) {
  return sqrt(area);
}
int set_bits(int *word, int bits) {
  return __atomic_fetch_or(word, bits, __ATOMIC_SEQ_CST);
}
int order(const char *one, const char *other) {
  return memcmp(one, other, 16);
}
float as_float(unsigned long count) {
  return count;
}
unsigned shifted(unsigned bits, char by) {
  return bits << by;
}
