// branches -- -O2 --target=x86_64-linux-gnu

void use(int), report();

// The callback's result is tested with no compare, as a part of the loop's condition.
void visited(bool (*visit)(int), const int *count) {
  while (*count > 0) {
    struct Scope { ~Scope() { use(0); } } scope;
    bool goes_on = visit(*count);
    if (goes_on == false) return;
  }
}

// The inlined switch becomes a part of the later test's.
static void solve(int count, int *steps) {
  switch (count) {
  case 1: break;
  case 2: ++*steps; break;
  default: __builtin_unreachable();
  case 3: use(3); break;
  }
}
void solved(int count, int *steps) {
  solve(count, steps);
  if (count == 3) report();
}
