// explain --at 9:36 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 9:73 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 17 --no-remedies -- -O2 --target=x86_64-linux-gnu

void use(int);

// One compare of a range is left of the first four tests, and a switch of the last two.
void word(unsigned char c) {
  if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '-') use(c);
}

// The test of the range is split off ahead of the switch.
void other(int c) {
  if (c == ' ' ||
      c == '\t' ||
      c == '\n' ||
      c > 200)
    use(c);
}
