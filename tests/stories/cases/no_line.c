// branches -- -O2 --target=x86_64-linux-gnu
// explain --at 1 --no-remedies -- -O2 --target=x86_64-linux-gnu

// A function with no lines has its jumps listed, but they are not taken for the compiler's.
__attribute__((nodebug)) void wait(volatile int *flag) { while (*flag) {} }

void spin(void) { __asm__ volatile("1: decl %eax; jnz 1b"); }
