$ explain --at 9 --no-remedies -- -O2 --target=x86_64-linux-gnu
idle_loop.cpp:9:13: no known jump or select in void clear<int>(int*, int)
  9 | for (; at < size; at++) data[at].~T();
    |        ^^^^^^^^^
  Decided by indvars: moved the jump out of the loop or removed it. Which of the two is not known.  [from the code
  before and after]
    indvars  none    Moved the jump out of the loop or removed it. Which of the two is not known.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

