//! Early tail duplication against the real pass.

use crate::support::{Sandbox, check_recording, llvm, llvm_folder, recorded, session_input};

/// A dispatch loop of `handlers` computed gotos, or a switch in a loop.
pub fn interpreter(handlers: usize, is_threaded: bool) -> String {
    let each = |line: &dyn Fn(usize) -> String| (0..handlers).map(line).collect::<String>();
    let body = if is_threaded {
        let table = format!("static void *const next[] = {{{}&&stop}};", each(&|at| format!("&&op{at}, ")));
        format!(
            "{table} goto *next[*code++]; {} stop: return x;",
            each(&|at| format!("op{at}: x = x * {} ^ {at}; goto *next[*code++];\n", 2 * at + 5))
        )
    } else {
        format!(
            "for (;;) switch (*code++) {{ {} case {handlers}: return x; default: __builtin_unreachable(); }}",
            each(&|at| format!("case {at}: x = x * {} ^ {at}; break;\n", 2 * at + 5))
        )
    };
    format!("long run(const unsigned char *code, long x) {{ {body} }}\n")
}

/// Functions whose blocks jump, branch and join at random, with a PHI wherever ways meet.
fn generate(seed: u64, functions: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut mir = "--- |\n  target triple = \"amdgcn-amd-amdhsa\"\n".to_string();
    mir.extend((0..functions).map(|at| format!("  define void @f{at}() \"target-cpu\"=\"gfx900\" {{ ret void }}\n")));
    for function in 0..functions {
        let count = random.usize(4..9);
        let mut order: Vec<_> = (1..count).collect();
        random.shuffle(&mut order);
        order.insert(0, 0);
        // Each block leads to the next in `order`, so all are reached; some have a second target.
        let mut targets = vec![Vec::new(); count];
        for pair in order.windows(2) {
            let other = random.usize(1..count);
            targets[pair[0]] =
                if random.usize(..3) == 0 && other != pair[1] { vec![other, pair[1]] } else { vec![pair[1]] };
        }
        let has_phis = random.bool();
        mir += &format!("...\n---\nname: f{function}\ntracksRegLiveness: true\nbody: |\n");
        let is_bare: Vec<_> = (0..count).map(|block| block > 0 && random.usize(..3) == 0).collect();
        let value = |block: usize| if is_bare[block] { "%0".into() } else { format!("%{}", 10 * block) };
        for block in 0..count {
            let listed: Vec<_> = targets[block].iter().map(|to| format!("%bb.{to}")).collect();
            mir += &format!("  bb.{block}:\n    successors: {}\n", listed.join(", "));
            let inputs: Vec<_> = (0..count)
                .filter(|&from| targets[from].contains(&block))
                .map(|from| format!("{}, %bb.{from}", value(from)))
                .collect();
            if !is_bare[block] && has_phis && block > 0 {
                mir += &format!(
                    "    %{0}1:vgpr_32 = PHI {1}\n    {2}:vgpr_32 = COPY %{0}1\n",
                    block,
                    inputs.join(", "),
                    value(block)
                );
            } else if !is_bare[block] {
                mir += &format!("    {}:vgpr_32 = V_MOV_B32_e32 {block}, implicit $exec\n", value(block));
            }
            mir += ["    S_NOP 0\n", "    S_BARRIER\n"].get(random.usize(..12)).unwrap_or(&"");
            mir += &match &listed[..] {
                [] => format!("    S_ENDPGM 0, implicit {}\n", value(block)),
                [to] => format!("    S_BRANCH {to}\n"),
                both => format!("    S_CBRANCH_SCC0 {}, implicit undef $scc\n    S_BRANCH {}\n", both[0], both[1]),
            };
        }
    }
    mir + "...\n"
}

/// For each function, a line with each block's opcodes and number of successors.
fn shapes(mir: &str) -> String {
    let word = |line: &str| match line.trim() {
        line if line.starts_with("bb.") => Some("|".to_string()),
        line if line.starts_with("successors: %") => {
            Some(line.split(';').next().unwrap().matches("%bb").count().to_string())
        }
        line => line.split(' ').find(|word| word.starts_with(|c: char| c.is_ascii_uppercase())).map(Into::into),
    };
    let shape = |function: &str| {
        function.split("\n...").next().unwrap().lines().filter_map(word).collect::<Vec<_>>().join(" ") + "\n"
    };
    mir.split("\nbody:").skip(1).map(shape).collect()
}

fn llc(release: u8, pass: &str, mir: &str) -> String {
    llvm("llc", release, &["-x", "mir", &format!("-run-pass={pass}"), "-verify-machineinstrs", "-o", "-"], mir).ok()
}

fn applied(mir: &str, release: u8, options: &[&str]) -> String {
    Sandbox::with("a.mir", mir)
        .run(&[&["apply", "a.mir", "--llvm", &release.to_string(), "-o", "-"], options].concat())
        .ok()
}

#[test]
#[ignore = "needs LLVM"]
fn the_result_verifies_and_has_the_real_passs_shape() {
    for release in 16..=22 {
        let mir = generate(release.into(), 60);
        let truth = shapes(&llc(release, "early-tailduplication", &mir));
        assert_eq!(shapes(&llc(release, "none", &applied(&mir, release, &[]))), truth, "{release}");
        if release == 22 {
            check_recording("tail-dup.txt", &truth);
        }
    }
}

#[test]
fn the_result_has_the_recorded_shape() {
    let (mir, truth) = (generate(22, 60), recorded("tail-dup.txt"));
    assert_eq!(shapes(&applied(&mir, 22, &[])), truth);
    assert!(shapes(&mir).lines().zip(truth.lines()).filter(|(before, after)| before != after).count() > 20);
    assert!(applied(&mir, 22, &["--veto", "all"]) == mir);
}

#[test]
#[ignore = "needs LLVM"]
fn a_forced_copy_verifies() {
    let mir = generate(3, 60);
    let decisions = Sandbox::with("a.mir", &mir).decisions("a.mir", &["--llvm", "22"]);
    let mut forced: Vec<_> = decisions.iter().filter(|at| at["verdict"] == "keep" && at["legal"] == true).collect();
    forced.dedup_by_key(|decision| &decision["function"]);
    let options: Vec<_> = forced.iter().flat_map(|decision| ["--force", decision["id"].as_str().unwrap()]).collect();
    assert!(forced.len() > 20);
    assert_ne!(shapes(&llc(22, "none", &applied(&mir, 22, &options))), shapes(&applied(&mir, 22, &[])));
}

#[test]
#[ignore = "needs LLVM"]
fn interpreters_are_copied_as_each_release_copies_them() {
    for (triple, is_threaded) in [
        ("x86_64-linux-gnu", true),
        ("aarch64-linux-gnu", true),
        ("x86_64-linux-gnu", false),
        ("aarch64-linux-gnu", false),
    ] {
        let flags = ["-O2", "-target", triple, "-S", "-emit-llvm", "-x", "c", "-", "-o", "-"];
        let ir = llvm("clang", 19, &flags, &interpreter(19, is_threaded)).ok();
        for release in 18..=22 {
            let mir = llvm("llc", release, &["-stop-before=early-tailduplication", "-o", "-"], &ir).ok();
            let truth = shapes(&llc(release, "early-tailduplication", &mir));
            assert_eq!(shapes(&llc(release, "none", &applied(&mir, release, &[]))), truth, "{triple} {release}");
            let sandbox = Sandbox::with("a.mir", &mir);
            sandbox.run(&["verify", "a.mir", "--toolchain", &llvm_folder(release)]).ok();
            let refused = sandbox
                .decisions("a.mir", &["--llvm", &release.to_string()])
                .into_iter()
                .find(|decision| decision["cause"] == "fan");
            assert!(!is_threaded || refused.is_some() == [19, 22].contains(&release), "{triple} {release}");
            if let Some(refused) = refused {
                assert!(refused["flip"]["knob"] == "tail-dup-pred-size" && refused["flip"]["value"] == 20, "{refused}");
                assert!(
                    refused["reason"].as_str().unwrap().ends_with("tail-dup-succ-size=16, so it is not copied early")
                );
            }
        }
    }
}

#[test]
#[ignore = "needs LLVM"]
fn a_loop_that_starts_with_si_if_is_copied_only_without_the_marks() {
    let mir = session_input("7-copying-si-if");
    let copies = |mir: &str| mir.matches("= SI_IF ").count();
    let unmarked = applied(&mir, 22, &["--set", "control-flow-not-duplicable=false"]);
    assert_eq!([copies(&applied(&mir, 22, &[])), copies(&llc(22, "early-tailduplication", &mir))], [1, 1]);
    assert_eq!([copies(&unmarked), copies(&applied(&mir, 16, &[]))], [2, 2]);
    assert_eq!(shapes(&llc(16, "none", &unmarked)), shapes(&llc(16, "early-tailduplication", &mir)));
}

#[test]
fn a_knob_at_its_flip_value_flips_the_verdict() {
    let sandbox = Sandbox::with("a.mir", session_input("7-copying-si-if"));
    let knobs = ["16", "22"].map(|release| sandbox.assert_flips("a.mir", &["--llvm", release])).concat();
    assert!(
        ["tail-dup-size", "control-flow-not-duplicable"].iter().all(|knob| knobs.iter().any(|own| own == knob)),
        "{knobs:?}"
    );
}
