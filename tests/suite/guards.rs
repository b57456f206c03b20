//! `branches --forbid`, `branches --baseline`, and `compare` on source.

use serde_json::Value;

use crate::support::{Ran, Sandbox, count, mnemonics};

const CODE: &str = "void warn(void);
int pick(int a, int b, int c, int d) {
  return a < b ? c : d;
}
void check(int a) {
  if (a > 3) warn();
}
void hidden(int a) {
  __asm__ volatile(\"test %0, %0; jz 1f; nop; 1:\" : : \"r\"(a));
}
static inline int inner(int a) { return a + 1; }
int outer(int a) { return inner(a); }
";

fn branches(sandbox: &Sandbox, options: &[&str]) -> Ran {
    let flags = ["--llvm", "22", "--", "-O2", "--target=x86_64-linux-gnu"];
    sandbox.run(&[&["branches", "a.c"], options, &flags].concat())
}

#[test]
#[ignore = "needs LLVM"]
fn a_forbidden_jump_fails_the_check_and_is_named() {
    let sandbox = Sandbox::with("a.c", CODE);
    let forbid = |function: &str| branches(&sandbox, &["--forbid", "branch", "--function", function]);
    assert_eq!(forbid("pick").ok(), "");
    for (function, place) in [("check", "a.c:6:"), ("hidden", "a.c:"), ("inner", "a.c:11")] {
        let ran = forbid(function);
        assert_eq!(ran.code, Some(1), "{function}: {}", ran.stderr);
        assert!(ran.stdout.starts_with(place) && ran.stdout.contains(function), "{}", ran.stdout);
    }
    assert!(forbid("picks").refused().contains("picks"));
}

#[test]
#[ignore = "needs LLVM"]
fn a_baseline_sees_a_change_of_form_and_not_a_line_that_moved() {
    let sandbox = Sandbox::with("a.c", CODE);
    sandbox.write("old.json", branches(&sandbox, &["--format", "json"]).ok());
    let moved = format!("// A comment.\n\nint first(int a) {{ return a; }}\n{}", CODE.replace("  ", "      "));
    sandbox.write("a.c", &moved);
    assert_eq!(branches(&sandbox, &["--baseline", "old.json"]).ok(), "");

    sandbox.write("a.c", moved.replace("void warn(void);", "static void warn(void) {}"));
    let ran = branches(&sandbox, &["--baseline", "old.json"]);
    assert_eq!(ran.code, Some(1));
    assert!(ran.stdout.starts_with("a.c:9:") && ran.stdout.contains("was jump, is now none"), "{}", ran.stdout);

    sandbox.write("old.json", "{\"schema\": 1,\n\"files\": 3}");
    assert!(branches(&sandbox, &["--baseline", "old.json"]).refused().contains("old.json:2"));
}

#[test]
#[ignore = "needs LLVM"]
fn two_compilers_differ_where_their_assembly_does() {
    let text = "void warn(void);\nvoid check(int a) {\n  if (a > 3) warn();\n}\n\
                int limit(int a, volatile int *out) {\n  if (a > 9) { if (__clang_major__ > 19) *out = a; a = a * 3; }\n  return a;\n}\n";
    let sandbox = Sandbox::with("a.c", text);
    let flags = "-O2 --target=x86_64-linux-gnu";
    let jumps = [19, 22].map(|release| count(&mnemonics(&sandbox, "a.c", release, flags), "jl jg"));
    assert_eq!(jumps, [1, 2]);
    let question = ["compare", "a.c", "--llvm", "19", "--llvm", "22", "--format", "json", "--"];
    let ran = sandbox.run(&[&question[..], &flags.split(' ').collect::<Vec<_>>()].concat());
    let listed = serde_json::from_str::<Value>(&ran.stdout).unwrap()["files"][0]["branches"].clone();
    assert_eq!(listed.as_array().unwrap().len(), 1, "{listed}");
    let [old, new] = [0, 1].map(|side| &listed[0]["sides"][side]);
    assert_eq!([&old["form"], &new["form"], &old["parts_at"]], ["select", "branch", "simplifycfg"]);
}

#[test]
#[ignore = "needs LLVM"]
fn a_release_that_a_pass_has_no_model_for_is_not_said_to_decide_otherwise() {
    let search = std::fs::read_to_string(crate::support::project("sessions/drafts/search.c")).unwrap();
    let sandbox = Sandbox::with("a.c", search);
    let question = ["compare", "a.c", "--llvm", "14", "--llvm", "22", "--", "-O2", "--target=x86_64-linux-gnu"];
    let compared = sandbox.run(&question);
    assert!(compared.stderr.contains("cmov conversion is modelled (19 to 22), so those decisions are not compared"));
    assert!(!compared.ok().contains("cmov:"));
}
