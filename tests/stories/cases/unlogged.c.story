$ explain --at 8 --no-remedies -- -O2 --target=x86_64-linux-gnu -fstack-protector-all
unlogged.c:8:3: the compiler added a conditional jump (jne .LBB0_2) in guarded
  8 | return name[3];
    | ^
  Made a jump of it.  [from the code before and after]
    (a pass not named)  jump    Made a jump of it.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu -fstack-protector-all

$ explain --at 12 --no-remedies -- -O2 --target=x86_64-linux-gnu
unlogged.c:12:3: a conditional jump (jne .Ltmp0) in waits
  12 | __asm__ volatile("1: dec %0; jnz 1b" : "+r"(n));
     | ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  The jump is written in assembly.  [from the compiled code]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 17 --no-remedies -- -O2 --target=x86_64-linux-gnu
unlogged.c:17:10: the compiler added a select and no jump (cmovsl %edi, %eax) in size
  17 | return __builtin_abs(n);
     |        ^^^^^^^^^^^^^^^^
  Which pass gave it this form is not known.  [from the code before and after]
    x86-cmov-conversion  select  Weighed it and kept the select. It is in no loop and loads nothing, so it stays a cmov.
                                 [cmov:size:%2]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

