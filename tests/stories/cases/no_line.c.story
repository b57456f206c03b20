$ branches -- -O2 --target=x86_64-linux-gnu
no_line.c:1: jump    in wait, with no line of its own
  1 | // branches -- -O2 --target=x86_64-linux-gnu
no_line.c:7:19: jump    in spin, written in assembly
  7 | void spin(void) { __asm__ volatile("1: decl %eax; jnz 1b"); }
    |                   ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

$ explain --at 1 --no-remedies -- -O2 --target=x86_64-linux-gnu
no_line.c:1: a conditional jump (jne .LBB0_1) in wait
  1 | // branches -- -O2 --target=x86_64-linux-gnu
  It decides whether the loop goes on, which only a jump can do.  [a blocker in the code]
  The compiler gave this jump no line, so it is listed at the nearest line before it, or else where its function or file
  starts.  [from the compiled code]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

