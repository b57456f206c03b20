// explain --at 5:18 --no-remedies --format json -- -O2 --target=x86_64-linux-gnu
int empty(void), endless(void), finite(int);
int classify(int scale, const unsigned char *bytes) {
  int high = bytes[1] & 127, low = bytes[2], last = bytes[3];
  if (!scale && !high && !low && !last) return empty();
  if (scale == 255)
    if (!high && !low) return endless() + last;
  return finite(high + low);
}
