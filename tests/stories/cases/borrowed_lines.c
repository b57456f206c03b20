// branches -- -O2 --target=x86_64-linux-gnu
// explain --at 9:7 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 9:18 --no-remedies -- -O2 --target=x86_64-linux-gnu
double sqrt(double);
void settle(double *);
int report(const char *, __builtin_va_list);
void relax(double *error, double limit) {
again:
  if (sqrt(*error) > limit) {
    settle(error);
    goto again;
  }
}
void average(float *sums, unsigned long count, unsigned long width) {
#pragma clang loop vectorize(disable) unroll(disable)
  for (unsigned long at = 0; at < count; at++)
    sums[at] /= width;
}
int say(const char *format, ...) {
  __builtin_va_list rest;
  __builtin_va_start(rest, format);
  return report(format, rest) + 1;
}
