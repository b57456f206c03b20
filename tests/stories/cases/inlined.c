// explain --at 4 --no-remedies --format json -- -O2 --target=x86_64-linux-gnu
// explain --at 15 --no-remedies -- -O0 --target=x86_64-linux-gnu
static int clamp(int level, int most) {
  return level > most ? most + 3 : level;
}
#define CALLER(name, most) int name(int level) { return clamp(level, most); }
CALLER(one, 11)
CALLER(two, 22)
CALLER(three, 33)
CALLER(four, 44)
CALLER(five, 55)
CALLER(six, 66)
CALLER(seven, 77)
__attribute__((always_inline)) static inline void warn(int level) {
  if (level > 9) {
  }
}
int check(int level) {
  warn(level);
  return level;
}
