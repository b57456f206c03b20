$ branches -- -O2 --target=x86_64-linux-gnu
temporaries.cpp:10:33: jump    in both(bool)
  10 | bool both(bool wanted) { return wanted && Text().is_empty(); }
     |                                 ^^^^^^

