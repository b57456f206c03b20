branchwise: 2
title: "4. Legal before profitable"
settings: {llvm: 22}
steps:
  - chapter: Side effects
  - say: "Removing the branch means that the block runs even when EXEC is empty. For most instructions that is harmless. This lesson is about the others."
  - say: "A scalar instruction belongs to the whole wave, and takes no notice of EXEC."
  - goto: execz:signal:bb.0
  - ask: {question: "This region is a single instruction, which sends a message to the host. Rewrite or keep?"}
  - continue
  - expect: {verdict: keep, cause: side-effect}
  - say: "It would send the message on behalf of no lane. So the branch is part of the meaning here, and no knob can remove it. Forcing it is refused."
  - goto: execz:first_lane:bb.0
  - continue
  - expect: {verdict: keep, cause: side-effect}
  - say: "V_READFIRSTLANE copies the first active lane's value to a scalar register. With no active lane it reads one anyway, and hands on rubbish."
  - chapter: Stores
  - say: "A store looks more dangerous than either. Is it?"
  - goto: execz:store:bb.0
  - continue
  - expect: {verdict: keep, cause: cost}
  - say: "No: a vector store obeys EXEC, and with no lanes writes nothing. The cause here is cost, since the model prices it at 80 cycles."
  - ask: {question: "So a knob can flip this one. At what probability does the branch round the store go?", knob: probability}
  - chapter: Waits
  - goto: execz:fetch:bb.0
  - step: 2
  - expect: {verdict: keep, cause: wait}
  - say: "The third kind is a wait. It is legal, but a wave that could have skipped the block would stall on it, so LLVM keeps the branch whatever the total."
  - say: "The reason names the load that it waits for. Move that load's use out of the region, and the wait goes with it."
  - view: overview
  - say: "In real kernels most branches are kept by such blockers, not by cost. The overview sorts a file that way, with the near misses first."
input:
  name: legal.mir
  text: |2
    # RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -run-pass=si-pre-emit-peephole %s
    ---
    name: signal
    body: |
      bb.0:
        successors: %bb.1, %bb.2
        V_CMP_LT_F32_e32 $vgpr1, $vgpr0, implicit-def $vcc, implicit $mode, implicit $exec
        $sgpr0_sgpr1 = S_AND_SAVEEXEC_B64 $vcc, implicit-def $exec, implicit-def $scc, implicit $exec
        S_CBRANCH_EXECZ %bb.2, implicit $exec

      bb.1:
        successors: %bb.2
        S_SENDMSG 1, implicit $m0, implicit $exec

      bb.2:
        $exec = S_OR_B64 $exec, $sgpr0_sgpr1, implicit-def $scc
        S_ENDPGM 0
    ...
    ---
    name: first_lane
    body: |
      bb.0:
        successors: %bb.1, %bb.2
        V_CMP_LT_F32_e32 $vgpr1, $vgpr0, implicit-def $vcc, implicit $mode, implicit $exec
        $sgpr0_sgpr1 = S_AND_SAVEEXEC_B64 $vcc, implicit-def $exec, implicit-def $scc, implicit $exec
        S_CBRANCH_EXECZ %bb.2, implicit $exec

      bb.1:
        successors: %bb.2
        $sgpr4 = V_READFIRSTLANE_B32 $vgpr0, implicit $exec

      bb.2:
        $exec = S_OR_B64 $exec, $sgpr0_sgpr1, implicit-def $scc
        S_ENDPGM 0
    ...
    ---
    name: store
    body: |
      bb.0:
        successors: %bb.1, %bb.2
        V_CMP_LT_F32_e32 $vgpr1, $vgpr0, implicit-def $vcc, implicit $mode, implicit $exec
        $sgpr0_sgpr1 = S_AND_SAVEEXEC_B64 $vcc, implicit-def $exec, implicit-def $scc, implicit $exec
        S_CBRANCH_EXECZ %bb.2, implicit $exec

      bb.1:
        successors: %bb.2
        GLOBAL_STORE_DWORD $vgpr4_vgpr5, $vgpr0, 0, 0, implicit $exec

      bb.2:
        $exec = S_OR_B64 $exec, $sgpr0_sgpr1, implicit-def $scc
        S_ENDPGM 0
    ...
    ---
    name: fetch
    body: |
      bb.0:
        successors: %bb.1, %bb.2
        V_CMP_LT_F32_e32 $vgpr1, $vgpr0, implicit-def $vcc, implicit $mode, implicit $exec
        $sgpr0_sgpr1 = S_AND_SAVEEXEC_B64 $vcc, implicit-def $exec, implicit-def $scc, implicit $exec
        S_CBRANCH_EXECZ %bb.2, implicit $exec

      bb.1:
        successors: %bb.2
        $vgpr2 = GLOBAL_LOAD_DWORD $vgpr4_vgpr5, 0, 0, implicit $exec
        S_WAITCNT 3952
        $vgpr0 = V_ADD_F32_e32 $vgpr0, $vgpr2, implicit $mode, implicit $exec

      bb.2:
        $exec = S_OR_B64 $exec, $sgpr0_sgpr1, implicit-def $scc
        S_ENDPGM 0
    ...
