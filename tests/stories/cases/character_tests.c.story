$ explain --at 9:36 --no-remedies -- -O2 --target=x86_64-linux-gnu
character_tests.c:9:36: a conditional jump (jb use@PLT) in word
  9 | if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '-') use(c);
    |                                ^^^^^^^^
  Its test is a part of the jump at character_tests.c:9:10.  [from the compiled code]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 9:73 --no-remedies -- -O2 --target=x86_64-linux-gnu
character_tests.c:9:73: a conditional jump (je use@PLT, one of 2) in word
  9 | if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '-') use(c);
    |                                                                     ^^^^^^^^
  Decided by simplifycfg: removed its own jump, and left the choice to another test. Besides its condition,
  lor.lhs.false16 has 1 bonus instruction, within the threshold of 1, so one branch tests both conditions.  [from the
  model]
  Its test became a case of the switch at character_tests.c:9:61.  [from the compiled code]
    simplifycfg  jump    Removed its own jump, and left the choice to another test.
                         [common-dest:word:lor.lhs.false16@1]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 17 --no-remedies -- -O2 --target=x86_64-linux-gnu
character_tests.c:17:9: a conditional jump (jg use@PLT) in other
  17 | c > 200)
     | ^^^^^^^
  It was written as a jump, and it stayed one.  [from the code before and after]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

