//! The conversion of conditional moves against the real pass.

use std::collections::{BTreeSet, HashMap};

use crate::corpus;
use crate::support::{Sandbox, llvm, llvm_folder};

const PROCESSORS: [&str; 3] = ["x86-64", "skylake", "znver3"];

pub const SEARCH: &str = "long find(const long *keys, long n, long want) {
  long lo = 0;
  while (n > 1) {
    long step = n / 2;
    lo = keys[lo + step] > want ? lo : lo + step;
    n -= step;
  }
  return lo;
}
";

/// Loops whose selects wait for loads, products and quotients, some with a load of their own or a hint.
fn generate(seed: u64, functions: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut source = String::new();
    for function in 0..functions {
        let kind = ["long", "unsigned", "unsigned long", "short"][random.usize(..4)];
        let name = |random: &mut fastrand::Rng| ["a", "b", "c", "i"][random.usize(..4)];
        let value = |random: &mut fastrand::Rng| {
            let [one, other] = [name(random), name(random)];
            match random.usize(..8) {
                0 | 1 => format!("p[{one} & 255]"),
                2 => format!("{one} * {other}"),
                3 => format!("{one} / ({other} | 1)"),
                4 => format!("{one} + 4 * {other} + 7"),
                5 => format!("p[p[{one}]]"),
                _ => one.into(),
            }
        };
        let mut body = String::new();
        for _ in 0..random.usize(1..4) {
            let test = format!("x {} y", ["<", ">", "<=", "=="][random.usize(..4)]);
            let t = if random.usize(..10) == 0 { "__builtin_unpredictable(t)" } else { "t" };
            let values = [(); 4].map(|()| value(&mut random));
            let [x, y, yes, no] = &values;
            let also = if random.bool() { "c = t ? b : c + 1;" } else { "" };
            let target = ["a", "b"][random.usize(..2)];
            body += &format!(
                "{{ {kind} x = {x}, y = {y}, yes = {yes}, no = {no}; int t = {test}; {target} = {t} ? yes : no; {also} }}\n"
            );
            body += ["if (p[i] == 3) p[a] = b;\n", "if (a == 9) break;\n"].get(random.usize(..6)).unwrap_or(&"");
        }
        source += &format!(
            "{kind} f{function}({kind} *p, {kind} a, {kind} b, {kind} c, {kind} n) {{\n\
             for ({kind} i = 0; i < n; i++) {{\n{body}}}\nreturn a > n ? b + c : a; }}\n"
        );
    }
    source
}

fn machine_code(source: &str, release: u8, processor: &str) -> String {
    let march = format!("-march={processor}");
    let flags = ["-O2", "-fno-unroll-loops", "-fno-vectorize", &march, "-S", "-emit-llvm", "-xc", "-", "-o", "-"];
    let ir = llvm("clang", 19, &flags, source).ok();
    llvm("llc", release, &["-stop-before=x86-cmov-conversion", "-o", "-"], &ir).ok()
}

/// The instructions after `pass`, verified, with registers and blocks numbered as they are met.
fn after(pass: &str, mir: &str, release: u8) -> Vec<String> {
    let pass = format!("-run-pass={pass}");
    let printed = llvm("llc", release, &["-x", "mir", "-verify-machineinstrs", &pass, "-o", "-"], mir).ok();
    let mut numbers = HashMap::new();
    let mut code = Vec::new();
    for body in printed.split("\nbody:").skip(1).map(|rest| rest.split("\n...").next().unwrap()) {
        numbers.clear();
        for line in body.lines().filter(|line| line.starts_with("    ") && !line.contains("successors:")) {
            let words = line.split(" :: ").next().unwrap().split([' ', ',']).filter(|word| *word != "killed");
            let renumbered = words.map(|word| match word.split(':').next().unwrap() {
                name if name.starts_with('%') => {
                    let next = numbers.len();
                    numbers.entry(name).or_insert(next).to_string()
                }
                _ => word.into(),
            });
            code.push(renumbered.collect::<Vec<_>>().join(" "));
        }
    }
    code
}

#[test]
#[ignore = "needs LLVM"]
fn generated_loops_get_the_real_passs_verdicts_and_code() {
    let mut causes = BTreeSet::new();
    for release in 19..=22 {
        for (processor, seed) in PROCESSORS.into_iter().zip(u64::from(release) * 3..) {
            let mir = machine_code(&generate(seed, 60), release, processor);
            let sandbox = Sandbox::with("a.mir", &mir);
            let options = ["--pass", "cmov", "--toolchain", &llvm_folder(release)];
            sandbox.run(&[&["verify", "a.mir"], &options[..]].concat()).ok();
            for decision in sandbox.decisions("a.mir", &options) {
                assert_ne!(decision["verdict"], "unknown", "{decision}");
                causes.insert(decision["cause"].as_str().unwrap().to_string());
            }
            let applied = sandbox.run(&[&["apply", "a.mir", "-o", "-"], &options[..]].concat()).ok();
            let [ours, real] = [after("none", &applied, release), after("x86-cmov-conversion", &mir, release)];
            assert_eq!(ours.iter().zip(&real).find(|(ours, real)| ours != real), None, "{release} {processor}");
            assert_eq!(ours.len(), real.len());
        }
    }
    let wanted =
        ["late-condition", "early-condition", "small-gain", "load", "no-loop", "unpredictable", "zero-extends"];
    assert!(wanted.iter().all(|cause| causes.contains(*cause)), "{causes:?}");
}

#[test]
#[ignore = "needs LLVM"]
fn knobs_act_as_the_real_flags_and_flip_where_they_say() {
    let sandbox = Sandbox::with("a.mir", machine_code(&generate(1, 25), 22, "skylake"));
    let settings = [
        "x86-cmov-converter-threshold=60",
        "x86-cmov-converter-force-mem-operand=false",
        "x86-cmov-converter-force-all=true",
        "x86-cmov-converter=false",
        "disable-select-optimize=false",
    ];
    let verdicts = |options: &[&str]| -> Vec<_> {
        let decisions = sandbox.decisions("a.mir", &[&["--pass", "cmov"], options].concat());
        decisions.iter().map(|decision| decision["verdict"].clone()).collect()
    };
    for setting in settings {
        sandbox.run(&["verify", "a.mir", "--pass", "cmov", "--set", setting]).ok();
        assert_ne!(verdicts(&["--set", setting]), verdicts(&[]), "{setting}");
    }
    assert!(sandbox.assert_flips("a.mir", &["--pass", "cmov"]).contains(&"x86-cmov-converter-threshold".into()));
}

#[test]
#[ignore = "needs LLVM"]
fn every_legal_force_verifies_and_a_veto_of_all_changes_nothing() {
    let mir = machine_code(&generate(2, 40), 22, "x86-64");
    let sandbox = Sandbox::with("a.mir", &mir);
    let apply =
        |options: &[&str]| sandbox.run(&[&["apply", "a.mir", "--pass", "cmov", "-o", "-"], options].concat()).ok();
    assert!(apply(&["--veto", "all"]) == mir);
    let decisions = sandbox.decisions("a.mir", &["--pass", "cmov"]);
    let kept = decisions.iter().filter(|decision| decision["verdict"] == "keep" && decision["legal"] == true);
    let forces: Vec<_> = kept.flat_map(|decision| ["--force", decision["id"].as_str().unwrap()]).collect();
    let cmovs = |mir: &str| after("none", mir, 22).iter().filter(|line| line.contains("CMOV")).count();
    assert!(cmovs(&apply(&forces)) * 2 < cmovs(&apply(&[])));
}

#[test]
#[ignore = "needs LLVM"]
fn a_veto_in_source_keeps_the_cmov_of_a_search() {
    let sandbox = Sandbox::with("a.c", SEARCH);
    let decisions = sandbox.decisions("a.c", &["--pass", "cmov", "--", "-O2"]);
    assert_eq!((&decisions[0]["verdict"], &decisions[0]["line"]), (&"rewrite".into(), &5.into()));
    let id = decisions[0]["id"].as_str().unwrap();
    let compiled = |options: &[&str]| {
        sandbox.run(&[&["apply", "a.c", "--emit", "asm", "-o", "-"], options, &["--", "-O2"]].concat()).ok()
    };
    assert!(!compiled(&[]).contains("cmov") && compiled(&["--veto", id]).contains("cmov"));
}

#[test]
#[ignore = "needs LLVM"]
fn a_processor_with_no_data_gives_unknown_in_a_loop() {
    let sandbox = Sandbox::with("a.mir", machine_code(SEARCH, 22, "znver3").replace("znver3", "znver99"));
    assert_eq!(sandbox.decisions("a.mir", &["--pass", "cmov"])[0]["verdict"], "unknown");
}

#[test]
#[ignore = "needs LLVM"]
fn zlib_and_lua_get_the_real_passs_verdicts() {
    let entries = [corpus::zlib(), corpus::lua()].into_iter().flat_map(|folder| std::fs::read_dir(folder).unwrap());
    let paths = entries.map(|entry| entry.unwrap().path().display().to_string());
    let files: Vec<_> = paths.filter(|path| path.ends_with(".c")).collect();
    let tools = llvm_folder(22);
    for processor in PROCESSORS {
        let march = format!("-march={processor}");
        let flags = ["--target=x86_64-linux-gnu", "-O2", &march, "-DHAVE_UNISTD_H", "-S", "-o", "-"];
        let mut decisions = Vec::new();
        for file in &files {
            let stop = ["-mllvm", "-stop-before=x86-cmov-conversion", file];
            let mir = llvm("clang", 22, &[&flags[..], &stop].concat(), "").ok();
            if mir.contains(" = CMOV") {
                let question = ["verify", "a.mir", "--pass", "cmov", "--toolchain", &tools, "--format", "json"];
                let report: serde_json::Value =
                    serde_json::from_str(&Sandbox::with("a.mir", mir).run(&question).ok()).unwrap();
                decisions.extend(report["files"][0]["decisions"].as_array().unwrap().clone());
            }
        }
        let rewrites = decisions.iter().filter(|decision| decision["compiler"] == "rewrite").count();
        let agreed = decisions.iter().filter(|decision| decision["agrees"] == true).count();
        println!("{processor}: {agreed} of {} agree; the real pass rewrites {rewrites}", decisions.len());
        assert!(rewrites > 0 && agreed * 100 >= decisions.len() * 99);
    }
}
