// explain --at 10 --no-remedies -- -O2 --target=x86_64-linux-gnu

#define TEN(text) text text text text text text text text text text
void note(int);

// Its passes are not logged, so the story tells only what the final code shows.
void pad(int is_wanted) {
  __asm__ volatile(TEN(TEN(TEN(TEN("nop\nnop\nnop\n")))));
  note(0);
  if (is_wanted)
    note(1);
  note(2);
}
