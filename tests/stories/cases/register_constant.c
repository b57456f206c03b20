// branches -- -O2 --target=riscv64-none-elf

// Both selects have the first test's location. The number in the register says which one became the jump.
unsigned pick(unsigned sum, unsigned first, unsigned second) {
  if (first <= 75)
    return sum ^ 41;
  if (second == 35)
    return sum ^ 108;
  return sum;
}
