int clamp(int x, int low, int high) {
  if (x < low) x = low;
  if (x > high) x = high;
  return x;
}
unsigned blend(unsigned a, unsigned b, unsigned c) {
  if (a < c) b = ((b + a) * c ^ a) >> 2 | c;
  return b;
}
