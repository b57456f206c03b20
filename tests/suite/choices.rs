//! Vetoes and forces in a source file, under the user's own command.

use std::process::Command;

use crate::support::{Sandbox, llvm, llvm_folder, one_jump_under_three_names, run};

const PROGRAM: &str = r#"int printf(const char *, ...);
int bias = 3;
__attribute__((noinline)) int scaled(int x, int most) {
  if (x > most) x = x * 5 + bias;
  return x;
}
__attribute__((noinline)) unsigned mixed(unsigned a, unsigned b, unsigned c) {
  if (a < c) b = ((b + a) * c ^ a) >> 2 | c;
  return b;
}
static int nudged(int x, int most) {
  if (x > most) x += 9;
  return x;
}
__attribute__((noinline)) int host(int x) { return nudged(x, bias) * 2; }
__attribute__((noinline)) void triple(int *restrict all, int count) {
  for (int i = 0; i < count; i++) all[i] = all[i] * 3 + bias;
}
int main(void) {
  int all[40];
  for (int i = 0; i < 40; i++) all[i] = scaled(i, 20) + mixed(i, 77, 9) + host(i);
  triple(all, 40);
  for (int i = 0; i < 40; i++) printf("%d ", all[i]);
}
"#;

/// From a function's label to its end.
fn function<'a>(assembly: &'a str, name: &str) -> &'a str {
    let (_, rest) = assembly.split_once(&format!("\n{name}:")).unwrap();
    rest.split_once("-- End function").unwrap().0
}

fn instructions(code: &str) -> Vec<&str> {
    let lines = code.lines().filter(|line| line.starts_with('\t') && !line.starts_with("\t."));
    lines.map(|line| line.split('#').next().unwrap().trim()).filter(|line| !line.is_empty()).collect()
}

fn output_of(sandbox: &Sandbox, input: &str) -> String {
    let mut link = Command::new(format!("{}/clang", llvm_folder(22)));
    run(link.args([input, "-o", "program"]).current_dir(sandbox.path("")), "").ok();
    run(&mut Command::new(sandbox.path("program")), "").ok()
}

#[test]
#[ignore = "needs LLVM"]
fn choices_in_several_stages_hold_and_leave_the_rest_as_the_command_has_it() {
    for (release, more) in [(22, "-w"), (19, "-w"), (22, "-g")] {
        let sandbox = Sandbox::with("p.c", PROGRAM);
        let tools = llvm_folder(release);
        let flags = ["-O2", "-fPIC", "-fno-vectorize", "-ffunction-sections", more];
        let options = [&["--toolchain", &tools, "--"], &flags[..]].concat();
        let decisions = sandbox.decisions("p.c", &options);
        let id = |function: &str, verdict: &str| {
            let mut in_function = decisions.iter().filter(|at| at["function"] == function && at["legal"] == true);
            in_function.find(|at| at["verdict"] == verdict).unwrap()["id"].as_str().unwrap()
        };
        let choices =
            ["--veto", id("scaled", "rewrite"), "--veto", id("nudged", "rewrite"), "--force", id("mixed", "keep")];
        for (emit, file) in [("asm", "held.s"), ("obj", "held.o")] {
            sandbox.run(&[&["apply", "p.c", "--emit", emit, "-o", file], &choices[..], &options].concat()).ok();
        }
        let source = sandbox.path("p.c");
        let plain =
            llvm("clang", release, &[&flags[..], &["-S", source.to_str().unwrap(), "-o", "-"]].concat(), "").ok();
        let held = sandbox.read("held.s");
        for name in ["scaled", "host", "mixed"] {
            let has_select = [&plain, &held].map(|assembly| function(assembly, name).contains("cmov"));
            assert_eq!(has_select, [name != "mixed", name == "mixed"], "{name} {release} {more}");
        }
        for name in ["triple", "main"] {
            assert_eq!(instructions(function(&held, name)), instructions(function(&plain, name)));
            assert!(held.contains(&format!(".section\t.text.{name},")));
        }
        assert!(more == "-g" || function(&held, "triple") == function(&plain, "triple"));
        let expected = output_of(&sandbox, "p.c");
        assert!(output_of(&sandbox, "held.s") == expected && output_of(&sandbox, "held.o") == expected);
    }
}

#[test]
#[ignore = "needs LLVM"]
fn a_veto_of_all_is_not_reported_as_no_choice() {
    let sandbox = Sandbox::with("p.c", PROGRAM);
    let ran =
        sandbox.run(&["apply", "p.c", "--veto", "all", "--emit", "asm", "-o", "p.s", "--toolchain", &llvm_folder(22)]);
    assert!(ran.stderr.contains("compiled with every rewrite vetoed"), "{}", ran.stderr);
}

#[test]
#[ignore = "needs LLVM"]
fn a_choice_in_machine_code_never_costs_a_function_its_exception_tables() {
    let body = "(int x, int *p) {\n  if (x) note(1); else other(x * 7);\n  return p[1];\n}\n";
    let catching = body.replace("{\n", "{\n  try { note(0); } catch (...) { other(0); }\n");
    let source = format!("void note(int), other(int);\nextern \"C\" {{\nint plain{body}int catching{catching}}}\n");
    let sandbox = Sandbox::with("e.cpp", source);
    let decisions = sandbox.decisions("e.cpp", &["--llvm", "22", "--pass", "tail-dup"]);
    let force = |function: &str, flag: &str| {
        let decision = decisions.iter().find(|at| at["function"] == function && at["legal"] == true).unwrap();
        let id = decision["id"].as_str().unwrap();
        sandbox.run(&["apply", "e.cpp", "--force", id, "--emit", "asm", "-o", "-", "--llvm", "22", "--", "-O2", flag])
    };
    assert!(force("plain", "-w").ok().contains(".gcc_except_table"));
    assert!(force("plain", "-g").refused().contains("catching handles exceptions"));
    assert!(force("catching", "-w").refused().contains("-fno-exceptions"));
}

#[test]
#[ignore = "needs LLVM"]
fn a_choice_in_the_optimiser_and_one_in_the_back_end_hold_in_one_kernel() {
    let kernel = "kernel void edge(global int *out, int x, int most) {
  int at = __builtin_amdgcn_workitem_id_x();
  if (x > most) x += 9;
  if (at < most) out[0] = x;
}
kernel void other(global int *out, int most) {
  if (__builtin_amdgcn_workitem_id_x() < most) out[1] = most * 3;
}
";
    let sandbox = Sandbox::with("k.cl", kernel);
    let options = ["--llvm", "22", "--", "-O2", "--target=amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-nogpulib"];
    let decisions = sandbox.decisions("k.cl", &options);
    let find = |pass: &str| decisions.iter().find(|at| at["function"] == "edge" && at["pass"] == pass).unwrap();
    let [select, skip] = ["speculate-block", "execz"].map(|pass| find(pass)["id"].as_str().unwrap());
    let apply = |choices: &[&str]| {
        sandbox.run(&[&["apply", "k.cl", "--emit", "asm", "-o", "-"], choices, &options].concat()).ok()
    };
    let plain = apply(&[]);
    let held = apply(&["--veto", select, "--force", skip]);
    let has =
        |assembly: &str| ["s_cbranch_scc", "s_cbranch_execz"].map(|jump| function(assembly, "edge").contains(jump));
    assert_eq!([has(&plain), has(&held)], [[false, true], [true, false]]);
    assert_eq!(function(&held, "other"), function(&plain, "other"));
}

#[test]
#[ignore = "needs LLVM"]
fn a_function_whose_name_llvm_escapes_has_its_decisions_and_takes_choices() {
    let sandbox = Sandbox::with("a.c", one_jump_under_three_names(["plain", "größe"]));
    let options = ["--llvm", "22", "--", "-O2", "--target=x86_64-apple-darwin"];
    let decisions = sandbox.decisions("a.c", &options);
    let ids = |name: &str| -> Vec<_> {
        let own = decisions.iter().filter(|decision| decision["function"] == name);
        own.map(|decision| decision["id"].as_str().unwrap().to_string()).collect()
    };
    for name in ["plain", "größe", "fixed"] {
        assert_eq!(ids(name), [format!("two-entry-phi:{name}:entry@8"), format!("tail-dup:{name}:bb.2")]);
        let force = ["apply", "a.c", "--force", &ids(name)[0], "--emit", "asm", "-o", "held.s"];
        sandbox.run(&[&force[..], &options].concat()).ok();
        assert_eq!(sandbox.read("held.s").matches("cmov").count(), 1, "{name}");
    }
}

#[test]
#[ignore = "needs LLVM"]
fn the_screen_writes_what_apply_does_whatever_was_looked_at() {
    let code = "void call(void);\nvoid first(int a) {\n  for (;;) call();\n}\n\
        void second(int a) {\n  if (a) call();\n}\n\
        int pick(int a, int b) {\n  if (a > 3) b += 7;\n  return b;\n}\n";
    let sandbox = Sandbox::with("a.c", code);
    let written = |keys: &str, name: &str| {
        let mut terminal = crate::terminal::Terminal::start(&sandbox, &["a.c:6", "--llvm", "22"]);
        terminal.sees("clang 22").types(&format!("{keys}:write {name}\r")).sees(&format!("Wrote {name}"));
        assert!(terminal.types(":q!\r").ends());
        std::fs::read_to_string(sandbox.path(name)).unwrap()
    };
    let applied = |more: &[&str]| {
        sandbox.run(&[&["apply", "a.c", "--llvm", "22", "--emit", "asm", "-o", "-"], more].concat()).ok()
    };
    assert_eq!(written("", "plain.s"), applied(&[]));
    assert_eq!(written(":veto all\r", "vetoed.s"), applied(&["--veto", "all"]));
    assert_ne!(applied(&[]), applied(&["--veto", "all"]));
}

#[test]
#[ignore = "needs LLVM"]
fn a_sessions_choice_is_never_dropped_for_other_flags() {
    let sandbox = Sandbox::with("a.c", "int pick(int a, int b) {\n  if (a > 3) b += 7;\n  return b;\n}\n");
    sandbox.write("draft.yaml", "branchwise: 2\ninput: {file: a.c, flags: [-O2]}\nsteps:\n  - goto: 2\n  - veto\n");
    sandbox.run(&["pack", "draft.yaml", "-o", "packed.yaml", "--llvm", "22"]).ok();
    let apply =
        |level| sandbox.run(&["apply", "a.c", "--session", "packed.yaml", "--emit", "asm", "-o", "-", "--", level]);
    assert!(apply("-O2").stderr.contains("with 1 choice"));
    let ran = apply("-O0");
    assert_eq!(ran.code, Some(2), "{ran:?}");
    assert!(ran.stderr.contains("this compile has no decision"), "{ran:?}");
}
