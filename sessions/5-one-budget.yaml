branchwise: 2
title: "5. One budget or two"
settings: {llvm: 9}
steps:
  - chapter: Two budgets
  - say: "Every JPEG decoder has this function. A coefficient arrives as t bits; if the top one is clear, the number is negative and must be adjusted."
  - say: "Signs are close to random, so a branch here is mispredicted about half the time. A select would compute both results and pick one."
  - say: "SimplifyCFG makes that select if the work it must always do is cheap. It starts from the PHI, and walks back through the operands."
  - goto: two-entry-phi:extend:entry
  - ask: {question: "In LLVM 9 each of the PHI's two entries has a budget of 2. The arm has three instructions of cost 1, and the other entry needs none. Rewrite or keep?"}
  - continue
  - expect: {verdict: keep, total: 3}
  - say: "Three is over two. The other entry's budget goes unused: an if/else with two instructions on each side would have passed, though it does more work."
  - chapter: One budget
  - say: "Review D67318 pooled the two budgets into one of 4, and shipped in LLVM 10."
  - set: {llvm: 10}
  - continue
  - expect: {verdict: rewrite, total: 3}
  - view: diff
  - say: "The arm moves up, the PHI becomes a select, and the branch is gone."
  - compare: 9
  - say: "The row of releases shows that every release since agrees."
  - view: code
  - set: {llvm: 22}
  - goto: two-entry-phi:mix:entry
  - say: "The limit is still a cliff. Watch the order of this walk: a user is charged before its operands, so it climbs the block."
  - step: 6
  - expect: {verdict: keep, total: 5}
  - ask: {question: "Five operations. What must the threshold be for this to become a select?", knob: two-entry-phi-node-folding-threshold}
  - say: "That is a real flag, which clang takes after -mllvm. To see what it would do to a whole code base, there is branchwise sweep."
input:
  name: extend.ll
  text: |2
    target triple = "x86_64-unknown-linux-gnu"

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
