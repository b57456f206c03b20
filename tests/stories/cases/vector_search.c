// explain --at 8 --no-remedies -- -O2
// explain --at 9 --no-remedies -- -O2

// The vector loop has two ways out. The one that asks whether any lane holds is the search's, and so is the jump after it.
int table[1024];

int find(int wanted) {
  for (int at = 0; at < 1024; at++)
    if (table[at] == wanted)
      return at;
  return -1;
}
