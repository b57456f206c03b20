$ branches -- -O2 --target=x86_64-linux-gnu
borrowed_lines.c:9:7: jump    in relax, added by the compiler (2 copies: 2 jump)
  9 | if (sqrt(*error) > limit) {
    |     ^^^^^^^^^^^^^^^^^^^^
borrowed_lines.c:9:20: jump    in relax (3 copies: 3 jump)
  9 | if (sqrt(*error) > limit) {
    |     ^^^^^^^^^^^^^^^^^^^^
borrowed_lines.c:16:33: jump    in average (2 copies: 2 jump)
  16 | for (unsigned long at = 0; at < count; at++)
     |                            ^^^^^^^^^^
borrowed_lines.c:16:33: jump    in average, with no line of its own
  16 | for (unsigned long at = 0; at < count; at++)
     |                            ^^^^^^^^^^
borrowed_lines.c:19: jump    in say, added by the compiler
  19 | int say(const char *format, ...) {

$ explain --at 9:7 --no-remedies -- -O2 --target=x86_64-linux-gnu
borrowed_lines.c:9:7: the compiler added a conditional jump (jb .LBB0_2) in relax, 2 times
  9 | if (sqrt(*error) > limit) {
    |     ^^^^^^^^^^^^^^^^^^^^
  Decided by partially-inline-libcalls: made a jump of it. It uses the square root instruction, and calls the library to
  set errno if the operand is negative.  [from the code before and after]
    partially-inline-libcalls  jump    Made a jump of it.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 9:18 --no-remedies -- -O2 --target=x86_64-linux-gnu
borrowed_lines.c:9:20: a conditional jump (ja .LBB0_4) in relax
  9 | if (sqrt(*error) > limit) {
    |     ^^^^^^^^^^^^^^^^^^^^
  It decides whether the loop goes on, which only a jump can do.  [a blocker in the code]
  Besides, loop-rotate copied the jump. That put the test once before the loop and once at its end.  [from the code
  before and after]
  It falls through to line 13, and jumps to line 9.  [from the compiled code]
    loop-rotate  jump    Copied the jump.
  It is also a conditional jump (ja .LBB0_4) in relax, 2 times
    It decides whether a loop runs, and a select cannot skip a loop.  [a blocker in the code]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

