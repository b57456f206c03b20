//! How often a verdict on real C and Rust is the real pass's outcome: `cargo bench --bench accuracy`.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/suite/corpus.rs"]
mod corpus;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/suite/support.rs"]
mod support;

use std::collections::BTreeMap;
use std::path::PathBuf;

use support::{Sandbox, llvm_folder};

fn row(name: &str, modules: &[PathBuf], tools: &str, misses: &mut BTreeMap<String, usize>) {
    let (sandbox, folder) = (Sandbox::new(), llvm_folder(22));
    let (mut all, mut right, mut kept, mut unchecked) = (0, 0, 0, 0);
    for module in modules {
        let file = module.to_str().unwrap();
        let tried = sandbox.run(&["verify", file, "--format", "json", "--llvm", "22", "--toolchain", &folder]);
        let tried: serde_json::Value = serde_json::from_str(&tried.stdout).expect(&tried.stderr);
        let real = |decision: &serde_json::Value| (decision["line"].as_u64(), decision["compiler"].clone());
        let real: BTreeMap<_, _> = tried["files"][0]["decisions"].as_array().unwrap().iter().map(real).collect();
        for decision in sandbox.decisions(file, &["--llvm", "22", "--toolchain", tools]) {
            let Some(real) = real.get(&decision["line"].as_u64()).filter(|real| !real.is_null()) else {
                unchecked += 1;
                continue;
            };
            (all, right, kept) =
                (all + 1, right + usize::from(decision["verdict"] == *real), kept + usize::from(real == "keep"));
            if decision["verdict"] != *real {
                *misses
                    .entry(format!("{} {} [{}]", decision["pass"], decision["verdict"], decision["cause"]))
                    .or_default() += 1;
            }
        }
    }
    let share = |part: usize| 100.0 * part as f64 / all as f64;
    println!("| {name} | {all} | {:.2}% | {:.1}% | {unchecked} |", share(right), share(kept));
}

fn main() {
    let (mut misses, exact) = (BTreeMap::new(), llvm_folder(22));
    println!("| input | decisions | right | always \"keep\" | not checked |\n|{}", " --- |".repeat(5));
    for (language, modules) in [("C", corpus::c_before_simplifycfg()), ("Rust", corpus::rust_before_simplifycfg())] {
        row(&format!("{language}, costs from `opt`"), &modules, &exact, &mut misses);
        row(&format!("{language}, embedded costs"), &modules, "none", &mut BTreeMap::new());
    }
    println!("\nWrong with costs from `opt`:");
    misses.iter().for_each(|(kind, count)| println!("{count:5} {}", kind.replace('"', "")));
}
