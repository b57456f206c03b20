//! Source branches and their forms, held against the assembly of the real compiler.

use std::process::Command;

use serde_json::Value;

use crate::support::{Sandbox, ask, count, mnemonics, run};
use crate::terminal::Terminal;

/// Each function has one branch, on the line after its first.
const FUNCTIONS: [&str; 3] = [
    "int guard(int *slot, int a, int b) {\n  if (a < b) *(volatile int *)slot = a;\n  return a + b;\n}\n",
    "int pick(int a, int b, int c, int d) {\n  return a < b ? c : d;\n}\n",
    "int known(unsigned char a) {\n  if (a + 1 > 300) return 7;\n  return a;\n}\n",
];

/// A target's flags, and how the mnemonics of its conditional jumps and of its selects start.
const TARGETS: [(&str, &str, &str); 7] = [
    ("--target=x86_64-linux-gnu", "jl jg", "cmov"),
    ("--target=aarch64-linux-gnu", "b.", "csel"),
    ("--target=riscv64-linux-gnu -march=rv64gc", "blt bge", "czero"),
    ("--target=riscv64-linux-gnu -march=rv64gc_zicond", "blt bge", "czero"),
    ("--target=thumbv6m-none-eabi", "blt bge", "movlt movge"),
    ("--target=avr -mmcu=atmega328p", "brlt brge", ""),
    ("--target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib", "s_cbranch", "v_cndmask"),
];

const TWO_ON_A_LINE: &str = "void warn(void);
int limit(int level, int most) {
  if (level > most) level += 3; if (most > 9) warn();
  return level;
}
";

/// "PATH:LINE FORM" for each copy.
fn copies(answer: &Value) -> Vec<String> {
    let mut listed = Vec::new();
    for branch in answer["branches"].as_array().unwrap() {
        for copy in branch["copies"].as_array().unwrap() {
            listed.push(format!("{}:{} {}", branch["path"], branch["line"], copy["form"]).replace('"', ""));
        }
    }
    listed
}

fn forms(sandbox: &Sandbox, file: &str, flags: &str) -> Vec<String> {
    copies(&ask(sandbox, &["branches", file], 22, flags))
}

#[test]
#[ignore = "needs LLVM"]
fn a_minimum_is_its_branchs_select_however_it_is_spelt() {
    let spellings = [
        "int f(int *p, int n) {\n  return *p > n ? n : *p;\n}\n",
        "int f(int *p, int n) {\n  if (*p > n)\n    return n;\n  return *p;\n}\n",
        "int f(int *p, int n) {\n  int x; if (*p > n) {\n    x = n;\n  } else {\n    x = *p;\n  }\n  return x;\n}\n",
    ];
    for (code, flags) in spellings.into_iter().flat_map(|it| [(it, "-O2"), (it, "-O2 -g")]) {
        let sandbox = Sandbox::with("a.c", code);
        let flags = format!("{flags} --target=x86_64-linux-gnu");
        assert_eq!(count(&mnemonics(&sandbox, "a.c", 22, &flags), "cmov"), 1);
        assert_eq!(forms(&sandbox, "a.c", &flags), ["a.c:2 select"], "{code}");
    }
}

#[test]
#[ignore = "needs LLVM"]
fn a_branch_has_the_form_that_each_targets_assembly_shows() {
    let mut seen = Vec::new();
    for (target, jumps, selects) in TARGETS {
        for (function, release) in FUNCTIONS.into_iter().flat_map(|function| [(function, 19), (function, 22)]) {
            let sandbox = Sandbox::with("a.c", function);
            let flags = format!("-O2 -w {target}");
            let real = mnemonics(&sandbox, "a.c", release, &flags);
            let form = match [count(&real, jumps), count(&real, selects)] {
                [0, 0] => "none",
                [0, _] => "select",
                _ => "branch",
            };
            let ours = copies(&ask(&sandbox, &["branches", "a.c"], release, &flags));
            assert_eq!(ours, [format!("a.c:2 {form}")], "{target} {release}\n{function}");
            seen.push(form);
        }
    }
    assert!(["none", "select", "branch"].iter().all(|form| seen.contains(form)));
}

#[test]
#[ignore = "needs LLVM"]
fn two_on_a_line_are_two_and_each_story_names_only_its_own_passes() {
    let sandbox = Sandbox::with("a.c", TWO_ON_A_LINE);
    let flags = "-O2 --target=x86_64-linux-gnu";
    let real = mnemonics(&sandbox, "a.c", 22, flags);
    assert_eq!([count(&real, "cmov"), count(&real, "jl jg")], [1, 1]);
    let told = ask(&sandbox, &["explain", "a.c", "--at", "3", "--no-remedies"], 22, flags);
    assert_eq!(copies(&told), ["a.c:3 select", "a.c:3 branch"]);
    for branch in told["branches"].as_array().unwrap() {
        let history = branch["copies"][0]["history"].as_array().unwrap();
        let passes: Vec<_> = history.iter().map(|stop| stop["pass"].as_str().unwrap()).collect();
        let is_select = branch["copies"][0]["form"] == "select";
        assert_eq!(passes, if is_select { &["simplifycfg", "x86-cmov-conversion"][..] } else { &["simplifycfg"] });
    }
    let second = ask(&sandbox, &["explain", "a.c", "--at", "3:40", "--no-remedies"], 22, flags);
    assert_eq!(copies(&second), ["a.c:3 branch"]);
    assert!(sandbox.run(&["explain", "a.c", "--at", "4"]).refused().contains("The nearest is on line 3"));
}

#[test]
#[ignore = "needs LLVM"]
fn a_header_is_not_taken_for_the_file_of_the_same_name() {
    let sandbox = Sandbox::with("inc/a.c", "static int up(int x, int y) {\n  if (x > y) x += 5;\n  return x;\n}\n");
    sandbox.write("a.c", "#include \"inc/a.c\"\nvoid f(int *p, int x, int y) { if (y) *p = up(x, y); }\n");
    assert_eq!(forms(&sandbox, "a.c", "-O2 --target=x86_64-linux-gnu"), ["a.c:2 branch", "inc/a.c:2 select"]);
}

#[test]
#[ignore = "needs LLVM"]
fn a_templates_branch_has_a_copy_in_each_kernel_and_the_compilers_costs() {
    let sandbox = Sandbox::with(
        "put.h",
        "template <class T> __attribute__((device)) inline void put(T *to, int at, int end, T value) {
  if (at < end) to[at] = value;\n}\n",
    );
    sandbox.write(
        "fill.hip",
        "#include \"put.h\"
template <class T> __attribute__((global)) void fill(T *to, int end, T value) {
  put(to, __builtin_amdgcn_workitem_id_x(), end, value);
}
template __attribute__((global)) void fill(long *, int, long);
template __attribute__((global)) void fill(short *, int, short);\n",
    );
    let flags = "-O2 -x hip -nogpulib -nogpuinc --offload-arch=gfx90a --cuda-device-only";
    for release in [19, 22] {
        assert_eq!(count(&mnemonics(&sandbox, "fill.hip", release, flags), "s_cbranch_execz"), 2);
        assert_eq!(copies(&ask(&sandbox, &["branches", "fill.hip"], release, flags)), ["put.h:2 branch"; 2]);
    }
    let report = sandbox.run(&[&["report", "fill.hip", "--"], &flags.split(' ').collect::<Vec<_>>()[..]].concat());
    assert!(!report.stderr.contains("note:"), "{}", report.stderr);
    assert!(report.ok().contains("put.h:2: keep    execz:"));
}

#[test]
#[ignore = "needs LLVM"]
fn a_jump_that_the_compiler_adds_is_listed_as_such() {
    let sandbox = Sandbox::with("a.c", "unsigned long share(unsigned long a, unsigned long b) {\n  return a / b;\n}\n");
    let flags = "-O2 --target=x86_64-linux-gnu -march=skylake";
    assert_eq!(count(&mnemonics(&sandbox, "a.c", 22, flags), "je jne"), 1);
    let told = ask(&sandbox, &["explain", "a.c", "--at", "2", "--no-remedies"], 22, flags);
    assert_eq!(copies(&told), ["a.c:2 branch"]);
    assert!(told["branches"][0]["added"] == true && told["branches"][0]["copies"][0]["decided_by"] == "codegenprepare");
}

#[test]
#[ignore = "needs LLVM"]
fn with_link_time_optimisation_no_form_is_known() {
    let listed = ask(&Sandbox::with("a.c", TWO_ON_A_LINE), &["branches", "a.c"], 22, "-O2 -flto");
    assert_eq!(copies(&listed), ["a.c:3 unknown"; 2]);
    assert!(listed["notes"][0].as_str().unwrap().contains("the link makes the final code"));
}

#[test]
#[ignore = "needs LLVM"]
fn flags_for_debug_info_change_no_decision_and_leave_no_file() {
    let sandbox = Sandbox::with("src/a.c", TWO_ON_A_LINE);
    let report = |flags: &str| ask(&sandbox, &["report", "src/a.c"], 22, &format!("-O2 {flags}"))["decisions"].clone();
    let plain = report("");
    assert!(plain.as_array().unwrap().len() > 1);
    for flags in ["-gz", "-g -gsplit-dwarf", "-g -g0", "-g -gno-column-info", "-g -fdebug-prefix-map=/=/elsewhere/"] {
        assert_eq!(report(flags), plain, "{flags}");
    }
    let names = |folder: &str| std::fs::read_dir(sandbox.path(folder)).unwrap().count();
    assert_eq!([names(""), names("src")], [2, 1], "only the cache is new");
}

#[test]
#[ignore = "needs LLVM"]
fn a_knob_among_the_flags_is_read_in_any_spelling() {
    let sandbox = Sandbox::with("a.c", "int f(int a, int b, int c) {\n  if (a < c) b = (b + a) * c;\n  return b;\n}\n");
    let knob = "two-entry-phi-node-folding-threshold";
    for (flags, verdict) in [
        (String::new(), "rewrite"),
        (format!("-mllvm -{knob}=1"), "keep"),
        (format!("-mllvm=--{knob}=1"), "keep"),
        (format!("-mllvm -{knob} -mllvm 1"), "keep"),
        (format!("-Xclang -mllvm -Xclang -{knob}=1"), "keep"),
    ] {
        let flags = format!("-O2 --target=x86_64-linux-gnu {flags}");
        assert_eq!(count(&mnemonics(&sandbox, "a.c", 22, &flags), "cmov") == 1, verdict == "rewrite");
        assert_eq!(ask(&sandbox, &["report", "a.c"], 22, &flags)["decisions"][0]["verdict"], verdict, "{flags}");
    }
}

#[test]
#[ignore = "needs LLVM"]
fn the_cache_spares_the_compile_and_is_never_stale() {
    let sandbox = Sandbox::with("a.c", "#include <arm.h>\nint f(int *p, int a, int b) { if (a < b) ARM; return a; }\n");
    sandbox.write("far/arm.h", "#ifndef ARM\n#define ARM a += 5\n#endif\n");
    let flags = "-O2 --target=x86_64-linux-gnu -Inear -Ifar";
    let compiles = || {
        let arguments = [&["branches", "a.c", "--verbose", "--"], &flags.split(' ').collect::<Vec<_>>()[..]].concat();
        sandbox.run(&arguments).stderr.lines().filter(|line| line.contains(" -cc1 ") && line.contains(" -S ")).count()
    };
    assert_eq!([compiles(), compiles()], [2, 0]);
    assert_eq!(forms(&sandbox, "a.c", flags), ["a.c:2 select"]);
    assert_eq!(forms(&sandbox, "a.c", &format!("{flags} -DARM=*p=1")), ["a.c:2 branch"]);
    // The same length, so that only its contents tell.
    sandbox.write("far/arm.h", "#ifndef ARM\n#define ARM *p = 5\n#endif\n");
    assert_eq!(forms(&sandbox, "a.c", flags), ["a.c:2 branch"]);
    sandbox.write("near/arm.h", "#define ARM a += 0\n");
    assert_eq!(forms(&sandbox, "a.c", flags), ["a.c:2 none"]);
    for entry in std::fs::read_dir(sandbox.path("cache/branchwise")).unwrap() {
        std::fs::write(entry.unwrap().path(), "{\"survey\":").unwrap();
    }
    assert_eq!(forms(&sandbox, "a.c", flags), ["a.c:2 none"]);
}

#[test]
#[ignore = "needs LLVM"]
fn each_logged_command_runs_again_in_a_shell() {
    let sandbox = Sandbox::with("it's a.c", TWO_ON_A_LINE);
    let mut explain = sandbox.command(&["explain", "it's a.c", "--at", "3", "--verbose"]);
    let log = run(explain.env("TMPDIR", sandbox.path("")), "").stderr;
    assert!(log.lines().count() > 5, "{log}");
    for line in log.lines() {
        run(Command::new("bash").args(["-c", line]).current_dir(sandbox.path("")), "").ok();
    }
}

#[test]
#[ignore = "needs LLVM"]
fn the_stepper_opens_on_a_line_and_loads_another_function_when_asked() {
    let function = |at: usize| format!("int f{at}(int a, int b) {{\n  if (a < b) a += {at};\n  return a;\n}}\n");
    let sandbox = Sandbox::with("a.c", (1..=400).map(function).collect::<String>());
    let mut terminal = Terminal::start(&sandbox, &["a.c:1198", "--llvm", "22"]);
    terminal.sees("a += 300;").sees("◆ rewrite").types("v").sees("vetoed").types("/f17\r").sees("a += 17;");
    terminal.types(":write a.s\r").sees("Wrote a.s").types("q");
    assert!(terminal.ends());
    assert_eq!(sandbox.read("a.s").matches("cmov").count() + sandbox.read("a.s").matches("setl").count(), 399);
}
