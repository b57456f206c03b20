// explain --at 18 -- -O2 --target=aarch64-linux-gnu
// explain --at 18 -- -O2 --target=x86_64-linux-gnu
// explain --at 23 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 26 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 29 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 32 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 35 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 38 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 42 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 46 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 48 -- -O2 --target=x86_64-linux-gnu
// explain --at 51 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 55 --no-remedies -- -O0 --target=x86_64-linux-gnu
double sqrt(double);
void log_event(int);
_Noreturn void give_up(void);
double root(double x, int wanted) {
  if (wanted)
    x = sqrt(x);
  return x;
}
int first(const int *items) {
  return items ? *items : 0;
}
int share(int total, int parts, int wanted) {
  return wanted ? total / parts : total;
}
void cap(int *out, int level) {
  if (level > 9) *out = 9;
}
void ring(volatile int *bell, int level) {
  if (level > 9) *bell = 1;
}
void rest(int level) {
  if (level > 9) __asm__ volatile("nop");
}
int report(int level) {
  if (level > 9) log_event(level);
  return level;
}
int notify(void (*listener)(int), int level) {
  if (level > 9) listener(level);
  return level;
}
void drain(volatile int *port, int wanted) {
  if (wanted)
    do {
    } while (*port);
}
int checked(int level) {
  if (level > 9) give_up();
  return level;
}
void plain(int level) {
  if (level > 9) {
  }
}
