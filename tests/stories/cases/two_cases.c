// explain --at 7 --no-remedies -- -O2 --target=x86_64-linux-gnu

int other(int);

// Two cases make no table, however dense they are.
int weight(int c) {
  switch (c) {
  case 0: return 5;
  case 60: return 9;
  }
  return other(c);
}
