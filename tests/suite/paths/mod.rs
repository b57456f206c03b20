//! The forms that branchwise reports, against what the code does when it runs.
//!
//! The code is compiled with no line tables and its assembly is never read, so this judge shares no method with
//! branchwise. `PATHS_SEED=7 cargo test --test suite paths -- --ignored --nocapture` tries other functions.

mod idioms;
mod machine;

use std::collections::BTreeSet;
use std::env::{self, VarError};
use std::process::Command;

use fastrand::Rng;
use serde_json::Value;

use self::idioms::{Function, Language, PARAMETERS, Program, Test};
use self::machine::{AARCH64, Call, Machine, RISCV64, THUMB, X86_64};
use crate::support::{Sandbox, llvm, run};

const FUNCTIONS: usize = 30;
/// A test may be reached only for some values of the other parameters, so it is flipped with so many sets of them.
const FLIPS: usize = 24;
/// Of a hundred tests, how many may be `unknown`, and how many may be called a jump that no run shows.
const PERCENT_UNKNOWN: usize = 2;
const PERCENT_UNSEEN: usize = 3;

#[derive(Clone, Copy)]
enum Compiler {
    Clang(u8),
    Rustc,
}

fn seed() -> u64 {
    match env::var("PATHS_SEED") {
        Err(VarError::NotPresent) => 1,
        given => given.unwrap().parse().unwrap(),
    }
}

/// Pairs of calls that differ only in the outcome of `test`.
fn flips<'a>(function: &'a Function, test: &Test, random: &mut Rng) -> Vec<Call<'a>> {
    let mut calls = Vec::new();
    for _ in 0..FLIPS {
        let mut parameters = [0; PARAMETERS];
        let mut others: Vec<_> = function.tests.iter().collect();
        random.shuffle(&mut others);
        for other in others {
            parameters[other.parameter] = other.values[random.usize(..2)];
        }
        // Short loops and long ones run different code.
        let count = [2, 7, 19][random.usize(..3)];
        for value in test.values {
            parameters[test.parameter] = value;
            calls.push(Call { function: &function.name, parameters, count });
        }
    }
    calls
}

/// Writes `program.o` with the compiler alone, and gives the branches that branchwise lists for the same command.
fn compile_and_list(program: &Program, compiler: Compiler, flags: &[&str], sandbox: &Sandbox) -> Vec<Value> {
    let name = if matches!(compiler, Compiler::Rustc) { "program.rs" } else { "program.c" };
    sandbox.write(name, &program.text);
    let [source, object] = [name, "program.o"].map(|name| sandbox.path(name).display().to_string());
    let mut question = sandbox.command(&["branches", name, "--format", "json"]);
    match compiler {
        Compiler::Clang(release) => {
            llvm("clang", release, &[flags, &["-c", &source, "-o", &object]].concat(), "").ok();
            question.args(["--llvm", &release.to_string()]);
        }
        Compiler::Rustc => {
            run(Command::new("rustc").args(flags).args(["--emit=obj", &source, "-o", &object]), "").ok();
        }
    }
    let answer: Value = serde_json::from_str(&run(question.arg("--").args(flags), "").ok()).unwrap();
    answer["files"][0]["branches"].as_array().unwrap().clone()
}

/// The forms of the copies that were written at a line, or that a call there brought in.
fn forms_at(branches: &[Value], line: usize) -> BTreeSet<&str> {
    let is_there = |place: &Value| place["line"] == line && place["path"].as_str().unwrap().starts_with("program.");
    let mut forms = BTreeSet::new();
    for branch in branches {
        for copy in branch["copies"].as_array().unwrap() {
            if is_there(branch) || copy["inlined_at"].as_array().is_some_and(|calls| calls.iter().any(is_there)) {
                forms.insert(copy["form"].as_str().unwrap());
            }
        }
    }
    forms
}

fn judge(compiler: Compiler, machine: &Machine, level: &str) {
    let target = format!("--target={}", machine.target);
    let (language, flags) = match compiler {
        Compiler::Clang(_) => (Language::C, [level, &target, "-ffreestanding"]),
        Compiler::Rustc => (Language::Rust, [level, "--crate-type=lib", "--edition=2021"]),
    };
    // Each build gets functions of its own.
    let mut random = Rng::with_seed(seed() + flags.concat().bytes().map(u64::from).sum::<u64>() * 1000);
    let program = idioms::generate(language, FUNCTIONS, &mut random);
    let tests: Vec<_> = program.functions.iter().flat_map(|it| it.tests.iter().map(move |test| (it, test))).collect();
    let calls: Vec<_> = tests.iter().flat_map(|(function, test)| flips(function, test, &mut random)).collect();
    let sandbox = Sandbox::new();
    let branches = compile_and_list(&program, compiler, &flags, &sandbox);
    let paths = machine::paths_of(&calls, &program, machine, &sandbox);

    let (mut missed, mut unknown, mut unseen) = (Vec::new(), Vec::new(), Vec::new());
    let mut jumps = 0;
    for ((function, test), paths) in tests.iter().zip(paths.chunks(2 * FLIPS)) {
        let changes_path = paths.chunks(2).any(|pair| pair[0] != pair[1]);
        jumps += usize::from(changes_path);
        let forms = forms_at(&branches, test.line);
        let written = program.text.lines().nth(test.line - 1).unwrap().trim();
        let report = format!("`{written}` ({}) is {forms:?} in\n{}", test.idiom, function.source);
        match (forms.contains("branch"), changes_path) {
            (true, false) => unseen.push(report),
            (false, _) if forms.contains("unknown") => unknown.push(report),
            (false, true) => missed.push(report),
            _ => {}
        }
    }
    let total = tests.len();
    let [missed_count, unknown_count, unseen_count] = [&missed, &unknown, &unseen].map(Vec::len);
    println!(
        "{flags:?}: {jumps} of {total} tests change the path; {missed_count} missed, {unknown_count} unknown, \
         {unseen_count} called a jump that no run shows"
    );
    assert!(jumps > total / 3, "too few tests change the path for the runs to prove anything");
    assert!(missed.is_empty(), "These change the path:\n{}", missed.join("\n"));
    assert!(unknown_count * 100 <= total * PERCENT_UNKNOWN, "Too many are unknown:\n{}", unknown.join("\n"));
    assert!(unseen_count * 100 <= total * PERCENT_UNSEEN, "These never change the path:\n{}", unseen.join("\n"));
}

#[test]
#[ignore = "needs clang, lld and QEMU"]
fn c_for_x86_64() {
    judge(Compiler::Clang(22), &X86_64, "-O2");
}

#[test]
#[ignore = "needs clang, lld and QEMU"]
fn c_for_x86_64_with_an_older_clang() {
    judge(Compiler::Clang(19), &X86_64, "-O3");
}

#[test]
#[ignore = "needs clang, lld and QEMU"]
fn c_for_aarch64() {
    judge(Compiler::Clang(22), &AARCH64, "-O3");
}

#[test]
#[ignore = "needs clang, lld and QEMU"]
fn c_for_risc_v() {
    judge(Compiler::Clang(22), &RISCV64, "-O2");
}

#[test]
#[ignore = "needs clang, lld and QEMU"]
fn c_for_thumb_1() {
    judge(Compiler::Clang(22), &THUMB, "-Os");
}

#[test]
#[ignore = "needs rustc, clang, lld and QEMU"]
fn rust_for_x86_64() {
    judge(Compiler::Rustc, &X86_64, "-O");
}
