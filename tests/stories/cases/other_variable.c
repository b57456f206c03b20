// explain --at 8 --no-remedies -- -O2 --target=x86_64-linux-gnu
long double tiny(int), plain(int);
long double decode(const unsigned char *bytes) {
  int side = bytes[0] & 128 ? -1 : 1;
  unsigned scale = (bytes[0] << 1 & 254) | bytes[1] >> 7;
  if (scale == 255) {
    if (!bytes[2]) {
      if (side == -1) return -__builtin_infl(); else return __builtin_infl();
    }
    return __builtin_nanl("");
  }
  if (scale == 0) return tiny(side);
  return plain(scale * side);
}
