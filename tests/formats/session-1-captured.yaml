branchwise: 1
title: clamp.c
settings:
  llvm: 22
  model: [overflow-pair, unused-free, trunc-condition, likely-guard, phi-fan-limit, latency]
  costs:
    from: opt 22.1.8
    llvm: 22
    functions:
      - {name: blend, costs: {add/1513: 1, and i1: 1, cmp/4d80: 1, mul/e3ec: 1, or i1: 1, or/cde7: 1, select i32: 1, shr/1bef: 1, xor i1: 1, xor/a975: 1}}
      - {name: clamp, costs: {and i1: 1, cmp/03eb: 1, cmp1/092c: 1, or i1: 1, select i32: 1, xor i1: 1}}
steps:
  - goto: "speculate-block:clamp:entry@2"
  - expect: {verdict: rewrite}
  - continue
  - expect: {verdict: rewrite, total: 1}
  - veto: "speculate-block:clamp:entry@2"
  - goto: "two-entry-phi:clamp:entry@2"
  - expect: {verdict: rewrite}
  - continue
  - expect: {verdict: rewrite, total: 0}
  - goto: "two-entry-phi:clamp:if.end@2"
  - expect: {verdict: rewrite}
  - continue
  - expect: {verdict: rewrite, total: 0}
input:
  name: clamp.c
  text: |2+
    int clamp(int x, int low, int high) {
      if (x < low) x = low;
      if (x > high) x = high;
      return x;
    }
    unsigned blend(unsigned a, unsigned b, unsigned c) {
      if (a < c) b = ((b + a) * c ^ a) >> 2 | c;
      return b;
    }

    ;;; branchwise capture 1 {"compiler":"clang 22.1.8","llvm":22,"knobs":[],"finals":[["blend",7,"branch",null],["clamp",2,"select",null],["clamp",3,"select",null]],"finished":["blend","clamp"]}

    ;;; branchwise stage {"function":"clamp","runs":[1],"knobs":[],"is_source":false}
    ; ModuleID = 'clamp.c'
    source_filename = "clamp.c"
    target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
    target triple = "x86_64-pc-linux-gnu"

    ; Function Attrs: nounwind uwtable
    define dso_local i32 @clamp(i32 noundef %x, i32 noundef %low, i32 noundef %high) #0 !dbg !13 {
    entry:
      %x.addr = alloca i32, align 4
      %low.addr = alloca i32, align 4
      %high.addr = alloca i32, align 4
      store i32 %x, ptr %x.addr, align 4, !tbaa !9
      store i32 %low, ptr %low.addr, align 4, !tbaa !9
      store i32 %high, ptr %high.addr, align 4, !tbaa !9
      %0 = load i32, ptr %x.addr, align 4, !dbg !16, !tbaa !9
      %1 = load i32, ptr %low.addr, align 4, !dbg !17, !tbaa !9
      %cmp = icmp slt i32 %0, %1, !dbg !18
      br i1 %cmp, label %if.then, label %if.end, !dbg !19

    if.then:                                          ; preds = %entry
      %2 = load i32, ptr %low.addr, align 4, !dbg !20, !tbaa !9
      store i32 %2, ptr %x.addr, align 4, !dbg !21, !tbaa !9
      br label %if.end, !dbg !22

    if.end:                                           ; preds = %if.then, %entry
      %3 = load i32, ptr %x.addr, align 4, !dbg !23, !tbaa !9
      %4 = load i32, ptr %high.addr, align 4, !dbg !24, !tbaa !9
      %cmp1 = icmp sgt i32 %3, %4, !dbg !25
      br i1 %cmp1, label %if.then2, label %if.end3, !dbg !26

    if.then2:                                         ; preds = %if.end
      %5 = load i32, ptr %high.addr, align 4, !dbg !27, !tbaa !9
      store i32 %5, ptr %x.addr, align 4, !dbg !28, !tbaa !9
      br label %if.end3, !dbg !29

    if.end3:                                          ; preds = %if.then2, %if.end
      %6 = load i32, ptr %x.addr, align 4, !dbg !30, !tbaa !9
      ret i32 %6, !dbg !31
    }

    ; Function Attrs: nounwind uwtable
    define dso_local i32 @blend(i32 noundef %a, i32 noundef %b, i32 noundef %c) #0 !dbg !32 {
    entry:
      %a.addr = alloca i32, align 4
      %b.addr = alloca i32, align 4
      %c.addr = alloca i32, align 4
      store i32 %a, ptr %a.addr, align 4, !tbaa !9
      store i32 %b, ptr %b.addr, align 4, !tbaa !9
      store i32 %c, ptr %c.addr, align 4, !tbaa !9
      %0 = load i32, ptr %a.addr, align 4, !dbg !33, !tbaa !9
      %1 = load i32, ptr %c.addr, align 4, !dbg !34, !tbaa !9
      %cmp = icmp ult i32 %0, %1, !dbg !35
      br i1 %cmp, label %if.then, label %if.end, !dbg !36

    if.then:                                          ; preds = %entry
      %2 = load i32, ptr %b.addr, align 4, !dbg !37, !tbaa !9
      %3 = load i32, ptr %a.addr, align 4, !dbg !38, !tbaa !9
      %add = add i32 %2, %3, !dbg !39
      %4 = load i32, ptr %c.addr, align 4, !dbg !40, !tbaa !9
      %mul = mul i32 %add, %4, !dbg !41
      %5 = load i32, ptr %a.addr, align 4, !dbg !42, !tbaa !9
      %xor = xor i32 %mul, %5, !dbg !43
      %shr = lshr i32 %xor, 2, !dbg !44
      %6 = load i32, ptr %c.addr, align 4, !dbg !45, !tbaa !9
      %or = or i32 %shr, %6, !dbg !46
      store i32 %or, ptr %b.addr, align 4, !dbg !47, !tbaa !9
      br label %if.end, !dbg !48

    if.end:                                           ; preds = %if.then, %entry
      %7 = load i32, ptr %b.addr, align 4, !dbg !49, !tbaa !9
      ret i32 %7, !dbg !50
    }

    attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

    !llvm.dbg.cu = !{!0}
    !llvm.module.flags = !{!2, !3, !4, !5, !6, !7}
    !llvm.ident = !{!8}
    !llvm.errno.tbaa = !{!9}

    !0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
    !1 = !DIFile(filename: "clamp.c", directory: ".", checksumkind: CSK_MD5, checksum: "0694c1463c2a4184a2974641da9cfa34")
    !2 = !{i32 7, !"Dwarf Version", i32 5}
    !3 = !{i32 2, !"Debug Info Version", i32 3}
    !4 = !{i32 1, !"wchar_size", i32 4}
    !5 = !{i32 8, !"PIC Level", i32 2}
    !6 = !{i32 7, !"PIE Level", i32 2}
    !7 = !{i32 7, !"uwtable", i32 2}
    !8 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
    !9 = !{!10, !10, i64 0}
    !10 = !{!"int", !11, i64 0}
    !11 = !{!"omnipotent char", !12, i64 0}
    !12 = !{!"Simple C/C++ TBAA"}
    !13 = distinct !DISubprogram(name: "clamp", scope: !1, file: !1, line: 1, type: !14, scopeLine: 1, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
    !14 = !DISubroutineType(types: !15)
    !15 = !{}
    !16 = !DILocation(line: 2, column: 7, scope: !13)
    !17 = !DILocation(line: 2, column: 11, scope: !13)
    !18 = !DILocation(line: 2, column: 9, scope: !13, atomGroup: 1, atomRank: 2)
    !19 = !DILocation(line: 2, column: 9, scope: !13, atomGroup: 1, atomRank: 1)
    !20 = !DILocation(line: 2, column: 20, scope: !13, atomGroup: 2, atomRank: 2)
    !21 = !DILocation(line: 2, column: 18, scope: !13, atomGroup: 2, atomRank: 1)
    !22 = !DILocation(line: 2, column: 16, scope: !13)
    !23 = !DILocation(line: 3, column: 7, scope: !13)
    !24 = !DILocation(line: 3, column: 11, scope: !13)
    !25 = !DILocation(line: 3, column: 9, scope: !13, atomGroup: 3, atomRank: 2)
    !26 = !DILocation(line: 3, column: 9, scope: !13, atomGroup: 3, atomRank: 1)
    !27 = !DILocation(line: 3, column: 21, scope: !13, atomGroup: 4, atomRank: 2)
    !28 = !DILocation(line: 3, column: 19, scope: !13, atomGroup: 4, atomRank: 1)
    !29 = !DILocation(line: 3, column: 17, scope: !13)
    !30 = !DILocation(line: 4, column: 10, scope: !13, atomGroup: 5, atomRank: 2)
    !31 = !DILocation(line: 4, column: 3, scope: !13, atomGroup: 5, atomRank: 1)
    !32 = distinct !DISubprogram(name: "blend", scope: !1, file: !1, line: 6, type: !14, scopeLine: 6, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
    !33 = !DILocation(line: 7, column: 7, scope: !32)
    !34 = !DILocation(line: 7, column: 11, scope: !32)
    !35 = !DILocation(line: 7, column: 9, scope: !32, atomGroup: 1, atomRank: 2)
    !36 = !DILocation(line: 7, column: 9, scope: !32, atomGroup: 1, atomRank: 1)
    !37 = !DILocation(line: 7, column: 20, scope: !32)
    !38 = !DILocation(line: 7, column: 24, scope: !32)
    !39 = !DILocation(line: 7, column: 22, scope: !32)
    !40 = !DILocation(line: 7, column: 29, scope: !32)
    !41 = !DILocation(line: 7, column: 27, scope: !32)
    !42 = !DILocation(line: 7, column: 33, scope: !32)
    !43 = !DILocation(line: 7, column: 31, scope: !32)
    !44 = !DILocation(line: 7, column: 36, scope: !32)
    !45 = !DILocation(line: 7, column: 43, scope: !32)
    !46 = !DILocation(line: 7, column: 41, scope: !32, atomGroup: 2, atomRank: 2)
    !47 = !DILocation(line: 7, column: 16, scope: !32, atomGroup: 2, atomRank: 1)
    !48 = !DILocation(line: 7, column: 14, scope: !32)
    !49 = !DILocation(line: 8, column: 10, scope: !32, atomGroup: 3, atomRank: 2)
    !50 = !DILocation(line: 8, column: 3, scope: !32, atomGroup: 3, atomRank: 1)

    ;;; branchwise stage {"function":"clamp","runs":[2],"knobs":[],"is_source":false}
    ; ModuleID = 'clamp.c'
    source_filename = "clamp.c"
    target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
    target triple = "x86_64-pc-linux-gnu"

    ; Function Attrs: nounwind uwtable
    define dso_local i32 @clamp(i32 noundef %x, i32 noundef %low, i32 noundef %high) local_unnamed_addr #0 !dbg !13 {
    entry:
      %cmp = icmp slt i32 %x, %low, !dbg !16
      br i1 %cmp, label %if.then, label %if.end, !dbg !17

    if.then:                                          ; preds = %entry
      br label %if.end, !dbg !18

    if.end:                                           ; preds = %if.then, %entry
      %x.addr.0 = phi i32 [ %low, %if.then ], [ %x, %entry ]
      %cmp1 = icmp sgt i32 %x.addr.0, %high, !dbg !19
      br i1 %cmp1, label %if.then2, label %if.end3, !dbg !20

    if.then2:                                         ; preds = %if.end
      br label %if.end3, !dbg !21

    if.end3:                                          ; preds = %if.then2, %if.end
      %x.addr.1 = phi i32 [ %high, %if.then2 ], [ %x.addr.0, %if.end ], !dbg !22
      ret i32 %x.addr.1, !dbg !23
    }

    ; Function Attrs: nounwind uwtable
    define dso_local i32 @blend(i32 noundef %a, i32 noundef %b, i32 noundef %c) local_unnamed_addr #0 !dbg !24 {
    entry:
      %cmp = icmp ult i32 %a, %c, !dbg !25
      br i1 %cmp, label %if.then, label %if.end, !dbg !26

    if.then:                                          ; preds = %entry
      %add = add i32 %b, %a, !dbg !27
      %mul = mul i32 %add, %c, !dbg !28
      %xor = xor i32 %mul, %a, !dbg !29
      %shr = lshr i32 %xor, 2, !dbg !30
      %or = or i32 %shr, %c, !dbg !31
      br label %if.end, !dbg !32

    if.end:                                           ; preds = %if.then, %entry
      %b.addr.0 = phi i32 [ %or, %if.then ], [ %b, %entry ]
      ret i32 %b.addr.0, !dbg !33
    }

    attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

    !llvm.dbg.cu = !{!0}
    !llvm.module.flags = !{!2, !3, !4, !5, !6, !7}
    !llvm.ident = !{!8}
    !llvm.errno.tbaa = !{!9}

    !0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
    !1 = !DIFile(filename: "clamp.c", directory: ".", checksumkind: CSK_MD5, checksum: "0694c1463c2a4184a2974641da9cfa34")
    !2 = !{i32 7, !"Dwarf Version", i32 5}
    !3 = !{i32 2, !"Debug Info Version", i32 3}
    !4 = !{i32 1, !"wchar_size", i32 4}
    !5 = !{i32 8, !"PIC Level", i32 2}
    !6 = !{i32 7, !"PIE Level", i32 2}
    !7 = !{i32 7, !"uwtable", i32 2}
    !8 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
    !9 = !{!10, !10, i64 0}
    !10 = !{!"int", !11, i64 0}
    !11 = !{!"omnipotent char", !12, i64 0}
    !12 = !{!"Simple C/C++ TBAA"}
    !13 = distinct !DISubprogram(name: "clamp", scope: !1, file: !1, line: 1, type: !14, scopeLine: 1, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
    !14 = !DISubroutineType(types: !15)
    !15 = !{}
    !16 = !DILocation(line: 2, column: 9, scope: !13, atomGroup: 1, atomRank: 2)
    !17 = !DILocation(line: 2, column: 9, scope: !13, atomGroup: 1, atomRank: 1)
    !18 = !DILocation(line: 2, column: 16, scope: !13)
    !19 = !DILocation(line: 3, column: 9, scope: !13, atomGroup: 3, atomRank: 2)
    !20 = !DILocation(line: 3, column: 9, scope: !13, atomGroup: 3, atomRank: 1)
    !21 = !DILocation(line: 3, column: 17, scope: !13)
    !22 = !DILocation(line: 0, scope: !13)
    !23 = !DILocation(line: 4, column: 3, scope: !13, atomGroup: 5, atomRank: 1)
    !24 = distinct !DISubprogram(name: "blend", scope: !1, file: !1, line: 6, type: !14, scopeLine: 6, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
    !25 = !DILocation(line: 7, column: 9, scope: !24, atomGroup: 1, atomRank: 2)
    !26 = !DILocation(line: 7, column: 9, scope: !24, atomGroup: 1, atomRank: 1)
    !27 = !DILocation(line: 7, column: 22, scope: !24)
    !28 = !DILocation(line: 7, column: 27, scope: !24)
    !29 = !DILocation(line: 7, column: 31, scope: !24)
    !30 = !DILocation(line: 7, column: 36, scope: !24)
    !31 = !DILocation(line: 7, column: 41, scope: !24, atomGroup: 2, atomRank: 2)
    !32 = !DILocation(line: 7, column: 14, scope: !24)
    !33 = !DILocation(line: 8, column: 3, scope: !24, atomGroup: 3, atomRank: 1)

    ;;; branchwise stage {"function":"blend","runs":[1],"knobs":[],"is_source":false}
    ; ModuleID = 'clamp.c'
    source_filename = "clamp.c"
    target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
    target triple = "x86_64-pc-linux-gnu"

    ; Function Attrs: nounwind uwtable
    define dso_local i32 @clamp(i32 noundef %x, i32 noundef %low, i32 noundef %high) #0 !dbg !13 {
    entry:
      %cmp = icmp slt i32 %x, %low, !dbg !16
      br i1 %cmp, label %if.then, label %if.end, !dbg !17

    if.then:                                          ; preds = %entry
      br label %if.end, !dbg !18

    if.end:                                           ; preds = %if.then, %entry
      %x.addr.0 = phi i32 [ %low, %if.then ], [ %x, %entry ]
      %cmp1 = icmp sgt i32 %x.addr.0, %high, !dbg !19
      br i1 %cmp1, label %if.then2, label %if.end3, !dbg !20

    if.then2:                                         ; preds = %if.end
      br label %if.end3, !dbg !21

    if.end3:                                          ; preds = %if.then2, %if.end
      %x.addr.1 = phi i32 [ %high, %if.then2 ], [ %x.addr.0, %if.end ], !dbg !22
      ret i32 %x.addr.1, !dbg !23
    }

    ; Function Attrs: nounwind uwtable
    define dso_local i32 @blend(i32 noundef %a, i32 noundef %b, i32 noundef %c) #0 !dbg !24 {
    entry:
      %a.addr = alloca i32, align 4
      %b.addr = alloca i32, align 4
      %c.addr = alloca i32, align 4
      store i32 %a, ptr %a.addr, align 4, !tbaa !9
      store i32 %b, ptr %b.addr, align 4, !tbaa !9
      store i32 %c, ptr %c.addr, align 4, !tbaa !9
      %0 = load i32, ptr %a.addr, align 4, !dbg !25, !tbaa !9
      %1 = load i32, ptr %c.addr, align 4, !dbg !26, !tbaa !9
      %cmp = icmp ult i32 %0, %1, !dbg !27
      br i1 %cmp, label %if.then, label %if.end, !dbg !28

    if.then:                                          ; preds = %entry
      %2 = load i32, ptr %b.addr, align 4, !dbg !29, !tbaa !9
      %3 = load i32, ptr %a.addr, align 4, !dbg !30, !tbaa !9
      %add = add i32 %2, %3, !dbg !31
      %4 = load i32, ptr %c.addr, align 4, !dbg !32, !tbaa !9
      %mul = mul i32 %add, %4, !dbg !33
      %5 = load i32, ptr %a.addr, align 4, !dbg !34, !tbaa !9
      %xor = xor i32 %mul, %5, !dbg !35
      %shr = lshr i32 %xor, 2, !dbg !36
      %6 = load i32, ptr %c.addr, align 4, !dbg !37, !tbaa !9
      %or = or i32 %shr, %6, !dbg !38
      store i32 %or, ptr %b.addr, align 4, !dbg !39, !tbaa !9
      br label %if.end, !dbg !40

    if.end:                                           ; preds = %if.then, %entry
      %7 = load i32, ptr %b.addr, align 4, !dbg !41, !tbaa !9
      ret i32 %7, !dbg !42
    }

    attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

    !llvm.dbg.cu = !{!0}
    !llvm.module.flags = !{!2, !3, !4, !5, !6, !7}
    !llvm.ident = !{!8}
    !llvm.errno.tbaa = !{!9}

    !0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
    !1 = !DIFile(filename: "clamp.c", directory: ".", checksumkind: CSK_MD5, checksum: "0694c1463c2a4184a2974641da9cfa34")
    !2 = !{i32 7, !"Dwarf Version", i32 5}
    !3 = !{i32 2, !"Debug Info Version", i32 3}
    !4 = !{i32 1, !"wchar_size", i32 4}
    !5 = !{i32 8, !"PIC Level", i32 2}
    !6 = !{i32 7, !"PIE Level", i32 2}
    !7 = !{i32 7, !"uwtable", i32 2}
    !8 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
    !9 = !{!10, !10, i64 0}
    !10 = !{!"int", !11, i64 0}
    !11 = !{!"omnipotent char", !12, i64 0}
    !12 = !{!"Simple C/C++ TBAA"}
    !13 = distinct !DISubprogram(name: "clamp", scope: !1, file: !1, line: 1, type: !14, scopeLine: 1, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
    !14 = !DISubroutineType(types: !15)
    !15 = !{}
    !16 = !DILocation(line: 2, column: 9, scope: !13, atomGroup: 1, atomRank: 2)
    !17 = !DILocation(line: 2, column: 9, scope: !13, atomGroup: 1, atomRank: 1)
    !18 = !DILocation(line: 2, column: 16, scope: !13)
    !19 = !DILocation(line: 3, column: 9, scope: !13, atomGroup: 3, atomRank: 2)
    !20 = !DILocation(line: 3, column: 9, scope: !13, atomGroup: 3, atomRank: 1)
    !21 = !DILocation(line: 3, column: 17, scope: !13)
    !22 = !DILocation(line: 0, scope: !13)
    !23 = !DILocation(line: 4, column: 3, scope: !13, atomGroup: 5, atomRank: 1)
    !24 = distinct !DISubprogram(name: "blend", scope: !1, file: !1, line: 6, type: !14, scopeLine: 6, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
    !25 = !DILocation(line: 7, column: 7, scope: !24)
    !26 = !DILocation(line: 7, column: 11, scope: !24)
    !27 = !DILocation(line: 7, column: 9, scope: !24, atomGroup: 1, atomRank: 2)
    !28 = !DILocation(line: 7, column: 9, scope: !24, atomGroup: 1, atomRank: 1)
    !29 = !DILocation(line: 7, column: 20, scope: !24)
    !30 = !DILocation(line: 7, column: 24, scope: !24)
    !31 = !DILocation(line: 7, column: 22, scope: !24)
    !32 = !DILocation(line: 7, column: 29, scope: !24)
    !33 = !DILocation(line: 7, column: 27, scope: !24)
    !34 = !DILocation(line: 7, column: 33, scope: !24)
    !35 = !DILocation(line: 7, column: 31, scope: !24)
    !36 = !DILocation(line: 7, column: 36, scope: !24)
    !37 = !DILocation(line: 7, column: 43, scope: !24)
    !38 = !DILocation(line: 7, column: 41, scope: !24, atomGroup: 2, atomRank: 2)
    !39 = !DILocation(line: 7, column: 16, scope: !24, atomGroup: 2, atomRank: 1)
    !40 = !DILocation(line: 7, column: 14, scope: !24)
    !41 = !DILocation(line: 8, column: 10, scope: !24, atomGroup: 3, atomRank: 2)
    !42 = !DILocation(line: 8, column: 3, scope: !24, atomGroup: 3, atomRank: 1)

    ;;; branchwise stage {"function":"blend","runs":[2,3,4,5,6,7,8],"knobs":["speculate-unpredictables=true"],"is_source":false}
    ; ModuleID = 'clamp.c'
    source_filename = "clamp.c"
    target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
    target triple = "x86_64-pc-linux-gnu"

    ; Function Attrs: nounwind uwtable
    define dso_local i32 @clamp(i32 noundef %x, i32 noundef %low, i32 noundef %high) local_unnamed_addr #0 !dbg !13 {
    entry:
      %cmp = icmp slt i32 %x, %low, !dbg !16
      %spec.select = select i1 %cmp, i32 %low, i32 %x, !dbg !17
      %cmp1 = icmp sgt i32 %spec.select, %high, !dbg !18
      %x.addr.1 = select i1 %cmp1, i32 %high, i32 %spec.select, !dbg !19
      ret i32 %x.addr.1, !dbg !20
    }

    ; Function Attrs: nounwind uwtable
    define dso_local i32 @blend(i32 noundef %a, i32 noundef %b, i32 noundef %c) local_unnamed_addr #0 !dbg !21 {
    entry:
      %cmp = icmp ult i32 %a, %c, !dbg !22
      br i1 %cmp, label %if.then, label %if.end, !dbg !23

    if.then:                                          ; preds = %entry
      %add = add i32 %b, %a, !dbg !24
      %mul = mul i32 %add, %c, !dbg !25
      %xor = xor i32 %mul, %a, !dbg !26
      %shr = lshr i32 %xor, 2, !dbg !27
      %or = or i32 %shr, %c, !dbg !28
      br label %if.end, !dbg !29

    if.end:                                           ; preds = %if.then, %entry
      %b.addr.0 = phi i32 [ %or, %if.then ], [ %b, %entry ]
      ret i32 %b.addr.0, !dbg !30
    }

    attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

    !llvm.dbg.cu = !{!0}
    !llvm.module.flags = !{!2, !3, !4, !5, !6, !7}
    !llvm.ident = !{!8}
    !llvm.errno.tbaa = !{!9}

    !0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
    !1 = !DIFile(filename: "clamp.c", directory: ".", checksumkind: CSK_MD5, checksum: "0694c1463c2a4184a2974641da9cfa34")
    !2 = !{i32 7, !"Dwarf Version", i32 5}
    !3 = !{i32 2, !"Debug Info Version", i32 3}
    !4 = !{i32 1, !"wchar_size", i32 4}
    !5 = !{i32 8, !"PIC Level", i32 2}
    !6 = !{i32 7, !"PIE Level", i32 2}
    !7 = !{i32 7, !"uwtable", i32 2}
    !8 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
    !9 = !{!10, !10, i64 0}
    !10 = !{!"int", !11, i64 0}
    !11 = !{!"omnipotent char", !12, i64 0}
    !12 = !{!"Simple C/C++ TBAA"}
    !13 = distinct !DISubprogram(name: "clamp", scope: !1, file: !1, line: 1, type: !14, scopeLine: 1, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
    !14 = !DISubroutineType(types: !15)
    !15 = !{}
    !16 = !DILocation(line: 2, column: 9, scope: !13, atomGroup: 1, atomRank: 2)
    !17 = !DILocation(line: 2, column: 9, scope: !13, atomGroup: 1, atomRank: 1)
    !18 = !DILocation(line: 3, column: 9, scope: !13, atomGroup: 3, atomRank: 2)
    !19 = !DILocation(line: 3, column: 9, scope: !13, atomGroup: 3, atomRank: 1)
    !20 = !DILocation(line: 4, column: 3, scope: !13, atomGroup: 5, atomRank: 1)
    !21 = distinct !DISubprogram(name: "blend", scope: !1, file: !1, line: 6, type: !14, scopeLine: 6, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
    !22 = !DILocation(line: 7, column: 9, scope: !21, atomGroup: 1, atomRank: 2)
    !23 = !DILocation(line: 7, column: 9, scope: !21, atomGroup: 1, atomRank: 1)
    !24 = !DILocation(line: 7, column: 22, scope: !21)
    !25 = !DILocation(line: 7, column: 27, scope: !21)
    !26 = !DILocation(line: 7, column: 31, scope: !21)
    !27 = !DILocation(line: 7, column: 36, scope: !21)
    !28 = !DILocation(line: 7, column: 41, scope: !21, atomGroup: 2, atomRank: 2)
    !29 = !DILocation(line: 7, column: 14, scope: !21)
    !30 = !DILocation(line: 8, column: 3, scope: !21, atomGroup: 3, atomRank: 1)

    ;;; branchwise stage {"function":null,"runs":[],"knobs":[],"is_source":false}
    --- |
      ; ModuleID = 'clamp.c'
      source_filename = "clamp.c"
      target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
      target triple = "x86_64-pc-linux-gnu"
      
      ; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(none) uwtable
      define dso_local noundef i32 @clamp(i32 noundef %x, i32 noundef %low, i32 noundef %high) local_unnamed_addr #0 !dbg !13 {
      entry:
        %spec.select = tail call i32 @llvm.smax.i32(i32 %x, i32 %low), !dbg !16
        %x.addr.1 = tail call i32 @llvm.smin.i32(i32 %spec.select, i32 %high), !dbg !17
        ret i32 %x.addr.1, !dbg !18
      }
      
      ; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(none) uwtable
      define dso_local i32 @blend(i32 noundef %a, i32 noundef %b, i32 noundef %c) local_unnamed_addr #0 !dbg !19 {
      entry:
        %cmp = icmp ult i32 %a, %c, !dbg !20
        br i1 %cmp, label %if.then, label %if.end, !dbg !21
      
      if.then:                                          ; preds = %entry
        %add = add i32 %b, %a, !dbg !22
        %mul = mul i32 %add, %c, !dbg !23
        %xor = xor i32 %mul, %a, !dbg !24
        %shr = lshr i32 %xor, 2, !dbg !25
        %or = or i32 %shr, %c, !dbg !26
        br label %if.end, !dbg !27
      
      if.end:                                           ; preds = %if.then, %entry
        %b.addr.0 = phi i32 [ %or, %if.then ], [ %b, %entry ]
        ret i32 %b.addr.0, !dbg !28
      }
      
      ; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
      declare i32 @llvm.smax.i32(i32, i32) #1
      
      ; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
      declare i32 @llvm.smin.i32(i32, i32) #1
      
      attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
      attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
      
      !llvm.dbg.cu = !{!0}
      !llvm.module.flags = !{!2, !3, !4, !5, !6, !7}
      !llvm.ident = !{!8}
      !llvm.errno.tbaa = !{!9}
      
      !0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
      !1 = !DIFile(filename: "clamp.c", directory: ".", checksumkind: CSK_MD5, checksum: "0694c1463c2a4184a2974641da9cfa34")
      !2 = !{i32 7, !"Dwarf Version", i32 5}
      !3 = !{i32 2, !"Debug Info Version", i32 3}
      !4 = !{i32 1, !"wchar_size", i32 4}
      !5 = !{i32 8, !"PIC Level", i32 2}
      !6 = !{i32 7, !"PIE Level", i32 2}
      !7 = !{i32 7, !"uwtable", i32 2}
      !8 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
      !9 = !{!10, !10, i64 0}
      !10 = !{!"int", !11, i64 0}
      !11 = !{!"omnipotent char", !12, i64 0}
      !12 = !{!"Simple C/C++ TBAA"}
      !13 = distinct !DISubprogram(name: "clamp", scope: !1, file: !1, line: 1, type: !14, scopeLine: 1, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
      !14 = !DISubroutineType(types: !15)
      !15 = !{}
      !16 = !DILocation(line: 2, column: 9, scope: !13, atomGroup: 1, atomRank: 1)
      !17 = !DILocation(line: 3, column: 9, scope: !13, atomGroup: 3, atomRank: 1)
      !18 = !DILocation(line: 4, column: 3, scope: !13, atomGroup: 5, atomRank: 1)
      !19 = distinct !DISubprogram(name: "blend", scope: !1, file: !1, line: 6, type: !14, scopeLine: 6, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
      !20 = !DILocation(line: 7, column: 9, scope: !19, atomGroup: 1, atomRank: 2)
      !21 = !DILocation(line: 7, column: 9, scope: !19, atomGroup: 1, atomRank: 1)
      !22 = !DILocation(line: 7, column: 22, scope: !19)
      !23 = !DILocation(line: 7, column: 27, scope: !19)
      !24 = !DILocation(line: 7, column: 31, scope: !19)
      !25 = !DILocation(line: 7, column: 36, scope: !19)
      !26 = !DILocation(line: 7, column: 41, scope: !19, atomGroup: 2, atomRank: 2)
      !27 = !DILocation(line: 7, column: 14, scope: !19)
      !28 = !DILocation(line: 8, column: 3, scope: !19, atomGroup: 3, atomRank: 1)
    ...
    ---
    name:            clamp
    alignment:       16
    exposesReturnsTwice: false
    legalized:       false
    regBankSelected: false
    selected:        false
    failedISel:      false
    tracksRegLiveness: true
    hasWinCFI:       false
    noPhis:          false
    isSSA:           true
    noVRegs:         false
    hasFakeUses:     false
    callsEHReturn:   false
    callsUnwindInit: false
    hasEHContTarget: false
    hasEHScopes:     false
    hasEHFunclets:   false
    isOutlined:      false
    debugInstrRef:   true
    failsVerification: false
    tracksDebugUserValues: false
    registers:
      - { id: 0, class: gr32, preferred-register: '', flags: [  ] }
      - { id: 1, class: gr32, preferred-register: '', flags: [  ] }
      - { id: 2, class: gr32, preferred-register: '', flags: [  ] }
      - { id: 3, class: gr32, preferred-register: '', flags: [  ] }
      - { id: 4, class: gr32, preferred-register: '', flags: [  ] }
      - { id: 5, class: gr32, preferred-register: '', flags: [  ] }
      - { id: 6, class: gr32, preferred-register: '', flags: [  ] }
    liveins:
      - { reg: '$edi', virtual-reg: '%0' }
      - { reg: '$esi', virtual-reg: '%1' }
      - { reg: '$edx', virtual-reg: '%2' }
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
      maxCallFrameSize: 4294967295
      cvBytesOfCalleeSavedRegisters: 0
      hasOpaqueSPAdjustment: false
      hasVAStart:      false
      hasMustTailInVarArgFunc: false
      hasTailCall:     false
      isCalleeSavedInfoValid: false
      localFrameSize:  0
    fixedStack:      []
    stack:           []
    entry_values:    []
    callSites:       []
    debugValueSubstitutions: []
    constants:       []
    machineFunctionInfo:
      amxProgModel:    None
    body:             |
      bb.0.entry:
        liveins: $edi, $esi, $edx
      
        %2:gr32 = COPY $edx
        %1:gr32 = COPY $esi
        %0:gr32 = COPY $edi
        %3:gr32 = SUB32rr %0, %1, implicit-def $eflags, debug-location !16
        %4:gr32 = CMOV32rr %1, %0, 15, implicit $eflags, debug-location !16
        %5:gr32 = SUB32rr %4, %2, implicit-def $eflags, debug-location !17
        %6:gr32 = CMOV32rr %2, %4, 12, implicit $eflags, debug-location !17
        $eax = COPY %6, debug-location !18
        RET 0, $eax, debug-location !18
    ...
    ---
    name:            blend
    alignment:       16
    exposesReturnsTwice: false
    legalized:       false
    regBankSelected: false
    selected:        false
    failedISel:      false
    tracksRegLiveness: true
    hasWinCFI:       false
    noPhis:          false
    isSSA:           true
    noVRegs:         false
    hasFakeUses:     false
    callsEHReturn:   false
    callsUnwindInit: false
    hasEHContTarget: false
    hasEHScopes:     false
    hasEHFunclets:   false
    isOutlined:      false
    debugInstrRef:   true
    failsVerification: false
    tracksDebugUserValues: false
    registers:
      - { id: 0, class: gr32, preferred-register: '', flags: [  ] }
      - { id: 1, class: gr32, preferred-register: '', flags: [  ] }
      - { id: 2, class: gr32, preferred-register: '', flags: [  ] }
      - { id: 3, class: gr32, preferred-register: '', flags: [  ] }
      - { id: 4, class: gr32, preferred-register: '', flags: [  ] }
      - { id: 5, class: gr32, preferred-register: '', flags: [  ] }
      - { id: 6, class: gr32, preferred-register: '', flags: [  ] }
      - { id: 7, class: gr32, preferred-register: '', flags: [  ] }
      - { id: 8, class: gr32, preferred-register: '', flags: [  ] }
      - { id: 9, class: gr32, preferred-register: '', flags: [  ] }
    liveins:
      - { reg: '$edi', virtual-reg: '%2' }
      - { reg: '$esi', virtual-reg: '%3' }
      - { reg: '$edx', virtual-reg: '%4' }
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
      maxCallFrameSize: 4294967295
      cvBytesOfCalleeSavedRegisters: 0
      hasOpaqueSPAdjustment: false
      hasVAStart:      false
      hasMustTailInVarArgFunc: false
      hasTailCall:     false
      isCalleeSavedInfoValid: false
      localFrameSize:  0
    fixedStack:      []
    stack:           []
    entry_values:    []
    callSites:       []
    debugValueSubstitutions: []
    constants:       []
    machineFunctionInfo:
      amxProgModel:    None
    body:             |
      bb.0.entry:
        successors: %bb.1(0x40000000), %bb.2(0x40000000)
        liveins: $edi, $esi, $edx
      
        %4:gr32 = COPY $edx
        %3:gr32 = COPY $esi
        %2:gr32 = COPY $edi
        %5:gr32 = SUB32rr %2, %4, implicit-def $eflags, debug-location !20
        JCC_1 %bb.2, 3, implicit $eflags, debug-location !21
        JMP_1 %bb.1, debug-location !21
      
      bb.1.if.then:
        successors: %bb.2(0x80000000)
      
        %6:gr32 = ADD32rr %3, %2, implicit-def dead $eflags, debug-location !22
        %7:gr32 = IMUL32rr %6, %4, implicit-def dead $eflags, debug-location !23
        %8:gr32 = XOR32rr %7, %2, implicit-def dead $eflags, debug-location !24
        %9:gr32 = SHR32ri %8, 2, implicit-def dead $eflags, debug-location !25
        %0:gr32 = OR32rr %9, %4, implicit-def dead $eflags, debug-location !26
      
      bb.2.if.end:
        %1:gr32 = PHI %3, %bb.0, %0, %bb.1
        $eax = COPY %1, debug-location !28
        RET 0, $eax, debug-location !28
    ...
