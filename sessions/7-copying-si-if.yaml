branchwise: 1
title: "7. Why SI_IF is not copied"
settings: {llvm: 16}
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
        SI_END_CF %6, implicit-def dead $exec, implicit-def dead $scc, implicit $exec
        BUFFER_STORE_DWORD_OFFSET %4, %1, 0, 0, 0, 0, implicit $exec :: (volatile store (s32), addrspace 1)
        S_BRANCH %bb.2

      bb.2:
        successors: %bb.3, %bb.1

        %5:vgpr_32 = PHI %3, %bb.0, %4, %bb.1
        %6:sreg_64_xexec = SI_IF %2, %bb.1, implicit-def dead $exec, implicit-def dead $scc, implicit $exec
        S_BRANCH %bb.3

      bb.3:
        successors: %bb.1

        %7:vgpr_32, dead %8:sreg_64_xexec = V_ADD_CO_U32_e64 2, %5, 0, implicit $exec
        S_BRANCH %bb.1
    ...
