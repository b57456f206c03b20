// explain --at 17 -- -O2 --target=x86_64-linux-gnu
// explain --at 25 -- -O2 --target=x86_64-linux-gnu
// explain --at 32 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 36 -- -O2 --target=x86_64-linux-gnu
// explain --at 40 -- -O2 --target=x86_64-linux-gnu
// explain --at 44 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 53 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 56 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 59 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 66 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 71 --no-remedies -- -O2 --target=x86_64-linux-gnu -mllvm -print-loop-func-scope
// explain --at 76 --no-remedies -- -O2 --target=x86_64-linux-gnu
void touch(void);
void use(int);
void unset(const int *given) {
  int value;
  if (given) {
    value = *given;
    touch();
  }
  use(value);
}
int through_null(int *given, int wanted) {
  int *place = 0;
  if (wanted) {
    touch();
    place = given;
  }
  return *place;
}
int promised(int level) {
  if (level > 9) __builtin_unreachable();
  return level;
}
void overflows(int level) {
  if (level + 1 < level) touch();
}
int too_late(int *given) {
  int value = *given;
  if (!given) touch();
  return value;
}
void thrice(void) {
  for (int i = 0; i < 3; i++) use(i);
}
void flagged(int level) {
  int is_high = 0;
  if (level > 9) {
    touch();
    is_high = 1;
  } else
    use(0);
  if (is_high) use(1);
}
int as_number(int level) {
  return level > 9 ? 5 : 4;
}
static void unused(int level) {
  if (level > 9) touch();
}
void never(void) {
  if (sizeof(int) > 1) use(0);
  unused(1);
}
void idle(const int *next) {
  for (int i = 0; next[i]; i = next[i]) {
  }
}
void in_range(void) {
  for (int up = 0, down = 1000; up < 500; up++, down--) {
    if (down < 100) use(up);
    touch();
  }
}
void raise_all(int *items) {
  for (int i = 0; i < 128; i++) items[i] += 3;
}
