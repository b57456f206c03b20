//! compare, sweep, bisect and the baseline.

use serde_json::Value;

use crate::support::{Sandbox, example_mir, llvm, llvm_folder};
use crate::{execz, ir};

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn compare_lists_only_what_differs_with_both_reasons() {
    let sandbox = Sandbox::with("a.mir", example_mir());
    let report = json(&sandbox.run(&["compare", "a.mir", "--llvm", "19", "--llvm", "22", "--format", "json"]).ok());
    let decisions = report["files"][0]["decisions"].as_array().unwrap();
    assert_eq!(
        decisions.iter().map(|at| at["id"].as_str().unwrap()).collect::<Vec<_>>(),
        ["execz:clear_edge:bb.0", "execz:histogram:bb.1"]
    );
    assert!(
        decisions.iter().all(|at| at["cause"] == "memory"
            && at["other"]["verdict"] == "rewrite"
            && at["other"]["reason"].is_string())
    );
    assert!(sandbox.run(&["compare", "a.mir", "--llvm", "22"]).refused().contains("two sides"));
}

#[test]
fn a_baseline_fails_when_a_branch_comes_back() {
    let sandbox = Sandbox::with("a.mir", example_mir());
    sandbox.write("old.json", sandbox.run(&["report", "a.mir", "--format", "json"]).ok());
    sandbox.run(&["report", "a.mir", "--baseline", "old.json"]).ok();
    let ran = sandbox.run(&["report", "a.mir", "--baseline", "old.json", "--llvm", "19"]);
    assert!(ran.code == Some(1) && ran.stdout.contains("execz:clear_edge:bb.0: was rewrite, is now keep"), "{ran:?}");
}

/// The rows of a sweep, which must be one for each of `values`.
#[track_caller]
fn rows(sandbox: &Sandbox, arguments: &[&str], values: &[u64]) -> Vec<Value> {
    let report = json(&sandbox.run(&[&["sweep", "--format", "json"], arguments].concat()).ok());
    let rows = report["rows"].as_array().unwrap().clone();
    assert_eq!(rows.iter().map(|row| row["value"].as_u64().unwrap()).collect::<Vec<_>>(), values);
    rows
}

/// A sweep that ignored its knob would agree with a compiler on which the knob has no effect.
#[track_caller]
fn assert_the_knob_matters(rows: &[Value]) {
    let branches = |row: &Value| row["conditional_branches"]["new"].as_u64().unwrap();
    assert_ne!(branches(&rows[0]), branches(&rows[rows.len() - 1]));
}

#[test]
#[ignore = "needs LLVM"]
fn a_sweeps_counts_are_those_of_real_runs_with_the_same_flag() {
    let (mir, ir) = (execz::generate(2, 60), ir::generate(4, 60));
    let sandbox = Sandbox::with("a.mir", &mir);
    sandbox.write("a.ll", &ir);
    let arguments = ["a.mir", "--llvm", "19", "--mcpu", "gfx900", "--set", "amdgpu-skip-threshold=2..14..4"];
    let skips = rows(&sandbox, &arguments, &[2, 6, 10, 14]);
    assert_the_knob_matters(&skips);
    for row in skips {
        let flag = format!("-amdgpu-skip-threshold={}", row["value"]);
        let after = llvm(
            "llc",
            19,
            &["-x", "mir", "-mtriple=amdgcn", "-mcpu=gfx900", "-run-pass=si-pre-emit-peephole", &flag, "-o", "-"],
            &mir,
        )
        .ok();
        let left = after.matches("S_CBRANCH_EXECZ").count();
        assert_eq!(row["conditional_branches"]["new"], left, "{row}");
        assert_eq!(row["rewrites"], mir.matches("S_CBRANCH_EXECZ").count() - left, "{row}");
    }
    let (tools, knob) = (llvm_folder(22), "two-entry-phi-node-folding-threshold=1..7..3");
    let compiled = rows(&sandbox, &["a.ll", "--toolchain", &tools, "--set", knob, "--compile"], &[1, 4, 7]);
    let modelled = rows(&sandbox, &["a.ll", "--toolchain", &tools, "--set", knob], &[1, 4, 7]);
    assert_the_knob_matters(&modelled);
    for (row, compiled) in modelled.iter().zip(compiled) {
        let flag = format!("-two-entry-phi-node-folding-threshold={}", row["value"]);
        let after = llvm("opt", 22, &["-S", "-passes=simplifycfg", &flag], &ir).ok();
        assert_eq!(row["conditional_branches"]["new"], after.matches("br i1").count(), "{row}");
        assert_eq!(row["unconditional_branches"]["new"], after.matches("br label").count(), "{row}");
        assert_eq!(row["selects"]["new"], after.matches("= select ").count());
        let assembly = llvm(
            "llc",
            22,
            &["-O2", "-relocation-model=pic", &flag],
            &llvm("opt", 22, &["-S", "-O2", &flag], &ir).ok(),
        )
        .ok();
        assert_eq!(compiled["cmovs"]["new"], assembly.matches("\tcmov").count(), "{compiled}");
    }
}

#[test]
fn one_bad_file_is_reported_and_the_rest_are_swept() {
    let sandbox = Sandbox::with("all/deep/a.mir", example_mir());
    sandbox.write("all/=bad.mir", "nonsense");
    let ran = sandbox.run(&["sweep", "all", "--set", "probability=0.5..0.9..0.4", "--format", "csv"]);
    assert!(
        ran.code == Some(2) && ran.stderr.contains("=bad.mir:1") && ran.stdout.contains("0.9,rewrites,2,3,1,50.00"),
        "{ran:?}"
    );
}

#[test]
fn bisect_finds_a_planted_decision_among_hundreds() {
    let sandbox = Sandbox::with("a.mir", execz::generate(9, 600));
    let options = ["--llvm", "22", "--mcpu", "gfx1030"];
    let decisions = sandbox.decisions("a.mir", &options);
    let removed: Vec<_> = decisions.iter().filter(|at| at["verdict"] == "rewrite" && at["block"] == "bb.0").collect();
    let planted = removed[removed.len() * 2 / 3];
    let test = format!("grep -A4 '^name: {}$' \"$0\" | grep -q S_CBRANCH_EXECZ", planted["function"].as_str().unwrap());
    let ran = sandbox.run(&[&["bisect", "a.mir"], &options[..], &["--", "sh", "-c", &test, "{}"]].concat());
    assert!(removed.len() > 200 && ran.stderr.matches("run ").count() <= 13, "{ran:?}");
    assert_eq!(ran.ok().trim(), planted["id"]);
    assert!(sandbox.read("bisect.yaml").contains(&format!("steps:\n  - goto: {}", planted["id"].as_str().unwrap())));
    sandbox.run(&["replay", "bisect.yaml", "--check"]).ok();
}
