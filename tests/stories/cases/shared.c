// explain --at 11 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 20 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 25 --no-remedies -- -O2 --target=x86_64-linux-gnu
void note(unsigned value);
static int found(unsigned key, unsigned *value) {
  if (key > 40) { *value = key * 3; return 1; }
  return 0;
}
void threaded(unsigned key) {
  unsigned value;
  if (found(key, &value)) note(value);
}
static int always(unsigned key) {
  if (key > 40) note(key);
  return 1;
}
void folded(unsigned key) {
  // The callee keeps its jump, and this test has no part in it.
  int is_so = always(key);
  if (is_so) note(0);
}
void merged(unsigned one, unsigned other) {
  if (one > 3
      &&
      other > 9) note(1);
}
