$ explain --at 5 --no-remedies
masked_load.ll:5: the compiler added a conditional jump (jne .LBB0_1) in some, 3 times
  5 | %items = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 4 %row, <2 x i1> %wanted, <2 x i32> ze…
  Decided by scalarize-masked-mem-intrin: made a jump of it. This target has no such masked access, so each lane gets a
  test and an access of its own.  [from the code before and after]
    scalarize-masked-mem-intrin  jump    Made a jump of it.

Compiled by llc 22.1.8

