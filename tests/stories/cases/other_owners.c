// explain --at 9 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 22:21 --no-remedies --format json -- -O2 --target=x86_64-linux-gnu -fno-unroll-loops

void use(int);

// The switch takes in the test before it, and gets its location.
long sized(const unsigned *size, long value) {
  if (*size != 0) {
    switch (*size) {
    case 1: value -= 63; break;
    case 2: value *= 8191; break;
    case 3: value ^= 1048575; break;
    case 4: value /= 134217727; break;
    }
  }
  return value;
}

// The test before the loop is weighed, and then folded away.
void each(const int *count) {
  if (*count <= 0) return;
  for (int i = 0; i < *count; i++) use(i);
}
