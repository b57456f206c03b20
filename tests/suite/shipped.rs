//! The program that a build links, judged by `llvm-objdump` on the user's own build.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::Value;

use crate::projects::{files_of, within};
use crate::support::{BINARY, Sandbox, llvm, llvm_folder, run};
use crate::terminal::Terminal;

const MAIN: &str = "int smaller(int one, int other);
int sorted[999];
int main(int count, char **words) {
  const int *base = sorted;
  for (int left = count * 99; left > 1; left -= left / 2)
    base = smaller(base[left / 2], words[0][0]) ? base + left / 2 : base;
  return base - sorted;
}
";

const SMALLER: &str = "int smaller(int one, int other) { return one < other; }\n";

fn in_project(sandbox: &Sandbox, command: &str) {
    run(Command::new("sh").args(["-c", command]).current_dir(sandbox.path("project")).env_remove("RUSTFLAGS"), "").ok();
}

/// The address and the mnemonic of each instruction of the functions whose names have `word`.
fn disassembly(sandbox: &Sandbox, program: &str, word: &str) -> Vec<(String, String)> {
    let path = sandbox.path("project").join(program);
    let text = llvm("llvm-objdump", 22, &["-d", "--no-show-raw-insn", path.to_str().unwrap()], "").ok();
    let functions =
        text.split("\n\n").filter(|function| function.lines().next().is_some_and(|head| head.contains(word)));
    let instruction = |line: &str| {
        let (address, code) = line.trim().split_once(':')?;
        Some((format!("0x{address}"), code.split_whitespace().next()?.into()))
    };
    functions.flat_map(|function| function.lines().skip(1)).filter_map(instruction).collect()
}

fn real_jumps(sandbox: &Sandbox, program: &str, word: &str) -> BTreeSet<String> {
    let jumps =
        disassembly(sandbox, program, word).into_iter().filter(|(_, it)| it.starts_with('j') && !it.starts_with("jmp"));
    let jumps: BTreeSet<_> = jumps.map(|(address, _)| address).collect();
    assert!(!jumps.is_empty());
    jumps
}

fn listed_jumps(files: &[Value], word: &str) -> BTreeSet<String> {
    let all = |value: &Value, key: &str| value[key].as_array().unwrap().clone();
    let copies = files.iter().flat_map(|file| all(file, "branches")).flat_map(|branch| all(&branch, "copies"));
    let copies = copies.filter(|copy| copy["symbol"].as_str().unwrap().contains(word));
    copies.flat_map(|copy| all(&copy, "jumps")).map(|jump| jump["address"].as_str().unwrap().into()).collect()
}

fn c_project() -> Sandbox {
    let sandbox = Sandbox::with("project/main.c", MAIN);
    sandbox.write("project/smaller.c", SMALLER);
    sandbox
}

#[test]
#[ignore = "needs LLVM"]
fn a_link_has_its_jumps_at_their_addresses_and_a_remedy_that_holds_in_the_users_own_build() {
    for lto in ["-flto=thin", "-flto=full"] {
        let sandbox = c_project();
        let build = format!("{}/clang -O2 {lto} -fuse-ld=lld main.c smaller.c -o program", llvm_folder(22));
        let files = files_of(within(&sandbox, &["branches", ".", "--build", &build, "--format=json"]));
        let told = files_of(within(&sandbox, &["explain", ".", "--build", &build, "--at=main.c:6", "--format=json"]));
        assert!(!sandbox.path("project/program").exists());
        in_project(&sandbox, &build);
        assert_eq!(listed_jumps(&files, "main"), real_jumps(&sandbox, "program", "<main>"));

        let branches = told[0]["branches"].as_array().unwrap();
        assert_eq!(branches[0]["copies"][0]["decided_by"], "x86-cmov-conversion");
        let remedies = branches.iter().flat_map(|branch| branch["remedies"].as_array().unwrap());
        let flag = remedies.filter_map(|remedy| remedy["link_flags"][0].as_str()).next().unwrap();
        let selects =
            || disassembly(&sandbox, "program", "<main>").iter().filter(|it| it.1.starts_with("cmov")).count();
        let before = selects();
        in_project(&sandbox, &format!("{build} {flag}"));
        assert!(selects() > before);
    }
}

#[test]
#[ignore = "needs Cargo"]
fn a_dependency_is_answered_for_as_the_program_builds_it() {
    let package = |name: &str| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
    for lto in ["false", "'thin'", "'fat'"] {
        let sandbox = Sandbox::with("sums/Cargo.toml", package("sums"));
        sandbox.write(
            "sums/src/lib.rs",
            "#[inline(never)]\npub fn grand_total(one: u8, other: u8) -> u8 {\n    one + other\n}\n",
        );
        let rest = format!(
            "[dependencies]\nsums = {{ path = '../sums' }}\n[profile.release]\noverflow-checks = true\nlto = {lto}\n"
        );
        sandbox.write("project/Cargo.toml", package("tool") + &rest);
        let main = "fn main() {\n    let count = std::env::args().count() as u8;\n    \
            println!(\"{}\", sums::grand_total(count, std::hint::black_box(7)));\n}\n";
        sandbox.write("project/src/main.rs", main);
        in_project(&sandbox, "cargo build --release --quiet --target-dir target");
        let files = files_of(within(&sandbox, &["branches", ".", "--format=json"]));
        assert_eq!(
            listed_jumps(&files, "grand_total"),
            real_jumps(&sandbox, "target/release/tool", "grand_total"),
            "{lto}"
        );
        let story = within(&sandbox, &["explain", "../sums/src/lib.rs", "--at=3", "--no-remedies"]).ok();
        assert!(story.contains("a conditional jump"), "{story}");
    }
}

#[test]
#[ignore = "needs LLVM"]
fn a_program_opens_by_its_line_tables() {
    let sandbox = c_project();
    in_project(
        &sandbox,
        &format!(
            "{0}/clang -O2 -g main.c smaller.c -o program; {0}/clang -O2 main.c smaller.c -o bare",
            llvm_folder(22)
        ),
    );
    let jumps = real_jumps(&sandbox, "program", "<main>");
    assert_eq!(listed_jumps(&files_of(within(&sandbox, &["branches", "program", "--format=json"])), "main"), jumps);
    let answer = within(&sandbox, &["explain", "program", "--pc", jumps.first().unwrap()]).ok();
    assert!(answer.starts_with("main.c:5:") && answer.contains("A story needs the build"), "{answer}");
    assert!(within(&sandbox, &["apply", "program", "-o", "other"]).refused().contains("this needs the build"));
    assert!(within(&sandbox, &["branches", "bare"]).refused().contains("line tables"));
    let bytes = std::fs::read(sandbox.path("project/program")).unwrap();
    sandbox.write("project/cut", &bytes[..bytes.len() / 2]);
    assert!(within(&sandbox, &["branches", "cut"]).refused().contains("cut"));
}

#[test]
#[ignore = "needs LLVM and CMake"]
fn a_veto_made_on_the_screen_is_in_what_cmake_builds_with_the_launcher() {
    let code = "int bonus(int score, int extra) {\n  if (score > 7)\n    extra ^= score;\n  return extra;\n}\n";
    let sandbox = Sandbox::with("project/src/bonus.c", code);
    sandbox.write(
        "project/CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.16)\nproject(p C)\nadd_library(p SHARED src/bonus.c)\n",
    );
    let mut screen = Terminal::start(&sandbox, &["project/src/bonus.c:2", "--record", "s.yaml", "--", "-O3", "-fPIC"]);
    assert!(screen.sees("◆ rewrite").types("v").sees("vetoed").types("q").ends());
    let launcher = format!("{BINARY};launch;--session;{};--", sandbox.path("s.yaml").display());
    let compiler = format!("-DCMAKE_C_COMPILER={}/clang", llvm_folder(22));
    crate::support::cmake(&sandbox, &[&compiler, &format!("-DCMAKE_C_COMPILER_LAUNCHER={launcher}")]);
    let build = || {
        run(
            Command::new("cmake")
                .args(["--build", "project/build"])
                .current_dir(sandbox.path(""))
                .envs(sandbox.environment()),
            "",
        )
    };
    build().ok();
    assert_eq!(real_jumps(&sandbox, "build/libp.so", "<bonus>").len(), 1);
    sandbox.write("project/src/bonus.c", "int bonus(int score, int extra) { return score + extra; }\n");
    assert_ne!(build().code, Some(0));
}

#[test]
#[ignore = "needs LLVM"]
fn a_build_that_is_changed_to_use_clang_starts_afresh() {
    let sandbox = Sandbox::with("project/a.c", "void g(void);\nvoid f(int x) { if (x) g(); }\n");
    let branches = |recipe: &str| {
        sandbox.write("project/Makefile", format!("a.o: a.c\n\t{recipe}\n"));
        within(&sandbox, &["branches", ".", "--build", "make"])
    };
    assert!(branches("touch a.o").refused().contains("ran no compile of clang's"));
    assert!(branches(&format!("{}/clang -O2 -c a.c", llvm_folder(22))).ok().contains("a.c:2:"));
}

#[test]
#[ignore = "needs LLVM"]
fn a_story_in_a_full_link_is_traced_without_the_rest_of_the_program() {
    let sandbox = Sandbox::with(
        "project/pick.c",
        "long pick(long *p, long x, long y) {\n  long held = *p; return x > y ? held : y;\n}\n",
    );
    let others: String = (0..40)
        .map(|at| format!("APART long f{at}(long x) {{ return x > {at} ? f{}(x / 3) : x; }}\n", at + 1))
        .collect();
    let declared: String = (0..=40).map(|at| format!("long f{at}(long);\n")).collect();
    let main = format!(
        "#define APART __attribute__((noinline))\nlong pick(long *, long, long), cell;\n{declared}{others}\
         long f40(long x) {{ return cell = x; }}\nAPART long user(long x) {{ return pick(&cell, x, 7) + f0(x); }}\n\
         int main(int count, char **words) {{ return user(count) + f1(words[0][0]); }}\n"
    );
    sandbox.write("project/main.c", main);
    let build = format!("{}/clang -O2 -flto -fuse-ld=lld main.c pick.c -o program", llvm_folder(22));
    let asked = within(&sandbox, &["explain", ".", "--build", &build, "--at=pick.c:2", "--no-remedies", "--verbose"]);
    in_project(&sandbox, &build);
    let code = disassembly(&sandbox, "program", "<user>");
    assert!(code.iter().any(|(_, instruction)| instruction.starts_with("cmov")), "{code:?}");
    assert!(asked.stdout.contains("a select") && asked.stdout.contains("Inlined it into user"), "{asked:?}");
    let is_the_check = |line: &str| line.contains("opt '-passes=lto<O2>' -S -o -");
    assert!(asked.stderr.lines().any(is_the_check), "{asked:?}");
}
