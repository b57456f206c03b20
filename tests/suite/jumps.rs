//! What jumps is LLVM's word, on every target and wherever in the file the code stands.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde_json::Value;

use crate::support::{Ran, Sandbox, ask, check_recording, llvm, project};

/// Every architecture that is read, in each of its syntaxes and kinds of object file.
const TARGETS: [&str; 37] = [
    "x86_64-linux-gnu",
    "x86_64-linux-gnu -fno-pic -masm=intel",
    "x86_64-linux-gnu -fcf-protection -fbasic-block-sections=all",
    "x86_64-apple-macos",
    "x86_64-windows-msvc",
    "i686-linux-gnu",
    "i686-windows-msvc",
    "aarch64-linux-gnu",
    "arm64-apple-macos",
    "armv4-none-eabi",
    "armv7a-linux-gnueabihf",
    "thumbv4t-none-eabi",
    "thumbv6m-none-eabi",
    "thumbv7em-none-eabi",
    "riscv32-none-elf",
    "riscv64-linux-gnu",
    "avr -mmcu=atmega328p",
    "amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib",
    "bpf",
    "hexagon",
    "loongarch64-linux-gnu",
    "m68k-linux-gnu",
    "mips-linux-gnu",
    "mips64el-linux-gnuabi64 -march=mips64r6",
    "msp430",
    "nvptx64 -march=sm_75 --cuda-feature=+ptx70",
    "powerpc-linux-gnu",
    "powerpc64-linux-gnu",
    "powerpc64le-linux-gnu",
    "powerpc64-ibm-aix",
    "sparc-linux-gnu",
    "sparcv9-linux-gnu",
    "s390x-linux-gnu",
    "ve-linux-gnu",
    "wasm32",
    "wasm64",
    "xtensa",
];

/// The call must not always happen, so a jump or a condition on the call guards it.
const GUARDED_CALL: &str = "void report(int);\nvoid NAME(int level) {\n  if (level > 4)\n    report(level);\n}\n";

fn flags_for(target: &str) -> String {
    format!("-O2 -w --target={target}")
}

fn forbid(sandbox: &Sandbox, file: &str, flags: &str) -> Ran {
    let release: &[&str] = if file.ends_with(".rs") { &[] } else { &["--llvm", "22"] };
    let flags: Vec<_> = flags.split(' ').collect();
    sandbox.run(&[&["branches", file, "--forbid", "branch"], release, &["--"], &flags].concat())
}

/// The forms of the copies at one line.
fn forms_at(file: &Value, line: u64) -> Vec<&str> {
    let branches = file["branches"].as_array().unwrap().iter().filter(|branch| branch["line"] == line);
    branches
        .flat_map(|branch| branch["copies"].as_array().unwrap())
        .map(|copy| copy["form"].as_str().unwrap())
        .collect()
}

/// A line for each block of each function, in the last dump that LLVM makes of it: `FUNCTION BLOCK SUCCESSOR...`.
fn final_edges(dumps: &str) -> String {
    let mut last_dumps = BTreeMap::new();
    for dump in dumps.split("# Machine code for function ").skip(1) {
        let (function, rest) = dump.split_once(':').unwrap();
        last_dumps.insert(function, rest.split("# End machine code").next().unwrap());
    }
    let number = |text: &str| text.split(|c: char| !c.is_ascii_digit()).next().unwrap().to_string();
    let mut edges = String::new();
    for (function, dump) in last_dumps {
        for block in dump.split("\nbb.").skip(1) {
            let listed = block.lines().find(|line| line.starts_with("  successors:")).unwrap_or("");
            let successors = listed.split(';').next().unwrap().split("%bb.").skip(1).map(number);
            let numbers: Vec<_> = std::iter::once(number(block)).chain(successors).collect();
            writeln!(edges, "{function} {}", numbers.join(" ")).unwrap();
        }
    }
    edges
}

/// `src/syntax/final_code/tests.rs` holds the reader to these.
#[test]
#[ignore = "needs clang"]
fn the_recorded_control_flow_is_llvms_own() {
    let source = std::fs::read_to_string(project("tests/recorded/control-flow.c")).unwrap();
    let mut recording = String::new();
    for target in TARGETS {
        let flags = format!("{} -fno-ident -fno-asynchronous-unwind-tables -mllvm -print-after-all", flags_for(target));
        let arguments: Vec<_> = flags.split(' ').chain(["-S", "-xc", "-", "-o", "-"]).collect();
        let ran = llvm("clang", 22, &arguments, &source);
        let edges = final_edges(&ran.stderr);
        write!(recording, "==== {target}\n{edges}----\n{}", ran.ok()).unwrap();
    }
    check_recording("control-flow.txt", &recording);
}

#[test]
#[ignore = "needs clang"]
fn a_guarded_call_is_a_jump_on_every_target_under_any_name() {
    for (target, name) in TARGETS.iter().zip(["warn", "LPC_order", "Ltmp_file", "BB8", "LBB_size"].iter().cycle()) {
        let sandbox = Sandbox::with("a.c", GUARDED_CALL.replace("NAME", name));
        let file = ask(&sandbox, &["branches", "a.c"], 22, &flags_for(target));
        assert_eq!(forms_at(&file, 3), ["branch"], "{name} for {target}");
    }
}

#[test]
#[ignore = "needs clang"]
fn calls_tail_calls_returns_and_endless_loops_are_no_jumps() {
    let source = "int next(int);\n\
        __attribute__((noinline)) static int rax1(int n) { return n ^ 77; }\n\
        int direct(int n) { return next(n + 1); }\n\
        int local(int n) { return rax1(n + 1); }\n\
        int pointed(int (*step)(int), int n) { return step(n + 1); }\n\
        void spin(volatile int *port) { for (;;) *port = 1; }\n";
    let sandbox = Sandbox::with("a.c", source);
    // VE checks for a full stack before a call, and a GPU loops over the pointers that its lanes have.
    for target in TARGETS.iter().filter(|target| !target.starts_with("ve-") && !target.starts_with("amdgcn")) {
        let ran = forbid(&sandbox, "a.c", &flags_for(target));
        assert_eq!(ran.code, Some(0), "{target}: {ran:?}");
    }
    assert_eq!(forbid(&sandbox, "a.c", "-O2 -fno-plt").code, Some(0));
}

#[test]
#[ignore = "needs clang"]
fn a_jump_that_only_the_back_end_makes_fails_a_check() {
    for (target, source) in [
        ("powerpc-linux-gnu", "int above(int a, int b) { return a > b ? a : 3; }"),
        ("wasm32 -mcpu=mvp", "unsigned floored(float x) { return x; }"),
        ("s390x-linux-gnu", "float either(int c, float a, float b) { return c ? a : b; }"),
        ("avr -mmcu=atmega328p", "char shifted(char a, char n) { return a << n; }"),
    ] {
        let ran = forbid(&Sandbox::with("a.c", source), "a.c", &flags_for(target));
        assert_eq!(ran.code, Some(1), "{target}: {ran:?}");
    }
}

#[test]
#[ignore = "needs clang"]
fn assembly_passes_a_check_only_if_it_is_read_and_has_no_jump() {
    // For each target: what has no jump, then what has one or may have one.
    let cases: [(&str, &str, &[&str]); 12] = [
        (
            "x86_64-linux-gnu",
            "lock cmpxchg %ecx, (%rdx); rep movsb; rdtsc; jmp 1f; 1: .pushsection .data; .long 1b; .popsection",
            &["nop; jc 1f; 1:", "1: loopne 1b", "jrcxz 1f; 1:", "jz abort", ".byte 0x74, 0", "rep; jne 1f; 1:"],
        ),
        (
            "aarch64-linux-gnu",
            "mrs x9, cntvct_el0; dmb ish; adr x9, 1f; b 1f; 1:",
            &["tbnz x0, 3, 1f; 1:", "nop; bcc 1f; 1:", ".inst 0x54000020"],
        ),
        ("arm64-apple-macos", "nop ; b.eq is only a comment", &["nop %% b.eq 1f %% 1:"]),
        ("armv7a-none-eabi", "teq r0, r1; movs r0, r0; moveq r0, r1", &["bxeq lr", "popne {pc}", "addls pc, pc, r0"]),
        ("riscv64-linux-gnu", "rdcycle t0; j 1f; 1:", &["bgt a0, a1, 1f; 1:", ".insn b 0x63, 0, a0, a1, 1f; 1:"]),
        ("avr -mmcu=atmega328p", "nop $ rjmp 1f $ 1:", &["nop $ sbrc r24, 0 $ nop", "brne .+2"]),
        ("powerpc64le-linux-gnu", "bcl 20, 31, 1f; 1: sync", &["bnelr", "1: bdnz 1b", "beqctrl"]),
        ("s390x-linux-gnu", "bcr 14, %r0; brcl 0, 1f; 1:", &["ber %r14", "1: brct %r1, 1b"]),
        ("mips-linux-gnu", "b 1f; 1:", &["bltzal $4, 1f; 1:", "blt $4, $5, 1f; 1:"]),
        ("bpf", "goto +0", &["if r1 > r2 goto +0"]),
        ("hexagon", "r0 = add(r0,#1)", &["{ if (p0) jumpr r31 }"]),
        ("nvptx64", "membar.gl;", &["{ .reg .pred p; @p bra OVER; OVER: }"]),
    ];
    for (target, straight, jumping) in cases {
        let check = |assembly: &str, flags: &str| {
            let source = format!("void raw(void) {{\n  __asm__(\"{}\");\n}}\n", assembly);
            forbid(&Sandbox::with("a.c", source), "a.c", &format!("{} {flags}", flags_for(target)))
        };
        let ran = check(straight, "-O2");
        assert_eq!(ran.code, Some(0), "{target}, {straight}: {ran:?}");
        for assembly in jumping {
            // Without its own assembler, clang copies the text as the user wrote it.
            for flags in ["-O2", "-fno-integrated-as"] {
                let ran = check(assembly, flags);
                assert_eq!(ran.code, Some(1), "{target} {flags}, {assembly}: {ran:?}");
            }
        }
    }
}

#[test]
#[ignore = "needs clang and rustc"]
fn a_function_that_is_all_assembly_is_read() {
    for (body, code) in [("inc %eax; ret", 0), ("again: dec %edi; jnz again; ret", 1), (".byte 0x75, 0, 0xc3", 1)] {
        let files = [
            ("module.c", format!("__asm__(\".globl raw; raw: {body}\");\nint flat(int n) {{ return n; }}\n")),
            ("naked.c", format!("__attribute__((naked)) void raw(void) {{ __asm__(\"{body}\"); }}\n")),
            ("global.rs", format!("core::arch::global_asm!(\"raw: {body}\", options(att_syntax));\n")),
            (
                "naked.rs",
                format!(
                    "#[unsafe(naked)]\n#[no_mangle]\npub extern \"C\" fn raw() {{\n    \
                     core::arch::naked_asm!(\"{}\", options(att_syntax))\n}}\n",
                    body.replace("again:", "2:").replace("again", "2b")
                ),
            ),
        ];
        for (name, source) in files {
            let ran = forbid(&Sandbox::with(name, source), name, "-O");
            assert_eq!(ran.code, Some(code), "{name}, {body}: {ran:?}");
            assert!(code == 0 || ran.stdout.contains("raw"), "{name}, {body}: {ran:?}");
        }
    }
}

#[test]
#[ignore = "needs clang"]
fn on_a_target_that_is_not_read_every_form_is_unknown() {
    let sandbox = Sandbox::with("guarded.c", GUARDED_CALL);
    sandbox.write("flat.c", "int same(int n) { return n; }\n");
    for target in ["lanai", "xcore"] {
        let file = ask(&sandbox, &["branches", "guarded.c"], 22, &flags_for(target));
        assert_eq!(forms_at(&file, 3), ["unknown"], "{target}");
        assert_eq!(forbid(&sandbox, "flat.c", &flags_for(target)).code, Some(1), "{target}");
    }
}

#[test]
#[ignore = "needs clang"]
fn a_select_is_known_in_each_spelling() {
    let lanes = "typedef short Lanes __attribute__((ext_vector_type(8)));\n\
        Lanes pick(Lanes key, Lanes a, Lanes b) { return key == 3 ? a : b; }\n";
    let reversed = "\nunsigned pick(int key, unsigned a, unsigned b) { return key ? __builtin_bitreverse32(a) : b; }\n";
    for (target, source) in [("arm64-apple-macos", lanes), ("aarch64-linux-gnu", lanes), ("armv7a-none-eabi", reversed)]
    {
        let file = ask(&Sandbox::with("a.c", source), &["branches", "a.c"], 22, &flags_for(target));
        assert_eq!(forms_at(&file, 2), ["select"], "{target}");
    }
}
