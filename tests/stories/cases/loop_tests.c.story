$ explain --at 8 --no-remedies -- -O2 --target=x86_64-linux-gnu
loop_tests.c:8:13: a conditional jump (jle .LBB0_7) in scale
  8 | if (count == 0) return;
    |     ^^^^^^^^^^
  Its test is a part of the jump at loop_tests.c:10:23.  [from the compiled code]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 10 --no-remedies --format json -- -O2 --target=x86_64-linux-gnu
{"schema":1,"files":[
{"path":"loop_tests.c","target":"x86-64","notes":[],"unchecked":[],"branches":[
{"id":"loop_tests.c:10:3+added","path":"loop_tests.c","line":10,"column":3,"function":"scale","added":true,"copies":[{"symbol":"scale","form":"branch","instruction":"jne .LBB0_3","jumps":[{"at":3,"instruction":"jne .LBB0_3","address":null}],"inlined_at":[],"note":null,"decided_by":"loop-unroll","reason":"Made a jump of it. It helps to share the turns out between the unrolled loop and the code for those left over","basis":"before-after","history":[{"pass":"loop-unroll","form":"branch","reason":"Made a jump of it. It helps to share the turns out between the unrolled loop and the code for those left over","basis":"before-after","decision":null}]}],"remedies":[],"tried":[]},
{"id":"loop_tests.c:10:23","path":"loop_tests.c","line":10,"column":23,"function":"scale","added":false,"copies":[{"symbol":"scale","form":"branch","instruction":"jne .LBB0_4","jumps":[{"at":29,"instruction":"jne .LBB0_4","address":null}],"inlined_at":[],"note":null,"decided_by":"loop-unroll","reason":"Added this jump, which has only the line of the written test. It decides whether the unrolled loop goes on, by a counter of its own","basis":"before-after","history":[{"pass":"loop-unroll","form":"branch","reason":"Added this jump, which has only the line of the written test. It decides whether the unrolled loop goes on, by a counter of its own","basis":"before-after","decision":null}]},{"symbol":"scale","form":"branch","instruction":"jle .LBB0_7","jumps":[{"at":1,"instruction":"jle .LBB0_7","address":null}],"inlined_at":[],"note":"It shares its jump with loop_tests.c:8:13","decided_by":"loop-rotate","reason":"It decides whether a loop runs, and a select cannot skip a loop. Copied the jump. That put the test once before the loop and once at its end. It falls through to line 10, and jumps to line 15","basis":"blocker","history":[{"pass":"loop-rotate","form":"branch","reason":"Copied the jump. That put the test once before the loop and once at its end","basis":"before-after","decision":null},{"pass":"simplifycfg","form":"branch","reason":"Merged its test into the condition at loop_tests.c:8:13. Besides its condition, for.cond.preheader has 0 bonus instructions, within the threshold of 1, so one branch tests both conditions","basis":"model","decision":"common-dest:scale:for.cond.preheader@5"}]},{"symbol":"scale","form":"branch","instruction":"je .LBB0_7","jumps":[{"at":31,"instruction":"je .LBB0_7","address":null}],"inlined_at":[],"note":null,"decided_by":"loop-unroll","reason":"Added this jump, which has only the line of the written test. It helps to share the turns out between the unrolled loop and the code for those left over. It falls through to line 11, and jumps to line 15","basis":"before-after","history":[{"pass":"loop-unroll","form":"branch","reason":"Added this jump, which has only the line of the written test. It helps to share the turns out between the unrolled loop and the code for those left over","basis":"before-after","decision":null}]}],"remedies":[],"tried":[]}]}]}

$ explain --at 29 --no-remedies -- -O2 --target=x86_64-linux-gnu
loop_tests.c:29:17: a conditional jump (js .LBB1_9) in subtract
  29 | while (borrow != 0) {
     |        ^^^^^^^^^^^
  It decides whether the loop goes on, which only a jump can do.  [a blocker in the code]
  Besides, loop-rotate copied the jump. That put the test once before the loop and once at its end.  [from the code
  before and after]
    loop-rotate  jump    Copied the jump.
  It is also a conditional jump (jns .LBB1_10) in subtract
    It decides whether a loop runs, and a select cannot skip a loop.  [a blocker in the code]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 41 --no-remedies -- -O2 --target=x86_64-linux-gnu
loop_tests.c:41:17: neither a jump nor a select in first
  41 | case ' ': if (skips) while (text[at] == ' ') at++;
     |               ^^^^^
  Decided by ipsccp: removed the jump.  [from the code before and after]
    ipsccp  none    Removed the jump.
  The test `text[at] == ' '` at 41:40 has neither a jump nor a select in first
    Decided by ipsccp: removed the jump.  [from the code before and after]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

