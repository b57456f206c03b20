//! The four passes on LLVM IR, against the real SimplifyCFG and the interpreter.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::{Sandbox, check_recording, llvm, llvm_folder, recorded, session_input};

const RELEASES: [u8; 10] = [9, 10, 12, 13, 14, 16, 18, 19, 21, 22];

/// Writes one function of nested ifs, with `&&` and `||`, weights and the odd effect.
struct Writer {
    random: fastrand::Rng,
    lines: Vec<String>,
    block: String,
    next: usize,
}

impl Writer {
    fn name(&mut self, stem: &str) -> String {
        self.next += 1;
        format!("{stem}{}", self.next)
    }

    fn emit(&mut self, text: String) -> String {
        let name = self.name("%v");
        self.lines.push(format!("  {name} = {text}"));
        name
    }

    fn open(&mut self, label: &str) {
        self.lines.push(format!("{label}:"));
        self.block = label.into();
    }

    fn compute(&mut self, mut value: String, most: usize) -> String {
        for _ in 0..self.random.usize(..=most) {
            let number = self.random.u32(3..1000);
            value = match self.random.usize(..14) {
                0 => self.emit(format!("call i32 @effect(i32 {value})")),
                1 => self.emit(format!("udiv i32 {value}, {}", number | 1)),
                pick => self.emit(format!("{} i32 {value}, {number}", ["add", "xor", "mul", "sub"][pick % 4])),
            };
        }
        value
    }

    fn test(&mut self, value: &str) -> String {
        let (other, predicate) = (self.random.usize(..4), ["slt", "ugt"][self.random.usize(..2)]);
        let own = self.name("%v");
        self.lines.insert(1, format!("  {own} = mul i32 %p{other}, {}", 2 * self.next + 1));
        self.emit(format!("icmp {predicate} i32 {value}, {own}"))
    }

    fn branch(&mut self, condition: &str, mut targets: [&str; 2]) {
        self.random.shuffle(&mut targets);
        let weights = [", !prof !0", ", !prof !1", ", !prof !2"].get(self.random.usize(..12)).unwrap_or(&"");
        self.lines.push(format!("  br i1 {condition}, label %{}, label %{}{weights}", targets[0], targets[1]));
    }

    fn arm(&mut self, label: &str, join: &str, value: &str, depth: u32) -> String {
        self.open(label);
        let value = if depth > 0 && self.random.usize(..3) == 0 { self.region(value, depth - 1) } else { value.into() };
        let value = self.compute(value, 3);
        self.lines.push(format!("  br label %{join}"));
        format!("[ {value}, %{} ]", self.block)
    }

    fn region(&mut self, value: &str, depth: u32) -> String {
        let [then, other, join] = ["then", "other", "join"].map(|stem| self.name(stem));
        let (condition, skipped) = (self.test(value), format!("[ {value}, %{} ]", self.block));
        let mut entries = match self.random.usize(..4) {
            0 => {
                self.branch(&condition, [&then, &other]);
                vec![self.arm(&other, &join, value, depth)]
            }
            1 => {
                self.branch(&condition, [&then, &join]);
                vec![skipped]
            }
            form => {
                let early = (form == 2).then(|| self.test(value));
                self.branch(&condition, [&other, &join]);
                self.open(&other);
                let late = early.unwrap_or_else(|| {
                    let value = self.compute(value.into(), 2);
                    self.test(&value)
                });
                self.branch(&late, [&then, &join]);
                vec![skipped, format!("[ {}, %{other} ]", [value, value, "7"][self.random.usize(..3)])]
            }
        };
        entries.push(self.arm(&then, &join, value, depth));
        self.open(&join);
        self.emit(format!("phi i32 {}", entries.join(", ")))
    }
}

pub fn generate(seed: u64, functions: usize) -> String {
    let mut ir = "target triple = \"x86_64-unknown-linux-gnu\"\ndeclare i32 @effect(i32)\n".to_string();
    for function in 0..functions {
        let random = fastrand::Rng::with_seed(seed * 1000 + function as u64);
        let mut writer = Writer { random, lines: Vec::new(), block: String::new(), next: 0 };
        writer.open("entry");
        let value = writer.region("%p0", 2);
        let value = writer.region(&value, 1);
        ir += &format!(
            "define i32 @f{function}(i32 %p0, i32 %p1, i32 %p2, i32 %p3) {{\n{}\n  ret i32 {value}\n}}\n",
            writer.lines.join("\n")
        );
    }
    let weights = ["1, i32 2000", "99, i32 1", "3, i32 2"];
    ir + &weights
        .iter()
        .enumerate()
        .map(|(at, pair)| format!("!{at} = !{{!\"branch_weights\", i32 {pair}}}\n"))
        .collect::<String>()
}

pub fn simplify(ir: &str, release: u8) -> String {
    llvm("opt", release, &["-S", if release < 13 { "-simplifycfg" } else { "-passes=simplifycfg" }], ir).ok()
}

/// For each function, how many conditional branches it has.
pub fn branch_counts(ir: &str) -> String {
    ir.split("define ").skip(1).map(|function| format!(" {}", function.matches("br i1").count())).collect()
}

#[test]
#[ignore = "needs LLVM"]
fn the_recorded_branch_counts_are_the_real_compilers() {
    let answer =
        |release: u8| format!("{release}:{}\n", branch_counts(&simplify(&generate(release.into(), 60), release)));
    check_recording("simplifycfg.txt", &RELEASES.map(answer).concat());
}

#[test]
fn as_many_branches_are_left_as_were_recorded() {
    let mut rewrites = BTreeMap::<String, usize>::new();
    for (release, truth) in RELEASES.into_iter().zip(recorded("simplifycfg.txt").lines()) {
        let sandbox = Sandbox::with("a.ll", generate(release.into(), 60));
        let options = ["--llvm", &release.to_string(), "--toolchain", "none"];
        let applied = branch_counts(&sandbox.run(&[&["apply", "a.ll", "-o", "-"], &options[..]].concat()).ok());
        let counts: Vec<_> = applied.split(' ').zip(truth.split(' ')).skip(1).collect();
        // A function with no rewrite is left as it is, where the real pass would still tidy it.
        for decision in sandbox.decisions("a.ll", &options).iter().filter(|decision| decision["verdict"] == "rewrite") {
            *rewrites.entry(decision["pass"].to_string()).or_default() += 1;
            let (ours, real) = counts[decision["function"].as_str().unwrap()[1..].parse::<usize>().unwrap()];
            assert_eq!(ours, real, "{} in {release}", decision["function"]);
        }
    }
    assert!(rewrites.len() == 4 && rewrites.values().all(|&count| count > 100), "{rewrites:?}");
}

/// What every function returns, and every effect in order, for many arguments.
pub fn behaviour(ir: &str, functions: usize) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let mut call = |at: usize| {
        let arguments = [(); 4].map(|()| format!("i32 {}", random.i32(..))).join(", ");
        format!("  %r{at} = call i32 @f{}({arguments})\n  call i32 @effect(i32 %r{at})\n", at % functions)
    };
    let calls: String = (0..24 * functions).map(&mut call).collect();
    let harness = "@form = constant [4 x i8] c\"%d\\0A\\00\"\ndeclare i32 @printf(ptr, ...)\n\
        define i32 @effect(i32 %x) {\n  call i32 (ptr, ...) @printf(ptr @form, i32 %x)\n  ret i32 %x\n}\n";
    let ir = ir.replace("declare i32 @effect(i32)", harness).replace("target triple", "; target triple");
    llvm("lli", 22, &["-O0"], &format!("{ir}define i32 @main() {{\n{calls}  ret i32 0\n}}\n")).ok()
}

#[test]
#[ignore = "needs LLVM"]
fn any_mix_of_choices_verifies_and_behaves_as_the_input() {
    let named = generate(77, 24);
    let expected = behaviour(&named, 24);
    let numbered = llvm("opt", 22, &["-S", "-passes=strip"], &named).ok();
    for (seed, ir, release) in [(1, &named, "22"), (2, &numbered, "22"), (3, &numbered, "9"), (4, &named, "12")] {
        let (sandbox, mut random) = (Sandbox::with("a.ll", ir), fastrand::Rng::with_seed(seed));
        let options = ["--llvm", release, "--toolchain", "none"];
        let mut arguments: Vec<_> =
            ["apply", "a.ll", "-o", "-"].iter().chain(&options).map(|word| word.to_string()).collect();
        let run = |arguments: &[String]| sandbox.run(&arguments.iter().map(String::as_str).collect::<Vec<_>>());
        for decision in sandbox.decisions("a.ll", &options).iter().filter(|decision| decision["legal"] == true) {
            let choice = if decision["verdict"] == "keep" { "--force" } else { "--veto" };
            if random.usize(..if choice == "--force" { 1 } else { 4 }) == 0 {
                arguments.extend([choice, decision["id"].as_str().unwrap()].map(String::from));
                // One choice may make another illegal.
                arguments.truncate(arguments.len() - if run(&arguments).code != Some(0) { 2 } else { 0 });
            }
        }
        assert!(["--veto", "--force"].iter().all(|choice| arguments.iter().filter(|word| word == choice).count() > 3));
        let applied = run(&arguments).ok();
        // Up to 17 numbers must have no gaps.
        llvm("opt", 16, &["-passes=verify", "-disable-output"], &applied).ok();
        assert!(behaviour(&applied, 24) == expected, "seed {seed}");
    }
}

#[test]
#[ignore = "needs LLVM"]
fn real_code_with_debug_information_is_rewritten_into_valid_ir() {
    let source = "#define STB_SPRINTF_IMPLEMENTATION\n#include <stb/stb_sprintf.h>\n";
    let flags = ["-O2", "-g", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-x", "c", "-", "-o", "-"];
    let ir = llvm("opt", 19, &["-S", "-passes=sroa,early-cse"], &llvm("clang", 19, &flags, source).ok()).ok();
    let sandbox = Sandbox::with("a.ll", &ir);
    let applied = sandbox.run(&["apply", "a.ll", "-o", "-"]).ok();
    let verified = llvm("opt", 19, &["-passes=verify", "-disable-output"], &applied);
    assert!(
        verified.stderr.is_empty() && applied.matches("br i1").count() + 30 < ir.matches("br i1").count(),
        "{verified:?}"
    );
    assert!(
        sandbox
            .decisions("a.ll", &[])
            .iter()
            .any(|decision| decision["source"]["path"].as_str().is_some_and(|path| path.ends_with("stb_sprintf.h")))
    );
}

fn of(decisions: &[Value], function: &str, pass: &str) -> Value {
    decisions.iter().find(|at| at["function"] == function && at["pass"] == pass).cloned().unwrap_or_default()
}

#[test]
fn jpegs_sign_extension_becomes_a_select_in_llvm_10() {
    let sandbox = Sandbox::with("a.ll", session_input("example-ir"));
    for (release, verdict) in [("9", "keep"), ("10", "rewrite")] {
        let decisions = sandbox.decisions("a.ll", &["--llvm", release, "--toolchain", "none"]);
        assert_eq!(of(&decisions, "extend", "two-entry-phi")["verdict"], verdict);
    }
}

#[test]
#[ignore = "needs LLVM"]
fn the_real_compilers_agree_on_the_example() {
    let sandbox = Sandbox::with("a.ll", session_input("example-ir"));
    for release in [9, 10, 17, 18, 22] {
        let ran = sandbox.run(&["verify", "a.ll", "--toolchain", &llvm_folder(release)]);
        assert!(ran.code == Some(0) && !ran.stderr.contains("could not"), "{ran:?}");
    }
    let explained = sandbox.run(&["explain", "a.ll", "--toolchain", &llvm_folder(22)]).ok();
    assert!(explained.contains("Costs are exact, from opt 22"), "{explained}");
}

#[test]
fn the_draft_weighs_the_ratio_and_a_zero_weight_is_undefined() {
    let sandbox = Sandbox::with("a.ll", session_input("example-ir"));
    let cases = [
        ("100", "1:1000", "keep"),
        ("10000", "1:1000", "rewrite"),
        ("10000", "0:1", "unknown"),
        ("10000", "1:0", "rewrite"),
    ];
    for (ratio, weights, verdict) in cases {
        let (ratio, weights) =
            (format!("simplifycfg-cbranch-to-cbranch-weight-ratio={ratio}"), format!("branch-weights={weights}"));
        let decisions = sandbox.decisions(
            "a.ll",
            &["--model", "pr69375-draft", "--set", &ratio, "--set", &weights, "--toolchain", "none"],
        );
        assert_eq!(of(&decisions, "rare_gate", "merge-branches")["verdict"], verdict, "{ratio} {weights}");
    }
}

#[test]
fn a_knob_at_its_flip_value_flips_the_verdict() {
    let sandbox = Sandbox::with("a.ll", session_input("example-ir"));
    let knobs = ["9", "17", "22"]
        .map(|release| sandbox.assert_flips("a.ll", &["--llvm", release, "--toolchain", "none"]))
        .concat();
    for knob in
        ["two-entry-phi-node-folding-threshold", "phi-node-folding-threshold", "bonus-inst-threshold", "branch-weights"]
    {
        assert!(knobs.iter().any(|own| own == knob), "{knob}");
    }
}

#[test]
fn a_target_with_no_costs_gets_no_verdict_that_rests_on_them() {
    let sandbox = Sandbox::with("a.ll", session_input("example-ir").replace("x86_64-", "riscv64-"));
    let decisions = sandbox.decisions("a.ll", &["--llvm", "22", "--toolchain", "none"]);
    assert_eq!(of(&decisions, "extend", "two-entry-phi")["verdict"], "unknown");
    assert_eq!(of(&decisions, "rare_gate", "merge-branches")["verdict"], "keep");
    assert!(sandbox.run(&["explain", "a.ll", "--toolchain", "none"]).ok().contains("no embedded costs for riscv64"));
}

#[test]
fn broken_ir_gets_its_line() {
    let clean = session_input("example-ir");
    let line_of = |part: &str| clean.lines().position(|line| line.contains(part)).unwrap() + 1;
    for (right, wrong, cause) in [
        ("%v, %half", "%v, %hlaf", "%hlaf is not defined"),
        ("label %negative, label", "label %nowhere, label", "%nowhere"),
    ] {
        let refusal = Sandbox::with("a.ll", clean.replacen(right, wrong, 1)).run(&["report", "a.ll"]).refused();
        assert!(refusal.contains(&format!("a.ll:{}:", line_of(right))) && refusal.contains(cause), "{refusal}");
    }
    let cut = &clean[..clean.find("ret i32").unwrap()];
    assert!(Sandbox::with("a.ll", cut).run(&["report", "a.ll"]).refused().contains("cut short"));
}
