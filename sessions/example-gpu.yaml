branchwise: 1
title: "Example: four GPU kernels, to explore"
settings: {llvm: 22}
input:
  name: shade.mir
  text: |2
    --- |
      ; ModuleID = '<stdin>'
      source_filename = "example-gpu.cl"
      target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
      target triple = "amdgcn-amd-amdhsa"

      ; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: write)
      define protected amdgpu_kernel void @tone_map(ptr addrspace(3) noundef writeonly align 4 captures(none) %0, float noundef %1, float noundef %2, float noundef %3) local_unnamed_addr #0 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !10 !kernel_arg_base_type !10 !kernel_arg_type_qual !11 {
        %tone_map.kernarg.segment = call nonnull align 16 dereferenceable(16) ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()
        %.kernarg.offset7 = bitcast ptr addrspace(4) %tone_map.kernarg.segment to ptr addrspace(4), !amdgpu.uniform !12
        %5 = load <4 x i32>, ptr addrspace(4) %.kernarg.offset7, align 16, !invariant.load !12
        %.load29 = extractelement <4 x i32> %5, i32 1
        %6 = bitcast i32 %.load29 to float
        %.load410 = extractelement <4 x i32> %5, i32 2
        %7 = bitcast i32 %.load410 to float
        %8 = tail call i32 @llvm.amdgcn.workitem.id.x()
        %9 = uitofp nneg i32 %8 to float
        %10 = fmul float %6, %9
        %11 = fcmp ogt float %10, %7
        %12 = call { i1, i64 } @llvm.amdgcn.if.i64(i1 %11)
        %13 = extractvalue { i1, i64 } %12, 0
        %14 = extractvalue { i1, i64 } %12, 1
        br i1 %13, label %15, label %23

      15:                                               ; preds = %4
        %.load8 = extractelement <4 x i32> %5, i32 0
        %16 = inttoptr i32 %.load8 to ptr addrspace(3)
        %.load611 = extractelement <4 x i32> %5, i32 3
        %17 = bitcast i32 %.load611 to float
        %18 = getelementptr inbounds nuw float, ptr addrspace(3) %16, i32 %8
        %19 = fsub float %10, %7
        %20 = fmul float %19, %17
        %21 = tail call float @llvm.fmuladd.f32(float %20, float %20, float %7)
        %22 = tail call float @llvm.minnum.f32(float %21, float 1.000000e+00)
        store float %22, ptr addrspace(3) %18, align 4, !tbaa !13
        br label %23, !amdgpu.uniform !12

      23:                                               ; preds = %15, %4
        call void @llvm.amdgcn.end.cf.i64(i64 %14)
        ret void
      }

      ; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: write)
      define protected amdgpu_kernel void @clear_edge(ptr addrspace(3) noundef writeonly align 4 captures(none) %0, i32 noundef %1) local_unnamed_addr #0 !kernel_arg_addr_space !15 !kernel_arg_access_qual !16 !kernel_arg_type !17 !kernel_arg_base_type !17 !kernel_arg_type_qual !18 {
        %clear_edge.kernarg.segment = call nonnull align 16 dereferenceable(8) ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()
        %.kernarg.offset3 = bitcast ptr addrspace(4) %clear_edge.kernarg.segment to ptr addrspace(4), !amdgpu.uniform !12
        %3 = load <2 x i32>, ptr addrspace(4) %.kernarg.offset3, align 16, !invariant.load !12
        %.load25 = extractelement <2 x i32> %3, i32 1
        %4 = tail call i32 @llvm.amdgcn.workitem.id.x()
        %5 = icmp uge i32 %4, %.load25
        %6 = call { i1, i64 } @llvm.amdgcn.if.i64(i1 %5)
        %7 = extractvalue { i1, i64 } %6, 0
        %8 = extractvalue { i1, i64 } %6, 1
        br i1 %7, label %9, label %12

      9:                                                ; preds = %2
        %.load4 = extractelement <2 x i32> %3, i32 0
        %10 = inttoptr i32 %.load4 to ptr addrspace(3)
        %11 = getelementptr inbounds nuw float, ptr addrspace(3) %10, i32 %4
        store float 0.000000e+00, ptr addrspace(3) %11, align 4, !tbaa !13
        br label %12, !amdgpu.uniform !12

      12:                                               ; preds = %9, %2
        call void @llvm.amdgcn.end.cf.i64(i64 %8)
        ret void
      }

      ; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite)
      define protected amdgpu_kernel void @gather(ptr addrspace(3) noundef writeonly align 4 captures(none) %0, ptr addrspace(1) noundef readonly align 4 captures(none) %1, i32 noundef %2) local_unnamed_addr #1 !kernel_arg_addr_space !19 !kernel_arg_access_qual !20 !kernel_arg_type !21 !kernel_arg_base_type !21 !kernel_arg_type_qual !22 {
        %gather.kernarg.segment = call nonnull align 16 dereferenceable(20) ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()
        %.kernarg.offset3 = getelementptr inbounds i8, ptr addrspace(4) %gather.kernarg.segment, i64 16, !amdgpu.uniform !12
        %.load4 = load i32, ptr addrspace(4) %.kernarg.offset3, align 16, !invariant.load !12, !noundef !12
        %4 = tail call i32 @llvm.amdgcn.workitem.id.x()
        %5 = icmp ult i32 %4, %.load4
        %6 = call { i1, i64 } @llvm.amdgcn.if.i64(i1 %5)
        %7 = extractvalue { i1, i64 } %6, 0
        %8 = extractvalue { i1, i64 } %6, 1
        br i1 %7, label %9, label %15

      9:                                                ; preds = %3
        %.kernarg.offset5 = bitcast ptr addrspace(4) %gather.kernarg.segment to ptr addrspace(4), !amdgpu.uniform !12
        %.load = load ptr addrspace(3), ptr addrspace(4) %.kernarg.offset5, align 16, !invariant.load !12, !align !23, !noundef !12
        %.kernarg.offset1 = getelementptr inbounds i8, ptr addrspace(4) %gather.kernarg.segment, i64 8, !amdgpu.uniform !12
        %.load2 = load ptr addrspace(1), ptr addrspace(4) %.kernarg.offset1, align 8, !invariant.load !12, !align !23, !noundef !12
        %10 = getelementptr inbounds nuw float, ptr addrspace(3) %.load, i32 %4
        %11 = zext nneg i32 %4 to i64
        %12 = getelementptr inbounds nuw float, ptr addrspace(1) %.load2, i64 %11
        %13 = load float, ptr addrspace(1) %12, align 4, !tbaa !13, !amdgpu.noclobber !12
        %14 = fmul float %13, 5.000000e-01
        store float %14, ptr addrspace(3) %10, align 4, !tbaa !13
        br label %15, !amdgpu.uniform !12

      15:                                               ; preds = %9, %3
        call void @llvm.amdgcn.end.cf.i64(i64 %8)
        ret void
      }

      ; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: write)
      define protected amdgpu_kernel void @histogram(ptr addrspace(3) noundef writeonly align 4 captures(none) %0, i32 noundef %1, i32 noundef %2, i32 noundef %3) local_unnamed_addr #0 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !24 !kernel_arg_base_type !24 !kernel_arg_type_qual !11 {
        %histogram.kernarg.segment = call nonnull align 16 dereferenceable(16) ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()
        %.kernarg.offset7 = bitcast ptr addrspace(4) %histogram.kernarg.segment to ptr addrspace(4), !amdgpu.uniform !12
        %5 = load <4 x i32>, ptr addrspace(4) %.kernarg.offset7, align 16, !invariant.load !12
        %.load29 = extractelement <4 x i32> %5, i32 1
        %.load611 = extractelement <4 x i32> %5, i32 3
        %6 = tail call i32 @llvm.amdgcn.workitem.id.x()
        %7 = xor i32 %.load611, %6
        %8 = icmp ugt i32 %7, %.load29
        %9 = call { i1, i64 } @llvm.amdgcn.if.i64(i1 %8)
        %10 = extractvalue { i1, i64 } %9, 0
        %11 = extractvalue { i1, i64 } %9, 1
        br i1 %10, label %12, label %22

      12:                                               ; preds = %4
        %.load8 = extractelement <4 x i32> %5, i32 0
        %13 = inttoptr i32 %.load8 to ptr addrspace(3)
        %.load410 = extractelement <4 x i32> %5, i32 2
        %14 = getelementptr inbounds nuw i32, ptr addrspace(3) %13, i32 %6
        store i32 %7, ptr addrspace(3) %14, align 4, !tbaa !4
        %15 = icmp ult i32 %7, %.load410
        %16 = call { i1, i64 } @llvm.amdgcn.if.i64(i1 %15)
        %17 = extractvalue { i1, i64 } %16, 0
        %18 = extractvalue { i1, i64 } %16, 1
        br i1 %17, label %19, label %Flow

      19:                                               ; preds = %12
        %20 = and i32 %7, 63
        %21 = getelementptr inbounds nuw i32, ptr addrspace(3) %13, i32 %20
        store i32 1, ptr addrspace(3) %21, align 4, !tbaa !4
        br label %Flow, !amdgpu.uniform !12

      Flow:                                             ; preds = %19, %12
        call void @llvm.amdgcn.end.cf.i64(i64 %18)
        br label %22, !amdgpu.uniform !12

      22:                                               ; preds = %4, %Flow
        call void @llvm.amdgcn.end.cf.i64(i64 %11)
        ret void
      }

      ; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
      declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #2

      ; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
      declare float @llvm.fmuladd.f32(float, float, float) #3

      ; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
      declare float @llvm.minnum.f32(float, float) #3

      ; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
      declare noundef align 4 ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr() #2

      ; Function Attrs: nocallback nofree nounwind willreturn
      declare { i1, i64 } @llvm.amdgcn.if.i64(i1) #4

      ; Function Attrs: nocallback nofree nounwind willreturn
      declare void @llvm.amdgcn.end.cf.i64(i64) #4

      attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: write) "amdgpu-agpr-alloc"="0" "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "target-features"="+16-bit-insts,+atomic-buffer-global-pk-add-f16-insts,+atomic-fadd-rtn-insts,+atomic-fmin-fmax-global-f64,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot1-insts,+dot10-insts,+dot2-insts,+dot3-insts,+dot4-insts,+dot5-insts,+dot6-insts,+dot7-insts,+dpp,+gfx8-insts,+gfx9-insts,+gfx90a-insts,+lerp-inst,+mai-insts,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="true" }
      attributes #1 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) "amdgpu-agpr-alloc"="0" "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "target-features"="+16-bit-insts,+atomic-buffer-global-pk-add-f16-insts,+atomic-fadd-rtn-insts,+atomic-fmin-fmax-global-f64,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot1-insts,+dot10-insts,+dot2-insts,+dot3-insts,+dot4-insts,+dot5-insts,+dot6-insts,+dot7-insts,+dpp,+gfx8-insts,+gfx9-insts,+gfx90a-insts,+lerp-inst,+mai-insts,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="true" }
      attributes #2 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
      attributes #3 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
      attributes #4 = { nocallback nofree nounwind willreturn }

      !llvm.module.flags = !{!0, !1, !2}
      !opencl.ocl.version = !{!3}
      !llvm.errno.tbaa = !{!4}

      !0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
      !1 = !{i32 1, !"wchar_size", i32 4}
      !2 = !{i32 8, !"PIC Level", i32 2}
      !3 = !{i32 1, i32 2}
      !4 = !{!5, !5, i64 0}
      !5 = !{!"int", !6, i64 0}
      !6 = !{!"omnipotent char", !7, i64 0}
      !7 = !{!"Simple C/C++ TBAA"}
      !8 = !{i32 3, i32 0, i32 0, i32 0}
      !9 = !{!"none", !"none", !"none", !"none"}
      !10 = !{!"float*", !"float", !"float", !"float"}
      !11 = !{!"", !"", !"", !""}
      !12 = !{}
      !13 = !{!14, !14, i64 0}
      !14 = !{!"float", !6, i64 0}
      !15 = !{i32 3, i32 0}
      !16 = !{!"none", !"none"}
      !17 = !{!"float*", !"uint"}
      !18 = !{!"", !""}
      !19 = !{i32 3, i32 1, i32 0}
      !20 = !{!"none", !"none", !"none"}
      !21 = !{!"float*", !"float*", !"uint"}
      !22 = !{!"", !"const", !""}
      !23 = !{i64 4}
      !24 = !{!"uint*", !"uint", !"uint", !"uint"}
    ...
    ---
    name:            tone_map
    alignment:       1
    tracksRegLiveness: true
    noPhis:          true
    isSSA:           false
    noVRegs:         true
    hasFakeUses:     false
    tracksDebugUserValues: true
    liveins:
      - { reg: '$vgpr0' }
      - { reg: '$sgpr4_sgpr5' }
    frameInfo:
      maxAlignment:    1
      maxCallFrameSize: 0
      isCalleeSavedInfoValid: true
    machineFunctionInfo:
      explicitKernArgSize: 16
      maxKernArgAlign: 8
      isEntryFunction: true
      scratchRSrcReg:  '$sgpr96_sgpr97_sgpr98_sgpr99'
      stackPtrOffsetReg: '$sgpr32'
      argumentInfo:
        privateSegmentBuffer: { reg: '$sgpr0_sgpr1_sgpr2_sgpr3' }
        kernargSegmentPtr: { reg: '$sgpr4_sgpr5' }
        workGroupIDX:    { reg: '$sgpr6' }
        privateSegmentWaveByteOffset: { reg: '$sgpr7' }
        workItemIDX:     { reg: '$vgpr0' }
      occupancy:       8
      sgprForEXECCopy: '$sgpr100_sgpr101'
    body:             |
      bb.0 (%ir-block.4):
        successors: %bb.1, %bb.2
        liveins: $vgpr0, $sgpr4_sgpr5

        renamable $sgpr0_sgpr1_sgpr2_sgpr3 = S_LOAD_DWORDX4_IMM killed renamable $sgpr4_sgpr5, 0, 0 :: (dereferenceable invariant load (s128) from %ir..kernarg.offset7, addrspace 4)
        renamable $vgpr1 = V_CVT_F32_UBYTE0_e32 $vgpr0, implicit $exec
        S_WAITCNT 49279
        renamable $vgpr1 = nofpexcept V_MUL_F32_e32 killed $sgpr1, killed $vgpr1, implicit $mode, implicit $exec
        nofpexcept V_CMP_LT_F32_e32 $sgpr2, $vgpr1, implicit-def $vcc, implicit $mode, implicit $exec
        $sgpr4_sgpr5 = S_AND_SAVEEXEC_B64 killed $vcc, implicit-def $exec, implicit-def $scc, implicit $exec
        S_CBRANCH_EXECZ %bb.2, implicit $exec

      bb.1 (%ir-block.15):
        liveins: $vgpr0, $vgpr1, $sgpr0_sgpr1_sgpr2_sgpr3:0x00000000000000F3

        renamable $vgpr1 = nofpexcept V_SUBREV_F32_e32 $sgpr2, killed $vgpr1, implicit $mode, implicit $exec
        renamable $vgpr1 = nofpexcept V_MUL_F32_e32 killed $sgpr3, killed $vgpr1, implicit $mode, implicit $exec
        renamable $vgpr1 = nofpexcept V_FMA_F32_e64 0, killed $vgpr1, 0, $vgpr1, 0, killed $sgpr2, 0, 0, implicit $mode, implicit $exec
        renamable $vgpr0 = V_LSHL_ADD_U32_e64 killed $vgpr0, 2, killed $sgpr0, implicit $exec
        renamable $vgpr1 = nofpexcept V_MIN_F32_e32 1065353216, killed $vgpr1, implicit $mode, implicit $exec
        DS_WRITE_B32_gfx9 killed renamable $vgpr0, killed renamable $vgpr1, 0, 0, implicit $exec :: (store (s32) into %ir.18, !tbaa !13, addrspace 3)

      bb.2 (%ir-block.23):
        S_ENDPGM 0
    ...
    ---
    name:            clear_edge
    alignment:       1
    tracksRegLiveness: true
    noPhis:          true
    isSSA:           false
    noVRegs:         true
    hasFakeUses:     false
    tracksDebugUserValues: true
    liveins:
      - { reg: '$vgpr0' }
      - { reg: '$sgpr4_sgpr5' }
    frameInfo:
      maxAlignment:    1
      maxCallFrameSize: 0
      isCalleeSavedInfoValid: true
    machineFunctionInfo:
      explicitKernArgSize: 8
      maxKernArgAlign: 8
      isEntryFunction: true
      scratchRSrcReg:  '$sgpr96_sgpr97_sgpr98_sgpr99'
      stackPtrOffsetReg: '$sgpr32'
      argumentInfo:
        privateSegmentBuffer: { reg: '$sgpr0_sgpr1_sgpr2_sgpr3' }
        kernargSegmentPtr: { reg: '$sgpr4_sgpr5' }
        workGroupIDX:    { reg: '$sgpr6' }
        privateSegmentWaveByteOffset: { reg: '$sgpr7' }
        workItemIDX:     { reg: '$vgpr0' }
      occupancy:       8
      sgprForEXECCopy: '$sgpr100_sgpr101'
    body:             |
      bb.0 (%ir-block.2):
        successors: %bb.1, %bb.2
        liveins: $vgpr0, $sgpr4_sgpr5

        renamable $sgpr0_sgpr1 = S_LOAD_DWORDX2_IMM killed renamable $sgpr4_sgpr5, 0, 0 :: (dereferenceable invariant load (s64) from %ir..kernarg.offset3, align 16, addrspace 4)
        S_WAITCNT 49279
        V_CMP_LE_U32_e32 killed $sgpr1, $vgpr0, implicit-def $vcc, implicit $exec
        $sgpr2_sgpr3 = S_AND_SAVEEXEC_B64 killed $vcc, implicit-def $exec, implicit-def $scc, implicit $exec
        S_CBRANCH_EXECZ %bb.2, implicit $exec

      bb.1 (%ir-block.9):
        liveins: $vgpr0, $sgpr0_sgpr1:0x0000000000000003

        renamable $vgpr0 = V_LSHL_ADD_U32_e64 killed $vgpr0, 2, killed $sgpr0, implicit $exec
        renamable $vgpr1 = V_MOV_B32_e32 0, implicit $exec
        DS_WRITE_B32_gfx9 killed renamable $vgpr0, killed renamable $vgpr1, 0, 0, implicit $exec :: (store (s32) into %ir.11, !tbaa !13, addrspace 3)

      bb.2 (%ir-block.12):
        S_ENDPGM 0
    ...
    ---
    name:            gather
    alignment:       1
    tracksRegLiveness: true
    noPhis:          true
    isSSA:           false
    noVRegs:         true
    hasFakeUses:     false
    tracksDebugUserValues: true
    liveins:
      - { reg: '$vgpr0' }
      - { reg: '$sgpr4_sgpr5' }
    frameInfo:
      maxAlignment:    1
      maxCallFrameSize: 0
      isCalleeSavedInfoValid: true
    machineFunctionInfo:
      explicitKernArgSize: 20
      maxKernArgAlign: 8
      isEntryFunction: true
      scratchRSrcReg:  '$sgpr96_sgpr97_sgpr98_sgpr99'
      stackPtrOffsetReg: '$sgpr32'
      argumentInfo:
        privateSegmentBuffer: { reg: '$sgpr0_sgpr1_sgpr2_sgpr3' }
        kernargSegmentPtr: { reg: '$sgpr4_sgpr5' }
        workGroupIDX:    { reg: '$sgpr6' }
        privateSegmentWaveByteOffset: { reg: '$sgpr7' }
        workItemIDX:     { reg: '$vgpr0' }
      occupancy:       8
      sgprForEXECCopy: '$sgpr100_sgpr101'
    body:             |
      bb.0 (%ir-block.3):
        successors: %bb.1, %bb.2
        liveins: $vgpr0, $sgpr4_sgpr5

        renamable $sgpr0 = S_LOAD_DWORD_IMM renamable $sgpr4_sgpr5, 16, 0 :: (dereferenceable invariant load (s32) from %ir..kernarg.offset3, align 16, addrspace 4)
        S_WAITCNT 49279
        V_CMP_GT_U32_e32 killed $sgpr0, $vgpr0, implicit-def $vcc, implicit $exec
        $sgpr0_sgpr1 = S_AND_SAVEEXEC_B64 killed $vcc, implicit-def $exec, implicit-def $scc, implicit $exec
        S_CBRANCH_EXECZ %bb.2, implicit $exec

      bb.1 (%ir-block.9):
        liveins: $vgpr0, $sgpr4_sgpr5

        renamable $sgpr0_sgpr1 = S_LOAD_DWORDX2_IMM renamable $sgpr4_sgpr5, 8, 0 :: (dereferenceable invariant load (s64) from %ir..kernarg.offset1, addrspace 4)
        renamable $vgpr0 = nuw nsw V_LSHLREV_B32_e32 2, killed $vgpr0, implicit $exec
        S_WAITCNT 49279
        renamable $vgpr1 = GLOBAL_LOAD_DWORD_SADDR killed renamable $sgpr0_sgpr1, renamable $vgpr0, 0, 0, implicit $exec :: ("amdgpu-noclobber" load (s32) from %ir.12, !tbaa !13, addrspace 1)
        renamable $sgpr0 = S_LOAD_DWORD_IMM killed renamable $sgpr4_sgpr5, 0, 0 :: (dereferenceable invariant load (s32) from %ir..kernarg.offset5, align 16, addrspace 4)
        S_WAITCNT 49279
        renamable $vgpr0 = nuw V_ADD_U32_e32 killed $sgpr0, killed $vgpr0, implicit $exec
        S_WAITCNT 3952
        renamable $vgpr1 = nofpexcept V_MUL_F32_e32 1056964608, killed $vgpr1, implicit $mode, implicit $exec
        DS_WRITE_B32_gfx9 killed renamable $vgpr0, killed renamable $vgpr1, 0, 0, implicit $exec :: (store (s32) into %ir.10, !tbaa !13, addrspace 3)

      bb.2 (%ir-block.15):
        S_ENDPGM 0
    ...
    ---
    name:            histogram
    alignment:       1
    tracksRegLiveness: true
    noPhis:          true
    isSSA:           false
    noVRegs:         true
    hasFakeUses:     false
    tracksDebugUserValues: true
    liveins:
      - { reg: '$vgpr0' }
      - { reg: '$sgpr4_sgpr5' }
    frameInfo:
      maxAlignment:    1
      maxCallFrameSize: 0
      isCalleeSavedInfoValid: true
    machineFunctionInfo:
      explicitKernArgSize: 16
      maxKernArgAlign: 8
      isEntryFunction: true
      scratchRSrcReg:  '$sgpr96_sgpr97_sgpr98_sgpr99'
      stackPtrOffsetReg: '$sgpr32'
      argumentInfo:
        privateSegmentBuffer: { reg: '$sgpr0_sgpr1_sgpr2_sgpr3' }
        kernargSegmentPtr: { reg: '$sgpr4_sgpr5' }
        workGroupIDX:    { reg: '$sgpr6' }
        privateSegmentWaveByteOffset: { reg: '$sgpr7' }
        workItemIDX:     { reg: '$vgpr0' }
      occupancy:       8
      sgprForEXECCopy: '$sgpr100_sgpr101'
    body:             |
      bb.0 (%ir-block.4):
        successors: %bb.1, %bb.3
        liveins: $vgpr0, $sgpr4_sgpr5

        renamable $sgpr0_sgpr1_sgpr2_sgpr3 = S_LOAD_DWORDX4_IMM killed renamable $sgpr4_sgpr5, 0, 0 :: (dereferenceable invariant load (s128) from %ir..kernarg.offset7, addrspace 4)
        S_WAITCNT 49279
        renamable $vgpr1 = V_XOR_B32_e32 killed $sgpr3, $vgpr0, implicit $exec
        V_CMP_LT_U32_e32 killed $sgpr1, $vgpr1, implicit-def $vcc, implicit $exec
        $sgpr4_sgpr5 = S_AND_SAVEEXEC_B64 killed $vcc, implicit-def $exec, implicit-def $scc, implicit $exec
        S_CBRANCH_EXECZ %bb.3, implicit $exec

      bb.1 (%ir-block.12):
        successors: %bb.2, %bb.3
        liveins: $vgpr0, $vgpr1, $sgpr0_sgpr1_sgpr2_sgpr3:0x0000000000000033

        renamable $vgpr0 = V_LSHL_ADD_U32_e64 killed $vgpr0, 2, $sgpr0, implicit $exec
        V_CMP_GT_U32_e32 killed $sgpr2, $vgpr1, implicit-def $vcc, implicit $exec
        DS_WRITE_B32_gfx9 killed renamable $vgpr0, renamable $vgpr1, 0, 0, implicit $exec :: (store (s32) into %ir.14, !tbaa !4, addrspace 3)
        $exec = S_AND_B64 $exec, killed renamable $vcc, implicit-def dead $scc
        S_CBRANCH_EXECZ %bb.3, implicit $exec

      bb.2 (%ir-block.19):
        liveins: $vgpr1, $sgpr0_sgpr1_sgpr2_sgpr3:0x0000000000000003

        renamable $vgpr0 = V_AND_B32_e32 63, killed $vgpr1, implicit $exec
        renamable $vgpr0 = V_LSHL_ADD_U32_e64 killed $vgpr0, 2, killed $sgpr0, implicit $exec
        renamable $vgpr1 = V_MOV_B32_e32 1, implicit $exec
        DS_WRITE_B32_gfx9 killed renamable $vgpr0, killed renamable $vgpr1, 0, 0, implicit $exec :: (store (s32) into %ir.21, !tbaa !4, addrspace 3)

      bb.3 (%ir-block.22):
        S_ENDPGM 0
    ...
