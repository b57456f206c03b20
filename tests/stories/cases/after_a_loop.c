// branches -- -O3 --target=riscv32-none-elf
// explain --at 8:32 --no-remedies -- -O3 --target=riscv32-none-elf

// The loop's guard has a part that no written test accounts for. The test after the loop is not that part.
unsigned blend(unsigned pick, unsigned level, unsigned other, unsigned count, unsigned sum, unsigned *cells) {
  unsigned mask = -(pick & 1);
  for (unsigned at = 0; at < count; at++)
    cells[at] = (cells[at + 8] & mask) | (cells[at] & ~mask);
  if (level > 109)
    return sum;
  return sum + other * 0;
}
