// branches -- -O2 --target=x86_64-linux-gnu
// explain --at 11 --no-remedies -- -O2 --target=x86_64-linux-gnu

void release(char *) noexcept;
char *copied(const char *, char *room);
void keep(const void *);

struct Text {
  char *start, room[16];
  Text(const char *from) : start(copied(from, room)) {}
  ~Text() { if (start != room) release(start); }
};

struct Entry {
  Text name;
  Entry(const char *from) : name(from) { keep(this); }
};

// Two handlers free the name alike. The one jump that is left of them has just the line of the call.
void record(const char *name) {
  Text copy(name);
  keep(&static_cast<const Entry &>(Entry(copy.start)));
}
