// explain --at 6 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 16 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 21 --no-remedies -- -O2 --target=x86_64-linux-gnu
void note(unsigned value), mark(void), east(void);
static void guarded(unsigned one, unsigned other, int is_on) { if ((one > 3) & (other > 9))
  if (is_on) note(one); }
void folded(unsigned one, unsigned other) { guarded(one, other, 1); }
static int found(unsigned key) {
  if (key > 40) { note(key); return 1; }
  return 0;
}
void chain(unsigned key) {
  unsigned copy = key;
  if (key == 100) note(0);
  else if (key == 300) mark();
  else if (copy == 200) east();
}
unsigned count(unsigned key) {
  unsigned total = 5;
  // Neither arm has a call or a store that is left.
  if (found(key)) total = key * key;
  return total;
}
