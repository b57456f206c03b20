//! Projects as they are built: by CMake, by Cargo, and by commands that a database lists.

use std::collections::BTreeMap;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::corpus;
use crate::support::{Ran, Sandbox, cmake, llvm, llvm_folder, run};
use crate::terminal::Terminal;

const UTIL: &str = "static inline void cap(int *p, int n) {\n  if (*p > n) *p = n;\n}\n";

/// Every file below `folder`, with its bytes.
pub fn tree(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let files = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap).filter(|it| it.file_type().is_file());
    files.map(|file| (file.path().into(), std::fs::read(file.path()).unwrap())).collect()
}

/// Runs in the folder `project`, so that the cache is outside it. Cargo keeps its own home.
pub fn within(sandbox: &Sandbox, arguments: &[&str]) -> Ran {
    let mut command = sandbox.command(arguments);
    command.current_dir(sandbox.path("project")).env("HOME", std::env::var_os("HOME").unwrap());
    run(command.env_remove("RUSTFLAGS"), "")
}

pub fn files_of(ran: Ran) -> Vec<Value> {
    serde_json::from_str::<Value>(&ran.ok()).unwrap()["files"].as_array().unwrap().clone()
}

/// Two files that share a header, in a database whose first entry has this command.
fn with_command(command: &str) -> Sandbox {
    let sandbox = Sandbox::with("project/include/util.h", UTIL);
    for name in ["a", "b"] {
        let code = format!("#include \"util.h\"\nvoid {name}(int *p) {{ cap(p, 7); }}\n");
        sandbox.write(&format!("project/{name}.c"), code);
    }
    let folder = sandbox.path("project/build");
    let clang = format!("{}/clang", llvm_folder(22));
    let entries = json!([
        {"directory": folder, "file": "../a.c", "command": command.replace("CLANG", &clang)},
        {"directory": folder, "file": "../b.c", "arguments": [clang, "-O2", "-I../include", "-c", "../b.c"]},
    ]);
    sandbox.write("project/build/compile_commands.json", entries.to_string());
    sandbox
}

#[test]
#[ignore = "needs LLVM and CMake"]
fn zlib_as_cmake_builds_it_is_listed_and_explained_and_only_a_changed_file_compiles_again() {
    let sandbox = Sandbox::new();
    sandbox.copy_files(&corpus::zlib(), "project");
    let list = "cmake_minimum_required(VERSION 3.16)\nproject(zlib C)\nadd_library(z adler32.c inffast.c trees.c zutil.c)\n\
        target_precompile_headers(z PRIVATE <string.h>)\n";
    sandbox.write("project/CMakeLists.txt", list);
    cmake(&sandbox, &[&format!("-DCMAKE_C_COMPILER={}/clang", llvm_folder(19)), "-DCMAKE_C_COMPILER_LAUNCHER=ccache"]);
    let before = tree(&sandbox.path("project"));
    let listed = within(&sandbox, &["branches", "."]);
    assert!(listed.stderr.contains("clang 19.") && listed.stderr.contains(".: 4 files, "), "{}", listed.stderr);
    let heading =
        listed.ok().lines().find(|line| line.starts_with("trees.c:") && line.contains(": jump")).unwrap().to_string();
    let line = heading.split(':').nth(1).unwrap();
    assert!(
        within(&sandbox, &["explain", "trees.c", "--at", line, "--no-remedies"]).ok().contains("a conditional jump")
    );
    assert!(before == tree(&sandbox.path("project")));
    sandbox.write("project/adler32.c", sandbox.read("project/adler32.c") + "int more;\n");
    let log = within(&sandbox, &["branches", ".", "--verbose"]).stderr;
    let compiles: Vec<_> = log.lines().filter(|line| line.contains(" -emit-llvm ")).collect();
    assert!(compiles.len() == 1 && compiles[0].contains("adler32.c"), "{compiles:?}");
}

#[test]
#[ignore = "needs LLVM"]
fn a_headers_branch_is_one_entry_and_a_file_that_fails_does_not_stop_the_rest() {
    let sandbox = with_command("CLANG -O2 -I../include -c ../a.c");
    let files = files_of(within(&sandbox, &["branches", ".", "--format", "json"]));
    let copies = files[0]["branches"][0]["copies"].as_array().unwrap();
    assert_eq!(files[0]["branches"][0]["path"], "include/util.h");
    assert_eq!(copies.iter().map(|copy| &copy["symbol"]).collect::<Vec<_>>(), ["a", "b"]);
    assert_eq!((&files[1]["path"], &files[1]["branches"]), (&json!("b.c"), &json!([])));
    assert!(within(&sandbox, &["explain", "include/util.h", "--at", "2"]).ok().contains("a conditional jump (j"));
    assert_eq!(within(&sandbox, &["branches", ".", "--forbid", "branch", "--function", "b"]).code, Some(1));
    within(&sandbox, &["branches", ".", "--forbid", "branch", "--function", "c"]).refused();
    sandbox.write("project/a.c", "int broken(\n");
    let listed = within(&sandbox, &["branches", "."]);
    assert!(listed.stdout.contains("include/util.h:2:"));
    assert!(listed.refused().contains("error: a.c: left out"));
}

#[test]
#[ignore = "needs LLVM and ccache"]
fn a_builds_command_is_understood_and_nothing_is_written_into_its_tree() {
    let outputs = "-Wp,-MMD,a.d -MJ a.json -g -gsplit-dwarf -save-temps -fstack-usage --coverage -ftime-trace \
        -fsave-optimization-record --serialize-diagnostics a.dia -MD -MF b.d -oa.o";
    let cases = [
        (format!("ccache CLANG -O2 -I../include {outputs} -c ../a.c"), "x86-64", ""),
        ("CCACHE_DIR=x sccache CLANG @flags.rsp -c ../a.c".into(), "x86-64", ""),
        ("bin/clang-22 -O2 -I../include -c ../a.c".into(), "x86-64", ""),
        ("aarch64-linux-gnu-gcc -O2 -I../include -c ../a.c".into(), "aarch64", "gcc may differ"),
        (
            "gcc -O2 -I../include -fconserve-stack -Werror -Wlogical-op -include pch.h -c ../a.c".into(),
            "x86-64",
            "-fconserve-stack",
        ),
    ];
    for (command, target, note) in cases {
        let sandbox = with_command(&command);
        for (name, text) in [("a.d", "kept"), ("flags.rsp", "-O2\r\n@more.rsp"), ("more.rsp", "\"-I../include\"")] {
            sandbox.write(&format!("project/build/{name}"), text);
        }
        sandbox.write("project/build/pch.h", "");
        sandbox.write("project/build/pch.h.gch", "GCC's own");
        std::fs::create_dir(sandbox.path("project/build/bin")).unwrap();
        symlink("/usr/bin/ccache", sandbox.path("project/build/bin/clang-22")).unwrap();
        let before = tree(&sandbox.path("project"));
        let file = &files_of(within(&sandbox, &["explain", "a.c", "--at", "util.h:2", "--format", "json"]))[0];
        within(&sandbox, &["apply", "a.c", "--emit", "obj", "-o", "../a.o"]).ok();
        assert!(file["target"] == target && file["notes"].to_string().contains(note), "{command}: {file}");
        assert!(note.is_empty() == (file["notes"] == json!([])), "{command}: {file}");
        assert!(before == tree(&sandbox.path("project")), "{command}");
    }
}

#[test]
#[ignore = "needs LLVM"]
fn the_picker_finds_any_function_and_a_header_opens_through_a_file_that_includes_it() {
    let sandbox = with_command("CLANG -O2 -I../include -c ../a.c");
    sandbox.write("project/b.c", "int x;\n\nint other(int a, int b) {\n  return a < b ? a + 1 : b;\n}\n");
    let mut terminal = Terminal::start(&sandbox, &["project"]);
    terminal.sees("project/b.c").types("oth\r").sees("4 select").sees("b.c › other").types("q");
    assert!(terminal.ends());
    Terminal::start(&sandbox, &["project/include/util.h:2"]).sees("a.c › cap").sees("2 jump").sees("a header");
}

const LIBRARY: &str = "pub mod pick;

pub fn first_comma(bytes: &[u8]) -> usize {
    if cfg!(feature = \"wide\") && bytes.len() > 64 {
        return memchr::memchr(b',', bytes).unwrap_or(0);
    }
    bytes.iter().take_while(|&&byte| byte != b',').count()
}
";

const GENERIC: &str = "pub fn keep_best<T: PartialOrd>(best: &mut T, next: T) {
    if next > *best {
        *best = next;
    }
}
";

fn workspace() -> Sandbox {
    let manifest =
        "[workspace]\nmembers = ['core', 'tool']\nresolver = '2'\n[profile.release]\nopt-level = 2\nlto = true\n";
    let sandbox = Sandbox::with("project/Cargo.toml", manifest);
    let package =
        |name: &str, rest: &str| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n{rest}");
    let features = "[features]\nwide = []\n[dependencies]\nmemchr = '2'\n";
    sandbox.write("project/core/Cargo.toml", package("picking", features));
    sandbox.write("project/core/build.rs", "fn main() { println!(\"cargo:rustc-env=LIMIT=7\"); }");
    sandbox.write("project/core/src/lib.rs", format!("{LIBRARY}pub const LIMIT: &str = env!(\"LIMIT\");\n"));
    sandbox.write("project/core/src/pick.rs", GENERIC);
    let uses = "[dependencies]\npicking = { path = '../core', features = ['wide'] }\n";
    sandbox.write("project/tool/Cargo.toml", package("tool", uses));
    let code = "#[no_mangle]\npub fn score(best: &mut u32, next: u32) {\n    picking::pick::keep_best(best, next)\n}\n";
    sandbox.write("project/tool/src/lib.rs", code);
    sandbox
}

#[test]
#[ignore = "needs Cargo"]
fn a_cargo_workspace_is_opened_with_its_profile_features_and_dependencies_and_is_left_as_it_was() {
    let sandbox = workspace();
    let before = tree(&sandbox.path("project"));
    let listed = within(&sandbox, &["branches", "."]);
    assert!(["-Copt-level=2", "to the link of a program"].iter().all(|it| listed.stderr.contains(it)), "{listed:?}");
    let listed = listed.ok();
    assert!(listed.contains("core/src/lib.rs:4:") && listed.contains("/library/core/src/"), "{listed}");
    let story = within(&sandbox, &["explain", "core/src/lib.rs", "--at", "4", "--no-remedies"]).ok();
    assert!(story.contains("a conditional jump") && story.contains("bytes.len() > 64"), "{story}");
    let generic = within(&sandbox, &["explain", "core/src/pick.rs", "--at", "2", "--no-remedies"]).ok();
    assert!(generic.contains("a conditional jump") && generic.contains("in score"), "{generic}");
    assert!(before == tree(&sandbox.path("project")));
    for (flags, target) in [("-Ctarget-cpu=znver3", "znver3"), ("", "x86-64"), ("-Ctarget-cpu=znver3", "znver3")] {
        let mut command = sandbox.command(&["branches", "project/core/src/lib.rs", "--format", "json"]);
        command.env("HOME", std::env::var_os("HOME").unwrap()).env("RUSTFLAGS", flags);
        assert_eq!(files_of(run(&mut command, ""))[0]["target"], target);
    }
}

#[test]
#[ignore = "needs LLVM"]
fn both_kinds_of_profile_give_each_branch_its_counts() {
    let code = "volatile int rare, often;\nint main(void) {\n  if (rare) often = 1;\n  for (int i = 0; i < 1000; i++)\n    \
        if (i % 10 == 0) rare = i;\n  return 0;\n}\n";
    for generate in ["-fprofile-generate", "-fprofile-instr-generate"] {
        let sandbox = Sandbox::with("a.c", code);
        let path = |name: &str| sandbox.path(name).to_str().unwrap().to_string();
        llvm("clang", 22, &["-O2", generate, &path("a.c"), "-o", &path("a")], "").ok();
        run(Command::new(path("a")).env("LLVM_PROFILE_FILE", path("a.raw")), "").ok();
        llvm("llvm-profdata", 22, &["merge", &path("a.raw"), "-o", &path("a.data")], "").ok();
        let flags = ["--llvm", "22", "--", "-O2", "-fprofile-use=a.data"];
        let listed = sandbox.run(&[&["branches", "a.c", "--hottest-first", "--format", "json"], &flags[..]].concat());
        let branches = files_of(listed)[0]["branches"].as_array().unwrap().clone();
        let counts = |branch: &Value| {
            let mut counts = [0, 1].map(|way| branch["counts"][way].as_u64().unwrap());
            counts.sort_unstable();
            (branch["line"].as_u64().unwrap(), counts)
        };
        let counted: Vec<_> = branches.iter().filter(|branch| branch["added"] == false).map(counts).collect();
        assert_eq!(counted, [(4, [1, 1000]), (5, [100, 900]), (3, [0, 1])], "{generate}");
        Terminal::start(&sandbox, &[&["a.c:5"], &flags[..]].concat())
            .sees("By the profile")
            .types("OOO")
            .sees("by hottest");
    }
}
