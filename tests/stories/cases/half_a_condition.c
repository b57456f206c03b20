// explain --at 5 --no-remedies -- -O2 --target=x86_64-linux-gnu
struct span { char *first, *last; };
struct span flush(struct span *);
void put(struct span *room, const char *text, unsigned left) {
  while (left != 0) {
    unsigned fits = room->last - room->first, count = left < fits ? left : fits;
    __builtin_memcpy(room->first, text, count);
    room->first += count;
    if (room->first == room->last) {
      *room = flush(room);
      if (room->first == room->last) return;
    }
    text += count;
    left -= count;
  }
}
