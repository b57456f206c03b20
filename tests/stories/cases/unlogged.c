// explain --at 8 --no-remedies -- -O2 --target=x86_64-linux-gnu -fstack-protector-all
// explain --at 12 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 17 --no-remedies -- -O2 --target=x86_64-linux-gnu
void fill(char *);
int guarded(void) {
  char name[40];
  fill(name);
  return name[3];
}

int waits(int n) {
  __asm__ volatile("1: dec %0; jnz 1b" : "+r"(n));
  return n;
}

int size(int n) {
  return __builtin_abs(n);
}
