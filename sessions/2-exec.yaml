branchwise: 2
title: "2. EXEC and divergence"
settings: {llvm: 22}
steps:
  - chapter: Lanes and the mask
  - say: "A GPU runs 32 or 64 lanes as one wave, with one instruction pointer. So what happens at an if that only some lanes take?"
  - say: "The wave keeps a mask called EXEC, a bit for each lane. The comparison sets a bit for each lane that wants the block, and S_AND_SAVEEXEC narrows EXEC to those."
  - view: lanes
  - say: "Here each square is a lane that wants the block. The wave runs the block once, and the other lanes sit it out. After it, S_OR_B64 gives them back."
  - set: {probability: 0.01}
  - say: "Now hardly any lane wants it, and often none does. A vector instruction with EXEC empty changes nothing, so the wave could simply fall through the block."
  - view: code
  - say: "That makes S_CBRANCH_EXECZ an optimisation, and no part of the meaning. It jumps over the block when EXEC is empty, only to save time."
  - set: {probability: default}
  - chapter: What the jump is worth
  - say: "But a taken branch costs 8 of the model's cycles on this GPU. For a short block, jumping is dearer than running it for nobody."
  - goto: execz:soften:bb.0
  - ask: {question: "This block is three additions and multiplications, of 1 cycle each. Is the branch removed (rewrite) or kept (keep)?"}
  - continue
  - expect: {verdict: rewrite, total: 3}
  - say: "Removed. At even odds a block of up to 9 cycles loses its branch."
  - goto: execz:highlight:bb.0
  - continue
  - expect: {verdict: keep}
  - ask: {question: "This one costs 11, and stays. The more often a block runs, the less its branch saves. At what probability would it go?", knob: probability}
  - view: lanes
  - say: "One caveat. LLVM takes the odds of one lane for the odds of the wave. If each lane enters half the time on its own, some lane nearly always does."
  - say: "The branch is then almost never taken, and only costs. That is why a hint can pay off here: it tells LLVM what the wave does."
input:
  name: lanes.mir
  text: |2
    # RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -run-pass=si-pre-emit-peephole %s
    ---
    name: highlight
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
