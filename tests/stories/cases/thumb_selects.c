// branches -- -O2 --target=thumbv6m-none-eabi
void act(unsigned);
unsigned clamped_after_a_return(unsigned total, unsigned stop, unsigned step) {
  if (stop > 167) return total;
  if (step > 37) step = 37;
  return total + step;
}
unsigned picked_after_a_return(unsigned total, unsigned stop, unsigned pick, unsigned step) {
  if (stop > 96) return total;
  return pick > 28 ? total + step : total - 5;
}
void picked_before_a_switch(unsigned pick, unsigned kind, unsigned step) {
  unsigned total = pick > 179 ? step + step : step - 5;
  if (kind == 3) act(total);
  else if (kind == 4) act(step);
  else if (kind == 9) act(total + 1);
}
void masked_after_a_test_of_31(unsigned level, unsigned bit, unsigned step) {
  unsigned total = step;
  if (level > 31) total += 7;
  unsigned mask = -(bit & 1);
  act((total & mask) | (step & ~mask));
}
unsigned added_to_a_minimum(unsigned step, unsigned pick, unsigned most, unsigned more, unsigned wakes) {
  unsigned total = pick > 187 ? step * 3 + 1 : 0;
  if (most > 134) most = 134;
  total += most;
  if (more > 64) total += 7;
  if (wakes > 48) act(step);
  return total;
}
