$ explain --at 6 --no-remedies -- -O2 --target=x86_64-linux-gnu
fields.c:6:15: neither a jump nor a select in same
  6 | return x->a == y->a && x->b == y->b && x->c == y->c && x->d == y->d && x->e == y->e;
    |        ^^^^^^^^^^^^
  Decided by mergeicmps: removed the jump.  [from the code before and after]
    mergeicmps  none    Removed the jump.
  The test `x->b == y->b` at 6:31 has neither a jump nor a select in same
    Decided by mergeicmps: removed the jump.  [from the code before and after]
  The test `x->c == y->c` at 6:47 has neither a jump nor a select in same, likewise
  The test `x->d == y->d` at 6:63 has neither a jump nor a select in same, likewise

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

