//! The execz pass against the real one.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::corpus::device_library_mir;
use crate::support::{Sandbox, check_recording, llvm, recorded};

const CASES: [(u8, &str); 9] = [
    (11, "gfx900"),
    (12, "gfx1010"),
    (13, "gfx803"),
    (17, "gfx1100"),
    (18, "gfx900"),
    (19, "gfx90a"),
    (20, "gfx942"),
    (21, "gfx1201"),
    (22, "gfx1030"),
];

/// Functions with one or two regions of random length, odds and contents.
pub fn generate(seed: u64, functions: usize) -> String {
    const CHEAP: [&str; 6] = [
        "S_NOP 0",
        "$sgpr4 = S_MOV_B32 1",
        "$vgpr0 = V_MOV_B32_e32 0, implicit $exec",
        "$vgpr1 = V_RCP_F32_e32 undef $vgpr0, implicit $mode, implicit $exec",
        "$vgpr2 = IMPLICIT_DEF",
        "BUNDLE {\n      S_NOP 1\n      $sgpr5 = S_MOV_B32 2\n    }",
    ];
    const AWKWARD: [&str; 5] = [
        "S_WAITCNT 0",
        "S_SENDMSG 1, implicit $m0, implicit $exec",
        "S_SLEEP 1",
        "$sgpr6 = V_READFIRSTLANE_B32 undef $vgpr0, implicit $exec",
        "DS_WRITE_B32 undef $vgpr0, undef $vgpr1, 0, 0, implicit $m0, implicit $exec",
    ];
    let mut random = fastrand::Rng::with_seed(seed);
    let mut mir = String::new();
    for function in 0..functions {
        mir += &format!("---\nname: f{function}\nbody: |\n");
        let regions = random.usize(1..3);
        for head in (0..regions).map(|region| 2 * region) {
            let odds = [1 << 30, random.u32(..1 << 31), (1 << 31) - random.u32(..1 << 26)][random.usize(..3)];
            let (inside, join) = (head + 1, head + 2);
            mir += &format!(
                "  bb.{head}:\n    successors: %bb.{inside}({odds:#x}), %bb.{join}({:#x})\n",
                (1 << 31) - odds
            );
            mir += &format!("    S_CBRANCH_EXECZ %bb.{join}, implicit $exec\n\n  bb.{inside}:\n");
            for _ in 0..random.usize(..16) {
                let choices = if random.usize(..25) == 0 { &AWKWARD[..] } else { &CHEAP };
                mir += &format!("    {}\n", choices[random.usize(..choices.len())]);
            }
        }
        mir += &format!("  bb.{}:\n    S_ENDPGM 0\n...\n", 2 * regions);
    }
    mir
}

fn real_pass(mir: &str, release: u8, cpu: &str) -> String {
    let pass = if release < 13 { "-run-pass=si-remove-short-exec-branches" } else { "-run-pass=si-pre-emit-peephole" };
    let cpu = format!("-mcpu={cpu}");
    llvm(
        "llc",
        release,
        &["-x", "mir", "-mtriple=amdgcn-amd-amdhsa", &cpu, pass, "-verify-machineinstrs", "-o", "-"],
        mir,
    )
    .ok()
}

/// For each block of each function in order, whether it holds the branch.
fn branches(mir: &str) -> Vec<bool> {
    // llc prints functions in the call graph's order, and after one pass in the module's.
    let mut functions: Vec<_> = mir.split("\nname:").skip(1).map(str::trim_start).collect();
    functions.sort_by_key(|function| function.lines().next());
    functions
        .iter()
        .flat_map(|function| function.split("\n  bb.").skip(1))
        .map(|block| block.contains("S_CBRANCH_EXECZ"))
        .collect()
}

/// `r` for each branch that is gone in `after`, and `k` for each that is kept.
fn outcomes(before: &str, after: &str) -> String {
    let (before, after) = (branches(before), branches(after));
    assert_eq!(before.len(), after.len());
    before.iter().zip(after).filter(|(had, _)| **had).map(|(_, has)| if has { 'k' } else { 'r' }).collect()
}

fn initials(decisions: &[Value]) -> String {
    let mut decisions: Vec<_> = decisions.iter().collect();
    decisions.sort_by_key(|decision| decision["function"].as_str());
    decisions.iter().map(|decision| &decision["verdict"].as_str().unwrap()[..1]).collect()
}

#[test]
#[ignore = "needs LLVM"]
fn the_recorded_verdicts_are_the_real_compilers() {
    let answer = |(release, cpu): (u8, &str)| {
        let mir = generate(release.into(), 80);
        format!("{release} {cpu} {}\n", outcomes(&mir, &real_pass(&mir, release, cpu)))
    };
    check_recording("execz.txt", &CASES.map(answer).concat());
}

#[test]
fn verdicts_equal_the_recorded_ones() {
    let answer = |(release, cpu): (u8, &str)| {
        let sandbox = Sandbox::with("a.mir", generate(release.into(), 80));
        let ours = initials(&sandbox.decisions("a.mir", &["--llvm", &release.to_string(), "--mcpu", cpu]));
        assert!(ours.contains('r') && ours.contains('k'), "this case proves nothing");
        format!("{release} {cpu} {ours}\n")
    };
    assert_eq!(CASES.map(answer).concat(), recorded("execz.txt"));
}

#[test]
#[ignore = "needs LLVM"]
fn a_real_library_is_decided_and_rewritten_as_llc_does_it() {
    let mir = std::fs::read_to_string(device_library_mir("ockl", "si-pre-emit-peephole")).unwrap();
    let (sandbox, truth) = (Sandbox::with("a.mir", &mir), outcomes(&mir, &real_pass(&mir, 22, "gfx90a")));
    assert!(truth.contains('r') && truth.len() > 100);
    assert_eq!(initials(&sandbox.decisions("a.mir", &[])), truth);
    let applied = sandbox.run(&["apply", "a.mir", "-o", "-"]).ok();
    assert_eq!(outcomes(&mir, &applied), truth);
    real_pass(&applied, 22, "gfx90a");
}

#[test]
#[ignore = "needs LLVM"]
fn forcing_every_legal_rewrite_gives_code_that_llc_verifies() {
    let mir = generate(5, 60);
    let sandbox = Sandbox::with("a.mir", &mir);
    let decisions = sandbox.decisions("a.mir", &["--llvm", "22", "--mcpu", "gfx900"]);
    let legal: Vec<_> = decisions.iter().filter(|decision| decision["legal"] == true).collect();
    let mut arguments = vec!["apply", "a.mir", "--llvm", "22", "--mcpu", "gfx900", "-o", "-"];
    arguments.extend(legal.iter().flat_map(|decision| ["--force", decision["id"].as_str().unwrap()]));
    let applied = sandbox.run(&arguments).ok();
    assert_eq!(outcomes(&mir, &applied).matches('r').count(), legal.len());
    real_pass(&applied, 22, "gfx900");
}

#[test]
fn apply_touches_only_branches_and_their_edges() {
    let mir = generate(7, 40).replace('\n', "\r\n");
    let sandbox = Sandbox::with("a.mir", &mir);
    let options = ["apply", "a.mir", "--llvm", "22", "--mcpu", "gfx900", "-o", "-"];
    let (applied, vetoed) =
        (sandbox.run(&options).ok(), sandbox.run(&[&options[..], &["--veto", "all"]].concat()).ok());
    let rest = |text: &str| text.split_inclusive('\n').filter(|line| !line.contains("%bb.")).collect::<String>();
    assert!(applied != mir && vetoed == mir && rest(&applied) == rest(&mir));
}

#[test]
fn a_knob_at_its_flip_value_flips_the_verdict() {
    let sandbox = Sandbox::with("a.mir", generate(11, 40));
    let mut knobs = BTreeSet::new();
    for model in ["count", "latency", "pr109818-draft"] {
        let options = ["--llvm", "22", "--mcpu", "gfx900", "--model", model];
        knobs.extend(sandbox.assert_flips("a.mir", &options));
    }
    assert!(knobs.contains("probability") && knobs.contains("amdgpu-skip-threshold"), "{knobs:?}");
}

#[test]
fn an_illegal_rewrite_cannot_be_forced() {
    let mir = generate(0, 1).replacen("  bb.1:\n", "  bb.1:\n    S_SENDMSG 1, implicit $m0, implicit $exec\n", 1);
    let sandbox = Sandbox::with("a.mir", mir);
    let refusal =
        sandbox.run(&["apply", "a.mir", "--mcpu", "gfx900", "--force", "execz:f0:bb.0", "-o", "out"]).refused();
    assert!(refusal.contains("a.mir:6") && refusal.contains("S_SENDMSG at line 9"), "{refusal}");
    assert!(!sandbox.path("out").exists());
}

#[test]
fn what_the_tables_lack_is_unknown_and_named() {
    let mir = generate(0, 1).replacen("  bb.1:\n", "  bb.1:\n    V_FROM_THE_FUTURE 1\n", 1);
    let sandbox = Sandbox::with("a.mir", mir);
    sandbox.write("b.mir", "---\nname: f\nbody: |\n  bb.0:\n    S_CBRANCH_EXECZ %bb.2, implicit $exec\n  bb.1:\n    S_NOP 0\n  bb.2:\n    S_ENDPGM 0\n");
    for (file, cpu, name) in [("a.mir", "gfx900", "V_FROM_THE_FUTURE"), ("b.mir", "gfx9999", "gfx9999")] {
        let decision = &sandbox.decisions(file, &["--llvm", "22", "--mcpu", cpu])[0];
        assert!(decision["verdict"] == "unknown" && decision["reason"].as_str().unwrap().contains(name), "{decision}");
    }
}
