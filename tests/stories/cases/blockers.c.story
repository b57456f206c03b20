$ explain --at 18 -- -O2 --target=aarch64-linux-gnu
blockers.c:18:7: a conditional jump (cbz w0, .LBB0_3) in root
  18 | if (wanted)
     |     ^^^^^^
  The call of `sqrt` at line 19 may set errno, so it must not run when the test says no.  [a blocker in the code]
  It falls through to line 19, and jumps to line 20.  [from the compiled code]
    simplifycfg  jump    Weighed it and kept the jump. %call (call to @sqrt) at line 19 is not marked speculatable, so
                         it cannot move above the branch.  [two-entry-phi:root:entry@8]
  change   Compile with -fno-math-errno
           Compiled so, it has a select and no jump. In root: instructions 7 to 4, jumps 2 to 0. No other function
           changes. This relaxes the language: the functions of <math.h> no longer set errno.

Compiled by clang 22.1.8 -O2 --target=aarch64-linux-gnu

$ explain --at 18 -- -O2 --target=x86_64-linux-gnu
blockers.c:18:7: a conditional jump (je .LBB0_3) in root
  18 | if (wanted)
     |     ^^^^^^
  The call of `sqrt` at line 19 may set errno, so it must not run when the test says no.  [a blocker in the code]
  It falls through to line 19, and jumps to line 20.  [from the compiled code]
    simplifycfg  jump    Weighed it and kept the jump. %call (call to @sqrt) at line 19 is not marked speculatable, so
                         it cannot move above the branch.  [two-entry-phi:root:entry@8]
  change   None was found. These were compiled, and did not help: __builtin_unpredictable; -fno-math-errno;
           -fno-math-errno with -x86-cmov-converter=false; -fno-math-errno with -disable-cgp-select2branch;
           __builtin_unpredictable with -fno-math-errno; __builtin_unpredictable with -fno-math-errno with
           -x86-cmov-converter=false; __builtin_unpredictable with -fno-math-errno with -disable-cgp-select2branch.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 23 --no-remedies -- -O2 --target=x86_64-linux-gnu
blockers.c:23:10: a conditional jump (je .LBB1_1) in first
  23 | return items ? *items : 0;
     |        ^^^^^
  It decides whether a load in `*items` at line 23 runs. A select would load always, and LLVM has not proved that to be
  safe.  [a blocker in the code]
    simplifycfg  jump    Weighed it and kept the jump. %0 (load) at line 23 reads memory that is not known to be
                         readable, so it cannot move above the branch.  [two-entry-phi:first:entry@8]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 26 --no-remedies -- -O2 --target=x86_64-linux-gnu
blockers.c:26:10: a conditional jump (je .LBB2_2) in share
  26 | return wanted ? total / parts : total;
     |        ^^^^^^
  It decides whether a division in `total / parts` at line 26 runs. A select would divide always, and LLVM has not
  proved that it cannot trap.  [a blocker in the code]
    simplifycfg  jump    Weighed it and kept the jump. %div (sdiv) at line 26 has a divisor that is no constant, so it
                         cannot move above the branch.  [two-entry-phi:share:entry@8]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 29 --no-remedies -- -O2 --target=x86_64-linux-gnu
blockers.c:29:13: a conditional jump (jl .LBB3_2) in cap
  29 | if (level > 9) *out = 9;
     |     ^^^^^^^^^
  It decides whether a store in `*out = 9` at line 29 runs. A select would store always, and LLVM has not proved that to
  be harmless.  [a blocker in the code]
  It falls through to line 29, and jumps to line 30.  [from the compiled code]
    simplifycfg  jump    Weighed it and kept the jump. The store at line 29 writes memory, so it cannot move above the
                         branch.  [speculate-block:cap:entry@8]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 32 --no-remedies -- -O2 --target=x86_64-linux-gnu
blockers.c:32:13: a conditional jump (jl .LBB4_2) in ring
  32 | if (level > 9) *bell = 1;
     |     ^^^^^^^^^
  It decides whether a volatile or atomic access in `*bell = 1` at line 32 runs. That must happen just as written.  [a
  blocker in the code]
  It falls through to line 32, and jumps to line 33.  [from the compiled code]
    simplifycfg  jump    Weighed it and kept the jump. The store at line 32 writes memory, so it cannot move above the
                         branch.  [speculate-block:ring:entry@8]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 35 --no-remedies -- -O2 --target=x86_64-linux-gnu
blockers.c:35:13: a conditional jump (jl .LBB5_2) in rest
  35 | if (level > 9) __asm__ volatile("nop");
     |     ^^^^^^^^^
  It decides whether the `asm` statement at line 35 runs. A select would run it always, and LLVM must take it to have
  effects.  [a blocker in the code]
  It falls through to line 35, and jumps to line 36.  [from the compiled code]
    simplifycfg  jump    Weighed it and kept the jump. The call to asm at line 35 is not marked speculatable, so it
                         cannot move above the branch.  [speculate-block:rest:entry@8]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 38 --no-remedies -- -O2 --target=x86_64-linux-gnu
blockers.c:38:13: a conditional jump (jl .LBB6_2) in report
  38 | if (level > 9) log_event(level);
     |     ^^^^^^^^^
  It decides whether the call of `log_event` at line 38 runs. A select would run it always, and LLVM must take it to
  have effects.  [a blocker in the code]
  It falls through to line 38, and jumps to line 39.  [from the compiled code]
    simplifycfg  jump    Weighed it and kept the jump. The call to @log_event at line 38 is not marked speculatable, so
                         it cannot move above the branch.  [speculate-block:report:entry@8]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 42 --no-remedies -- -O2 --target=x86_64-linux-gnu
blockers.c:42:13: a conditional jump (jl .LBB7_2) in notify
  42 | if (level > 9) listener(level);
     |     ^^^^^^^^^
  It decides whether a call through a pointer in `listener(level)` at line 42 runs. A select would run it always, and
  LLVM must take it to have effects.  [a blocker in the code]
  It falls through to line 42, and jumps to line 43.  [from the compiled code]
    simplifycfg  jump    Weighed it and kept the jump. The call to %listener at line 42 is not marked speculatable, so
                         it cannot move above the branch.  [speculate-block:notify:entry@8]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 46 --no-remedies -- -O2 --target=x86_64-linux-gnu
blockers.c:46:7: a conditional jump (je .LBB8_2) in drain
  46 | if (wanted)
     |     ^^^^^^
  It decides whether a loop runs, and a select cannot skip a loop.  [a blocker in the code]
  It falls through to line 48, and jumps to line 49.  [from the compiled code]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 48 -- -O2 --target=x86_64-linux-gnu
blockers.c:48:5: a conditional jump (jne .LBB8_1) in drain
  48 | } while (*port);
     | ^
  It decides whether the loop goes on, which only a jump can do.  [a blocker in the code]
  change   None was tried: branchwise knows no change that could apply here and keep the meaning.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 51 --no-remedies -- -O2 --target=x86_64-linux-gnu
blockers.c:51:13: a conditional jump (jge .LBB9_2) in checked
  51 | if (level > 9) give_up();
     |     ^^^^^^^^^
  One way calls `give_up` at line 51, which does not return, and LLVM has not ruled that way out.  [a blocker in the
  code]
  It falls through to line 52, and jumps to line 51.  [from the compiled code]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 55 --no-remedies -- -O0 --target=x86_64-linux-gnu
blockers.c:55:13: a conditional jump (jle .LBB10_2) in plain
  55 | if (level > 9) {
     |     ^^^^^^^^^
  It was written as a jump, and it stayed one.  [from the code before and after]
  It falls through to line 56, and jumps to line 57.  [from the compiled code]

Compiled by clang 22.1.8 -O0 --target=x86_64-linux-gnu

