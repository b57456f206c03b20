$ branches -- -O2 --target=x86_64-linux-gnu
lost_owners.cpp:7:17: jump    in visited(bool (*)(int), int const*)
  7 | while (*count > 0) {
    |        ^^^^^^^^^^
lost_owners.cpp:10:17: jump    in visited(bool (*)(int), int const*)
  10 | if (goes_on == false) return;
     |     ^^^^^^^^^^^^^^^^
lost_owners.cpp:16:3: jump    in solve(int, int*)
  16 | switch (count) {
     |         ^^^^^
lost_owners.cpp:25:13: jump    in solved(int, int*)
  25 | if (count == 3) report();
     |     ^^^^^^^^^^

