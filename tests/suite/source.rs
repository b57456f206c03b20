//! From source to final assembly, with the real compilers.

use serde_json::Value;

use crate::support::{Sandbox, example_mir, llvm, llvm_folder, project};
use crate::terminal::Terminal;

const GPU: [&str; 5] = ["-O2", "-target", "amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-nogpulib"];

const SEARCH: &str = "#[unsafe(no_mangle)]
pub fn descend(tree: &[u64; 256], key: u64, mut gap: usize) -> usize {
    let mut node = 1;
    while gap > 0 {
        let next = (node + gap) & 255;
        if tree[next] < key {
            node = next;
        }
        gap >>= 1;
    }
    node
}
";

const BLEND: &str = "unsigned blend(unsigned a, unsigned b, unsigned c) {
  if (a < c) b = ((b + a) * c ^ a) >> 2 | c;
  return b;
}
unsigned nudge(unsigned a, unsigned b, unsigned c) {
  if (a < c) b = (b + a) * c;
  return b;
}
";

fn kernel(name: &str) -> Sandbox {
    Sandbox::with(name, std::fs::read(project("sessions/code/example-gpu.cl")).unwrap())
}

fn verdicts(decisions: &[Value], pass: &str) -> Vec<String> {
    let mut own: Vec<_> = decisions
        .iter()
        .filter(|at| at["pass"] == pass)
        .map(|at| format!("{} {}", at["function"], at["verdict"]))
        .collect();
    own.sort();
    own
}

#[test]
#[ignore = "needs LLVM"]
fn a_kernel_gets_the_verdicts_of_its_mir_with_lines_and_no_twins() {
    let name = "-my 'odd' \"name\".cl";
    let (sandbox, tools) = (kernel(name), llvm_folder(22));
    let decisions = sandbox.decisions(&format!("./{name}"), &["--toolchain", &tools]);
    assert_eq!(
        verdicts(&decisions, "execz"),
        verdicts(&Sandbox::with("a.mir", example_mir()).decisions("a.mir", &[]), "execz")
    );
    let first = decisions.iter().find(|at| at["id"] == "execz:tone_map:bb.0").unwrap();
    assert!(first["source"]["line"] == 5 && first["final"]["form"] == "branch", "{first}");
    sandbox.run(&["verify", "--toolchain", &tools, "--", name]).ok();
}

#[test]
#[ignore = "needs LLVM"]
fn assembly_is_the_compilers_own_until_a_veto_brings_a_branch_back() {
    let (sandbox, tools) = (kernel("k.cl"), llvm_folder(22));
    let file = sandbox.path("k.cl").to_str().unwrap().to_string();
    let apply = |more: &[&str]| sandbox.run(&[&["apply", &file, "--toolchain", &tools], more, &["--"], &GPU].concat());
    let own = llvm("clang", 22, &[&GPU[..], &["-S", &file, "-o", "-"]].concat(), "").ok();
    assert!(apply(&["--emit", "asm", "-o", "-"]).ok() == own);
    let vetoed = apply(&["--emit", "asm", "--veto", "execz:clear_edge:bb.0", "-o", "-"]);
    assert!(vetoed.stderr.contains("VGPRs") && vetoed.stderr.contains("occupancy"), "{}", vetoed.stderr);
    assert_eq!(vetoed.ok().matches("s_cbranch_execz").count(), own.matches("s_cbranch_execz").count() + 1);
    apply(&["--emit", "obj", "--veto", "execz:clear_edge:bb.0", "-o", "k.o"]).ok();
    let listing = llvm("llvm-objdump", 22, &["-d", sandbox.path("k.o").to_str().unwrap()], "").ok();
    assert_eq!(listing.matches("s_cbranch_execz").count(), own.matches("s_cbranch_execz").count() + 1);
}

#[test]
#[ignore = "needs LLVM"]
fn a_vetoed_select_stays_a_jump_to_the_end() {
    let sandbox = Sandbox::with("b.c", BLEND);
    let id = sandbox.decisions("b.c", &["--llvm", "22", "--function", "nudge"])[0]["id"].as_str().unwrap().to_string();
    let count = |more: &[&str]| {
        sandbox
            .run(&[&["apply", "b.c", "--llvm", "22", "--emit", "asm", "-o", "-"], more].concat())
            .ok()
            .matches("cmov")
            .count()
    };
    assert_eq!([count(&[]), count(&["--veto", &id])], [1, 0]);
}

#[test]
#[ignore = "needs LLVM"]
fn advice_is_given_only_where_the_compiler_follows_it() {
    let sandbox = Sandbox::with("b.c", BLEND);
    let explain = |flags: &[&str]| {
        sandbox.run(&[&["explain", "b.c", "--line", "2", "--llvm", "22", "--", "-O2"], flags].concat()).ok()
    };
    let (x86, arm) = (explain(&["-target", "x86_64-linux-gnu"]), explain(&["-target", "aarch64-linux-gnu"]));
    assert!(
        x86.contains("if (__builtin_unpredictable(a < c))") && !arm.contains("__builtin_unpredictable"),
        "{x86}{arm}"
    );
    assert!(
        arm.contains("-mllvm -two-entry-phi-node-folding-threshold=5") && arm.contains("SimplifyCFG run 1:"),
        "{arm}"
    );
}

#[test]
#[ignore = "needs LLVM"]
fn a_select_that_becomes_a_jump_again_names_the_pass() {
    let decisions = Sandbox::with("d.rs", SEARCH).decisions("d.rs", &[]);
    let folded = decisions.iter().find(|at| at["verdict"] == "rewrite" && at["line"] == 6).unwrap();
    assert_eq!(folded["final"], serde_json::json!({"form": "branch", "changed_by": "x86-cmov-conversion"}));
}

#[test]
#[ignore = "needs LLVM"]
fn flags_come_from_the_compilation_database_and_a_failure_is_the_compilers_own() {
    let sandbox = Sandbox::with("src/b.c", format!("#ifndef READY\n#error not configured\n#endif\n{BLEND}"));
    assert!(sandbox.run(&["report", "src/b.c"]).refused().contains("error: not configured"));
    let entry = serde_json::json!([{"directory": sandbox.path("src"), "file": "b.c", "command": "cc -O2 -DREADY -c b.c -o b.o"}]);
    sandbox.write("build/compile_commands.json", entry.to_string());
    assert!(sandbox.decisions("src/b.c", &[]).iter().any(|at| at["function"] == "nudge" && at["verdict"] == "rewrite"));
    assert!(!sandbox.path("src/b.o").exists());
}

#[test]
#[ignore = "needs LLVM"]
fn assembly_dumps_and_logs_give_the_same_verdicts_as_mir() {
    let (mir, options) = (example_mir(), ["--llvm", "22", "--mcpu", "gfx90a", "--toolchain", "none"]);
    let sandbox = Sandbox::with("a.mir", &mir);
    let llc = |more: &[&str]| {
        llvm("llc", 22, &[&["-x", "mir", "-mcpu=gfx90a", "-start-before=si-pre-emit-peephole"], more].concat(), &mir)
    };
    let object = sandbox.path("a.o").to_str().unwrap().to_string();
    llc(&["-filetype=obj", "-o", &object]).ok();
    let assembly = llc(&["-o", "-"]).ok();
    let pasted =
        assembly.lines().filter(|line| !line.trim().starts_with([';', '.']) || line.starts_with(".LBB")).zip(1..);
    let forms = [
        pasted.map(|(line, number)| format!("{number:3} {line}\n")).collect(),
        assembly,
        llvm("llvm-objdump", 22, &["-d", &object], "").ok(),
        llvm("llvm-objdump", 22, &["-d", "--symbolize-operands", &object], "").ok(),
        llc(&["-print-before=si-pre-emit-peephole", "-o", &object]).stderr,
    ];
    for (at, text) in forms.iter().enumerate() {
        sandbox.write("form.txt", text);
        let decisions = sandbox.decisions("form.txt", &options);
        assert_eq!(
            verdicts(&decisions, "execz"),
            verdicts(&sandbox.decisions("a.mir", &options), "execz"),
            "form {at}"
        );
        let near_miss = decisions.iter().find(|at| at["function"] == "tone_map").unwrap()["reason"].as_str().unwrap();
        assert_eq!(near_miss.contains("more than 66.67% of the time"), at < 4, "{near_miss}");
    }
}

#[test]
#[ignore = "needs LLVM"]
fn the_stepper_shows_source_the_compilers_word_advice_and_the_consequence() {
    let sandbox = kernel("k.cl");
    let mut terminal = Terminal::start(&sandbox, &["k.cl:5", "--llvm", "22"]);
    terminal.sees("if (light > knee) {").sees("LLVM agrees").sees("a hint with odds").types("L").sees("wave64");
    terminal.types("Lf").sees("forced").types("A").sees("-s_cbranch_execz").types("qqy");
    assert!(terminal.ends());
}

#[test]
fn a_pasted_log_loses_no_dump() {
    let dump = |title: &str| {
        let header = "# *** IR Dump Before SI peephole optimizations (si-pre-emit-peephole) ***:";
        let body = "bb.0:\n  S_CBRANCH_EXECZ %bb.2, implicit $exec\nbb.1:\n  S_NOP 0\nbb.2:\n  S_ENDPGM 0";
        format!("{header}\n{title}\n{body}\n# End machine code for function.\n")
    };
    let title = |name: &str| format!("# Machine code for function {name}: NoPHIs");
    let titles = [title("a").replace(' ', "\u{a0}"), format!("\x1b[32m{}\x1b[0m", title("b")), title("c")];
    let sandbox = Sandbox::with("a.log", titles.iter().map(|title| dump(title)).collect::<String>());
    let decisions = sandbox.decisions("a.log", &["--mcpu", "gfx900", "--toolchain", "none"]);
    assert_eq!(decisions.iter().map(|at| at["function"].as_str().unwrap()).collect::<Vec<_>>(), ["a", "b", "c"]);

    sandbox.write("a.log", dump(&title("a")) + &dump(""));
    let refusal = sandbox.run(&["report", "a.log", "--toolchain", "none"]).stderr;
    assert!(refusal.contains("a.log:12: this dump lacks"), "{refusal}");
}

#[test]
fn a_missing_compiler_is_named_with_its_package() {
    let sandbox = Sandbox::with("b.c", BLEND);
    let refusal = crate::support::run(
        sandbox.command(&["report", "b.c"]).env("PATH", sandbox.path("")).env("ROCM_PATH", sandbox.path("")),
        "",
    )
    .refused();
    assert!(refusal.contains("cannot find clang") && refusal.contains("package clang-22"), "{refusal}");
}
