// explain --at 4 -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
float soften(float y, float knee) {
  y = y * 2;
  if (y > knee) y = y / (1 + y * y);
  return y;
}
