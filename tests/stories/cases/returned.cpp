// explain --at 7 --no-remedies -- -O2 --target=x86_64-linux-gnu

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
