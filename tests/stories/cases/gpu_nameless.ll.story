$ branches -- -O2 -mcpu=gfx90a
gpu_nameless.ll:6: jump    in either (3 copies: 3 jump)
  6 | %4 = icmp slt i32 %0, 7

