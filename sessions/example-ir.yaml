branchwise: 1
title: "Example: selects and merged branches in LLVM IR, to explore"
settings: {llvm: 22}
input:
  name: selects.ll
  text: |2
    target triple = "x86_64-unknown-linux-gnu"

    declare void @report(i32)

    ; JPEG's EXTEND (ITU T.81, figure F.12): a value of t bits whose top bit is clear is negative.
    define i32 @extend(i32 %v, i32 %t) {
    entry:
      %top = add i32 %t, -1
      %half = shl i32 1, %top
      %low = icmp slt i32 %v, %half
      br i1 %low, label %negative, label %done

    negative:
      %ones = shl i32 -1, %t
      %bias = add i32 %ones, 1
      %signed = add i32 %v, %bias
      br label %done

    done:
      %result = phi i32 [ %signed, %negative ], [ %v, %entry ]
      ret i32 %result
    }

    define i32 @mix(i32 %x, i32 %seed, i1 %wanted) {
    entry:
      br i1 %wanted, label %stir, label %done

    stir:
      %salted = xor i32 %x, %seed
      %spread = mul i32 %salted, 40503
      %high = lshr i32 %spread, 15
      %folded = xor i32 %spread, %high
      %odd = or i32 %folded, 1
      br label %done

    done:
      %hash = phi i32 [ %odd, %stir ], [ %x, %entry ]
      ret i32 %hash
    }

    define i32 @magnitude(i32 %x, i1 %off) {
    entry:
      br i1 %off, label %skip, label %test

    skip:
      call void @report(i32 0)
      br label %done

    test:
      %below = icmp slt i32 %x, 0
      br i1 %below, label %negate, label %done

    negate:
      %minus = sub i32 0, %x
      br label %done

    done:
      %size = phi i32 [ 0, %skip ], [ %minus, %negate ], [ %x, %test ]
      ret i32 %size
    }

    define void @inside(i32 %x, i32 %y, i32 %width, i32 %height) {
    entry:
      %in.x = icmp ult i32 %x, %width
      br i1 %in.x, label %rows, label %done

    rows:
      %next = add i32 %y, 1
      %in.y = icmp ult i32 %next, %height
      br i1 %in.y, label %draw, label %done

    draw:
      call void @report(i32 %x)
      br label %done

    done:
      ret void
    }

    ; A test that the whole wave shares and that seldom passes, before one that differs by lane.
    define void @rare_gate(i32 %level, i32 %lane, i32 %limit) {
    entry:
      %tracing = icmp sgt i32 %level, 3
      %chosen = icmp ult i32 %lane, %limit
      br i1 %tracing, label %pick, label %done, !prof !0

    pick:
      br i1 %chosen, label %trace, label %done

    trace:
      call void @report(i32 %lane)
      br label %done

    done:
      ret void
    }

    !0 = !{!"branch_weights", i32 1, i32 1000}
