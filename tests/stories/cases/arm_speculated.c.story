$ explain --at 4 -- -O2 --target=x86_64-linux-gnu
arm_speculated.c:4:13: a select and no jump (cmovgel %esi, %eax) in bonus
  4 | if (level > 3) score += level;
    |     ^^^^^^^^^
  Decided by simplifycfg: turned the jump into a select. The block's one instruction, %add (add) at line 4, costs 1 of
  2, so the branch becomes 1 select.  [from the model]
    simplifycfg          select  Turned the jump into a select.  [speculate-block:bonus:entry@2]
    x86-cmov-conversion  select  Weighed it and kept the select. It is in no loop and loads nothing, so it stays a cmov.
                                 [cmov:bonus:%4]
  change   Write at line 4: if (__builtin_expect(level > 3, 1)) score += level;
           Compiled so, it has a conditional jump. In bonus: instructions 5 to 8, jumps 0 to 1. The hint asserts that
           the test holds 99.95% of the time.
  change   Write at line 4: if (__builtin_expect(level > 3, 0)) score += level;
           Compiled so, it has a conditional jump. In bonus: instructions 5 to 6, jumps 0 to 1. The hint asserts that
           the test fails 99.95% of the time.
  change   Write at line 4: if (level > 3) { __asm__ volatile(""); score += level; }
           Compiled so, it has a conditional jump. In bonus: instructions still 5, jumps 0 to 1. The barrier gives no
           code, and asserts nothing about the data.
  change   Compile with -mllvm -x86-cmov-converter-force-all=true
           Compiled so, it has a conditional jump. In bonus: instructions 5 to 6, jumps 0 to 1.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 4 --format json -- -O2 --target=x86_64-linux-gnu
{"schema":1,"files":[
{"path":"arm_speculated.c","target":"x86-64","notes":[],"unchecked":[],"branches":[
{"id":"arm_speculated.c:4:13","path":"arm_speculated.c","line":4,"column":13,"function":"bonus","added":false,"copies":[{"symbol":"bonus","form":"select","instruction":"cmovgel %esi, %eax","jumps":[],"inlined_at":[],"note":null,"decided_by":"simplifycfg","reason":"Turned the jump into a select. The block's one instruction, %add (add) at line 4, costs 1 of 2, so the branch becomes 1 select","basis":"model","history":[{"pass":"simplifycfg","form":"select","reason":"Turned the jump into a select. The block's one instruction, %add (add) at line 4, costs 1 of 2, so the branch becomes 1 select","basis":"model","decision":"speculate-block:bonus:entry@2"},{"pass":"x86-cmov-conversion","form":"select","reason":"Weighed it and kept the select. It is in no loop and loads nothing, so it stays a cmov","basis":"model","decision":"cmov:bonus:%4"}]}],"remedies":[{"form":"branch","flags":[],"patch":"--- a/arm_speculated.c\n+++ b/arm_speculated.c\n@@ -1,6 +1,6 @@\n // explain --at 4 -- -O2 --target=x86_64-linux-gnu\n // explain --at 4 --format json -- -O2 --target=x86_64-linux-gnu\n int bonus(int score, int level) {\n-  if (level > 3) score += level;\n+  if (__builtin_expect(level > 3, 1)) score += level;\n   return score;\n }\n","outcome":"it has a conditional jump","effects":["In bonus: instructions 5 to 8, jumps 0 to 1"],"measures":[{"function":"bonus","measure":"instructions","before":5,"after":8},{"function":"bonus","measure":"jumps","before":0,"after":1}],"caveat":"The hint asserts that the test holds 99.95% of the time"},{"form":"branch","flags":[],"patch":"--- a/arm_speculated.c\n+++ b/arm_speculated.c\n@@ -1,6 +1,6 @@\n // explain --at 4 -- -O2 --target=x86_64-linux-gnu\n // explain --at 4 --format json -- -O2 --target=x86_64-linux-gnu\n int bonus(int score, int level) {\n-  if (level > 3) score += level;\n+  if (__builtin_expect(level > 3, 0)) score += level;\n   return score;\n }\n","outcome":"it has a conditional jump","effects":["In bonus: instructions 5 to 6, jumps 0 to 1"],"measures":[{"function":"bonus","measure":"instructions","before":5,"after":6},{"function":"bonus","measure":"jumps","before":0,"after":1}],"caveat":"The hint asserts that the test fails 99.95% of the time"},{"form":"branch","flags":[],"patch":"--- a/arm_speculated.c\n+++ b/arm_speculated.c\n@@ -1,6 +1,6 @@\n // explain --at 4 -- -O2 --target=x86_64-linux-gnu\n // explain --at 4 --format json -- -O2 --target=x86_64-linux-gnu\n int bonus(int score, int level) {\n-  if (level > 3) score += level;\n+  if (level > 3) { __asm__ volatile(\"\"); score += level; }\n   return score;\n }\n","outcome":"it has a conditional jump","effects":["In bonus: instructions still 5, jumps 0 to 1"],"measures":[{"function":"bonus","measure":"instructions","before":5,"after":5},{"function":"bonus","measure":"jumps","before":0,"after":1}],"caveat":"The barrier gives no code, and asserts nothing about the data"},{"form":"branch","flags":["-mllvm","-x86-cmov-converter-force-all=true"],"patch":null,"outcome":"it has a conditional jump","effects":["In bonus: instructions 5 to 6, jumps 0 to 1"],"measures":[{"function":"bonus","measure":"instructions","before":5,"after":6},{"function":"bonus","measure":"jumps","before":0,"after":1}],"caveat":null}],"tried":[]}]}]}

