// explain --at 6 -- -O2 --target=x86_64-linux-gnu
// branches -- -O2 --target=x86_64-linux-gnu
const int *lowest(const int *keys, long count, int key) {
  while (count > 1) {
    long half = count / 2;
    keys = keys[half] < key ? keys + half : keys;
    count -= half;
  }
  return keys;
}
