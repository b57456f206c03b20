//! What a rewrite must leave alone, on generated code, against the real SimplifyCFG.

use crate::ir::{behaviour, branch_counts, simplify};
use crate::support::{Sandbox, llvm};

const DECLARATIONS: &str = r#"target triple = "amdgcn-amd-amdhsa"
declare i32 @plain(i32)
declare i32 @apart(i32) nomerge
declare i32 @together(i32) #0
declare i32 @once(i32) noduplicate
declare i32 @pure(i32) speculatable nounwind willreturn memory(none)
declare i32 @llvm.amdgcn.ballot.i32(i1)
declare i32 @llvm.amdgcn.mov.dpp.i32(i32, i32, i32, i32, i1)
attributes #0 = { convergent }
attributes #1 = { nomerge }
!0 = !{!"space", !"local"}
!1 = !{!"space", !"global"}
"#;

/// Each gives an i32. `SIDE` is 0 in one arm and 1 in the other.
const INSTRUCTIONS: [&str; 15] = [
    "call i32 @plain(i32 %x)",
    "call i32 @apart(i32 %x)",
    "call i32 @plain(i32 %x) #1",
    "call i32 @plain(i32 %x) convergent",
    "call i32 @together(i32 %x)",
    "call i32 @once(i32 %x)",
    "call i32 @pure(i32 noundef %x)",
    "call i32 @plain(i32 %x) [ \"deopt\"(i32 SIDE) ]",
    "call i32 @llvm.amdgcn.ballot.i32(i1 %bit)",
    "call i32 @llvm.amdgcn.mov.dpp.i32(i32 %x, i32 1, i32 1, i32 1, i1 false)",
    "load atomic i32, ptr %p acquire, align 4, !mmra !SIDE",
    "load volatile i32, ptr %p",
    "load atomic i32, ptr %p unordered, align 4",
    "atomicrmw add ptr %p, i32 1 monotonic",
    "sdiv i32 %x, 4294967295",
];

/// `{0}` and `{1}` stand for an instruction in either arm: as twins, alone in a triangle, and on a way that is known.
const SHAPES: [&str; 3] = [
    "br i1 %c, label %yes, label %no\nyes:\n%a = {0}\nbr label %end\nno:\n%b = {1}\nbr label %end\n\
     end:\n%r = phi i32 [ %a, %yes ], [ %b, %no ]\nret i32 %r",
    "br i1 %c, label %yes, label %end\nyes:\n%a = {0}\nbr label %end\n\
     end:\n%r = phi i32 [ %a, %yes ], [ 0, %entry ]\nret i32 %r",
    "br i1 %c, label %yes, label %both\nyes:\nstore i32 1, ptr %p\nbr label %both\n\
     both:\n%k = phi i1 [ true, %yes ], [ %bit, %entry ]\n%a = {0}\nbr i1 %k, label %small, label %end\n\
     small:\n%n = icmp eq i32 %x, 3\nbr i1 %n, label %more, label %end\nmore:\n%m = add i32 %x, 1\nbr label %end\n\
     end:\n%r = phi i32 [ 1, %both ], [ 2, %small ], [ %m, %more ]\nret i32 %r",
];

/// For each function: how many of the instructions it has, and how many of those before its first branch.
fn placement(ir: &str) -> Vec<[usize; 2]> {
    let count = |code: &str| {
        ["= call", "= load", "= atomicrmw", "= sdiv"].iter().map(|word| code.matches(word).count()).sum::<usize>()
    };
    let functions = ir.split("define ").skip(1).map(|function| function.split("\n}").next().unwrap());
    functions.map(|function| [count(function), count(function.split("br i1").next().unwrap())]).collect()
}

#[test]
#[ignore = "needs LLVM"]
fn no_instruction_is_merged_moved_or_copied_unless_llvm_does_the_same() {
    let mut ir = DECLARATIONS.to_string();
    let cases: Vec<_> = SHAPES.iter().flat_map(|shape| INSTRUCTIONS.map(|instruction| (shape, instruction))).collect();
    for (at, (shape, instruction)) in cases.iter().enumerate() {
        let [one, other] = ["0", "1"].map(|side| instruction.replace("SIDE", side));
        let body = shape.replace("{0}", &one).replace("{1}", &other);
        ir += &format!(
            "define i32 @f{at}(i1 %c, i1 %bit, i32 %x, ptr align 4 dereferenceable(4) %p) {{\nentry:\n{body}\n}}\n"
        );
    }
    let sandbox = Sandbox::with("a.ll", &ir);
    for (release, hoists) in [(19, "false"), (19, "true"), (22, "false"), (22, "true")] {
        let knob = format!("hoist-common-insts={hoists}");
        let options = ["--llvm", &release.to_string(), "--set", &knob, "--toolchain", "none"];
        let ours = sandbox.run(&[&["apply", "a.ll", "-o", "-"], &options[..]].concat()).ok();
        llvm("opt", release, &["-disable-output"], &ours).ok();
        let real = llvm("opt", release, &["-S", "-passes=simplifycfg", &format!("-{knob}")], &ir).ok();
        let [before, ours, real] = [&ir, &ours, &real].map(|ir| placement(ir));
        for (at, case) in cases.iter().enumerate() {
            assert!(ours[at] == real[at] || ours[at] == before[at], "{release} {knob} {case:?}: {:?}", ours[at]);
        }
        assert!(ours.iter().zip(&before).filter(|(ours, before)| ours != before).count() > 5);
        let verified = sandbox.run(&["verify", "a.ll", "--llvm", &release.to_string(), "--set", &knob]);
        assert_eq!(verified.code, Some(0), "{}", verified.stdout);
    }
}

#[test]
#[ignore = "needs LLVM"]
fn a_call_that_must_precede_its_return_keeps_it() {
    let ir = "declare i8* @next(i32)\ndefine i32* @f(i32 %x) {\nentry:\n  %c = icmp eq i32 %x, 0\n\
        br i1 %c, label %tail, label %rest\ntail:\n  %t = musttail call i8* @next(i32 %x)\n\
        %u = bitcast i8* %t to i32*\n  ret i32* %u\nrest:\n  %d = icmp slt i32 %x, -9\n  br i1 %d, label %a, label %b\n\
        a:\n  ret i32* null\nb:\n  ret i32* inttoptr (i64 4 to i32*)\n}\n";
    let ours = Sandbox::with("a.ll", ir).run(&["apply", "a.ll", "--llvm", "14", "--toolchain", "none", "-o", "-"]).ok();
    assert!(ours.contains("select"));
    llvm("opt", 14, &["-disable-output"], &ours).ok();
}

/// One `if` that stores to `%p`, or now and then does something that forbids merging it.
fn guarded_store(random: &mut fastrand::Rng, at: usize) -> String {
    let mut arm = format!("  %v{at} = add i32 %p{}, {at}\n", random.usize(..4));
    for step in 0..[0, 0, 0, 1, 2][random.usize(..5)] {
        arm += &format!("  %w{at}.{step} = xor i32 %v{at}, 5\n");
    }
    arm += match random.usize(..12) {
        0 => "  store volatile i32 %v, i32* %p\n",
        1 => "  store i32 %v, i32* %p\n  call i32 @effect(i32 %v)\n",
        2 => "  store i32 %v, i32* %q\n",
        3 | 4 => "  store i32 77, i32* %p, align 4\n",
        _ => "  store i32 %v, i32* %p\n",
    }
    .replace("%v", &format!("%v{at}"))
    .as_str();
    let has_else = random.usize(..3) == 0;
    let mut targets = [format!("arm{at}"), if has_else { format!("else{at}") } else { format!("if{}", at + 1) }];
    random.shuffle(&mut targets);
    let test = format!("  %c{at} = icmp slt i32 %p{}, {}\n", at % 4, random.i32(..));
    let jump = format!("  br label %if{}\n", at + 1);
    let other = if has_else { format!("else{at}:\n  %e{at} = mul i32 %p1, 3\n{jump}") } else { String::new() };
    format!("if{at}:\n{test}  br i1 %c{at}, label %{}, label %{}\narm{at}:\n{arm}{jump}{other}", targets[0], targets[1])
}

fn stores(seed: u64, functions: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut ir = "target triple = \"x86_64-unknown-linux-gnu\"\ndeclare i32 @effect(i32)\n".to_string();
    for function in 0..functions {
        let count = random.usize(2..4);
        let ifs: String = (0..count).map(|at| guarded_store(&mut random, at)).collect();
        ir += &format!(
            "define i32 @f{function}(i32 %p0, i32 %p1, i32 %p2, i32 %p3) {{\nentry:\n  %p = alloca i32\n  %q = alloca i32\n\
             store i32 1, i32* %p\n  call i32 @effect(i32 0)\n  br label %if0\n{ifs}if{count}:\n  %r = load i32, i32* %p\n  ret i32 %r\n}}\n"
        );
    }
    ir
}

#[test]
#[ignore = "needs LLVM"]
fn stores_are_merged_where_llvm_merges_them_and_the_program_behaves_as_before() {
    for release in [9, 12, 16, 19, 22] {
        let ir = stores(release.into(), 80);
        let sandbox = Sandbox::with("a.ll", &ir);
        let options = ["--llvm", &release.to_string(), "--toolchain", "none"];
        let ours = sandbox.run(&[&["apply", "a.ll", "-o", "-"], &options[..]].concat()).ok();
        let real = simplify(&ir, release);
        let count =
            |ir: &str| ir.split("define ").map(|function| function.matches("store ").count()).collect::<Vec<_>>();
        assert_eq!(count(&ours), count(&real), "{release}");
        assert!(branch_counts(&ours) != branch_counts(&ir) && behaviour(&ours, 80) == behaviour(&ir, 80), "{release}");
        let merged = sandbox.decisions("a.ll", &options).iter().filter(|at| at["cause"] == "stores").count();
        assert!(merged > 15, "{merged}");
    }
}

#[test]
#[ignore = "needs LLVM"]
fn a_copied_block_leaves_machine_code_that_llc_takes() {
    // A PHI of another register class has the same inputs as the value that the copies split.
    let other_class = "bb.0:\n    liveins: $w0\n    %0:gpr32 = COPY $w0\n    CBZW %0, %bb.2\n  bb.1:\n    %1:gpr32 = MOVi32imm 1\n\
        \x20   B %bb.4\n  bb.2:\n    %2:gpr32 = MOVi32imm 2\n    B %bb.4\n\
        \x20 bb.3:\n    %4:fpr32 = PHI %3, %bb.4\n    %5:gpr32 = ADDWrr %3, %3\n    $s0 = COPY %4\n    RET_ReallyLR implicit $s0\n\
        \x20 bb.4:\n    %3:gpr32 = PHI %1, %bb.1, %2, %bb.2\n    B %bb.3";
    // The block before it ends in a terminator that is no branch.
    let after_terminator = "bb.0:\n    S_BRANCH %bb.2\n  bb.1:\n    S_ENDPGM 0\n\
        \x20 bb.2:\n    %0:sreg_64 = S_MOV_B64_term $exec\n  bb.3:\n    S_NOP 0\n    S_BRANCH %bb.1";
    for (triple, body) in [("aarch64", other_class), ("amdgcn", after_terminator)] {
        let mir =
            format!("# RUN: llc -mtriple={triple}\n---\nname: f\ntracksRegLiveness: true\nbody: |\n  {body}\n...\n");
        let sandbox = Sandbox::with("a.mir", mir);
        let ours = sandbox.run(&["apply", "a.mir", "--llvm", "22", "--toolchain", "none", "-o", "-"]).ok();
        llvm("llc", 22, &["-x", "mir", &format!("-mtriple={triple}"), "-run-pass=none", "-o", "-"], &ours).ok();
        sandbox.run(&["verify", "a.mir", "--llvm", "22"]).ok();
    }
}
