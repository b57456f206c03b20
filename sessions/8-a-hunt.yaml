branchwise: 1
title: "8. A real hunt, from source to the hint"
settings: {llvm: 22}
steps:
  - say: "A profile shows an s_cbranch_execz in a hot kernel. Nearly every ray hits, so the branch is almost never taken. Why is it there?"
  - say: "This session is what one command showed: branchwise hunt.cl. The source lines stand above the instructions that they became."
  - goto: execz:shade:bb.0
  - ask: {question: "The region is a multiplication, an address and one store to global memory. Rewrite or keep?"}
  - continue
  - expect: {verdict: keep, cause: cost}
  - say: "Kept, and the cause is cost. That is good news: a blocker would need other code, but cost only needs other odds."
  - say: "The store alone is 80 of the model's cycles, against a budget of 9. The budget is so low because no hint arrived, and LLVM guesses even odds."
  - view: lanes
  - say: "Even that guess misleads. If half the lanes hit, a whole wave practically never skips."
  - view: code
  - ask: {question: "How likely must the region be for the branch to go?", knob: probability}
  - set: {probability: 0.9}
  - expect: {verdict: keep}
  - say: "A first try of 90% would have changed nothing, and left you thinking that hints do not work."
  - set: {probability: default}
  - say: "On your own file, the Why pane gives the line to write, after compiling a copy to prove it. The second kernel has that hint, at 99%."
  - goto: execz:shade_hinted:bb.0
  - continue
  - expect: {verdict: rewrite}
  - say: "The same instructions, a budget of 106, and the branch is gone."
  - say: "These are the model's cycles, not a measurement. The last step is always to time both on the GPU: apply --emit obj writes either."
input:
  name: hunt.cl
  text: |2
    #define RAY __builtin_amdgcn_workitem_id_x()

    void shade(global float *image, float depth, float light) {
      if (depth > 0.0f)
        image[RAY] = depth * light;
    }

    void shade_hinted(global float *image, float depth, float light) {
      if (__builtin_expect_with_probability(depth > 0.0f, 1, 0.99))
        image[RAY] = depth * light;
    }

    ;;; branchwise capture 1 {"compiler":"clang 22.1.8","llvm":22,"knobs":[],"finals":[["shade",4,"branch",null]],"finished":["shade","shade_hinted"]}

    ;;; branchwise stage {"function":null,"runs":[],"knobs":[],"is_source":false}
    --- |
      ; ModuleID = 'hunt.cl'
      source_filename = "hunt.cl"
      target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
      target triple = "amdgcn-amd-amdhsa"

      ; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: write)
      define hidden void @shade(ptr addrspace(1) noundef writeonly captures(none) %image, float noundef %depth, float noundef %light) local_unnamed_addr #0 !dbg !12 {
      entry:
        %cmp = fcmp ogt float %depth, 0.000000e+00, !dbg !15
        %0 = call { i1, i64 } @llvm.amdgcn.if.i64(i1 %cmp), !dbg !15
        %1 = extractvalue { i1, i64 } %0, 0, !dbg !15
        %2 = extractvalue { i1, i64 } %0, 1, !dbg !15
        br i1 %1, label %if.then, label %if.end, !dbg !15

      if.then:                                          ; preds = %entry
        %3 = tail call i32 @llvm.amdgcn.workitem.id.x()
        %idxprom = zext nneg i32 %3 to i64
        %arrayidx = getelementptr inbounds nuw float, ptr addrspace(1) %image, i64 %idxprom
        %mul = fmul float %depth, %light
        store float %mul, ptr addrspace(1) %arrayidx, align 4, !dbg !16, !tbaa !17
        br label %if.end, !dbg !19, !amdgpu.uniform !14

      if.end:                                           ; preds = %if.then, %entry
        call void @llvm.amdgcn.end.cf.i64(i64 %2)
        ret void, !dbg !20
      }

      ; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
      declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1

      ; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: write)
      define hidden void @shade_hinted(ptr addrspace(1) noundef writeonly captures(none) %image, float noundef %depth, float noundef %light) local_unnamed_addr #0 !dbg !21 {
      entry:
        %cmp = fcmp ogt float %depth, 0.000000e+00, !dbg !22
        %0 = call { i1, i64 } @llvm.amdgcn.if.i64(i1 %cmp), !dbg !23
        %1 = extractvalue { i1, i64 } %0, 0, !dbg !23
        %2 = extractvalue { i1, i64 } %0, 1, !dbg !23
        br i1 %1, label %if.then, label %if.end, !dbg !23, !prof !24

      if.then:                                          ; preds = %entry
        %3 = tail call i32 @llvm.amdgcn.workitem.id.x()
        %idxprom = zext nneg i32 %3 to i64
        %arrayidx = getelementptr inbounds nuw float, ptr addrspace(1) %image, i64 %idxprom
        %mul = fmul float %depth, %light
        store float %mul, ptr addrspace(1) %arrayidx, align 4, !dbg !25, !tbaa !17
        br label %if.end, !dbg !26, !amdgpu.uniform !14

      if.end:                                           ; preds = %if.then, %entry
        call void @llvm.amdgcn.end.cf.i64(i64 %2)
        ret void, !dbg !27
      }

      ; Function Attrs: nocallback nofree nounwind willreturn
      declare { i1, i64 } @llvm.amdgcn.if.i64(i1) #2

      ; Function Attrs: nocallback nofree nounwind willreturn
      declare void @llvm.amdgcn.end.cf.i64(i64) #2

      attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: write) "amdgpu-agpr-alloc"="0" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "target-features"="+16-bit-insts,+atomic-buffer-global-pk-add-f16-insts,+atomic-fadd-rtn-insts,+atomic-fmin-fmax-global-f64,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot1-insts,+dot10-insts,+dot2-insts,+dot3-insts,+dot4-insts,+dot5-insts,+dot6-insts,+dot7-insts,+dpp,+gfx8-insts,+gfx9-insts,+gfx90a-insts,+lerp-inst,+mai-insts,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="false" }
      attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
      attributes #2 = { nocallback nofree nounwind willreturn }

      !llvm.dbg.cu = !{!0}
      !llvm.module.flags = !{!2, !3, !4, !5, !6}
      !opencl.ocl.version = !{!7}
      !llvm.errno.tbaa = !{!8}

      !0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
      !1 = !DIFile(filename: "hunt.cl", directory: ".", checksumkind: CSK_MD5, checksum: "65bb02434a8ddce85d3b32388cc752e3")
      !2 = !{i32 1, !"amdhsa_code_object_version", i32 600}
      !3 = !{i32 7, !"Dwarf Version", i32 5}
      !4 = !{i32 2, !"Debug Info Version", i32 3}
      !5 = !{i32 1, !"wchar_size", i32 4}
      !6 = !{i32 8, !"PIC Level", i32 2}
      !7 = !{i32 1, i32 2}
      !8 = !{!9, !9, i64 0}
      !9 = !{!"int", !10, i64 0}
      !10 = !{!"omnipotent char", !11, i64 0}
      !11 = !{!"Simple C/C++ TBAA"}
      !12 = distinct !DISubprogram(name: "shade", scope: !1, file: !1, line: 3, type: !13, scopeLine: 3, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
      !13 = !DISubroutineType(types: !14)
      !14 = !{}
      !15 = !DILocation(line: 4, column: 13, scope: !12)
      !16 = !DILocation(line: 5, column: 16, scope: !12)
      !17 = !{!18, !18, i64 0}
      !18 = !{!"float", !10, i64 0}
      !19 = !DILocation(line: 5, column: 5, scope: !12)
      !20 = !DILocation(line: 6, column: 1, scope: !12)
      !21 = distinct !DISubprogram(name: "shade_hinted", scope: !1, file: !1, line: 8, type: !13, scopeLine: 8, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
      !22 = !DILocation(line: 9, column: 47, scope: !21)
      !23 = !DILocation(line: 9, column: 7, scope: !21)
      !24 = !{!"branch_weights", i32 2126008811, i32 21474838}
      !25 = !DILocation(line: 10, column: 16, scope: !21)
      !26 = !DILocation(line: 10, column: 5, scope: !21)
      !27 = !DILocation(line: 11, column: 1, scope: !21)
    ...
    ---
    name:            shade
    alignment:       1
    exposesReturnsTwice: false
    legalized:       false
    regBankSelected: false
    selected:        false
    failedISel:      false
    tracksRegLiveness: true
    hasWinCFI:       false
    noPhis:          true
    isSSA:           false
    noVRegs:         true
    hasFakeUses:     false
    callsEHReturn:   false
    callsUnwindInit: false
    hasEHContTarget: false
    hasEHScopes:     false
    hasEHFunclets:   false
    isOutlined:      false
    debugInstrRef:   false
    failsVerification: false
    tracksDebugUserValues: true
    registers:       []
    liveins:
      - { reg: '$vgpr0', virtual-reg: '' }
      - { reg: '$vgpr1', virtual-reg: '' }
      - { reg: '$vgpr2', virtual-reg: '' }
      - { reg: '$vgpr3', virtual-reg: '' }
      - { reg: '$vgpr31', virtual-reg: '' }
    frameInfo:
      isFrameAddressTaken: false
      isReturnAddressTaken: false
      hasStackMap:     false
      hasPatchPoint:   false
      stackSize:       0
      offsetAdjustment: 0
      maxAlignment:    1
      adjustsStack:    false
      hasCalls:        false
      stackProtector:  ''
      functionContext: ''
      maxCallFrameSize: 0
      cvBytesOfCalleeSavedRegisters: 0
      hasOpaqueSPAdjustment: false
      hasVAStart:      false
      hasMustTailInVarArgFunc: false
      hasTailCall:     false
      isCalleeSavedInfoValid: true
      localFrameSize:  0
    fixedStack:      []
    stack:           []
    entry_values:    []
    callSites:       []
    debugValueSubstitutions: []
    constants:       []
    machineFunctionInfo:
      explicitKernArgSize: 0
      maxKernArgAlign: 1
      ldsSize:         0
      gdsSize:         0
      dynLDSAlign:     1
      isEntryFunction: false
      isChainFunction: false
      noSignedZerosFPMath: false
      memoryBound:     false
      waveLimiter:     false
      hasSpilledSGPRs: false
      hasSpilledVGPRs: false
      numWaveDispatchSGPRs: 4
      numWaveDispatchVGPRs: 4
      scratchRSrcReg:  '$sgpr0_sgpr1_sgpr2_sgpr3'
      frameOffsetReg:  '$sgpr33'
      stackPtrOffsetReg: '$sgpr32'
      bytesInStackArgArea: 0
      returnsVoid:     true
      argumentInfo:
        privateSegmentBuffer: { reg: '$sgpr0_sgpr1_sgpr2_sgpr3' }
        dispatchPtr:     { reg: '$sgpr4_sgpr5' }
        queuePtr:        { reg: '$sgpr6_sgpr7' }
        dispatchID:      { reg: '$sgpr10_sgpr11' }
        workGroupIDX:    { reg: '$sgpr12' }
        workGroupIDY:    { reg: '$sgpr13' }
        workGroupIDZ:    { reg: '$sgpr14' }
        LDSKernelId:     { reg: '$sgpr15' }
        implicitArgPtr:  { reg: '$sgpr8_sgpr9' }
        workItemIDX:     { reg: '$vgpr31', mask: 1023 }
        workItemIDY:     { reg: '$vgpr31', mask: 1047552 }
        workItemIDZ:     { reg: '$vgpr31', mask: 1072693248 }
      psInputAddr:     0
      psInputEnable:   0
      maxMemoryClusterDWords: 8
      mode:
        ieee:            true
        dx10-clamp:      true
        fp32-input-denormals: true
        fp32-output-denormals: true
        fp64-fp16-input-denormals: true
        fp64-fp16-output-denormals: true
      highBitsOf32BitAddress: 0
      occupancy:       8
      vgprForAGPRCopy: ''
      sgprForEXECCopy: ''
      longBranchReservedReg: ''
      hasInitWholeWave: false
      dynamicVGPRBlockSize: 0
      scratchReservedForDynamicVGPRs: 0
      numKernargPreloadSGPRs: 0
      isWholeWaveFunction: false
    body:             |
      bb.0.entry:
        successors: %bb.1(0x40000000), %bb.2(0x40000000)
        liveins: $vgpr0, $vgpr1, $vgpr2, $vgpr3, $vgpr31

        S_WAITCNT 0
        nofpexcept V_CMP_LT_F32_e32 0, $vgpr2, implicit-def $vcc, implicit $mode, implicit $exec, debug-location !15
        $sgpr4_sgpr5 = S_AND_SAVEEXEC_B64 killed $vcc, implicit-def $exec, implicit-def $scc, implicit $exec, debug-location !15
        S_CBRANCH_EXECZ %bb.2, implicit $exec, debug-location !15

      bb.1.if.then:
        successors: %bb.2(0x80000000)
        liveins: $vgpr0, $vgpr1, $vgpr2, $vgpr3, $vgpr31, $sgpr4_sgpr5

        renamable $vgpr4 = V_AND_B32_e32 1023, killed $vgpr31, implicit $exec
        renamable $vgpr4 = nuw nsw V_LSHLREV_B32_e32 2, killed $vgpr4, implicit $exec
        renamable $vgpr0 = V_ADD_CO_U32_e32 killed $vgpr0, killed $vgpr4, implicit-def $vcc, implicit $exec
        renamable $vgpr1 = V_ADDC_U32_e32 0, killed $vgpr1, implicit-def dead $vcc, implicit killed $vcc, implicit $exec
        renamable $vgpr2 = nofpexcept V_MUL_F32_e32 killed $vgpr2, killed $vgpr3, implicit $mode, implicit $exec
        GLOBAL_STORE_DWORD killed renamable $vgpr0_vgpr1, killed renamable $vgpr2, 0, 0, implicit $exec, debug-location !16 :: (store (s32) into %ir.arrayidx, !tbaa !17, addrspace 1)

      bb.2.if.end:
        liveins: $sgpr4_sgpr5

        $exec = S_OR_B64 $exec, killed renamable $sgpr4_sgpr5, implicit-def $scc
        S_WAITCNT 3952, debug-location !20
        S_SETPC_B64_return undef $sgpr30_sgpr31, debug-location !20
    ...
    ---
    name:            shade_hinted
    alignment:       1
    exposesReturnsTwice: false
    legalized:       false
    regBankSelected: false
    selected:        false
    failedISel:      false
    tracksRegLiveness: true
    hasWinCFI:       false
    noPhis:          true
    isSSA:           false
    noVRegs:         true
    hasFakeUses:     false
    callsEHReturn:   false
    callsUnwindInit: false
    hasEHContTarget: false
    hasEHScopes:     false
    hasEHFunclets:   false
    isOutlined:      false
    debugInstrRef:   false
    failsVerification: false
    tracksDebugUserValues: true
    registers:       []
    liveins:
      - { reg: '$vgpr0', virtual-reg: '' }
      - { reg: '$vgpr1', virtual-reg: '' }
      - { reg: '$vgpr2', virtual-reg: '' }
      - { reg: '$vgpr3', virtual-reg: '' }
      - { reg: '$vgpr31', virtual-reg: '' }
    frameInfo:
      isFrameAddressTaken: false
      isReturnAddressTaken: false
      hasStackMap:     false
      hasPatchPoint:   false
      stackSize:       0
      offsetAdjustment: 0
      maxAlignment:    1
      adjustsStack:    false
      hasCalls:        false
      stackProtector:  ''
      functionContext: ''
      maxCallFrameSize: 0
      cvBytesOfCalleeSavedRegisters: 0
      hasOpaqueSPAdjustment: false
      hasVAStart:      false
      hasMustTailInVarArgFunc: false
      hasTailCall:     false
      isCalleeSavedInfoValid: true
      localFrameSize:  0
    fixedStack:      []
    stack:           []
    entry_values:    []
    callSites:       []
    debugValueSubstitutions: []
    constants:       []
    machineFunctionInfo:
      explicitKernArgSize: 0
      maxKernArgAlign: 1
      ldsSize:         0
      gdsSize:         0
      dynLDSAlign:     1
      isEntryFunction: false
      isChainFunction: false
      noSignedZerosFPMath: false
      memoryBound:     false
      waveLimiter:     false
      hasSpilledSGPRs: false
      hasSpilledVGPRs: false
      numWaveDispatchSGPRs: 4
      numWaveDispatchVGPRs: 4
      scratchRSrcReg:  '$sgpr0_sgpr1_sgpr2_sgpr3'
      frameOffsetReg:  '$sgpr33'
      stackPtrOffsetReg: '$sgpr32'
      bytesInStackArgArea: 0
      returnsVoid:     true
      argumentInfo:
        privateSegmentBuffer: { reg: '$sgpr0_sgpr1_sgpr2_sgpr3' }
        dispatchPtr:     { reg: '$sgpr4_sgpr5' }
        queuePtr:        { reg: '$sgpr6_sgpr7' }
        dispatchID:      { reg: '$sgpr10_sgpr11' }
        workGroupIDX:    { reg: '$sgpr12' }
        workGroupIDY:    { reg: '$sgpr13' }
        workGroupIDZ:    { reg: '$sgpr14' }
        LDSKernelId:     { reg: '$sgpr15' }
        implicitArgPtr:  { reg: '$sgpr8_sgpr9' }
        workItemIDX:     { reg: '$vgpr31', mask: 1023 }
        workItemIDY:     { reg: '$vgpr31', mask: 1047552 }
        workItemIDZ:     { reg: '$vgpr31', mask: 1072693248 }
      psInputAddr:     0
      psInputEnable:   0
      maxMemoryClusterDWords: 8
      mode:
        ieee:            true
        dx10-clamp:      true
        fp32-input-denormals: true
        fp32-output-denormals: true
        fp64-fp16-input-denormals: true
        fp64-fp16-output-denormals: true
      highBitsOf32BitAddress: 0
      occupancy:       8
      vgprForAGPRCopy: ''
      sgprForEXECCopy: ''
      longBranchReservedReg: ''
      hasInitWholeWave: false
      dynamicVGPRBlockSize: 0
      scratchReservedForDynamicVGPRs: 0
      numKernargPreloadSGPRs: 0
      isWholeWaveFunction: false
    body:             |
      bb.0.entry:
        successors: %bb.1(0x7eb851ea), %bb.2(0x0147ae16)
        liveins: $vgpr0, $vgpr1, $vgpr2, $vgpr3, $vgpr31

        S_WAITCNT 0
        nofpexcept V_CMP_LT_F32_e32 0, $vgpr2, implicit-def $vcc, implicit $mode, implicit $exec, debug-location !22
        $sgpr4_sgpr5 = S_AND_SAVEEXEC_B64 killed $vcc, implicit-def $exec, implicit-def $scc, implicit $exec, debug-location !23
        S_CBRANCH_EXECZ %bb.2, implicit $exec, debug-location !23

      bb.1.if.then:
        successors: %bb.2(0x80000000)
        liveins: $vgpr0, $vgpr1, $vgpr2, $vgpr3, $vgpr31, $sgpr4_sgpr5

        renamable $vgpr4 = V_AND_B32_e32 1023, killed $vgpr31, implicit $exec
        renamable $vgpr4 = nuw nsw V_LSHLREV_B32_e32 2, killed $vgpr4, implicit $exec
        renamable $vgpr0 = V_ADD_CO_U32_e32 killed $vgpr0, killed $vgpr4, implicit-def $vcc, implicit $exec
        renamable $vgpr1 = V_ADDC_U32_e32 0, killed $vgpr1, implicit-def dead $vcc, implicit killed $vcc, implicit $exec
        renamable $vgpr2 = nofpexcept V_MUL_F32_e32 killed $vgpr2, killed $vgpr3, implicit $mode, implicit $exec
        GLOBAL_STORE_DWORD killed renamable $vgpr0_vgpr1, killed renamable $vgpr2, 0, 0, implicit $exec, debug-location !25 :: (store (s32) into %ir.arrayidx, !tbaa !17, addrspace 1)

      bb.2.if.end:
        liveins: $sgpr4_sgpr5

        $exec = S_OR_B64 $exec, killed renamable $sgpr4_sgpr5, implicit-def $scc
        S_WAITCNT 3952, debug-location !27
        S_SETPC_B64_return undef $sgpr30_sgpr31, debug-location !27
    ...
