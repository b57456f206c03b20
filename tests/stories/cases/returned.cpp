// explain --at 7 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 16 --no-remedies -- -O2 --target=x86_64-linux-gnu
void use(int);

// Nothing shows that the jump on the result still holds this test.
static bool is_round(double n) {
  return n == 16.0 || n == 32.0 || n == 64.0 || n == 128.0 ||
         n == 256.0 || n == 512.0 || n == 1024.0 || n == 2048.0;
}

void round_only(double n) {
  if (is_round(n)) use(1);
  use(2);
}

static bool is_whole(double n) { return n == 1.0 || n == 2.0 || n == 3.0 || n == 4.0 || n == 5.0 || n == 6.0 || n == 7.0 || n == 8.0; }

int scaled(double n, int one, int other) { return is_whole(n) ? one : other; }
