$ branches -- -O2 --target=x86_64-linux-gnu
own_arm.c:9:31: jump    in mark (2 copies: 2 jump)
  9 | for (int at = count - 1; at >= 0; at--) {
    |                          ^^^^^^^
own_arm.c:11:15: jump    in mark
  11 | if (level >= least) {
     |     ^^^^^^^^^^^^^^
own_arm.c:12:11: jump    in mark
  12 | if (flags[at]) marks[level] = 'X';
     |     ^^^^^^^^^
own_arm.c:14:17: jump    in mark
  14 | } else note(flags[at] ? 'X' : 'o');
     |             ^^^^^^^^^
own_arm.c:21:11: jump    in range
  21 | if (low == high) { report("one", low); low++; }
     |     ^^^^^^^^^^^

$ explain --at 21 --no-remedies -- -O2 --target=x86_64-linux-gnu
own_arm.c:21:11: a conditional jump (jne .LBB1_2) in range
  21 | if (low == high) { report("one", low); low++; }
     |     ^^^^^^^^^^^
  It was written as a jump, and it stayed one.  [from the code before and after]
  It falls through to line 21, and jumps to line 22.  [from the compiled code]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

