; explain --at 5 --no-remedies
target triple = "x86_64-unknown-linux-gnu"

define <2 x i32> @some(ptr %row, <2 x i1> %wanted) {
  %items = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 4 %row, <2 x i1> %wanted, <2 x i32> zeroinitializer)
  ret <2 x i32> %items
}
