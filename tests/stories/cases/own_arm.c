// branches -- -O2 --target=x86_64-linux-gnu
// explain --at 21 --no-remedies -- -O2 --target=x86_64-linux-gnu

void note(int);
void say(const char *, int);

// Both arms make the same compare. The jump in the first arm is not the second arm's.
void mark(const short *levels, const char *flags, char *marks, int count, int least) {
  for (int at = count - 1; at >= 0; at--) {
    int level = levels[at];
    if (level >= least) {
      if (flags[at]) marks[level] = 'X';
      else marks[level] = 'o';
    } else note(flags[at] ? 'X' : 'o');
  }
}

// One of the two calls is always made, so the test does not decide whether it runs.
static void report(const char *text, int level) { say(text, level); }
void range(int low, int high) {
  if (low == high) { report("one", low); low++; }
  else { report("many", high); note(low); }
}
