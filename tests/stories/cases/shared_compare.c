// explain --at 5 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 10 --no-remedies -- -O2 --target=x86_64-linux-gnu
void report(double);
static inline void update(double now, double before) {
  if (now == before) return;
  report(now);
}
static inline void rescale(int slot, double now, double before, double by, double *sum, int *left) {
  if (__builtin_fabs(by) != __builtin_inf()) *sum = *sum / by + by * by / before; else --*left;
  if (slot != -1) update(now, before);
}
double step(int slot, double *values, double before, double by, double sum, int left) {
  double now = slot != -1 ? values[slot] : 1.0;
  rescale(slot, now, before, by, &sum, &left);
  return left == 0 ? sum + by : 3.0;
}
