//! Where the model cannot know it says so, and where the real pass can be run its outcome leads.

use serde_json::Value;

use crate::ir::simplify;
use crate::support::{Sandbox, llvm, llvm_folder};

const X86: &str = "target triple = \"x86_64-unknown-linux-gnu\"\ndeclare void @note()\n";

/// The branch has an arm that cannot move, and goes all the same, as one way ends in a store through null.
const THROUGH_NULL: &str = "define void @f(i1 %c, ptr %p) {\nentry:\n  br i1 %c, label %arm, label %end\n\
    arm:\n  call void @note()\n  br label %end\n\
    end:\n  %to = phi ptr [ %p, %arm ], [ null, %entry ]\n  store i32 1, ptr %to\n  ret void\n}\n";

const CASES: &str = "define void @f(i32 %x) {\nentry:\n  %low = icmp ult i32 %x, 3\n  %far = icmp eq i32 %x, 40\n\
    %c = or i1 %low, %far\n  br i1 %c, label %arm, label %end\narm:\n  call void @note()\n  br label %end\nend:\n  ret void\n}\n";

const AFTER_A_FAULT: &str = "define void @f(i1 %c) {\nentry:\n  store i8 0, ptr null\n\
    br i1 %c, label %arm, label %end\narm:\n  call void @note()\n  br label %end\nend:\n  ret void\n}\n";

fn first(sandbox: &Sandbox, tools: &str) -> Value {
    sandbox.decisions("a.ll", &["--llvm", "22", "--toolchain", tools, "--pass", "speculate-block"]).remove(0)
}

#[test]
#[ignore = "needs LLVM"]
fn a_branch_that_another_rewrite_takes_is_never_called_kept() {
    for (function, clause) in
        [(THROUGH_NULL, "undefined behaviour"), (AFTER_A_FAULT, "undefined behaviour"), (CASES, "switch")]
    {
        let ir = [X86, function].concat();
        assert!(!simplify(&ir, 22).contains("br i1"));
        let sandbox = Sandbox::with("a.ll", ir);
        let options = |tools| ["--llvm", "22", "--toolchain", tools];
        let alone = &sandbox.decisions("a.ll", &options("none"))[0];
        assert!(alone["verdict"] == "unknown" && alone["reason"].as_str().unwrap().contains(clause), "{alone}");
        let tools = llvm_folder(22);
        let tried = &sandbox.decisions("a.ll", &options(&tools))[0];
        assert!(tried["reason"].as_str().unwrap().starts_with("The real pass, in opt 22"), "{tried}");
        assert!(tried["cause"] == "compiler" && tried["verdict"] == "unknown");
    }
}

#[test]
#[ignore = "needs LLVM"]
fn the_real_pass_settles_a_doubt_and_a_session_keeps_its_word() {
    // Passing null here is defined, which only LLVM's own test tells.
    let ir = [X86, &THROUGH_NULL.replace("%p) {", "%p) null_pointer_is_valid {")].concat();
    assert!(simplify(&ir, 22).contains("br i1"));
    let sandbox = Sandbox::with("a.ll", ir);
    let verdict =
        |tools: &str| sandbox.decisions("a.ll", &["--llvm", "22", "--toolchain", tools])[0]["verdict"].clone();
    assert_eq!([verdict("none"), verdict(&llvm_folder(22))], ["unknown", "keep"]);
    sandbox.run(&["a.ll", "--llvm", "22", "--record", "s.yaml"]).ok();
    assert!(sandbox.read("s.yaml").contains("expect: {verdict: keep}"));
    sandbox.run(&["replay", "s.yaml", "--check"]).ok();
}

#[test]
#[ignore = "needs LLVM"]
fn the_select_for_a_phi_of_vectors_costs_what_each_release_charges() {
    let ir = "target triple = \"amdgcn-amd-amdhsa\"\ndeclare void @note()\n\
        define <4 x i32> @f(<4 x i32> %v, i1 %c, i1 %d) {\nentry:\n  br i1 %c, label %end, label %test\n\
        test:\n  call void @note()\n  br i1 %d, label %arm, label %end\narm:\n  br label %end\n\
        end:\n  %r = phi <4 x i32> [ zeroinitializer, %arm ], [ %v, %test ], [ %v, %entry ]\n  ret <4 x i32> %r\n}\n";
    let sandbox = Sandbox::with("a.ll", ir);
    let mut seen = Vec::new();
    for release in [19, 21, 22] {
        let real = if simplify(ir, release).contains("select") { "rewrite" } else { "keep" };
        let ours = sandbox.decisions("a.ll", &["--toolchain", &llvm_folder(release), "--pass", "speculate-block"]);
        assert!(ours[0]["verdict"] == real && ours[0]["cause"] == "cost", "{release} {}", ours[0]);
        seen.push(real);
    }
    assert_eq!(seen, ["rewrite", "rewrite", "keep"]);
    assert_eq!(first(&sandbox, "none")["verdict"], "keep");
}

#[test]
#[ignore = "needs LLVM"]
fn joining_two_conditions_costs_what_the_target_says() {
    let function = "declare void @note()\ndefine void @f(i32 %x, i32 %y, i1 %c) minsize {\nentry:\n\
        br i1 %c, label %end, label %test\ntest:\n  %d = icmp slt i32 %x, %y\n  br i1 %d, label %arm, label %end\n\
        arm:\n  call void @note()\n  br label %end\nend:\n  ret void\n}\n";
    let mut seen = Vec::new();
    for triple in ["thumbv6m-none-eabi", "x86_64-unknown-linux-gnu"] {
        let ir = format!("target triple = \"{triple}\"\n{function}");
        let real = if simplify(&ir, 22).matches("br i1").count() == 1 { "rewrite" } else { "keep" };
        let ours = Sandbox::with("a.ll", ir).decisions("a.ll", &["--llvm", "22", "--pass", "common-dest"]);
        assert!(ours[0]["verdict"] == real && ours[0]["cause"] == "cost", "{triple} {}", ours[0]);
        seen.push(real);
    }
    assert_eq!(seen, ["keep", "rewrite"]);
}

#[test]
#[ignore = "needs LLVM"]
fn verify_runs_the_pass_with_the_compilers_own_options() {
    let sandbox = Sandbox::with("a.c", "void note(void);\nvoid f(int x) {\n  if (x) note();\n}\n");
    let log = sandbox.run(&["verify", "a.c", "--llvm", "22", "--verbose"]).stderr;
    let pipeline =
        llvm("clang", 22, &["-O2", "-S", "-x", "c", "-", "-o", "-", "-mllvm", "-print-pipeline-passes"], "").ok();
    let last_run = pipeline.rsplit_once("simplifycfg<").unwrap().1.split('>').next().unwrap();
    assert!(log.contains(&format!("simplifycfg<{last_run}>")), "{log}");
}

#[test]
#[ignore = "needs LLVM"]
fn verify_differs_where_a_branch_goes_and_no_select_takes_its_place() {
    let ir = "define i32 @f(i1 %c, i32 %x) {\nentry:\n  br i1 %c, label %arm, label %end\n\
        arm:\n  %y = add i32 %x, 1\n  br label %end\nend:\n  %r = phi i32 [ %y, %arm ], [ %x, %entry ]\n  ret i32 %r\n}\n";
    let sandbox = Sandbox::with("a.ll", ir);
    sandbox.run(&["verify", "a.ll", "--llvm", "22"]).ok();
    let drops_selects = "REAL \"$@\" | sed 's/select i1 %c, i32 %y, i32 %x/add i32 %x, 0/'";
    let tools = crate::other_programs::stand_in(&sandbox, "opt", drops_selects);
    let ran = sandbox.run(&["verify", "a.ll", "--toolchain", &tools]);
    assert!(ran.code == Some(1) && ran.stdout.contains("removed by another rewrite"), "{ran:?}");
}

#[test]
#[ignore = "needs LLVM"]
fn a_phis_blocks_are_not_taken_for_successors() {
    let mir = "---\nname: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    liveins: $edi\n    %0:gr32 = COPY $edi\n\
        \x20   TEST32rr %0, %0, implicit-def $eflags\n    JCC_1 %bb.2, 4, implicit $eflags\n\
        \x20 bb.1:\n    %1:gr32 = MOV32ri 1\n    JMP_1 %bb.4\n  bb.2:\n    %2:gr32 = MOV32ri 2\n    JMP_1 %bb.4\n\
        \x20 bb.3:\n    $eax = COPY %4\n    RET 0, $eax\n\
        \x20 bb.4:\n    %3:gr32 = PHI %1, %bb.1, %2, %bb.2\n    %4:gr32 = NOT32r %3\n    JMP_1 %bb.3\n...\n";
    let sandbox = Sandbox::with("a.mir", mir);
    let ours = sandbox.run(&["apply", "a.mir", "--llvm", "22", "-o", "-"]).ok();
    let real =
        llvm("llc", 22, &["-x", "mir", "-mtriple=x86_64", "-run-pass=early-tailduplication", "-o", "-"], mir).ok();
    assert_eq!([&ours, &real].map(|mir| mir.matches("NOT32r").count()), [2, 2]);
}

#[test]
fn a_label_may_stand_in_the_middle_of_a_line() {
    let clean = "define i32 @f(i1 %c, i32 %x) {\nentry:\n  br i1 %c, label %arm, label %end\n\
        arm:\n  %y = add i32 %x, 1\n  br label %end\nend:\n  %r = phi i32 [ %y, %arm ], [ %x, %entry ]\n  ret i32 %r\n}\n";
    let apply = |ir: &str| {
        let applied = Sandbox::with("a.ll", ir).run(&["apply", "a.ll", "--toolchain", "none", "-o", "-"]).ok();
        applied.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let crowded = clean.replace("%end\narm:\n ", "%end arm:").replace("%end\nend:", "%end end: ; a note: here");
    assert!(apply(clean).contains("select"));
    assert_eq!(apply(&crowded).replace(" ; a note: here", ""), apply(clean));
}

#[test]
fn ifs_that_nest_past_the_limit_are_refused() {
    let nested = |depth: usize| {
        let open = |at: usize| {
            format!(
                "b{at}:\n  call void @note()\n  %c{at} = icmp sgt i32 %x, {at}\n  br i1 %c{at}, label %b{}, label %j{at}\n",
                at + 1
            )
        };
        let close = |at: usize| format!("j{}:\n  br label %j{at}\n", at + 1);
        let opens: String = (1..depth).map(open).collect();
        let closes: String = (0..depth).rev().map(close).collect();
        format!(
            "{X86}define void @f(i32 %x) {{\n{opens}b{depth}:\n  call void @note()\n  br label %j{depth}\n{closes}j0:\n  ret void\n}}\n"
        )
    };
    let report = |depth: usize| Sandbox::with("a.ll", nested(depth)).run(&["report", "a.ll", "--toolchain", "none"]);
    report(2000).ok();
    assert!(report(6000).refused().contains("a.ll:3: the ifs of `f` nest deeper than the limit"));
}

#[test]
#[ignore = "needs LLVM"]
fn a_condition_follows_from_the_one_before_it_where_llvm_sees_that() {
    let mut random = fastrand::Rng::with_seed(19);
    let mut test = || {
        let predicate = random.choice(["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"]).unwrap();
        let bound = random.choice(["%y", "%y", "%z", "0", "1", "5", "-1", "127", "-128"]).unwrap();
        if random.bool() { format!("{predicate} i8 %x, {bound}") } else { format!("{predicate} i8 {bound}, %x") }
    };
    let function = |at: usize| {
        let [known, asked] = [test(), test()];
        format!(
            "define void @f{at}(i8 %x, i8 %y, i8 %z) {{\nentry:\n  %known = icmp {known}\n\
             br i1 %known, label %next, label %end\nnext:\n  call void @note()\n  %asked = icmp {asked}\n\
             br i1 %asked, label %arm, label %end\narm:\n  call void @note()\n  br label %end\nend:\n  ret void\n}}\n"
        )
    };
    let ir = X86.to_string() + &(0..600).map(function).collect::<String>();
    let sandbox = Sandbox::with("a.ll", &ir);
    for release in [18, 19, 22] {
        let decisions = sandbox.decisions("a.ll", &["--llvm", &release.to_string(), "--toolchain", "none"]);
        let mut settled = 0;
        for (at, after) in simplify(&ir, release).split("define ").skip(1).enumerate() {
            let is_own = |decision: &&Value| decision["function"] == format!("f{at}") && decision["block"] == "next";
            let cause = decisions.iter().find(is_own).unwrap()["cause"].as_str().unwrap();
            if matches!(cause, "constant" | "unsafe") {
                assert_eq!(cause == "constant", !after.contains("br i1 %asked"), "{release}: {cause} of {after}");
                settled += usize::from(cause == "constant");
            }
        }
        assert!(settled > 30, "{settled}");
    }
}

#[test]
#[ignore = "needs LLVM"]
fn a_store_to_memory_that_may_be_private_is_never_called_kept() {
    for (parameter, making) in [
        ("", "%p = alloca i64"),
        ("", "%p = call noalias ptr @make()"),
        (", ptr noalias writable dereferenceable(8) %p", ""),
    ] {
        let ir = format!(
            "{X86}declare void @peek(ptr nocapture)\ndeclare ptr @make()\n\
             define void @f(i1 %c{parameter}) {{\nentry:\n  {making}\n  %v = load i64, ptr %p, align 8\n\
             br i1 %c, label %arm, label %end\narm:\n  store i64 0, ptr %p, align 8\n  br label %end\n\
             end:\n  call void @peek(ptr %p)\n  ret void\n}}\n"
        );
        assert!(!simplify(&ir, 22).contains("br i1"));
        assert_eq!(first(&Sandbox::with("a.ll", ir), "none")["verdict"], "unknown");
    }
}

#[test]
#[ignore = "needs LLVM"]
fn a_load_through_a_select_is_safe_only_between_two_objects() {
    for (other, verdict) in [("%q", "rewrite"), ("%field", "keep")] {
        let ir = format!(
            "{X86}define i8 @f(i1 %c, i1 %d, ptr dereferenceable(9) %p, ptr dereferenceable(9) %q) {{\nentry:\n\
             %field = getelementptr inbounds i8, ptr %p, i64 4\n  %at = select i1 %d, ptr %p, ptr {other}\n\
             br i1 %c, label %arm, label %end\narm:\n  %v = load i8, ptr %at\n  br label %end\n\
             end:\n  %r = phi i8 [ %v, %arm ], [ 0, %entry ]\n  ret i8 %r\n}}\n"
        );
        let sandbox = Sandbox::with("a.ll", &ir);
        for release in [15, 19, 22] {
            assert_eq!(simplify(&ir, release).contains("br i1"), verdict == "keep", "{release}");
            let decisions = sandbox.decisions("a.ll", &["--llvm", &release.to_string(), "--toolchain", "none"]);
            assert_eq!(decisions.last().unwrap()["verdict"], verdict, "{release}");
        }
    }
}
