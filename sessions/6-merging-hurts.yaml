branchwise: 2
title: "6. When merging two branches hurts"
settings: {llvm: 17}
steps:
  - chapter: The merge
  - goto: merge-branches:rare_gate:entry/pick
  - say: "Two tests in a row. The first asks whether tracing is on: all lanes agree, and it hardly ever is. The second picks lanes."
  - view: graph
  - say: "Both can go to the same block, and the second stands alone. So SimplifyCFG merges them into one branch on both conditions."
  - expect: {verdict: rewrite}
  - view: diff
  - say: "One branch for two looks like a gain. But the first was uniform, a cheap scalar jump that nearly always skipped the rest."
  - say: "The merged condition depends on the lane. Now every wave computes it, and saves, narrows and restores EXEC, only to do nothing."
  - view: code
  - chapter: The guard
  - say: "Pull request 69375 set out to stop this. Its draft divided one weight by the other, and refused the merge above a ratio of 10000."
  - set: {model: pr69375-draft}
  - ask: {question: "The weights here are 1:1000. Under the draft, is it rewrite or keep?"}
  - continue
  - expect: {verdict: rewrite}
  - say: "Still merged. With the ratio at 100, it is not."
  - set: {simplifycfg-cbranch-to-cbranch-weight-ratio: 100}
  - expect: {verdict: keep}
  - say: "The draft had another fault: a weight of zero makes it divide by zero. branchwise gives no verdict for that."
  - set: {branch-weights: "0:1"}
  - expect: {verdict: unknown}
  - set: {llvm: 18, branch-weights: default, simplifycfg-cbranch-to-cbranch-weight-ratio: default}
  - say: "What shipped in LLVM 18 uses the test that other rules use: an edge is likely from 99 in 100."
  - continue
  - expect: {verdict: keep, cause: predictable}
  - ask: {question: "Give weights, true:false, under which LLVM 18 would merge these two after all.", knob: branch-weights}
  - say: "Without weights the guard never acts. So mark a rare gate with __builtin_expect, which gives 1:2000."
input:
  name: gate.ll
  text: |2
    target triple = "amdgcn-amd-amdhsa"

    declare void @report(i32)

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
