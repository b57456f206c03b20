// explain --at 5 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 8 --no-remedies -- -O2 --target=x86_64-linux-gnu
__attribute__((pure)) int weight(const char *name);
int weigh(const char *name, int wanted) {
  return wanted ? weight(name) : 0;
}
int is_magic(const char *bytes, int size) {
  return size == 4 && __builtin_memcmp(bytes, "\177ELF", 4) == 0;
}
