//! Running compiled functions under QEMU, which logs the address of each stretch of code that it runs.

use std::fmt::Write;
use std::process::Command;

use super::idioms::{PARAMETERS, Program};
use crate::support::{Sandbox, llvm, run};

pub struct Machine {
    /// For clang.
    pub target: &'static str,
    emulator: &'static str,
    /// Linux's `exit(0)`.
    exit: &'static str,
}

pub const X86_64: Machine =
    Machine { target: "x86_64-linux-gnu", emulator: "qemu-x86_64", exit: "xor %edi, %edi; mov $60, %eax; syscall" };
pub const AARCH64: Machine =
    Machine { target: "aarch64-linux-gnu", emulator: "qemu-aarch64", exit: "mov x0, 0; mov x8, 93; svc 0" };
pub const RISCV64: Machine =
    Machine { target: "riscv64-none-elf", emulator: "qemu-riscv64", exit: "li a0, 0; li a7, 93; ecall" };
pub const THUMB: Machine =
    Machine { target: "thumbv6m-none-eabi", emulator: "qemu-arm", exit: "movs r0, #0; movs r7, #1; svc #0" };

pub struct Call<'a> {
    pub function: &'a str,
    pub parameters: [u32; PARAMETERS],
    pub count: u32,
}

/// A program with no library that makes each call between two calls of `boundary`.
fn harness(machine: &Machine, program: &Program, calls: &[Call<'_>]) -> String {
    let mut text =
        String::from("typedef unsigned Sample(unsigned, unsigned, unsigned, unsigned, unsigned, unsigned *);\n");
    for function in &program.functions {
        writeln!(text, "Sample {};", function.name).unwrap();
    }
    text += "static const struct Call { Sample *function; unsigned p[4], count; } calls[] = {\n";
    for Call { function, parameters: [a, b, c, d], count } in calls {
        writeln!(text, "  {{{function}, {{{a}, {b}, {c}, {d}}}, {count}}},").unwrap();
    }
    text += "};
static unsigned cells[40];
void emit(unsigned value) {}
void boundary(void) {}
void _start(void) {
  for (const struct Call *call = calls; call != calls + sizeof calls / sizeof *calls; call++) {
    boundary();
    call->function(call->p[0], call->p[1], call->p[2], call->p[3], call->count, cells);
    boundary();
  }
  __asm__ volatile(\"EXIT\");
}
";
    text.replace("EXIT", machine.exit)
}

/// Links `program.o` of the sandbox, and gives the addresses that each call runs through.
pub fn paths_of(calls: &[Call<'_>], program: &Program, machine: &Machine, sandbox: &Sandbox) -> Vec<Vec<u64>> {
    let [object, harness_object, executable, log] =
        ["program.o", "harness.o", "program", "log"].map(|name| sandbox.path(name).display().to_string());
    let target = format!("--target={}", machine.target);
    let compile = [&target, "-O0", "-ffreestanding", "-mstackrealign", "-c", "-xc", "-", "-o", &harness_object];
    llvm("clang", 22, &compile, &harness(machine, program, calls)).ok();
    llvm("ld.lld", 22, &["--gc-sections", &object, &harness_object, "-o", &executable], "").ok();
    run(Command::new(machine.emulator).args(["-d", "exec,nochain", "-D", &log, &executable]), "").ok();

    let mut paths = Vec::<Vec<u64>>::new();
    let mut is_in_call = false;
    // Trace 0: 0x7f5a40000100 [00000000/0000000000201190/1040c0b3/00000200] sample3
    for line in sandbox.read("log").lines() {
        if line.ends_with("] boundary") {
            is_in_call = !is_in_call;
            if is_in_call {
                paths.push(Vec::new());
            }
        } else if is_in_call {
            let address = u64::from_str_radix(line.split('/').nth(1).unwrap(), 16).unwrap();
            paths.last_mut().unwrap().push(address);
        }
    }
    assert_eq!(paths.len(), calls.len());
    paths
}
