$ explain --at 11 -- -O2 --target=x86_64-linux-gnu
added.c:11:16: the compiler added a conditional jump (je .LBB0_1) in each
  11 | return total / parts;
     |        ^^^^^^^^^^^^^
  Decided by codegenprepare: made a jump of it. A wide division is slow on this processor, so it tests whether the
  operands fit a narrower one.  [from the code before and after]
    codegenprepare  jump    Made a jump of it.
  change   Compile with -Xclang -target-feature -Xclang -idivq-to-divl
           Compiled so, it has neither a jump nor a select. In each: instructions 11 to 4, jumps 1 to 0. No other
           function changes.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 14 --no-remedies -- -O2 --target=riscv64-linux-gnu
added.c:14:10: the compiler added a conditional jump (beqz a0, .LBB1_2) in low_zeros
  14 | return __builtin_ctzg(bits, 64);
     |        ^^^^^^^^^^^^^^^^^^^^^^^^
  Decided by codegenprepare: made a jump of it. This processor's instruction for counting zero bits is undefined for 0,
  so it tests for that first.  [from the code before and after]
    codegenprepare  jump    Made a jump of it.
  The test `__builtin_ctzg(bits, 64)` at 14:10 has no known jump or select in low_zeros
    Decided by instcombine: removed the select. Other code, such as arithmetic, may stand for it.  [from the code before
    and after]

Compiled by clang 22.1.8 -O2 --target=riscv64-linux-gnu

$ explain --at 17 -- -O2 --target=x86_64-linux-gnu
added.c:17:10: the compiler added a conditional jump (jb sqrt@PLT) in side
  17 | return sqrt(area);
     |        ^^^^^^^^^^
  Decided by partially-inline-libcalls: made a jump of it. It uses the square root instruction, and calls the library to
  set errno if the operand is negative.  [from the code before and after]
    partially-inline-libcalls  jump    Made a jump of it.
  change   Compile with -fno-math-errno
           Compiled so, it has neither a jump nor a select. In side: instructions 5 to 2, jumps 1 to 0. No other
           function changes. This relaxes the language: the functions of <math.h> no longer set errno.
  change   Compile with -mllvm -disable-partial-libcall-inlining
           Compiled so, it has neither a jump nor a select. In side: instructions 5 to 1, jumps 1 to 0. No other
           function changes.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 20 --no-remedies -- -O2 --target=x86_64-linux-gnu
added.c:20:10: the compiler added a conditional jump (jne .LBB3_1) in set_bits
  20 | return __atomic_fetch_or(word, bits, __ATOMIC_SEQ_CST);
     |        ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  Decided by atomic-expand: made a jump of it. This target has no such atomic instruction, so a loop tries until it
  succeeds.  [from the code before and after]
    atomic-expand  jump    Made a jump of it.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 23 --no-remedies -- -O2 --target=x86_64-linux-gnu
added.c:23:10: the compiler added a conditional jump (jne .LBB4_2) in order, 2 times
  23 | return memcmp(one, other, 16);
     |        ^^^^^^^^^^^^^^^^^^^^^^
  Decided by expand-memcmp: made a jump of it. It compares the memory piece by piece, and stops at the first difference.
  [from the code before and after]
    expand-memcmp  jump    Made a jump of it.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 26 --no-remedies -- -O2 --target=x86_64-linux-gnu
added.c:26:10: the compiler added a conditional jump (js .LBB5_1) in as_float
  26 | return count;
     |        ^^^^^
  Decided by finalize-isel: turned the select into a jump. LLVM has no instruction on this processor that picks such a
  value by this test.  [from the code before and after]
    x86-isel       select  Made a select of it.
    finalize-isel  jump    Turned the select into a jump.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 29 --no-remedies -- -O2 --target=msp430
added.c:29:15: the compiler added a conditional jump (jeq .LBB6_2) in shifted, 2 times
  29 | return bits << by;
     |        ^^^^^^^^^^
  Decided by finalize-isel: made a jump of it. This processor has no instruction for the operation, and what stands for
  it has a jump.  [from the code before and after]
    finalize-isel  jump    Made a jump of it.

Compiled by clang 22.1.8 -O2 --target=msp430

