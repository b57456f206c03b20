branchwise: 2
title: "1. A tour of the keys"
settings: {llvm: 22}
steps:
  - chapter: Walking
  - say: "This is a replay. Space plays or pauses it, and the arrow keys move a frame at a time. In the terminal, Enter hands the session over to you."
  - say: "A compiler decides, branch by branch, whether each is worth keeping. The walk shows one of those decisions, with its branch drawn as an arc."
  - say: "In your own session in the terminal, the right arrow takes one step of the compiler's cost model, and the left arrow takes it back."
  - step: 2
  - say: "Each instruction adds its cost to a total. The two bars weigh always running the arm against branching round it, and under them is the sum that the compiler tests."
  - say: "There, the key c runs to the verdict."
  - continue
  - expect: {verdict: rewrite, total: 3}
  - say: "Three cycles are well inside the limit of nine, so this branch goes. The Why pane has said so from the start. In the terminal, the key d shows the rewrite."
  - view: diff
  - view: code
  - say: "In the terminal, the keys n and p go to the next and the previous decision. A slash finds a function."
  - goto: execz:normalise:bb.0
  - ask: {question: "This region has five instructions, and a square root and a reciprocal cost 4 each. Will the branch go (rewrite) or stay (keep)?"}
  - continue
  - expect: {verdict: keep, total: 10}
  - chapter: Turning knobs
  - say: "Knobs are the numbers that the model reads. In the terminal, the keys + and - move the chosen slider, and x jumps to the mark where the verdict flips."
  - ask: {question: "Now you try: raise the knob until this branch goes.", goal: {verdict: rewrite}, why: "The more often the arm runs, the less a jump round it saves."}
  - set: {probability: 0.8}
  - expect: {verdict: rewrite}
  - say: "The whole file is decided again at once. In the terminal, the list marks what flipped, and the key u undoes any change."
  - undo
  - chapter: Choosing
  - say: "You have the last word: a accepts a verdict, v vetoes a rewrite, and f forces one that is legal."
  - force
  - say: "Then w writes code that LLVM compiles on, e edits the function while the verdict follows, and r saves all of this as a session like this one."
  - view: graph
  - say: "There are other views, such as this graph. In the terminal, K explains the words on the screen, ? lists every key, Enter takes over, and M opens the next lesson."
input:
  name: tour.mir
  text: |2
    # RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -run-pass=si-pre-emit-peephole %s
    ---
    name: soften
    body: |
      bb.0:
        successors: %bb.1, %bb.2
        V_CMP_LT_F32_e32 $vgpr1, $vgpr0, implicit-def $vcc, implicit $mode, implicit $exec
        $sgpr0_sgpr1 = S_AND_SAVEEXEC_B64 $vcc, implicit-def $exec, implicit-def $scc, implicit $exec
        S_CBRANCH_EXECZ %bb.2, implicit $exec

      bb.1:
        successors: %bb.2
        $vgpr2 = V_SUB_F32_e32 $vgpr0, $vgpr1, implicit $mode, implicit $exec
        $vgpr2 = V_MUL_F32_e32 $vgpr2, $vgpr3, implicit $mode, implicit $exec
        $vgpr0 = V_ADD_F32_e32 $vgpr2, $vgpr1, implicit $mode, implicit $exec

      bb.2:
        $exec = S_OR_B64 $exec, $sgpr0_sgpr1, implicit-def $scc
        S_ENDPGM 0
    ...
    ---
    name: normalise
    body: |
      bb.0:
        successors: %bb.1, %bb.2
        V_CMP_LT_F32_e32 $vgpr1, $vgpr0, implicit-def $vcc, implicit $mode, implicit $exec
        $sgpr0_sgpr1 = S_AND_SAVEEXEC_B64 $vcc, implicit-def $exec, implicit-def $scc, implicit $exec
        S_CBRANCH_EXECZ %bb.2, implicit $exec

      bb.1:
        successors: %bb.2
        $vgpr2 = V_MUL_F32_e32 $vgpr0, $vgpr0, implicit $mode, implicit $exec
        $vgpr2 = V_ADD_F32_e32 $vgpr2, $vgpr3, implicit $mode, implicit $exec
        $vgpr2 = V_SQRT_F32_e32 $vgpr2, implicit $mode, implicit $exec
        $vgpr2 = V_RCP_F32_e32 $vgpr2, implicit $mode, implicit $exec
        $vgpr0 = V_MUL_F32_e32 $vgpr0, $vgpr2, implicit $mode, implicit $exec

      bb.2:
        $exec = S_OR_B64 $exec, $sgpr0_sgpr1, implicit-def $scc
        S_ENDPGM 0
    ...
