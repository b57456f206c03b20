// explain --at 6 --no-remedies -- -O2 --target=x86_64-linux-gnu
void use(int);
#define STEP(at) if (items[at]) use(at);

void steps(const int *items) {
  STEP(0) STEP(1) STEP(2) STEP(3) STEP(4) STEP(5) STEP(6)
}
