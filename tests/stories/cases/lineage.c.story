$ explain --at 15:24 --no-remedies -- -O2 --target=x86_64-linux-gnu -fno-unroll-loops
lineage.c:15:24: a conditional jump (jne .LBB0_2) in twice
  15 | for (size_t i = 0; i < size; i++) use(i);
     |                    ^^^^^^^^
  It decides whether the loop goes on, which only a jump can do.  [a blocker in the code]
  Besides, loop-rotate copied the jump. That put the test once before the loop and once at its end.  [from the code
  before and after]
    loop-rotate  jump    Copied the jump.
  It is also a conditional jump (je .LBB0_3) in twice
    It decides whether a loop runs, and a select cannot skip a loop.  [a blocker in the code]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu -fno-unroll-loops

$ explain --at 17:24 --no-remedies -- -O2 --target=x86_64-linux-gnu -fno-unroll-loops
lineage.c:17:24: a conditional jump (jne .LBB0_6) in twice
  17 | for (size_t i = 0; i < size; i++) other(i);
     |                    ^^^^^^^^
  It decides whether the loop goes on, which only a jump can do.  [a blocker in the code]
  Besides, loop-rotate copied the jump. That put the test once before the loop and once at its end.  [from the code
  before and after]
  It falls through to line 18, and jumps to line 17.  [from the compiled code]
    loop-rotate  jump    Copied the jump.
  It is also a conditional jump (je .LBB0_7) in twice
    It decides whether a loop runs, and a select cannot skip a loop.  [a blocker in the code]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu -fno-unroll-loops

$ explain --at 22:10 --no-remedies -- -O2 --target=x86_64-linux-gnu
lineage.c:22:13: a conditional jump (jae .LBB1_5) in digits
  22 | while (at < length && value <= 1844674407370955160) value = 10 * value + text[at++];
     |        ^^^^^^^^^^^
  Decided by x86-isel: split its test off again, as a jump of its own. Instruction selection takes jumps to be cheap
  here, and so gives each part of a condition its own.  [from the code before and after]
    simplifycfg  jump    Merged its test into the condition at lineage.c:22:31. The arms cost 2, within the budget of 4,
                         so the branch becomes 1 select.  [two-entry-phi:digits:while.cond@1]
    x86-isel     jump    Split its test off again, as a jump of its own.
  It is also a conditional jump (jle .LBB1_1) in digits
    Decided by loop-rotate: copied the merged condition, and in the copy this test has the jump to itself.  [from the
    code before and after]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 29 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
lineage.c:29:13: a conditional jump (s_cbranch_execnz .LBB2_3) in arms
  29 | if (value >= 0 && weight > limit) {
     |     ^^^^^^^^^^
  It decides whether a loop runs, and a select cannot skip a loop.  [a blocker in the code]
  It is also a conditional jump (s_cbranch_execnz .LBB2_7) in arms
    The back end made several jumps of it, in a pass that is not known.  [from the compiled code]
  It is also a conditional jump (s_cbranch_execz .LBB2_2) in arms
    Decided by si-pre-emit-peephole: weighed it and kept the jump. The branch jumps backward to bb.10, and only a
    forward branch skips a region.  [from the model]
  The test `weight > limit` at 29:28 has a conditional jump (s_cbranch_execnz .LBB2_3) in arms, 3 times
    Decided by simplifycfg: merged its test into the condition at lineage.c:29:13. Besides its condition, land.lhs.true
    has 0 bonus instructions, within the threshold of 1, so one branch tests both conditions.  [from the model]

Compiled by clang 22.1.8 -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

$ explain --at 38:21 --no-remedies -- -O3 --target=x86_64-linux-gnu -fno-vectorize -fno-unroll-loops
lineage.c:38:21: a conditional jump (jne .LBB3_3) in noisy, 2 times
  38 | for (int i = 0; i < count; i++) {
     |                 ^^^^^^^^^
  It decides whether the loop goes on, which only a jump can do.  [a blocker in the code]
  Besides, simple-loop-unswitch copied the jump. The loop was copied for each outcome of a test that it does not change.
  [from the code before and after]
    The first of them:
    loop-rotate           jump    Copied the jump. That put the test once before the loop and once at its end.
    simple-loop-unswitch  jump    Copied the jump.
  It is also a conditional jump (jle .LBB3_7) in noisy
    It decides whether a loop runs, and a select cannot skip a loop.  [a blocker in the code]

Compiled by clang 22.1.8 -O3 --target=x86_64-linux-gnu -fno-vectorize -fno-unroll-loops

$ explain --at 47:15 --no-remedies --format json -- -O2 --target=x86_64-linux-gnu -mllvm -force-vector-interleave=1 -mllvm -force-vector-width=2
{"schema":1,"files":[
{"path":"lineage.c","target":"x86-64","notes":[],"unchecked":[],"branches":[
{"id":"lineage.c:47:15","path":"lineage.c","line":47,"column":15,"function":"keep","added":false,"copies":[{"symbol":"keep","form":"branch","instruction":"je .LBB4_6","jumps":[{"at":22,"instruction":"je .LBB4_6","address":null}],"inlined_at":[],"note":null,"decided_by":"loop-vectorize","reason":"Copied the jump. The loop was vectorised, but what the test guards is done lane by lane, with a jump for each. LLVM says: \"vectorized loop (vectorization width: 2, interleaved count: 1)\". It decides whether a store in `out[i] = in[i]` at line 47 runs. A select would store always, and LLVM has not proved that to be harmless","basis":"remark","history":[{"pass":"loop-vectorize","form":"branch","reason":"Copied the jump. The loop was vectorised, but what the test guards is done lane by lane, with a jump for each. LLVM says: \"vectorized loop (vectorization width: 2, interleaved count: 1)\"","basis":"remark","decision":null},{"pass":"simplifycfg","form":"branch","reason":"Weighed it and kept the jump. The store at line 47 writes memory, so it cannot move above the branch","basis":"model","decision":"speculate-block:keep:vector.body@8"}]},{"symbol":"keep","form":"branch","instruction":"je .LBB4_8","jumps":[{"at":28,"instruction":"je .LBB4_8","address":null}],"inlined_at":[],"note":null,"decided_by":"loop-vectorize","reason":"Copied the jump. The loop was vectorised, but what the test guards is done lane by lane, with a jump for each. LLVM says: \"vectorized loop (vectorization width: 2, interleaved count: 1)\". It decides whether a store in `out[i] = in[i]` at line 47 runs. A select would store always, and LLVM has not proved that to be harmless. It falls through to line 47, and jumps to line 46","basis":"remark","history":[{"pass":"loop-vectorize","form":"branch","reason":"Copied the jump. The loop was vectorised, but what the test guards is done lane by lane, with a jump for each. LLVM says: \"vectorized loop (vectorization width: 2, interleaved count: 1)\"","basis":"remark","decision":null},{"pass":"simplifycfg","form":"branch","reason":"Weighed it and kept the jump. The store at line 47 writes memory, so it cannot move above the branch","basis":"model","decision":"speculate-block:keep:pred.store.continue@8"}]},{"symbol":"keep","form":"branch","instruction":"jl .LBB4_12","jumps":[{"at":40,"instruction":"jl .LBB4_12","address":null}],"inlined_at":[],"note":null,"decided_by":"loop-vectorize","reason":"It decides whether a store in `out[i] = in[i]` at line 47 runs. A select would store always, and LLVM has not proved that to be harmless. Copied the jump. The loop was vectorised, and a plain loop stays for the turns left over. LLVM says: \"vectorized loop (vectorization width: 2, interleaved count: 1)\". It falls through to line 47, and jumps to line 46","basis":"blocker","history":[{"pass":"loop-vectorize","form":"branch","reason":"Copied the jump. The loop was vectorised, and a plain loop stays for the turns left over. LLVM says: \"vectorized loop (vectorization width: 2, interleaved count: 1)\"","basis":"remark","decision":null},{"pass":"simplifycfg","form":"branch","reason":"Weighed it and kept the jump. The store at line 47 writes memory, so it cannot move above the branch","basis":"model","decision":"speculate-block:keep:for.body@8"}]}],"remedies":[],"tried":[]}]}]}

$ explain --at 51 --function print --no-remedies -- -O2 --target=x86_64-linux-gnu
lineage.c:51:37: neither a jump nor a select in print
  51 | void report(const char *text) { if (text) use(*text); }
     |                                     ^^^^
  Decided by jump-threading: removed the jump. Each way that leads to it settles the test, and now goes straight on.
  [from the code before and after]
    simplifycfg     jump    Weighed it and kept the jump. The call to @use at line 51 is not marked speculatable, so it
                            cannot move above the branch.  [speculate-block:report:entry@8]
    inline          jump    Inlined it into print.
    jump-threading  none    Removed the jump.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 61:3 --no-remedies --format json -- -O2 --target=x86_64-linux-gnu
{"schema":1,"files":[
{"path":"lineage.c","target":"x86-64","notes":[],"unchecked":[],"branches":[
{"id":"lineage.c:61:3+added","path":"lineage.c","line":61,"column":3,"function":"add","added":true,"copies":[{"symbol":"add","form":"branch","instruction":"jb .LBB7_2","jumps":[{"at":4,"instruction":"jb .LBB7_2","address":null}],"inlined_at":[],"note":null,"decided_by":"loop-vectorize","reason":"Made a jump of it. It helps to share the turns out between the vector loop and a plain loop for those left over. LLVM says: \"vectorized loop (vectorization width: 4, interleaved count: 2)\"","basis":"remark","history":[{"pass":"loop-vectorize","form":"branch","reason":"Made a jump of it. It helps to share the turns out between the vector loop and a plain loop for those left over. LLVM says: \"vectorized loop (vectorization width: 4, interleaved count: 2)\"","basis":"remark","decision":null}]},{"symbol":"add","form":"branch","instruction":"je .LBB7_5","jumps":[{"at":14,"instruction":"je .LBB7_5","address":null}],"inlined_at":[],"note":null,"decided_by":"loop-vectorize","reason":"Made a jump of it. It helps to share the turns out between the vector loop and a plain loop for those left over. LLVM says: \"vectorized loop (vectorization width: 4, interleaved count: 2)\"","basis":"remark","history":[{"pass":"loop-vectorize","form":"branch","reason":"Made a jump of it. It helps to share the turns out between the vector loop and a plain loop for those left over. LLVM says: \"vectorized loop (vectorization width: 4, interleaved count: 2)\"","basis":"remark","decision":null}]},{"symbol":"add","form":"branch","instruction":"je .LBB7_11","jumps":[{"at":19,"instruction":"je .LBB7_11","address":null}],"inlined_at":[],"note":null,"decided_by":"loop-unroll","reason":"Made a jump of it. It helps to share the turns out between the unrolled loop and the code for those left over","basis":"before-after","history":[{"pass":"loop-unroll","form":"branch","reason":"Made a jump of it. It helps to share the turns out between the unrolled loop and the code for those left over","basis":"before-after","decision":null}]},{"symbol":"add","form":"branch","instruction":"ja .LBB7_13","jumps":[{"at":29,"instruction":"ja .LBB7_13","address":null}],"inlined_at":[],"note":null,"decided_by":"loop-unroll","reason":"Made a jump of it. It helps to share the turns out between the unrolled loop and the code for those left over. It falls through to line 61, and jumps to line 62","basis":"before-after","history":[{"pass":"loop-unroll","form":"branch","reason":"Made a jump of it. It helps to share the turns out between the unrolled loop and the code for those left over","basis":"before-after","decision":null}]}],"remedies":[],"tried":[]}]}]}

