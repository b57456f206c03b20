$ explain --at 8 --no-remedies -- -O2
vector_search.c:8:23: a conditional jump (jne .LBB0_1) in find
  8 | for (int at = 0; at < 1024; at++)
    |                  ^^^^^^^^^
  It decides whether the loop goes on, which only a jump can do.  [a blocker in the code]
  Besides, x86-isel split its condition into 2 jumps. Instruction selection takes jumps to be cheap here, and so gives
  each part of a condition its own.  [from the code before and after]
    loop-vectorize  jump    Added this jump, which has only the line of the written test. It decides whether the vector
                            loop goes on. LLVM says: "vectorized loop (vectorization width: 4, interleaved count: 1)".
    x86-isel        jump    Split its condition into 2 jumps.

Compiled by clang 22.1.8 -O2

$ explain --at 9 --no-remedies -- -O2
vector_search.c:9:19: a conditional jump (jne .LBB0_3) in find
  9 | if (table[at] == wanted)
    |     ^^^^^^^^^^^^^^^^^^^
  Decided by x86-isel: split its test off again, as a jump of its own. Instruction selection takes jumps to be cheap
  here, and so gives each part of a condition its own.  [from the code before and after]
    loop-vectorize  jump    Removed its own jump, and left the choice to another test.
    x86-isel        jump    Split its test off again, as a jump of its own.
  It is also a conditional jump (je .LBB0_4) in find
    It was written as a jump, and it stayed one.  [from the code before and after]

Compiled by clang 22.1.8 -O2

