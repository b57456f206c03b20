// branches -- -O2 --target=x86_64-linux-gnu
// explain --at 29 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 43 --no-remedies -- -O2 --target=x86_64-linux-gnu

struct Failure {
  Failure(const char *what) : what(what) {}
  const char *what;
};
#define REQUIRE(test) (void)((test) || (throw Failure(#test), 0))
void use(int), report();

// The front end's test of whether to free the exception is no branch of the source's.
void checked(int *value) {
  REQUIRE(value);
  use(*value);
}

// The earlier tests give `width` a constant, which does not settle the last one.
int widened(long size, int least) {
  int width;
  if (size < 127) { use(1); width = 1; }
  else { report(); width = 2; }
  if (width < least) width = least;
  return width;
}

// Once the loop is unrolled, nothing is left of its second test.
int first_set(const unsigned char *bytes, unsigned length) {
  for (unsigned at = 0; at < length && at < 3; at++)
    if (bytes[at]) { use(at); return 1; }
  return 0;
}

// The loop's guard has the compare of the select before it.
void grown(int *old, unsigned long size) {
  use(size != 0 ? size * 2 : 1);
  for (unsigned long at = 0; at < size; at++) use(old[at]);
}

// The loop for the turns left over has a counter of its own.
unsigned hashed(const unsigned char *bytes, long count) {
  unsigned hash = 0;
  for (long at = 0; at < count; at++) hash = hash * 33 + bytes[at];
  return hash;
}

// Each call is shown at its own place.
bool is_near(int), is_far(int);
void sorted(int one, int other) {
  if (is_near(one) || is_far(one) || is_far(other)) report();
}

// The compare of the last test is that of the first.
void clipped(int x, int y, int width, int *out) {
  if (x < width) report();
  if (y > 2 && x < width) *out = y;
}

// One way out of the call settles the test, and the other leaves it a jump of its own.
static bool has(const int *set, unsigned size, unsigned at) {
  if (at >= size) return false;
  return set[at] != 0;
}
void missing(const int *set, unsigned size, unsigned at) {
  if (!has(set, size, at)) report();
}
