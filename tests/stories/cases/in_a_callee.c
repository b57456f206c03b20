// branches -- -O2 --target=x86_64-linux-gnu
// explain --at 10 --no-remedies -- -O2 --target=x86_64-linux-gnu

void use(int);

__attribute__((nodebug)) static void report(int level) { if (level > 3) use(level); }

// The jump has the location of the call.
void log_it(int level) {
  report(level * 3);
  use(0);
}
