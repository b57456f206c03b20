// explain --at 11 --no-remedies -- -O2 --target=x86_64-linux-gnu
[[noreturn]] void fail(void);
void emit(unsigned long);
void digits(unsigned long rest, int count, int point) {
  for (int at = 0; at < count; at++) {
    if (rest == 0) break;
    rest = rest * 5 & 0xffffff;
    point--;
    emit(rest);
  }
  static_cast<bool>(rest == 0 || point - 1 >= 0) ? void(0) : fail();
  emit(point);
}
