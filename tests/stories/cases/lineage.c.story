$ explain --at 16:24 --no-remedies -- -O2 --target=x86_64-linux-gnu -fno-unroll-loops
lineage.c:16:24: a conditional jump (jne .LBB0_2) in twice
  16 | for (size_t i = 0; i < size; i++) use(i);
     |                    ^^^^^^^^
  It decides whether the loop goes on, which only a jump can do.  [a blocker in the code]
  Besides, loop-rotate copied the jump. That put the test once before the loop and once at its end.  [from the code
  before and after]
    loop-rotate  jump    Copied the jump.
  It is also a conditional jump (je .LBB0_3) in twice
    It decides whether a loop runs, and a select cannot skip a loop.  [a blocker in the code]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu -fno-unroll-loops

$ explain --at 18:24 --no-remedies -- -O2 --target=x86_64-linux-gnu -fno-unroll-loops
lineage.c:18:24: a conditional jump (jne .LBB0_6) in twice
  18 | for (size_t i = 0; i < size; i++) other(i);
     |                    ^^^^^^^^
  It decides whether the loop goes on, which only a jump can do.  [a blocker in the code]
  Besides, loop-rotate copied the jump. That put the test once before the loop and once at its end.  [from the code
  before and after]
  It falls through to line 19, and jumps to line 18.  [from the compiled code]
    loop-rotate  jump    Copied the jump.
  It is also a conditional jump (je .LBB0_7) in twice
    It decides whether a loop runs, and a select cannot skip a loop.  [a blocker in the code]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu -fno-unroll-loops

$ explain --at 23:10 --no-remedies -- -O2 --target=x86_64-linux-gnu
lineage.c:23:13: a conditional jump (jae .LBB1_5) in digits
  23 | while (at < length && value <= 1844674407370955160) value = 10 * value + text[at++];
     |        ^^^^^^^^^^^
  Decided by x86-isel: split its test off again, as a jump of its own. Instruction selection takes jumps to be cheap
  here, and so gives each part of a condition its own.  [from the code before and after]
    simplifycfg  jump    Merged its test into the condition at lineage.c:23:31. The arms cost 2, within the budget of 4,
                         so the branch becomes 1 select.  [two-entry-phi:digits:while.cond@1]
    x86-isel     jump    Split its test off again, as a jump of its own.
  It is also a conditional jump (jle .LBB1_1) in digits
    Decided by loop-rotate: copied the merged condition, and in the copy this test has the jump to itself.  [from the
    code before and after]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 30 --no-remedies -- -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
lineage.c:30:13: a conditional jump (s_cbranch_execnz .LBB2_3) in arms
  30 | if (value >= 0 && weight > limit) {
     |     ^^^^^^^^^^
  It was written as a jump, and it stayed one.  [from the code before and after]
  It is also a conditional jump (s_cbranch_execnz .LBB2_7) in arms
    The back end has laid the ways one after the other, and this jump acts on a mask that its test sets together with
    lineage.c:30:28.  [from the compiled code]
  It is also a conditional jump (s_cbranch_execz .LBB2_2) in arms
    Decided by si-pre-emit-peephole: weighed it and kept the jump. The branch jumps backward, and only a forward branch
    skips a region.  [from the model]
  The test `weight > limit` at 30:28 has a conditional jump (s_cbranch_execnz .LBB2_3) in arms, 3 times
    Decided by simplifycfg: merged its test into the condition at lineage.c:30:13. Besides its condition, land.lhs.true
    has 0 bonus instructions, within the threshold of 1, so one branch tests both conditions.  [from the model]

Compiled by clang 22.1.8 -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib

$ explain --at 39:21 --no-remedies -- -O3 --target=x86_64-linux-gnu -fno-vectorize -fno-unroll-loops
lineage.c:39:21: a conditional jump (jne .LBB3_3) in noisy, 2 times
  39 | for (int i = 0; i < count; i++) {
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

$ explain --at 48:15 --no-remedies --format json -- -O2 --target=x86_64-linux-gnu -mllvm -force-vector-interleave=1 -mllvm -force-vector-width=2
{"schema":1,"files":[
{"path":"lineage.c","target":"x86-64","notes":[],"unchecked":[],"branches":[
{"id":"lineage.c:48:15","path":"lineage.c","line":48,"column":15,"function":"keep","added":false,"copies":[{"symbol":"keep","form":"branch","instruction":"je .LBB4_6","jumps":[{"at":22,"instruction":"je .LBB4_6","address":null}],"inlined_at":[],"note":null,"decided_by":"loop-vectorize","reason":"Copied the jump. The loop was vectorised, but what the test guards is done lane by lane, with a jump for each. LLVM says: \"vectorized loop (vectorization width: 2, interleaved count: 1)\". It decides whether a store in `out[i] = in[i]` at line 48 runs. A select would store always, and LLVM has not proved that to be harmless","basis":"remark","history":[{"pass":"loop-vectorize","form":"branch","reason":"Copied the jump. The loop was vectorised, but what the test guards is done lane by lane, with a jump for each. LLVM says: \"vectorized loop (vectorization width: 2, interleaved count: 1)\"","basis":"remark","decision":null},{"pass":"simplifycfg","form":"branch","reason":"Weighed it and kept the jump. The store at line 48 writes memory, so it cannot move above the branch","basis":"model","decision":"speculate-block:keep:vector.body@8"}]},{"symbol":"keep","form":"branch","instruction":"je .LBB4_8","jumps":[{"at":28,"instruction":"je .LBB4_8","address":null}],"inlined_at":[],"note":null,"decided_by":"loop-vectorize","reason":"Copied the jump. The loop was vectorised, but what the test guards is done lane by lane, with a jump for each. LLVM says: \"vectorized loop (vectorization width: 2, interleaved count: 1)\". It decides whether a store in `out[i] = in[i]` at line 48 runs. A select would store always, and LLVM has not proved that to be harmless. It falls through to line 48, and jumps to line 47","basis":"remark","history":[{"pass":"loop-vectorize","form":"branch","reason":"Copied the jump. The loop was vectorised, but what the test guards is done lane by lane, with a jump for each. LLVM says: \"vectorized loop (vectorization width: 2, interleaved count: 1)\"","basis":"remark","decision":null},{"pass":"simplifycfg","form":"branch","reason":"Weighed it and kept the jump. The store at line 48 writes memory, so it cannot move above the branch","basis":"model","decision":"speculate-block:keep:pred.store.continue@8"}]},{"symbol":"keep","form":"branch","instruction":"jl .LBB4_12","jumps":[{"at":40,"instruction":"jl .LBB4_12","address":null}],"inlined_at":[],"note":null,"decided_by":"loop-vectorize","reason":"It decides whether a store in `out[i] = in[i]` at line 48 runs. A select would store always, and LLVM has not proved that to be harmless. Copied the jump. The loop was vectorised, and a plain loop stays for the turns left over. LLVM says: \"vectorized loop (vectorization width: 2, interleaved count: 1)\". It falls through to line 48, and jumps to line 47","basis":"blocker","history":[{"pass":"loop-vectorize","form":"branch","reason":"Copied the jump. The loop was vectorised, and a plain loop stays for the turns left over. LLVM says: \"vectorized loop (vectorization width: 2, interleaved count: 1)\"","basis":"remark","decision":null},{"pass":"simplifycfg","form":"branch","reason":"Weighed it and kept the jump. The store at line 48 writes memory, so it cannot move above the branch","basis":"model","decision":"speculate-block:keep:for.body@8"}]}],"remedies":[],"tried":[]}]}]}

$ explain --at 52 --function print --no-remedies -- -O2 --target=x86_64-linux-gnu
lineage.c:52:37: no known jump or select in print
  52 | void report(const char *text) { if (text) use(*text); }
     |                                     ^^^^
  Decided by jump-threading: removed the jump. Each way that leads to it settles the test, and now goes straight on.
  [from the code before and after]
    simplifycfg     jump    Weighed it and kept the jump. The call to @use at line 52 is not marked speculatable, so it
                            cannot move above the branch.  [speculate-block:report:entry@8]
    inline          jump    Inlined it into print.
    jump-threading  none    Removed the jump.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 62 --no-remedies --format json -- -O2 --target=x86_64-linux-gnu -mllvm -x86-br-merging-base-cost=-1
{"schema":1,"files":[
{"path":"lineage.c","target":"x86-64","notes":[],"unchecked":[],"branches":[
{"id":"lineage.c:62:3+added","path":"lineage.c","line":62,"column":3,"function":"move","added":true,"copies":[{"symbol":"move","form":"branch","instruction":"jb .LBB7_2","jumps":[{"at":6,"instruction":"jb .LBB7_2","address":null}],"inlined_at":[],"note":null,"decided_by":"loop-vectorize","reason":"Made a jump of it. It helps to decide which turns the vector loop takes, and which a plain loop does. LLVM says: \"vectorized loop (vectorization width: 2, interleaved count: 2)\"","basis":"remark","history":[{"pass":"loop-vectorize","form":"branch","reason":"Made a jump of it. It helps to decide which turns the vector loop takes, and which a plain loop does. LLVM says: \"vectorized loop (vectorization width: 2, interleaved count: 2)\"","basis":"remark","decision":null},{"pass":"x86-isel","form":"branch","reason":"Lowered it to more jumps","basis":"before-after","decision":null}]},{"symbol":"move","form":"branch","instruction":"jb .LBB7_2","jumps":[{"at":10,"instruction":"jb .LBB7_2","address":null}],"inlined_at":[],"note":null,"decided_by":"loop-vectorize","reason":"Made a jump of it. It helps to decide which turns the vector loop takes, and which a plain loop does. LLVM says: \"vectorized loop (vectorization width: 2, interleaved count: 2)\"","basis":"remark","history":[{"pass":"loop-vectorize","form":"branch","reason":"Made a jump of it. It helps to decide which turns the vector loop takes, and which a plain loop does. LLVM says: \"vectorized loop (vectorization width: 2, interleaved count: 2)\"","basis":"remark","decision":null},{"pass":"x86-isel","form":"branch","reason":"Lowered it to more jumps","basis":"before-after","decision":null}]}],"remedies":[],"tried":[]},
{"id":"lineage.c:62:15","path":"lineage.c","line":62,"column":15,"function":"move","added":false,"copies":[{"symbol":"move","form":"branch","instruction":"jne .LBB7_5","jumps":[{"at":24,"instruction":"jne .LBB7_5","address":null}],"inlined_at":[],"note":null,"decided_by":"loop-vectorize","reason":"Added this jump, which has only the line of the written test. It decides whether the vector loop goes on. LLVM says: \"vectorized loop (vectorization width: 2, interleaved count: 2)\"","basis":"remark","history":[{"pass":"loop-vectorize","form":"branch","reason":"Added this jump, which has only the line of the written test. It decides whether the vector loop goes on. LLVM says: \"vectorized loop (vectorization width: 2, interleaved count: 2)\"","basis":"remark","decision":null}]},{"symbol":"move","form":"branch","instruction":"jne .LBB7_7","jumps":[{"at":35,"instruction":"jne .LBB7_7","address":null}],"inlined_at":[],"note":null,"decided_by":"loop-rotate","reason":"It decides whether the loop goes on, which only a jump can do. Copied the jump. That put the test once before the loop and once at its end. It falls through to line 63, and jumps to line 62","basis":"blocker","history":[{"pass":"loop-rotate","form":"branch","reason":"Copied the jump. That put the test once before the loop and once at its end","basis":"before-after","decision":null}]},{"symbol":"move","form":"branch","instruction":"je .LBB7_8","jumps":[{"at":1,"instruction":"je .LBB7_8","address":null}],"inlined_at":[],"note":null,"decided_by":"loop-rotate","reason":"It decides whether a loop runs, and a select cannot skip a loop. Copied the jump. That put the test once before the loop and once at its end. It falls through to line 62, and jumps to line 63","basis":"blocker","history":[{"pass":"loop-rotate","form":"branch","reason":"Copied the jump. That put the test once before the loop and once at its end","basis":"before-after","decision":null}]},{"symbol":"move","form":"branch","instruction":"jne .LBB7_7","jumps":[{"at":26,"instruction":"jne .LBB7_7","address":null}],"inlined_at":[],"note":null,"decided_by":"loop-vectorize","reason":"Added this jump, which has only the line of the written test. It helps to decide which turns the vector loop takes, and which a plain loop does. LLVM says: \"vectorized loop (vectorization width: 2, interleaved count: 2)\"","basis":"remark","history":[{"pass":"loop-vectorize","form":"branch","reason":"Added this jump, which has only the line of the written test. It helps to decide which turns the vector loop takes, and which a plain loop does. LLVM says: \"vectorized loop (vectorization width: 2, interleaved count: 2)\"","basis":"remark","decision":null}]}],"remedies":[],"tried":[]}]}]}

$ branches --function inside -- -O3 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib
lineage.c:68:21: none    in inside
  68 | for (int i = 0; i < 2; i++) {
     |                 ^^^^^
lineage.c:70:11: jump    in inside (2 copies: 2 jump)
  70 | if (b >= 0 && a >= 0 && b < 19 && a < 19) out[i] = in[b * 19 + a]; else out[i] = 0;
     |     ^^^^^^
lineage.c:70:21: jump    in inside (2 copies: 2 jump)
  70 | if (b >= 0 && a >= 0 && b < 19 && a < 19) out[i] = in[b * 19 + a]; else out[i] = 0;
     |               ^^^^^^
lineage.c:70:31: jump    in inside (2 copies: 2 jump)
  70 | if (b >= 0 && a >= 0 && b < 19 && a < 19) out[i] = in[b * 19 + a]; else out[i] = 0;
     |                         ^^^^^^
lineage.c:70:41: jump    in inside (2 copies: 2 jump)
  70 | if (b >= 0 && a >= 0 && b < 19 && a < 19) out[i] = in[b * 19 + a]; else out[i] = 0;
     |                                   ^^^^^^

