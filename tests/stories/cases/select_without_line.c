// branches --format json -- -O2 --target=x86_64-linux-gnu

// The vector loop's select has no line, so only the code round it says whose it is.
void shape(int *restrict out, const int *in, int count) {
  for (int at = 0; at < count; at++) {
    int value = in[at];
    if (value > 9) value = (value * value + 3) * value ^ (value >> 2) * 5;
    out[at] = value;
  }
}
