// explain --at 14 -- -O2 --target=aarch64-linux-gnu
// explain --at 14 -- -O2 --target=armv7a-none-eabi
// explain --at 14 -- -O2 --target=riscv64-linux-gnu
// explain --at 14 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
// explain --at 20 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 28 -- -O2 --target=x86_64-linux-gnu
// explain --at 32 -- -O2 --target=x86_64-linux-gnu
// explain --at 36 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 36 --no-remedies -- -O2 --target=aarch64-linux-gnu
// explain --at 43 --no-remedies -- -O2 --target=x86_64-linux-gnu
void touch(void);
int poll(void);
int both(int one, int other) {
  if (one > 3 && other > 9) touch();
  return one;
}
void scoped(void) {
  {
    int ready = poll();
    if (__builtin_expect(ready > 3, 1)) goto done;
  }
  touch();
done:
  poll();
}
#define TOUCH_IF(test) if (test) touch()
int in_macro(int level) {
  TOUCH_IF(level > 9);
  return level;
}
int either(int one, int other) {
  if (one == 3 || other == 9) touch();
  return one;
}
void until(int level, int key, int most) {
  while (level < most && key != 9) {
    level = poll();
    key = poll();
  }
}
void again(int level, int other) {
  if (level > 9) touch();
  if (other > level) poll();
  else if (level > 9) touch();
}
