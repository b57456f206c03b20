// explain --at 16 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 24:34 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 37:3 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 53:7 --no-remedies -- -O2 --target=x86_64-linux-gnu

void note(int);

// LLVM computes each test once. The last condition has only compares that were written before it.
void choose_limit(float weight, int count, float beam) {
  if (weight >= 0 && count > 0 && beam >= 0) {
    note(1);
  } else if (weight >= 0 && count > 0 && beam < 0) {
    note(2), note(0);
  } else if (weight >= 0 && count == 0 && beam >= 0) {
    note(3), note(0), note(3);
  } else if (weight >= 0 && count == 0 && beam < 0) {
    note(4), note(4), note(4), note(9);
  }
}

// Each of the two tests for a tab is a case of the switch on its own line.
const char *past_blanks(const char *at, const char *end) {
  if (at == end) return nullptr;
  if (!(*at == ' ' || *at == '\t')) return nullptr;
  while (at < end && (*at == ' ' || *at == '\t')) at++;
  return at;
}

struct Listener { bool is_nested; bool is_undone; bool undone() const { return is_undone; } void insert(unsigned char kind); };

// LLVM puts the switch's test first, before the two that are written ahead of it.
void Listener::insert(unsigned char kind) {
  if (is_nested)
    return;
  if (undone())
    return;
  switch (kind) {
    case 0:
    case 1: note(kind), note(2);
  }
}

static inline bool is_above(unsigned value, unsigned limit, unsigned *excess) {
  if (value > limit) { *excess = value * 3; return true; }
  return false;
}

// The second call's compare is hoisted and loses its place. It is known by what that call passes.
void report_excess(unsigned first, unsigned second, unsigned third) {
  unsigned excess = 0;
  if (is_above(first, 50, &excess)) note(excess);
  if (second > 172) return;
  if (is_above(third, 168, &excess)) note(excess + 1);
}
