branchwise: 2
title: "7. Why SI_IF is not copied"
settings: {llvm: 16}
steps:
  - chapter: The copy
  - goto: tail-dup:count_hits:bb.2
  - view: graph
  - say: "This loop counts, in some lanes. Its header, bb.2, holds a PHI and an SI_IF: the instruction that narrows EXEC and saves the old mask."
  - say: "Early tail duplication copies a small block onto the end of each predecessor, to save a jump."
  - view: code
  - ask: {question: "The limit is two instructions, and a PHI is free. Does LLVM 16 copy this block (rewrite) or leave it (keep)?"}
  - continue
  - expect: {verdict: rewrite, total: 2}
  - view: graph
  - say: "It does. Now there are two SI_IFs for one region, and the loop has two ways in."
  - view: diff
  - say: "The saved mask now goes through a PHI on its way to SI_END_CF. Later passes no longer see a plain pair, and lower it in the slow way, with an extra s_xor_b64."
  - say: "The counter suffers too. Finished by LLVM 19, this function needs 3 VGPRs with the copy and 2 without. Fewer registers can mean more waves at once."
  - say: "LLVM 22 allocates better. On the simpler loop in the review itself, 19 needs 2 VGPRs for 1, and 22 needs no extra one. On this loop it still needs 3."
  - view: code
  - chapter: The fix
  - say: "Review D118250 marked the control-flow instructions as not duplicable, and shipped in LLVM 17."
  - set: {llvm: 17}
  - continue
  - expect: {verdict: keep, cause: not-duplicable}
  - compare: 16
  - say: "The same walk, stopped at its second step. No size limit would change that."
  - view: code
  - ask: {question: "The marks are a knob here, though no release has a flag for them. Now you try: turn a knob until the copy is back.", goal: {verdict: rewrite}}
  - say: "On a file of your own, switch the marks off and press A in the terminal: your compiler finishes both versions and counts the registers."
input:
  name: count_hits.mir
  text: |2
    --- |
      target triple = "amdgcn--"
      define amdgpu_ps void @count_hits() #0 { ret void }
      attributes #0 = { "target-cpu"="tahiti" }
    ...
    ---
    name: count_hits
    tracksRegLiveness: true
    body: |
      bb.0:
        successors: %bb.2
        liveins: $vgpr0, $sgpr0_sgpr1_sgpr2_sgpr3

        %0:vgpr_32 = COPY $vgpr0
        %1:sgpr_128 = COPY $sgpr0_sgpr1_sgpr2_sgpr3
        %2:sreg_64_xexec = V_CMP_GT_U32_e64 9, %0, implicit $exec
        %3:vgpr_32 = V_MOV_B32_e32 0, implicit $exec
        S_BRANCH %bb.2

      bb.1:
        successors: %bb.2

        %4:vgpr_32 = PHI %5, %bb.2, %7, %bb.3
        BUFFER_STORE_DWORD_OFFSET %5, %1, 0, 0, 0, 0, implicit $exec :: (volatile store (s32), addrspace 1)
        S_BRANCH %bb.2

      bb.2:
        successors: %bb.1, %bb.3

        %5:vgpr_32 = PHI %3, %bb.0, %4, %bb.1
        %6:sreg_64_xexec = SI_IF %2, %bb.1, implicit-def dead $exec, implicit-def dead $scc, implicit $exec
        S_BRANCH %bb.3

      bb.3:
        successors: %bb.1

        SI_END_CF %6, implicit-def dead $exec, implicit-def dead $scc, implicit $exec
        %7:vgpr_32, dead %8:sreg_64_xexec = V_ADD_CO_U32_e64 2, %5, 0, implicit $exec
        S_BRANCH %bb.1
    ...
