// explain --at 8 -- -O2 --target=x86_64-linux-gnu
// explain --at 8 -- -O2 --target=x86_64-linux-gnu -mllvm -tail-dup-indirect-size=2
// explain --at 8 --no-remedies -- -O0 --target=x86_64-linux-gnu
// explain --at 23 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 37 --no-remedies -- -O3 --target=x86_64-linux-gnu
long threaded(const unsigned char *code, long value) {
  static const void *const steps[] = {&&add, &&triple, &&flip, &&stop};
  goto *steps[*code++];
add:
  value += 7;
  goto *steps[*code++];
triple:
  value *= 3;
  goto *steps[*code++];
flip:
  value = ~value;
  goto *steps[*code++];
stop:
  return value;
}
long switched(const unsigned char *code, long value) {
  for (;;) {
    switch (*code++) {
    case 0: value += 7; break;
    case 1: value *= 3; break;
    case 2: value = ~value; break;
    case 3: value >>= 1; break;
    case 4: return value;
    default: __builtin_unreachable();
    }
  }
}
void left(void), right(void), last(void);
int rejoined(int one, int other) {
  if (one) left();
  else right();
  if (other) last();
  return one;
}
