// explain --at 16 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 30 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 37:25 --no-remedies -- -O2 --target=x86_64-linux-gnu
// explain --at 45 --no-remedies -- -O3 -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
// explain --at 52 --no-remedies -- -O2 --target=thumbv6m-none-eabi

struct Rows {
  int count;
  void first(int), second(int);
  void seconds(), both();
};

// The rotation of the caller's own loop does nothing to this one.
inline void Rows::seconds() {
  int at = 0;
  while (at < count) second(at++);
}

void Rows::both() {
  for (int at = 0; at < count; at++) first(at);
  seconds();
}

struct Key { const char *text; long length; };
struct Cursor { bool is_valid; Key key(); void next(); };
int compare(const Key &);

void step(Cursor *cursor) {
  if (cursor->is_valid &&
      compare(cursor->key()) == 0) // The temporary makes a value of the whole condition.
    cursor->next();
}

// The call after the search is not what keeps its test a jump.
struct Node { Node *next; int hash; long *key; void (*drop)(); };
void remove(Node *node, int hash, long key) {
  while (node && (node->hash != hash || *node->key != key))
    node = node->next;
  if (node) node->drop();
}

// A switch becomes a tree of jumps.
float widened(char *bytes, int kind) {
  float value = 0;
  if (kind == 1) value = bytes[1];
  else if (kind == 2) value = ((short *)bytes)[2];
  else if (kind == 4) value = ((int *)bytes)[3];
  return value;
}

void both(int one, int other, void (*then)()) {
  if (one > 3 && other > 9) then();
}
