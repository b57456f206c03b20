$ explain --at 17 -- -O2 --target=x86_64-linux-gnu
removed.c:17:7: neither a jump nor a select in unset
  17 | if (given) {
     |     ^^^^^
  Decided by simplifycfg: removed the jump. One way goes on to use an uninitialised value. That is undefined behaviour,
  so LLVM assumes the other way.  [from the code before and after]
    simplifycfg  jump    Weighed it. The model cannot tell: one way may lead to undefined behaviour in the call to @use
                         at line 21, and LLVM would then delete it. By this rule alone it is keep: %0 (load) at line 18
                         reads memory that is not known to be readable, so it cannot move above the branch.
                         [two-entry-phi:unset:entry@2]
    simplifycfg  none    Removed the jump.
  change   Compile with -ftrivial-auto-var-init=zero
           Compiled so, it has a conditional jump. In unset: instructions 6 to 10, jumps 0 to 1. No other function
           changes. This gives a meaning to what the language leaves undefined, and the source is still at fault.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 25 -- -O2 --target=x86_64-linux-gnu
removed.c:25:7: neither a jump nor a select in through_null
  25 | if (wanted) {
     |     ^^^^^^
  Decided by simplifycfg: removed the jump. One way goes on to use a null pointer. That is undefined behaviour, so LLVM
  assumes the other way.  [from the code before and after]
    simplifycfg  jump    Weighed it. The model cannot tell: one way may lead to undefined behaviour in %0 (load) at line
                         29, and LLVM would then delete it. By this rule alone it is keep: The call to @touch at line 26
                         is not marked speculatable, so it cannot move above the branch.
                         [two-entry-phi:through_null:entry@2]
    simplifycfg  none    Removed the jump.
  change   Compile with -fno-delete-null-pointer-checks
           Compiled so, it has a conditional jump. In through_null: instructions 6 to 10, jumps 0 to 1. It also changes
           1 other function: instructions +6, jumps +1. This gives a meaning to what the language leaves undefined, and
           the source is still at fault.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 32 --no-remedies -- -O2 --target=x86_64-linux-gnu
removed.c:32:13: neither a jump nor a select in promised
  32 | if (level > 9) __builtin_unreachable();
     |     ^^^^^^^^^
  Decided by simplifycfg: removed the jump. One way is marked unreachable or has undefined behaviour, so LLVM assumes
  the other way.  [from the code before and after]
    simplifycfg  none    Removed the jump.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 36 -- -O2 --target=x86_64-linux-gnu
removed.c:36:17: neither a jump nor a select in overflows
  36 | if (level + 1 < level) touch();
     |     ^^^^^^^^^^^^^^^^^
  Decided by early-cse: removed the jump. It proved that the test has one outcome on all the ways that still led to it.
  [from the code before and after]
    simplifycfg  jump    Weighed it and kept the jump. The call to @touch at line 36 is not marked speculatable, so it
                         cannot move above the branch.  [speculate-block:overflows:entry@1]
    early-cse    none    Removed the jump.
  change   Compile with -fwrapv
           Compiled so, it has a conditional jump. In overflows: instructions 1 to 3, jumps 0 to 1. No other function
           changes. This gives a meaning to what the language leaves undefined, and the source is still at fault.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 40 -- -O2 --target=x86_64-linux-gnu
removed.c:40:8: neither a jump nor a select in too_late
  40 | if (!given) touch();
     |     ^^^^^^
  Decided by early-cse: removed the jump. It proved that the test has one outcome on all the ways that still led to it.
  [from the code before and after]
    simplifycfg  jump    Weighed it and kept the jump. The call to @touch at line 40 is not marked speculatable, so it
                         cannot move above the branch.  [speculate-block:too_late:entry@1]
    early-cse    none    Removed the jump.
  change   Compile with -fno-delete-null-pointer-checks
           Compiled so, it has a conditional jump. In too_late: instructions 2 to 8, jumps 0 to 1. It also changes 1
           other function: instructions +4, jumps +1. This gives a meaning to what the language leaves undefined, and
           the source is still at fault.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 44 --no-remedies -- -O2 --target=x86_64-linux-gnu
removed.c:44:21: neither a jump nor a select in thrice
  44 | for (int i = 0; i < 3; i++) use(i);
     |                 ^^^^^
  Decided by loop-unroll-full: removed the jump. The loop was unrolled, and each turn's outcome is known.  [from the
  code before and after]
    loop-unroll-full  none    Removed the jump.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 53 --no-remedies -- -O2 --target=x86_64-linux-gnu
removed.c:53:7: a conditional jump (jl use@PLT) in flagged
  53 | if (is_high) use(1);
     |     ^^^^^^^
  Decided by jump-threading: removed its own jump, and left the choice to another test. Each way that leads to it
  settles the test, and now goes straight on.  [from the code before and after]
  The jump at removed.c:48:13 settles its test, and goes straight to the right arm.  [from the compiled code]
    jump-threading  jump    Removed its own jump, and left the choice to another test.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 56 --no-remedies -- -O2 --target=x86_64-linux-gnu
removed.c:56:16: neither a jump nor a select in as_number
  56 | return level > 9 ? 5 : 4;
     |        ^^^^^^^^^
  Decided by x86-isel: removed the select. Other code, such as arithmetic, may stand for it.  [from the code before and
  after]
    x86-isel  none    Removed the select. Other code, such as arithmetic, may stand for it.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 59 --no-remedies -- -O2 --target=x86_64-linux-gnu
removed.c:59:13: neither a jump nor a select in unused
  59 | if (level > 9) touch();
     |     ^^^^^^^^^
  Decided by ipsccp: removed the jump.  [from the code before and after]
  No code that carries a line of its function is left.  [from the compiled code]
    simplifycfg  jump    Weighed it and kept the jump. The call to @touch at line 59 is not marked speculatable, so it
                         cannot move above the branch.  [speculate-block:unused:entry@1]
    ipsccp       none    Removed the jump.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 66 --no-remedies -- -O2 --target=x86_64-linux-gnu
removed.c:66:3: neither a jump nor a select in idle
  66 | for (int i = 0; next[i]; i = next[i]) {
     |                 ^^^^^^^
  Decided by loop-deletion: removed the jump. Its loop was deleted, since nothing needs it to go round.  [from the code
  before and after]
    loop-deletion  none    Removed the jump.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 71 --no-remedies -- -O2 --target=x86_64-linux-gnu -mllvm -print-loop-func-scope
removed.c:71:14: neither a jump nor a select in in_range
  71 | if (down < 100) use(up);
     |     ^^^^^^^^^^
  Decided by indvars: removed the jump. The range of the loop's counter settles the test.  [from the code before and
  after]
    simplifycfg  jump    Weighed it and kept the jump. The call to @use at line 71 is not marked speculatable, so it
                         cannot move above the branch.  [speculate-block:in_range:for.body@5]
    indvars      none    Removed the jump.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu -mllvm -print-loop-func-scope

$ explain --at 76 --no-remedies -- -O2 --target=x86_64-linux-gnu
removed.c:76:21: neither a jump nor a select in raise_all
  76 | for (int i = 0; i < 128; i++) items[i] += 3;
     |                 ^^^^^^^
  Decided by loop-unroll: removed the jump. The loop was unrolled, and each turn's outcome is known.  [from the code
  before and after]
    loop-unroll  none    Removed the jump.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

