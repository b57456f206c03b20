// explain --at 22:7 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 41:3 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 57:7 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 65 --no-remedies -- -O2 --target=x86_64-linux-gnu

void note(int);
void fail();

struct Sum { long total; long turns; bool is_valid; };

static Sum sum_up_to(int count) {
  if (count > 1000) { note(-1); return {0, 0, false}; }
  long total = 0;
  for (int turn = 0; turn != count; turn++) { note(turn); total += turn; }
  return {total, count, true};
}

// Both ways out of the loop's test lead to a valid sum, so only the test of the limit settles this one.
long doubled(int count) {
  Sum sum = sum_up_to(count);
  Sum copy = sum;
  if (!copy.is_valid) { fail(); return 0; }
  note(5);
  return copy.total * 2;
}

enum Kind { Empty, Short, Long };

static Kind kind_of(const char *text) {
  if (!text) { note(1); return Empty; }
  if (!text[1]) { note(2); return Short; }
  note(3);
  return Long;
}

static Kind kind_after(const char *const *texts) { return kind_of(texts[1]); }

// The value comes through two calls.
void report(const char *const *texts) {
  Kind kind = kind_after(texts);
  switch (kind) {
    case Empty: fail(); break;
    case Short: note(20); note(21); break;
    case Long: note(30); fail(); break;
  }
}

// The flag is cleared before the loop, so each of the loop's two tests settles the last one.
void find(const int *keys, int count, int key) {
  bool is_found = false;
  for (int at = 0; at < count; at++) {
    if (keys[at] == key) {
      is_found = true;
      break;
    }
  }
  if (is_found) note(key);
  else fail();
}

// Jumps are threaded here before the last test is proved. Some ways might have been led past that, so it is not ruled out.
long tripled(int count) {
  Sum sum = sum_up_to(count);
  if (!sum.is_valid) return 0;
  if (sum.turns / 3 > 400) fail();
  return sum.total * 3;
}
