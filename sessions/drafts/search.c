#include <stddef.h>

/* The first place in a sorted array whose value is not below key. */
size_t lower_bound(const int *a, size_t n, int key) {
  const int *base = a;
  while (n > 1) {
    size_t half = n / 2;
    base = base[half] < key ? base + half : base;
    n -= half;
  }
  return (size_t)(base - a) + (*base < key);
}
