$ explain --at 65 --no-remedies --format json -- -O2 --target=riscv64-linux-gnu
{"schema":1,"files":[
{"path":"loops.c","target":"riscv64","notes":[],"unchecked":[],"branches":[
{"id":"loops.c:65:16","path":"loops.c","line":65,"column":16,"function":"twice","added":false,"copies":[{"symbol":"twice","form":"branch","instruction":"blt a2, a1, .LBB9_2","jumps":[{"at":10,"instruction":"blt a2, a1, .LBB9_2","address":null}],"inlined_at":[],"note":null,"decided_by":"finalize-isel","reason":"Turned the select into a jump. LLVM has no instruction on this processor that picks an integer of 32 bits by this test","basis":"before-after","history":[{"pass":"loop-unroll-full","form":"branch","reason":"Copied the jump. A loop round it was unrolled or peeled","basis":"before-after","decision":null},{"pass":"simplifycfg","form":"select","reason":"Turned the jump into a select. The block is empty, so the branch becomes 1 select","basis":"model","decision":"speculate-block:twice:entry@6"},{"pass":"finalize-isel","form":"branch","reason":"Turned the select into a jump. LLVM has no instruction on this processor that picks an integer of 32 bits by this test","basis":"before-after","decision":null}]},{"symbol":"twice","form":"branch","instruction":"blt a0, a1, .LBB9_4","jumps":[{"at":15,"instruction":"blt a0, a1, .LBB9_4","address":null}],"inlined_at":[],"note":null,"decided_by":"loop-unroll-full","reason":"It decides whether a division in `level / parts` at line 66 runs. A select would divide always, and LLVM has not proved that it cannot trap. Copied the jump. A loop round it was unrolled or peeled. It falls through to line 66, and jumps to line 67","basis":"blocker","history":[{"pass":"loop-unroll-full","form":"branch","reason":"Copied the jump. A loop round it was unrolled or peeled","basis":"before-after","decision":null},{"pass":"simplifycfg","form":"branch","reason":"Weighed it and kept the jump. %div.1 (sdiv) at line 66 has a divisor that is no constant, so it cannot move above the branch","basis":"model","decision":"two-entry-phi:twice:entry@8"}]}],"remedies":[],"tried":[]}]}]}

$ explain --at 17 --no-remedies -- -O2 --target=x86_64-linux-gnu
loops.c:17:21: a conditional jump (je .LBB0_21) in keep_large
  17 | for (int i = 0; i < count; i++)
     |                 ^^^^^^^^^
  Decided by loop-vectorize: added this jump, which has only the line of the written test. It decides whether the vector
  loop goes on. LLVM says: "vectorized loop (vectorization width: 4, interleaved count: 2)".  [LLVM's remark]
    loop-vectorize  jump    Added this jump, which has only the line of the written test.
  It is also a conditional jump (je .LBB0_25) in keep_large
    It decides whether the loop goes on, which only a jump can do.  [a blocker in the code]
  It is also a conditional jump (jle .LBB0_25) in keep_large
    It decides whether a loop runs, and a select cannot skip a loop.  [a blocker in the code]
  Its other copies are: 1 jump.
  At 17:3, the compiler added a conditional jump (jae .LBB0_3) in keep_large
    Decided by loop-vectorize: made a jump of it. It helps to decide which turns the vector loop takes, and which a
    plain loop does. LLVM says: "vectorized loop (vectorization width: 4, interleaved count: 2)".  [LLVM's remark]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 18 -- -O2 --target=x86_64-linux-gnu
loops.c:18:15: a conditional jump (je .LBB0_6) in keep_large, 8 times
  18 | if (in[i] > 9) out[i] = in[i] + 1;
     |     ^^^^^^^^^
  Decided by loop-vectorize: copied the jump. The loop was vectorised, but what the test guards is done lane by lane,
  with a jump for each. LLVM says: "vectorized loop (vectorization width: 4, interleaved count: 2)".  [LLVM's remark]
  It decides whether a store in `out[i] = in[i] + 1` at line 18 runs. A select would store always, and LLVM has not
  proved that to be harmless.  [a blocker in the code]
    loop-vectorize  jump    Copied the jump.
    simplifycfg     jump    Weighed it and kept the jump. The store at line 18 writes memory, so it cannot move above
                            the branch.  [speculate-block:keep_large:vector.body@8]
  It is also a conditional jump (jl .LBB0_24) in keep_large
    It decides whether a store in `out[i] = in[i] + 1` at line 18 runs. A select would store always, and LLVM has not
    proved that to be harmless.  [a blocker in the code]
  change   Compile with -mavx2
           Compiled so, it has 1 jump where it had 9. In keep_large: instructions 92 to 69, jumps 14 to 10. It also
           changes 1 other function: instructions -16, jumps +0. The program then needs a processor with AVX2.
  change   Compile with -mllvm -force-vector-width=1 -mllvm -force-vector-interleave=1
           Compiled so, it has 4 jumps where it had 9. In keep_large: instructions 92 to 33, jumps 14 to 7. It also
           changes 1 other function: instructions -15, jumps +1.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 23 --no-remedies -- -O2 --target=x86_64-linux-gnu
loops.c:23:15: a conditional jump (jl .LBB1_8) in shape
  23 | if (value > 9) value = (value * value + 3) * value ^ (value >> 2) * 5;
     |     ^^^^^^^^^
  Decided by simplifycfg: weighed it and kept the jump. The arms cost 6, over the budget of 4.  [from the model]
  It falls through to line 23, and jumps to line 24.  [from the compiled code]
    simplifycfg  jump    Weighed it and kept the jump.  [two-entry-phi:shape:for.body@8]
  It is also a select and no jump (pandn %xmm4, %xmm3) in shape
    Decided by loop-vectorize: made a select of its test, beside the jump. In the vector loop both ways run, and a mask
    picks for each lane. LLVM says: "vectorized loop (vectorization width: 4, interleaved count: 1)".  [LLVM's remark]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 28 --no-remedies -- -O2 --target=x86_64-linux-gnu
loops.c:28:21: a conditional jump (jne .LBB2_2) in each
  28 | for (int i = 0; i < count; i++) use(i);
     |                 ^^^^^^^^^
  It decides whether the loop goes on, which only a jump can do.  [a blocker in the code]
  Besides, loop-rotate copied the jump. That put the test once before the loop and once at its end.  [from the code
  before and after]
    loop-rotate  jump    Copied the jump.
  It is also a conditional jump (jle .LBB2_4) in each
    It decides whether a loop runs, and a select cannot skip a loop.  [a blocker in the code]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 31 --no-remedies -- -O3 --target=x86_64-linux-gnu
loops.c:31:21: a conditional jump (jne .LBB3_3) in noisy, 2 times
  31 | for (int i = 0; i < count; i++) {
     |                 ^^^^^^^^^
  It decides whether the loop goes on, which only a jump can do.  [a blocker in the code]
  Besides, simple-loop-unswitch copied the jump. The loop was copied for each outcome of a test that it does not change.
  [from the code before and after]
    The first of them:
    loop-rotate           jump    Copied the jump. That put the test once before the loop and once at its end.
    simple-loop-unswitch  jump    Copied the jump.
  It is also a conditional jump (jne .LBB3_7) in noisy
    Decided by loop-vectorize: added this jump, which has only the line of the written test. It decides whether the
    vector loop goes on. LLVM says: "vectorized loop (vectorization width: 4, interleaved count: 2)".  [LLVM's remark]
  It is also a conditional jump (jle .LBB3_11) in noisy
    It decides whether a loop runs, and a select cannot skip a loop.  [a blocker in the code]
  Its other copies are: 1 jump.
  At 31:3, the compiler added a conditional jump (jae .LBB3_6) in noisy
    Decided by loop-vectorize: made a jump of it. It helps to decide which turns the vector loop takes, and which a
    plain loop does. LLVM says: "vectorized loop (vectorization width: 4, interleaved count: 2)".  [LLVM's remark]

Compiled by clang 22.1.8 -O3 --target=x86_64-linux-gnu

$ explain --at 33 -- -O2 --target=x86_64-linux-gnu
loops.c:33:9: a conditional jump (je .LBB3_4) in noisy
  33 | if (is_loud) use(i);
     |     ^^^^^^^
  It decides whether the call of `use` at line 33 runs. A select would run it always, and LLVM must take it to have
  effects.  [a blocker in the code]
  The loop round it does not change its test, but was not unswitched: LLVM copies a loop for each outcome only at -O3.
  [from the compiled code]
  It falls through to line 33, and jumps to line 31.  [from the compiled code]
    simplifycfg  jump    Weighed it and kept the jump. The call to @use at line 33 is not marked speculatable, so it
                         cannot move above the branch.  [speculate-block:noisy:for.body@8]
  change   Compile with -O3
           Compiled so, its jump stands before the loop. In noisy: instructions 27 to 48, jumps 3 to 7. It also changes
           3 other functions: instructions +16, jumps +10.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 38 -- -O3 --target=x86_64-linux-gnu
loops.c:38:9: a conditional jump (je .LBB4_4) in chosen
  38 | use(is_high ? high : i);
     |     ^^^^^^^
  Decided by simple-loop-unswitch: turned the select into a jump. The loop does not change its test, so the loop was
  unswitched: there is a copy for each outcome, and a jump before them picks one.  [from the code before and after]
    simplifycfg           select  Turned the jump into a select. The arms cost 2, within the budget of 4, so the branch
                                  becomes 1 select.  [two-entry-phi:chosen:for.body@1]
    simple-loop-unswitch  jump    Turned the select into a jump.
  change   Compile with -mllvm -unswitch-threshold=0
           Compiled so, it has a select and no jump. In chosen: instructions still 24, jumps 4 to 2. It also changes 2
           other functions: instructions -17, jumps -6.

Compiled by clang 22.1.8 -O3 --target=x86_64-linux-gnu

$ explain --at 42 --no-remedies -- -O2 --target=x86_64-linux-gnu
loops.c:42:9: a conditional jump (je .LBB5_2) in thrice, 3 times
  42 | if (items[i]) use(i);
     |     ^^^^^^^^
  It decides whether the call of `use` at line 42 runs. A select would run it always, and LLVM must take it to have
  effects.  [a blocker in the code]
  Besides, loop-unroll-full copied the jump. A loop round it was unrolled or peeled.  [from the code before and after]
    loop-unroll-full  jump    Copied the jump.
    simplifycfg       jump    Weighed it and kept the jump. The call to @use at line 42 is not marked speculatable, so
                              it cannot move above the branch.  [speculate-block:thrice:entry@8]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 46 --no-remedies -- -O2 --target=x86_64-linux-gnu
loops.c:46:22: a conditional jump (jne .LBB6_9) in hash
  46 | for (long i = 0; i < count; i++)
     |                  ^^^^^^^^^
  Decided by loop-unroll: added this jump, which has only the line of the written test. It decides whether the unrolled
  loop goes on, by a counter of its own.  [from the code before and after]
    loop-unroll  jump    Added this jump, which has only the line of the written test.
  It is also a conditional jump (jne .LBB6_6) in hash
    Decided by loop-unroll: added this jump, which has only the line of the written test. It counts the turns that the
    unrolled loop leaves over.  [from the code before and after]
  It is also a conditional jump (jle .LBB6_1) in hash
    It decides whether a loop runs, and a select cannot skip a loop.  [a blocker in the code]
  Its other copies are: 1 jump.
  At 46:3, the compiler added a conditional jump (jae .LBB6_8) in hash
    Decided by loop-unroll: made a jump of it. It helps to share the turns out between the unrolled loop and the code
    for those left over.  [from the code before and after]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 52 --no-remedies -- -O2 --target=x86_64-linux-gnu
loops.c:52:11: a select and no jump (cmovel %esi, %eax) in thrice_picked, 3 times
  52 | sum = items[i] ? sum * 3 : sum;
     |       ^^^^^^^^
  Decided by simplifycfg: turned the jump into a select. The arms cost 3, within the budget of 4, so the branch becomes
  1 select.  [from the model]
    simplifycfg          select  Turned the jump into a select.  [two-entry-phi:thrice_picked:for.body@1]
    loop-unroll-full     select  Copied the select.
    x86-cmov-conversion  select  Weighed it and kept the select. It is in no loop and loads nothing, so it stays a cmov.
                                 [cmov:thrice_picked:%5]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 58 --no-remedies -- -O3 --target=x86_64-linux-gnu
loops.c:58:15: a conditional jump (jle .LBB8_6) in gated
  58 | level > 3) use(i);
     | ^^^^^^^^^
  Decided by simple-loop-unswitch: split its test off again, as a jump of its own. The loop does not change its test, so
  the loop was unswitched: there is a copy for each outcome, and a jump before them picks one.  [from the code before
  and after]
    simplifycfg           jump    Merged its test into the condition at loops.c:57:11. Besides its condition,
                                  land.lhs.true has 1 bonus instruction, within the threshold of 1, so one branch tests
                                  both conditions.  [common-dest:gated:land.lhs.true@1]
    simple-loop-unswitch  jump    Split its test off again, as a jump of its own.

Compiled by clang 22.1.8 -O3 --target=x86_64-linux-gnu

$ explain --at 65 --no-remedies -- -O2 --target=riscv64-linux-gnu
loops.c:65:16: a conditional jump (blt a2, a1, .LBB9_2) in twice
  65 | if (poll() > 3)
     |     ^^^^^^^^^^
  Decided by finalize-isel: turned the select into a jump. LLVM has no instruction on this processor that picks an
  integer of 32 bits by this test.  [from the code before and after]
    loop-unroll-full  jump    Copied the jump. A loop round it was unrolled or peeled.
    simplifycfg       select  Turned the jump into a select. The block is empty, so the branch becomes 1 select.
                              [speculate-block:twice:entry@6]
    finalize-isel     jump    Turned the select into a jump.
  It is also a conditional jump (blt a0, a1, .LBB9_4) in twice
    It decides whether a division in `level / parts` at line 66 runs. A select would divide always, and LLVM has not
    proved that it cannot trap.  [a blocker in the code]

Compiled by clang 22.1.8 -O2 --target=riscv64-linux-gnu

