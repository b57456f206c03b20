// explain --at 10 -- -O3 --target=aarch64-linux-gnu -mcpu=neoverse-v2
// explain --at 10 -- -O3 --target=x86_64-linux-gnu -mllvm -disable-select-optimize=false
// explain --at 16 --no-remedies -- -O3 --target=aarch64-linux-gnu -mcpu=neoverse-v2
// explain --at 19 -- -O2 --target=aarch64-linux-gnu
// explain --at 24 --no-remedies -- -O2 --target=aarch64-linux-gnu
// explain --at 28 -- -O2 --target=aarch64-linux-gnu
unsigned long sink(const unsigned long *tree, unsigned long size) {
  unsigned long node = 1;
  while (node < size) {
    if (tree[node] < tree[node + 1]) (void)node++;
    node = node * 2;
  }
  return node;
}
long pick(long level, long high, long low) {
  return level > 9 ? high : low;
}
long short_arms(long level, long one, long other) {
  if (level > 9) one = ((one ^ other) + 5 | level) - 3;
  else one = ((one & other) - 7 ^ level) + 9;
  return one;
}
double long_arm(long level, double one, double other) {
  if (level > 9) one = (one / other + 5) / (one - 1);
  return one;
}
long bonus(long level, long one, long other) {
  if (level > 9) one += other;
  return one;
}
