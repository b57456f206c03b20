$ explain --at 9 --no-remedies -- -O2 --target=x86_64-linux-gnu
other_owners.c:9:5: a conditional jump (ja .LBB0_6, one of 2) in sized
  9 | switch (*size) {
    |         ^^^^^
  Decided by simplifycfg: removed its own jump, and left the choice to another test.  [from the code before and after]
  Its test became a case of the switch at other_owners.c:8:13.  [from the compiled code]
    simplifycfg  jump    Removed its own jump, and left the choice to another test.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 22:21 --no-remedies --format json -- -O2 --target=x86_64-linux-gnu -fno-unroll-loops
{"schema":1,"files":[
{"path":"other_owners.c","target":"x86-64","notes":[],"unchecked":[],"branches":[
{"id":"other_owners.c:22:21","path":"other_owners.c","line":22,"column":21,"function":"each","added":false,"copies":[{"symbol":"each","form":"branch","instruction":"jl .LBB1_2","jumps":[{"at":11,"instruction":"jl .LBB1_2","address":null}],"inlined_at":[],"note":null,"decided_by":null,"reason":"It decides whether the loop goes on, which only a jump can do","basis":"blocker","history":[{"pass":"loop-rotate","form":"branch","reason":"Copied the jump. That put the test once before the loop and once at its end","basis":"before-after","decision":null}]}],"remedies":[],"tried":[]}]}]}

