branchwise: 2
title: "3. From counting instructions to weighing cycles"
settings: {llvm: 19}
steps:
  - chapter: Few but slow
  - say: "Up to LLVM 19 the rule was a count: a region of fewer than 12 instructions loses its branch, whatever they are."
  - continue
  - expect: {verdict: rewrite, total: 4}
  - say: "Four instructions, so the branch goes. But these four are a square root, a reciprocal, a logarithm and an exponential."
  - say: "LLVM 20 adds up latencies instead, and weighs them against the branch: (1-p) times the region may not exceed (1-p) times a taken branch, plus p for one not taken."
  - step: -4
  - set: {llvm: 22}
  - ask: {question: "Each of the four costs 4 cycles, a taken branch costs 8, and the odds are even. What does LLVM 22 say: rewrite or keep?"}
  - continue
  - expect: {verdict: keep}
  - compare: 19
  - say: "Side by side: the same code, and opposite verdicts. The row of releases on top shows the release in which it changed."
  - say: "Between the two lies a draft, from pull request 109818. It charged the branch in full and a jump besides, which allows 24 cycles at even odds."
  - compare: pr109818-draft
  - say: "The draft would have removed this branch. It never shipped, so no compiler can confirm that, and branchwise says so."
  - view: code
  - chapter: Many but likely
  - goto: execz:many_and_likely:bb.0
  - say: "Now the other way round: 14 cheap instructions, in a block that a hint says runs 95% of the time."
  - continue
  - expect: {verdict: rewrite, total: 14}
  - say: "A branch that is seldom taken saves little, so the budget grows with the odds. LLVM 22 removes it."
  - set: {llvm: 19}
  - continue
  - expect: {verdict: keep}
  - ask: {question: "The old rule never reads the odds. It had one flag. What threshold would make LLVM 19 remove this branch?", knob: amdgpu-skip-threshold}
  - say: "That flag is gone from 20 on. What moves the verdict now is the probability, which you set in the source."
input:
  name: models.mir
  text: |2
    # RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -run-pass=si-pre-emit-peephole %s
    ---
    name: few_and_slow
    body: |
      bb.0:
        successors: %bb.1, %bb.2
        V_CMP_LT_F32_e32 $vgpr1, $vgpr0, implicit-def $vcc, implicit $mode, implicit $exec
        $sgpr0_sgpr1 = S_AND_SAVEEXEC_B64 $vcc, implicit-def $exec, implicit-def $scc, implicit $exec
        S_CBRANCH_EXECZ %bb.2, implicit $exec

      bb.1:
        successors: %bb.2
        $vgpr0 = V_SQRT_F32_e32 $vgpr0, implicit $mode, implicit $exec
        $vgpr0 = V_RCP_F32_e32 $vgpr0, implicit $mode, implicit $exec
        $vgpr0 = V_LOG_F32_e32 $vgpr0, implicit $mode, implicit $exec
        $vgpr0 = V_EXP_F32_e32 $vgpr0, implicit $mode, implicit $exec

      bb.2:
        $exec = S_OR_B64 $exec, $sgpr0_sgpr1, implicit-def $scc
        S_ENDPGM 0
    ...
    ---
    name: many_and_likely
    body: |
      bb.0:
        successors: %bb.1(0x79999999), %bb.2(0x06666667)
        V_CMP_LT_F32_e32 $vgpr1, $vgpr0, implicit-def $vcc, implicit $mode, implicit $exec
        $sgpr0_sgpr1 = S_AND_SAVEEXEC_B64 $vcc, implicit-def $exec, implicit-def $scc, implicit $exec
        S_CBRANCH_EXECZ %bb.2, implicit $exec

      bb.1:
        successors: %bb.2
        $vgpr2 = V_ADD_F32_e32 $vgpr2, $vgpr3, implicit $mode, implicit $exec
        $vgpr2 = V_MUL_F32_e32 $vgpr2, $vgpr0, implicit $mode, implicit $exec
        $vgpr2 = V_ADD_F32_e32 $vgpr2, $vgpr3, implicit $mode, implicit $exec
        $vgpr2 = V_MUL_F32_e32 $vgpr2, $vgpr0, implicit $mode, implicit $exec
        $vgpr2 = V_ADD_F32_e32 $vgpr2, $vgpr3, implicit $mode, implicit $exec
        $vgpr2 = V_MUL_F32_e32 $vgpr2, $vgpr0, implicit $mode, implicit $exec
        $vgpr2 = V_ADD_F32_e32 $vgpr2, $vgpr3, implicit $mode, implicit $exec
        $vgpr2 = V_MUL_F32_e32 $vgpr2, $vgpr0, implicit $mode, implicit $exec
        $vgpr2 = V_ADD_F32_e32 $vgpr2, $vgpr3, implicit $mode, implicit $exec
        $vgpr2 = V_MUL_F32_e32 $vgpr2, $vgpr0, implicit $mode, implicit $exec
        $vgpr2 = V_ADD_F32_e32 $vgpr2, $vgpr3, implicit $mode, implicit $exec
        $vgpr2 = V_MUL_F32_e32 $vgpr2, $vgpr0, implicit $mode, implicit $exec
        $vgpr2 = V_ADD_F32_e32 $vgpr2, $vgpr3, implicit $mode, implicit $exec
        $vgpr2 = V_MUL_F32_e32 $vgpr2, $vgpr0, implicit $mode, implicit $exec

      bb.2:
        $exec = S_OR_B64 $exec, $sgpr0_sgpr1, implicit-def $scc
        S_ENDPGM 0
    ...
