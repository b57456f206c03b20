// explain --at 14 --no-remedies -- -O2 --target=x86_64-linux-gnu

static unsigned bits_at(const unsigned *words, unsigned at) {
  if (at % 32 < 24)
    return words[at / 32] >> at % 32;
  return words[at / 32] >> at % 32 | words[at / 32 + 1] << 8;
}

void note(unsigned);

// Adding nothing changes nothing, so the test goes. The jump in the call does not settle it.
void skip(const unsigned *words, unsigned at) {
  unsigned count = bits_at(words, at);
  if (count > 0)
    at += count;
  note(at);
}
