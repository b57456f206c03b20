// explain --at 13 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 20 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 28 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 36 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 43 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 50 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 60 --no-remedies -- -O3 --target=x86_64-linux-gnu -mllvm -unswitch-threshold=0

void near(int), far(int);
int step(int);

void either(int key, int is_near) {
  if (__builtin_expect(is_near, 1))
    near(key);
  else
    far(key);
}

int rare_first(int key, int *count) {
  if (__builtin_expect(key > 90, 0))
    near(key);
  else
    far(key);
  return ++*count;
}

int usual_first(int key, int *count) {
  if (__builtin_expect(key > 90, 1))
    near(key);
  else
    far(key);
  return ++*count;
}

long sure(long level, long usual, long rare) {
  if (__builtin_expect(level > 7, 1))
    rare = usual;
  return rare;
}

long fairly_sure(long level, long usual, long rare) {
  // Just at the threshold.
  if (__builtin_expect_with_probability(level > 7, 1, 0.99))
    rare = usual;
  return rare;
}

void cycle(int state) {
  for (;;)
    switch (state) {
    case 0: near(1); state = 2; break;
    case 1: far(2); state = step(0) ? 3 : 0; break;
    case 2: near(3); state = 1; break;
    default: return;
    }
}

void each(int n, int is_near) {
  for (int i = 0; i < n; i++)
    if (is_near)
      near(i);
    else
      far(i);
}
