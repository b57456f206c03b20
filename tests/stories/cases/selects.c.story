$ explain --at 20 -- -O2 --target=x86_64-linux-gnu -march=znver2
selects.c:20:47: a conditional jump (jge .LBB0_1) in mostly
  20 | if (__builtin_expect_with_probability(level < 9, 1, 0.995)) result = usual;
     |     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  Decided by codegenprepare: turned the select into a jump. Its hint says that it goes one way 99.50% of the time, and
  above 99% LLVM takes a jump to be cheaper.  [from the code before and after]
  Without its hint, it is no jump.  [from the code before and after]
    simplifycfg     select  Turned the jump into a select. The block is empty, so the branch becomes 1 select.
                            [speculate-block:mostly:entry@2]
    codegenprepare  jump    Turned the select into a jump.
  change   Write at line 20: if (__builtin_unpredictable(level < 9)) result = usual;
           Compiled so, it has a select and no jump. In mostly: instructions 6 to 4, jumps 1 to 0. No other function
           changes. The hint asserts that the test is hard to predict.
  change   Compile with -mllvm -disable-cgp-select2branch
           Compiled so, it has a select and no jump. In mostly: instructions 6 to 4, jumps 1 to 0. No other function
           changes.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu -march=znver2

$ explain --at 25 -- -O2 --target=x86_64-linux-gnu
selects.c:25:10: a conditional jump (je .LBB1_2) in costly
  25 | return wanted ? share : total;
     |        ^^^^^^
  Decided by codegenprepare: turned the select into a jump. One of its values is costly and has no other use, so a jump
  can skip computing it.  [from the code before and after]
    simplifycfg     select  Turned the jump into a select. The arms cost 2, within the budget of 4, so the branch
                            becomes 1 select.  [two-entry-phi:costly:entry@1]
    codegenprepare  jump    Turned the select into a jump.
  change   None was found. These were compiled, and did not help: __builtin_unpredictable; -disable-cgp-select2branch.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 30 -- -O2 --target=x86_64-linux-gnu
selects.c:30:21: a conditional jump (jl .LBB2_3) in settled
  30 | handle = poll() > 3 ? wanted : -1;
     |          ^^^^^^^^^^
  Decided by jump-threading: turned the select into a jump. With a jump here, some way through the code knows a test's
  outcome and can skip it.  [from the code before and after]
    simplifycfg     select  Turned the jump into a select. The arms cost 1, within the budget of 4, so the branch
                            becomes 1 select.  [two-entry-phi:settled:if.then@1]
    jump-threading  jump    Turned the select into a jump.
  change   Write at line 30: { handle = poll() > 3 ? wanted : -1; __asm__("" : "+r"(handle)); }
           Compiled so, it has a select and no jump. In settled: instructions 20 to 15, jumps 3 to 2. No other function
           changes. The barrier gives no code, and asserts nothing about the data.
  change   Compile with -mllvm -opt-disable=jump-threading
           Compiled so, it has a select and no jump. In settled: instructions 20 to 14, jumps 3 to 2. It also changes 1
           other function: instructions -6, jumps -1.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 36 --no-remedies -- -O2 --target=x86_64-linux-gnu
selects.c:36:5: a select and no jump (cmovnel %esi, %eax) in either
  36 | *(is_left ? &left : &right) = value;
     |   ^^^^^^^
  Decided by simplifycfg: turned the jump into a select.  [from the code before and after]
    simplifycfg  select  Turned the jump into a select. Both arms are empty, so the branch goes and its PHIs become
                         selects, whatever the budget and the weights.  [two-entry-phi:either:entry@1]
    sroa         jump    Turned the select into a jump. It picked an address, and with a jump each way can keep its
                         variable in a register.
    simplifycfg  select  Turned the jump into a select.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 42 --no-remedies -- -O2 --target=x86_64-linux-gnu
selects.c:42:23: the compiler added a select and no jump (cmovel %edx, %eax) in masked
  42 | return (one & mask) | (other & ~mask);
     |        ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  Decided by instcombine: made a select of it. It saw that this arithmetic picks one of two values by a test.  [from the
  code before and after]
    instcombine          select  Made a select of it.
    x86-cmov-conversion  select  Weighed it and kept the select. It is in no loop and loads nothing, so it stays a cmov.
                                 [cmov:masked:%3]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 42 -- -O2 --target=thumbv6m-none-eabi
selects.c:42:23: the compiler added a conditional jump (beq .LBB4_2) in masked
  42 | return (one & mask) | (other & ~mask);
     |        ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  Decided by finalize-isel: turned the select into a jump. LLVM has no instruction on this processor that picks an
  integer of 32 bits by this test.  [from the code before and after]
    instcombine    select  Made a select of it. It saw that this arithmetic picks one of two values by a test.
    finalize-isel  jump    Turned the select into a jump.
  change   None was found. These were compiled, and did not help: a barrier on `mask`.

Compiled by clang 22.1.8 -O2 --target=thumbv6m-none-eabi

$ explain --at 45 --no-remedies -- -O2 --target=riscv64-linux-gnu
selects.c:45:10: a conditional jump (beqz a0, .LBB5_2) in level
  45 | return is_on ? high : low;
     |        ^^^^^
  Decided by finalize-isel: turned the select into a jump. LLVM has no instruction on this processor that picks a
  `float` by this test.  [from the code before and after]
    simplifycfg    select  Turned the jump into a select. The arms cost 2, within the budget of 4, so the branch becomes
                           1 select.  [two-entry-phi:level:entry@1]
    finalize-isel  jump    Turned the select into a jump.

Compiled by clang 22.1.8 -O2 --target=riscv64-linux-gnu

$ explain --at 48 --no-remedies -- -O2 --target=riscv64-linux-gnu
selects.c:48:10: a conditional jump (beqz a0, .LBB6_2) in side
  48 | return is_left ? left : right;
     |        ^^^^^^^
  Decided by finalize-isel: turned the select into a jump. LLVM has no instruction on this processor that picks a
  pointer by this test.  [from the code before and after]
    simplifycfg    select  Turned the jump into a select. The arms cost 2, within the budget of 4, so the branch becomes
                           1 select.  [two-entry-phi:side:entry@1]
    finalize-isel  jump    Turned the select into a jump.

Compiled by clang 22.1.8 -O2 --target=riscv64-linux-gnu

$ explain --at 48 --no-remedies -- -O2 --target=riscv64-linux-gnu -mcpu=sifive-u74
selects.c:48:10: a conditional jump (bnez a0, .LBB6_2) in side
  48 | return is_left ? left : right;
     |        ^^^^^^^
  Decided by riscv-expand-pseudo: turned the select into a jump. LLVM has no instruction on this processor that picks a
  pointer by this test.  [from the code before and after]
    simplifycfg          select  Turned the jump into a select. The arms cost 2, within the budget of 4, so the branch
                                 becomes 1 select.  [two-entry-phi:side:entry@1]
    riscv-expand-pseudo  jump    Turned the select into a jump.

Compiled by clang 22.1.8 -O2 --target=riscv64-linux-gnu -mcpu=sifive-u74

$ explain --at 51 --no-remedies -- -O2 --target=x86_64-linux-gnu
selects.c:51:7: a select and no jump (cmovnel %esi, %ecx) in rows
  51 | if (has_width) return total / width;
     |     ^^^^^^^^^
  Decided by simplifycfg: turned the jump into a select. Both arms are empty, so the branch goes and its PHIs become
  selects, whatever the budget and the weights.  [from the model]
  The select picks a divisor, so even the division by 12 is now a real division.  [from the compiled code]
    simplifycfg          select  Turned the jump into a select.  [two-entry-phi:rows:entry@2]
    x86-cmov-conversion  select  Weighed it and kept the select. It is in no loop and loads nothing, so it stays a cmov.
                                 [cmov:rows:%4]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 55 --no-remedies -- -O2 --target=x86_64-linux-gnu
selects.c:55:16: a select and no jump (cmovgel %ecx, %eax) in born
  55 | return level > 9 ? 70 : 3;
     |        ^^^^^^^^^
  The front end wrote it as a select, and it stayed one.  [from the code before and after]
    x86-cmov-conversion  select  Weighed it and kept the select. It is in no loop and loads nothing, so it stays a cmov.
                                 [cmov:born:%4]

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu

$ explain --at 60 --no-remedies -- -O3 --target=x86_64-linux-gnu -mllvm -enable-dfa-jump-thread
selects.c:60:21: a conditional jump (je .LBB9_1) in machine
  60 | case 0: state = poll() ? 1 : 2; break;
     |                 ^^^^^^
  Decided by dfa-jump-threading: turned the select into a jump. With a jump here, some way through the code knows a
  test's outcome and can skip it.  [from the code before and after]
    dfa-jump-threading  jump    Turned the select into a jump.
    simplifycfg         jump    Weighed it and kept the jump. The call to @touch at line 61 is not marked speculatable,
                                so it cannot move above the branch.  [speculate-block:machine:sw.bb@8]

Compiled by clang 22.1.8 -O3 --target=x86_64-linux-gnu -mllvm -enable-dfa-jump-thread

$ explain --at 68 -- -O2 --target=x86_64-linux-gnu -mllvm -x86-cmov-converter-force-all
selects.c:68:16: a conditional jump (jge .LBB10_2) in forced
  68 | return level > 9 ? high : low;
     |        ^^^^^^^^^
  Decided by x86-cmov-conversion: turned the select into a jump. x86-cmov-converter-force-all turns every cmov into a
  jump.  [from the model]
    simplifycfg          select  Turned the jump into a select. The arms cost 2, within the budget of 4, so the branch
                                 becomes 1 select.  [two-entry-phi:forced:entry@1]
    x86-cmov-conversion  jump    Turned the select into a jump.  [cmov:forced:%4]
  change   Write at line 68: return __builtin_unpredictable(level > 9) ? high : low;
           Compiled so, it has a select and no jump. In forced: instructions 5 to 4, jumps 1 to 0. No other function
           changes. The hint asserts that the test is hard to predict.
  change   Compile with -mllvm -x86-cmov-converter=false
           Compiled so, it has a select and no jump. In forced: instructions 5 to 4, jumps 1 to 0. It also changes 4
           other functions: instructions -3, jumps -4.

Compiled by clang 22.1.8 -O2 --target=x86_64-linux-gnu -mllvm -x86-cmov-converter-force-all

$ explain --at 71 -- -O2 --target=aarch64-linux-gnu
selects.c:71:13: a conditional jump (b.lt .LBB11_2) in wide
  71 | if (level > 9) {
     |     ^^^^^^^^^
  Decided by simplifycfg: weighed it and kept the jump. The arms cost 6, over the budget of 4.  [from the model]
    simplifycfg  jump    Weighed it and kept the jump.  [two-entry-phi:wide:entry@8]
  change   None was found. These were compiled, and did not help: __builtin_unpredictable;
           -two-entry-phi-node-folding-threshold=6; -two-entry-phi-node-folding-threshold=6 with
           -aarch64-select-opt=false; -two-entry-phi-node-folding-threshold=6 with -disable-cgp-select2branch.

Compiled by clang 22.1.8 -O2 --target=aarch64-linux-gnu

$ explain --at 80 -- -O2 --target=thumbv6m-none-eabi
selects.c:80:21: a conditional jump (ble .LBB12_4) in settled_late
  80 | handle = poll() > wanted ? wanted : -7;
     |          ^^^^^^^^^^^^^^^
  Decided by jump-threading: turned the select into a jump. With a jump here, some way through the code knows a test's
  outcome and can skip it.  [from the code before and after]
    simplifycfg     select  Turned the jump into a select. The arms cost 1, within the budget of 4, so the branch
                            becomes 1 select.  [two-entry-phi:settled_late:if.then@1]
    jump-threading  jump    Turned the select into a jump.
  change   None was found. These were compiled, and did not help: __builtin_unpredictable; a barrier on `handle`;
           -opt-disable=jump-threading; -jump-threading-threshold=0.

Compiled by clang 22.1.8 -O2 --target=thumbv6m-none-eabi

