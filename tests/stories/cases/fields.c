// explain --at 6 --no-remedies -- -O2 --target=x86_64-linux-gnu

struct key { int a, b, c, d, e; };

_Bool same(const struct key x[static 1], const struct key y[static 1]) {
  return x->a == y->a && x->b == y->b && x->c == y->c && x->d == y->d && x->e == y->e;
}
