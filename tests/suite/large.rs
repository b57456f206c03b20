//! Inputs that are large in some way, and so take paths that small ones do not.

use std::fmt::Write;

use serde_json::Value;

use crate::ir::{behaviour, branch_counts, generate, simplify};
use crate::support::{Sandbox, run};

const OFFLINE: [&str; 4] = ["--llvm", "22", "--toolchain", "none"];

fn applied(ir: &str) -> String {
    Sandbox::with("a.ll", ir).run(&[&["apply", "a.ll", "-o", "-"], &OFFLINE[..]].concat()).ok()
}

/// Hundreds of exits to one PHI, whose entries are in no order. Some exits go through an empty block.
fn exits(seed: u64) -> String {
    let (mut random, mut code, mut entries) = (fastrand::Rng::with_seed(seed), String::new(), Vec::new());
    for at in 0..300 {
        let (next, is_indirect) = (at + 1, random.usize(..4) == 0);
        writeln!(code, "b{at}:\n  %x{at} = mul i32 %p{}, {}", at % 4, random.i32(..) | 1).unwrap();
        if random.usize(..3) == 0 {
            writeln!(code, "  call i32 @effect(i32 %x{at})").unwrap();
        }
        let (from, exit) =
            if is_indirect { (format!("e{at}"), format!("e{at}")) } else { (format!("b{at}"), "out".into()) };
        writeln!(code, "  %c{at} = icmp ult i32 %x{at}, 20000000\n  br i1 %c{at}, label %{exit}, label %b{next}")
            .unwrap();
        if is_indirect {
            writeln!(code, "e{at}:\n  br label %out").unwrap();
        }
        entries.push(format!("[ {}, %{from} ]", random.usize(..2)));
    }
    random.shuffle(&mut entries);
    format!(
        "target triple = \"x86_64-unknown-linux-gnu\"\ndeclare i32 @effect(i32)\n\
         define i32 @f0(i32 %p0, i32 %p1, i32 %p2, i32 %p3) {{\n{code}b300:\n  %last = call i32 @effect(i32 0)\n  br label %out\n\
         out:\n  %result = phi i32 {}, [ %last, %b300 ]\n  ret i32 %result\n}}\n",
        entries.join(", ")
    )
}

#[test]
#[ignore = "needs LLVM"]
fn hundreds_of_exits_to_one_block_fold_as_the_real_pass_folds_them() {
    for ir in [1, 2, 3].map(exits) {
        let ours = applied(&ir);
        assert_ne!(branch_counts(&ours), branch_counts(&ir));
        assert_eq!(branch_counts(&ours), branch_counts(&simplify(&ir, 22)));
        assert!(behaviour(&ours, 1) == behaviour(&ir, 1));
    }
}

#[test]
fn the_length_of_a_name_changes_nothing() {
    let short = generate(5, 12);
    let expected = applied(&short);
    assert_ne!(expected, short);
    // Both sides of the longest name, and the latest start of an instruction, that a node holds itself.
    for length in 240..256 {
        let padding = "_".repeat(length);
        let long = short.replace("%v", &format!("%v{padding}")).replace("join", &format!("join{padding}"));
        assert!(applied(&long).replace(&padding, "") == expected, "{length}");
    }
}

#[test]
fn a_long_report_is_printed_whole_or_not_at_all() {
    let function = |at: usize| {
        format!(
            "---\nname: f{at}\nbody: |\n  bb.0:\n    S_CBRANCH_EXECZ %bb.2\n  bb.1:\n    S_NOP 0\n  bb.2:\n    S_ENDPGM 0\n...\n"
        )
    };
    let (count, options) = (20_000, [&["--mcpu", "gfx90a"], &OFFLINE[..]].concat());
    let sandbox = Sandbox::with("good.mir", (0..count).map(function).collect::<String>());
    sandbox.write("bad.mir", sandbox.read("good.mir") + &function(count).replace("%bb.2", "%bb.9"));
    let report = |words: &[&str]| sandbox.command(&[&["report"], words, &options].concat());
    let ids: Vec<_> = (0..count).map(|at| format!("execz:f{at}:bb.0")).collect();

    let text = run(&mut report(&["bad.mir", "good.mir"]), "");
    assert!(text.stdout.lines().map(|line| line.split_whitespace().nth(2).unwrap()).eq(&ids));
    assert!(text.refused().contains(&format!("bad.mir:{}", 10 * count + 5)));

    let json = run(&mut report(&["bad.mir", "good.mir", "bad.mir", "--format", "json"]), "");
    let files = serde_json::from_str::<Value>(&json.stdout).unwrap()["files"].take();
    assert_eq!(files.as_array().unwrap().len(), 1);
    assert!(files[0]["decisions"].as_array().unwrap().iter().map(|decision| decision["id"].as_str().unwrap()).eq(&ids));

    let cramped = run(report(&["good.mir", "--format", "json"]).env("TMPDIR", "missing"), "");
    assert!(cramped.stdout.is_empty() && cramped.refused().contains("Set TMPDIR"));
}
