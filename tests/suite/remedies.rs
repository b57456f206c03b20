//! Reasons and remedies. Each remedy is applied as a user would apply it, and judged by the real compiler.

use std::process::Command;

use serde_json::{Value, json};
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};

use crate::support::{Sandbox, ask, count, llvm, mnemonics, one_jump_under_three_names, project, run};

const X86: &str = "-O2 --target=x86_64-linux-gnu";
const GPU: &str = "-O2 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib";
const JUMPS: &str = "ja jb je jg jl jn jp js s_cbranch";

/// A fraction is true, so a hint that took `share` as an integer would change the result.
const BY_A_FRACTION: &str = "int spend(double share, int purse) {
  if (share) purse += 5;
  return purse;
}
";

const SPENDER: &str = "#include <stdio.h>
int spend(double share, int purse);
int main(void) {
  for (int i = -4; i <= 4; i++) printf(\"%d \", spend(i / 4.0, i));
}
";

const SEARCH: &str = "long lowest(const int *keys, long count, int key) {
  long first = 0;
  while (count > 1) {
    long half = count / 2;
    first = keys[first + half] < key ? first + half : first;
    count -= half;
  }
  return first;
}
";

/// The branch of `line` that has remedies.
fn explain(sandbox: &Sandbox, file: &str, line: &str, flags: &str) -> Value {
    let answer = ask(sandbox, &["explain", file, "--at", line], 22, flags);
    let branches = answer["branches"].as_array().unwrap();
    branches.iter().find(|branch| !remedies(branch).is_empty()).unwrap_or(&branches[0]).clone()
}

fn remedies(branch: &Value) -> Vec<Value> {
    branch["remedies"].as_array().cloned().unwrap_or_default()
}

/// Applies its patch, and returns the flags to go on with.
fn apply(sandbox: &Sandbox, remedy: &Value, flags: &str) -> String {
    if let Some(patch) = remedy["patch"].as_str() {
        run(Command::new("patch").args(["-p1", "--binary"]).current_dir(sandbox.path("")), patch).ok();
    }
    let more = remedy["flags"].as_array().unwrap().iter().map(|flag| flag.as_str().unwrap());
    [flags].into_iter().chain(more).collect::<Vec<_>>().join(" ")
}

fn jumps(sandbox: &Sandbox, file: &str, flags: &str) -> usize {
    count(&mnemonics(sandbox, file, 22, flags), JUMPS)
}

/// Every remedy moves the count of jumps the way that it says. Returns the branch.
#[track_caller]
fn assert_remedies_hold(file: &str, text: &str, line: &str, flags: &str) -> Value {
    let sandbox = Sandbox::with(file, text);
    let branch = explain(&sandbox, file, line, flags);
    let before = jumps(&sandbox, file, flags);
    assert!(!remedies(&branch).is_empty(), "{branch}");
    for remedy in remedies(&branch) {
        sandbox.write(file, text);
        let after = jumps(&sandbox, file, &apply(&sandbox, &remedy, flags));
        assert!(if remedy["form"] == "branch" { after > before } else { after < before }, "{remedy}");
    }
    branch
}

#[test]
#[ignore = "needs LLVM"]
fn a_patch_keeps_what_the_program_computes() {
    let sandbox = Sandbox::with("a.c", BY_A_FRACTION);
    sandbox.write("main.c", SPENDER);
    let printed = || {
        let [code, main, program] = ["a.c", "main.c", "program"].map(|name| sandbox.path(name).display().to_string());
        llvm("clang", 22, &["-O2", &code, &main, "-o", &program], "").ok();
        run(&mut Command::new(program), "").ok()
    };
    let plain = printed();
    let branch = assert_remedies_hold("a.c", BY_A_FRACTION, "2", X86);
    let patches: Vec<_> = remedies(&branch).into_iter().filter(|remedy| remedy["patch"].is_string()).collect();
    assert!(!patches.is_empty(), "{branch}");
    for remedy in patches {
        sandbox.write("a.c", BY_A_FRACTION);
        apply(&sandbox, &remedy, X86);
        assert_eq!(printed(), plain, "{remedy}");
    }
}

#[test]
#[ignore = "needs LLVM"]
fn a_patch_fits_the_file_as_it_was_saved() {
    let saved = format!("\u{feff}{}", BY_A_FRACTION.replace('\n', "\r\n").replace("  ", "\t"));
    let clean = assert_remedies_hold("a.c", BY_A_FRACTION, "2", X86);
    let untidy = assert_remedies_hold("a.c", &saved, "2", X86);
    assert_eq!(remedies(&untidy).len(), remedies(&clean).len());
}

#[test]
#[ignore = "needs LLVM"]
fn a_select_that_became_a_jump_again_is_put_down_to_the_cmov_pass() {
    let branch = assert_remedies_hold("a.c", SEARCH, "5", X86);
    let copy = &branch["copies"][0];
    assert_eq!([&copy["form"], &copy["decided_by"], &copy["basis"]], ["branch", "x86-cmov-conversion", "model"]);
    assert!(remedies(&branch)[0]["patch"].as_str().unwrap().contains("__builtin_unpredictable"));
    assert!(remedies(&branch).last().unwrap()["patch"].is_null(), "the flag is wider than the hint");
}

#[test]
#[ignore = "needs LLVM"]
fn errno_is_named_and_its_flag_says_that_it_relaxes_the_language() {
    let text = "double sqrt(double);\ndouble side(double area) {\n  return area > 1 ? sqrt(area) : area;\n}\n";
    let branch = assert_remedies_hold("a.c", text, "3", X86);
    assert!(branch["copies"][0]["reason"].as_str().unwrap().contains("errno"), "{branch}");
    let remedy = &remedies(&branch)[0];
    assert!(remedy["flags"].to_string().contains("-fno-math-errno"));
    assert!(remedy["caveat"].as_str().unwrap().contains("relaxes the language"));
}

#[test]
#[ignore = "needs LLVM"]
fn only_tests_that_guard_nothing_are_made_to_run_together() {
    let kernel = |condition: &str| {
        format!(
            "void mark(global volatile float *out, global float *in, float x, float y, int n) {{\n  \
             if ({condition}) *out = x;\n}}\n"
        )
    };
    let eager_ones = |condition: &str| {
        let branch = explain(&Sandbox::with("a.cl", kernel(condition)), "a.cl", "2", GPU);
        let all = format!("{} {}", branch["remedies"], branch["tried"]);
        all.contains(") & ") || all.contains("`&`")
    };
    assert!(eager_ones("x > 0 && x / y > 2.5f && y / x > 0.1f"));
    for guard in ["n > 0 && in[n] > x", "n != 0 && 100 / n > 3", "n < 100 && n * 1000 > 7", "x > 0 && n++ > 2"] {
        assert!(!eager_ones(guard), "{guard}");
    }
}

#[test]
#[ignore = "needs LLVM"]
fn a_header_is_patched_and_a_macro_is_not() {
    let sandbox = Sandbox::with("inc/spend.h", format!("static inline {BY_A_FRACTION}"));
    sandbox.write("a.c", "#include \"inc/spend.h\"\nint pay(double s, int p) { return spend(s, p); }\n");
    let before = jumps(&sandbox, "a.c", X86);
    let remedy = &remedies(&explain(&sandbox, "a.c", "spend.h:2", X86))[0];
    assert!(remedy["patch"].as_str().unwrap().starts_with("--- a/inc/spend.h"));
    assert_ne!(jumps(&sandbox, "a.c", &apply(&sandbox, remedy, X86)), before);

    sandbox.write("b.c", "void warn(void);\n#define CHECK(x) if (x) warn()\nvoid f(int a) {\n  CHECK(a > 3);\n}\n");
    let told = sandbox.run(&["explain", "b.c", "--at", "4", "--llvm", "22"]).ok();
    assert!(told.contains("does not rewrite macros") && told.contains("`warn`"), "{told}");
}

#[test]
#[ignore = "needs LLVM"]
fn rust_gets_its_own_spellings() {
    let text = "#[unsafe(no_mangle)]\npub fn pick(a: u32, b: u32, c: u32, d: u32) -> u32 {\n    if a < b { c } else { d }\n}\n";
    let sandbox = Sandbox::with("lib.rs", text);
    let rust_jumps = || {
        let flags = ["-O", "--crate-type=lib", "--edition=2021", "--emit=asm=-", "lib.rs"];
        let assembly = run(Command::new("rustc").args(flags).current_dir(sandbox.path("")), "").ok();
        assembly.lines().filter(|line| line.starts_with("\tj") && !line.starts_with("\tjmp")).count()
    };
    assert_eq!(rust_jumps(), 0);
    let mut command = Command::new(crate::support::BINARY);
    command.args(["explain", "lib.rs", "--at", "3", "--format", "json"]).current_dir(sandbox.path(""));
    let answer = run(command.env("XDG_CACHE_HOME", sandbox.path("cache")), "").ok();
    let found = remedies(&serde_json::from_str::<Value>(&answer).unwrap()["files"][0]["branches"][0]);
    let patches: Vec<_> = found.iter().filter(|remedy| remedy["patch"].is_string()).collect();
    assert!(!patches.is_empty(), "{answer}");
    for remedy in patches {
        sandbox.write("lib.rs", text);
        apply(&sandbox, remedy, "");
        assert!(sandbox.read("lib.rs").contains("core::hint::"));
        assert_eq!(rust_jumps(), 1, "{remedy}");
    }
}

#[test]
#[ignore = "needs LLVM"]
fn a_jump_before_a_division_in_a_macro_is_put_down_to_the_division() {
    let text = "#define SLOT(size, key) ((key) % ((*(size) - 1) | 1))\n\
                unsigned long slot(unsigned long *size, unsigned long key) {\n  return SLOT(size, key);\n}\n";
    let sandbox = Sandbox::with("a.c", text);
    assert_eq!(jumps(&sandbox, "a.c", X86), 1);
    let copy = &explain(&sandbox, "a.c", "3", X86)["copies"][0];
    assert!(copy["reason"].as_str().unwrap().contains("wide division"), "{copy}");
}

#[test]
#[ignore = "needs LLVM"]
fn a_function_is_told_from_its_namesakes_in_every_object_format() {
    let text = one_jump_under_three_names(["_mix", "mix"]);
    for target in ["x86_64-linux-gnu", "x86_64-apple-darwin", "i686-pc-windows-msvc"] {
        for (line, name) in [("3", "_mix"), ("7", "mix"), ("11", "fixed")] {
            let branch = assert_remedies_hold("a.c", &text, line, &format!("-O2 --target={target}"));
            assert_eq!(branch["copies"][0]["symbol"], name, "{target}");
            let measures = remedies(&branch)[0]["measures"].as_array().unwrap().clone();
            let one_jump_less = json!({"function": name, "measure": "jumps", "before": 1, "after": 0});
            assert!(measures.contains(&one_jump_less), "{target}: {measures:?}");
        }
    }
}

/// The strings of a file of Rust, outside its tests.
#[derive(Default)]
struct Strings(Vec<String>);

impl Visit<'_> for Strings {
    fn visit_lit_str(&mut self, literal: &syn::LitStr) {
        self.0.push(literal.value());
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        for argument in call.parse_body_with(Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated).unwrap() {
            self.visit_expr(&argument);
        }
    }

    /// With `|` or `_` among an enum's arms, a new variant could pass for an old one.
    fn visit_expr_match(&mut self, choice: &syn::ExprMatch) {
        let is_on_a_reason = |arm: &syn::Arm| {
            let path = match &arm.pat {
                syn::Pat::Path(pattern) => &pattern.path,
                syn::Pat::TupleStruct(pattern) => &pattern.path,
                _ => return false,
            };
            ["Reason", "Action", "Ground", "Motive", "Obstacle"].iter().any(|name| path.segments[0].ident == name)
        };
        if choice.arms.iter().any(is_on_a_reason) {
            let is_shared =
                |arm: &syn::Arm| matches!(arm.pat, syn::Pat::Or(_) | syn::Pat::Wild(_) | syn::Pat::Ident(_));
            assert!(!choice.arms.iter().any(is_shared), "each variant needs an arm to itself");
        }
        visit::visit_expr_match(self, choice);
    }

    fn visit_attribute(&mut self, _: &syn::Attribute) {}

    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}
}

/// A new variant needs words before it compiles, and those words need a fixture before this passes.
#[test]
fn each_reason_that_a_story_can_give_is_in_a_fixture() {
    let mut stories = String::new();
    for entry in std::fs::read_dir(project("tests/stories/cases")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "story") {
            let text = std::fs::read_to_string(path).unwrap().to_lowercase();
            stories.extend(text.split_whitespace().flat_map(|word| [word, " "]));
        }
    }
    let mut strings = Strings::default();
    strings.visit_file(&syn::parse_file(&std::fs::read_to_string(project("src/render/reasons.rs")).unwrap()).unwrap());
    assert!(strings.0.len() > 90);
    let is_in_a_fixture = |string: &String| {
        let mut outside_braces = string.split(['{', '}']).step_by(2);
        outside_braces.all(|words| stories.contains(&words.to_lowercase()))
    };
    strings.0.retain(|string| !is_in_a_fixture(string));
    // The fixtures have one compiler, and it is a new one.
    assert_eq!(strings.0, ["This compiler is too old to log what its passes change"]);
}
