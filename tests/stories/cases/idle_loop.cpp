// explain --at 9 --no-remedies -- -O2 --target=x86_64-linux-gnu

void release(int *);

// The loop does nothing. Its test leaves the loop's dump, which does not show whether it was moved or removed.
template <class T> void clear(T *data, int size) {
  if (!data) return;
  int at = 0;
  for (; at < size; at++) data[at].~T();
  release(data);
}
template void clear(int *, int);
