; branches -- -O2 -mcpu=gfx90a
target triple = "amdgcn-amd-amdhsa"

; With no names for its blocks, the saved mask ties the jumps over the second arm to this test.
define void @either(i32 %0, ptr addrspace(1) %1, ptr addrspace(1) %2) {
  %4 = icmp slt i32 %0, 7
  br i1 %4, label %5, label %7
5:
  %6 = load i32, ptr addrspace(1) %2
  store i32 %6, ptr addrspace(1) %1
  br label %9
7:
  %8 = atomicrmw xchg ptr addrspace(1) %2, i32 %0 seq_cst
  br label %9
9:
  ret void
}
