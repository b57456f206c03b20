//! Stories of a function whose `static` helper has many other callers, which are left out only where that changes nothing.

use crate::support::{Ran, Sandbox, llvm, llvm_folder, mnemonics};

/// `code`, and then enough functions that each return `call` for leaving them out to pay.
fn with_other_callers(code: &str, call: &str) -> Sandbox {
    let caller =
        |at: usize| format!("int other{at}(int *p) {{\n  p[{at}] += p[0] * p[1] + p[2];\n  return {call};\n}}\n");
    Sandbox::with("a.c", code.to_string() + &String::from_iter((0..60).map(caller)))
}

fn explain(sandbox: &Sandbox, line: &str) -> Ran {
    let tools = llvm_folder(22);
    sandbox.run(&["explain", "a.c", "--at", line, "--no-remedies", "--verbose", "--toolchain", &tools, "--", "-O2"])
}

/// For each compile of IR that has some code: whether it was given the other callers.
fn compiles_with_the_others(ran: &Ran) -> Vec<bool> {
    let inputs = ran.stderr.lines().filter(|line| line.contains(" -x ir ")).filter_map(|line| line.rsplit_once(" < "));
    let inputs = inputs.map(|(_, path)| std::fs::read_to_string(path).unwrap());
    inputs.filter(|ir| ir.contains("\ndefine ")).map(|ir| ir.contains("@other0(")).collect()
}

#[test]
#[ignore = "needs LLVM"]
fn callers_that_make_no_difference_are_compiled_only_for_the_survey() {
    let asked = "static int twice(int x) { return 2 * x; }
int asked(int a, int b) {
  if (a < b) a = twice(b);
  return a;
}
";
    let sandbox = with_other_callers(asked, "twice(p[3])");
    assert!(mnemonics(&sandbox, "a.c", 22, "-O2").iter().any(|mnemonic| mnemonic.starts_with("cmov")));
    let ran = explain(&sandbox, "3");
    let compiles = compiles_with_the_others(&ran);
    assert!(compiles.len() > 2 && compiles[0] && !compiles[1..].contains(&true), "{compiles:?}");
    assert!(ran.ok().contains("Decided by simplifycfg: turned the jump into a select"));
}

#[test]
#[ignore = "needs LLVM"]
fn a_jump_that_ipsccp_removes_for_all_callers_is_not_put_down_to_inlining() {
    let asked = "void warn(void);
static int level(int x) { return x; }
void asked(void) {
  if (level(3) > 5) warn();
}
";
    let sandbox = with_other_callers(asked, "level(3)");
    let file = sandbox.path("a.c").display().to_string();
    let printing = ["-mllvm", "-print-after=ipsccp", "-mllvm", "-filter-print-funcs=asked"];
    let real = llvm("clang", 22, &[&["-O2", "-S", "-o", "-", &file], &printing[..]].concat(), "").stderr;
    assert!(real.contains("@asked(") && !real.contains("br i1"), "{real}");
    let story = explain(&sandbox, "4").ok();
    assert!(story.contains("Decided by ipsccp"), "{story}");
}

#[test]
#[ignore = "needs LLVM"]
fn a_helper_that_is_inlined_for_being_called_last_is_inlined_in_the_trace() {
    let steps = String::from_iter((1..60).map(|at| format!("  p[{at}] += p[{}] * x;\n", at + 70)));
    let work =
        format!("static int work(int *p, int x) {{\n  if (x == 0) return p[0] = 7;\n{steps}  return p[0] = 7;\n}}\n");
    let sandbox = with_other_callers(&work, "work(p, 0)");
    let before = sandbox.read("a.c") + "void warn(void);\nvoid asked(int *p, int x) {\n  work(p, x);\n";
    sandbox.write("a.c", format!("{before}  if (p[0] != 7) warn();\n}}\n"));
    assert!(!mnemonics(&sandbox, "a.c", 22, "-O2").iter().any(|mnemonic| mnemonic.starts_with("call")));
    let story = explain(&sandbox, &(before.lines().count() + 1).to_string()).ok();
    assert!(story.contains("Decided by early-cse: removed the jump"), "{story}");
}
