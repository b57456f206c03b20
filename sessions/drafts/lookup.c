#include <stdint.h>

/* Reads every entry, so that the time taken does not depend on the secret. */
uint64_t lookup(const uint64_t *table, uint64_t n, uint64_t secret) {
  uint64_t found = 0;
#pragma clang loop unroll(disable) vectorize(disable)
  for (uint64_t i = 0; i < n; i++) {
    uint64_t mask = -(uint64_t)(i == secret);
    found |= table[i] & mask;
  }
  return found;
}
