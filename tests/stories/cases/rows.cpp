// explain --at 11 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 16 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 22 --no-remedies -- -O2 --target=x86_64-linux-gnu

struct Field { int kind, format; void check(), set(int); int width(); };
void note(int);

// One compare stands for both tests: of a range, and then under a mask.
void Field::check() {
  note(0);
  if (kind == 1 || kind == 2)
    note(1);
}

int Field::width() {
  return kind == 8 || kind == 12 ? 40 : 7;
}

// Both ways store there, so that is not what keeps the jump.
void Field::set(int wanted) {
  if (kind > 3) {
    if (wanted == 1) format = 1; else format = 0;
  } else {
    format = 0;
  }
  note(format);
}
