//! Stories of a function whose `static` helper has many other callers, which are left out only where that changes nothing.

use crate::support::{Ran, Sandbox, llvm, llvm_folder, mnemonics};

/// `code`, and then enough functions that each return `call` for leaving them out to pay.
fn with_other_callers(code: &str, call: &str) -> Sandbox {
    let caller =
        |at: usize| format!("int other{at}(int *p) {{\n  p[{at}] += p[0] * p[1] + p[2];\n  return {call};\n}}\n");
    Sandbox::with("a.c", code.to_string() + &String::from_iter((0..100).map(caller)))
}

fn explain(sandbox: &Sandbox, line: &str) -> Ran {
    explain_at_level(sandbox, line, "-O2")
}

fn explain_at_level(sandbox: &Sandbox, line: &str, level: &str) -> Ran {
    let tools = llvm_folder(22);
    sandbox.run(&["explain", "a.c", "--at", line, "--no-remedies", "--verbose", "--toolchain", &tools, "--", level])
}

/// What clang logs of the whole file.
fn real_log(sandbox: &Sandbox, flags: &[&str]) -> String {
    let file = sandbox.path("a.c").display().to_string();
    llvm("clang", 22, &[&["-O2", "-S", "-o", "-", &file], flags].concat(), "").stderr
}

/// For each compile of IR that has some code: whether it was given the other callers.
fn compiles_with_the_others(ran: &Ran) -> Vec<bool> {
    let inputs = ran.stderr.lines().filter(|line| line.contains(" -x ir ")).filter_map(|line| line.rsplit_once(" < "));
    let inputs = inputs.map(|(_, path)| std::fs::read_to_string(path).unwrap());
    inputs.filter(|ir| ir.contains("\ndefine ")).map(|ir| ir.contains("@other0(")).collect()
}

fn assert_reduction_is_tried_and_dropped(ran: &Ran) {
    let compiles = compiles_with_the_others(ran);
    assert!(!compiles[1] && !compiles[2..].contains(&false), "{compiles:?}");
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
    let real = real_log(&sandbox, &["-mllvm", "-print-after=ipsccp", "-mllvm", "-filter-print-funcs=asked"]);
    assert!(real.contains("@asked(") && !real.contains("br i1"), "{real}");
    let ran = explain(&sandbox, "4");
    assert_reduction_is_tried_and_dropped(&ran);
    let story = ran.ok();
    assert!(story.contains("Decided by ipsccp"), "{story}");
}

#[test]
#[ignore = "needs LLVM"]
fn a_helper_that_is_inlined_only_for_being_called_last_is_inlined_in_the_trace_though_its_result_dies() {
    let steps = String::from_iter((0..48).map(|at| format!("  s = s * x + (p[{}] ^ {at});\n", at % 4)));
    let sum = format!(
        "static int sum(const int *p, int x) {{\n  int s = 1;\n  if (x == 0) return 7;\n{steps}  return s;\n}}\n"
    );
    let sandbox = with_other_callers(&sum, "sum(p, 0)");
    let start = "void warn(void);\nint asked(int a, int x) {\n  int v[4] = {1, 2, 3, 4};\n  int r = sum(v, x);\n";
    let before = sandbox.read("a.c") + start;
    sandbox.write("a.c", format!("{before}  if (v[0] > 3) warn();\n  return a + r * (v[3] - 4);\n}}\n"));
    assert!(real_log(&sandbox, &["-Rpass=inline"]).contains("'sum' inlined into 'asked'"));
    let ran = explain(&sandbox, &(before.lines().count() + 1).to_string());
    assert_reduction_is_tried_and_dropped(&ran);
    let story = ran.ok();
    assert!(story.contains("Decided by early-cse: removed the jump"), "{story}");
}

#[test]
#[ignore = "needs LLVM"]
fn a_helper_whose_argument_is_promoted_keeps_its_callers() {
    let asked = "static int first(const int *p) { return *p; }
int asked(int *p, int a) {
  if (first(p) < a) a = 3;
  return a;
}
";
    let sandbox = with_other_callers(asked, "first(p)");
    assert!(real_log(&sandbox, &["-O3", "-mllvm", "-print-after=argpromotion"]).contains("@first(i32 "));
    let is_tried = |level| explain_at_level(&sandbox, "3", level).stderr.contains("-print-after=inline");
    assert_eq!(["-O2", "-O3"].map(is_tried), [true, false]);
}
