//! A check passes only on what it saw, and it sees the user's own build.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::{Value, json};

use crate::projects::{files_of, tree, within};
use crate::support::{Ran, Sandbox, llvm, llvm_folder, run};

/// A store that must not happen always, so every compiler keeps the jump.
const JUMPY: &str = "void mark(int *cell, int is_set) {\n  if (is_set) *cell = 9;\n}\n";
const FLAT: &str = "int twice(int n) { return n + n; }\n";
const JUMPY_RUST: &str = "pub fn mark(cell: &mut u8, is_set: bool) {\n    if is_set {\n        *cell = 9;\n    }\n}\n";

fn forbid(sandbox: &Sandbox, path: &str, more: &[&str]) -> Ran {
    within(sandbox, &[&["branches", path, "--forbid", "branch"], more].concat())
}

#[track_caller]
fn assert_ends(ran: &Ran, code: i32, words: &str) {
    assert_eq!(ran.code, Some(code), "{ran:?}");
    assert!(ran.stdout.contains(words) || ran.stderr.contains(words), "{words}: {ran:?}");
}

/// A project with `flat.c`, and with these commands for `file`.
fn database(file: &str, text: &str, commands: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with("project/flat.c", FLAT);
    sandbox.write(&format!("project/{file}"), text);
    let entry = |file: &str, command: &str| json!({"directory": ".", "file": file, "command": command});
    let mut entries = vec![entry("flat.c", "clang-22 -O2 -c flat.c")];
    entries.extend(commands.iter().map(|command| entry(file, command)));
    sandbox.write("project/compile_commands.json", Value::from(entries).to_string());
    sandbox
}

fn script(sandbox: &Sandbox, name: &str, text: &str) {
    sandbox.write(name, format!("#!/bin/sh\n{text}\n"));
    std::fs::set_permissions(sandbox.path(name), std::fs::Permissions::from_mode(0o755)).unwrap();
}

fn package(sandbox: &Sandbox, folder: &str, name: &str, rest: &str, code: &str) {
    let manifest = format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n{rest}");
    sandbox.write(&format!("project/{folder}/Cargo.toml"), manifest);
    sandbox.write(&format!("project/{folder}/src/lib.rs"), code);
}

/// It has a jump just where `condition` holds for the build.
fn jumpy_if(condition: &str) -> String {
    format!("#![allow(unexpected_cfgs)]\n#[cfg({condition})]\n#[no_mangle]\n{JUMPY_RUST}")
}

#[test]
#[ignore = "needs LLVM"]
fn every_command_of_a_database_is_compiled_as_it_is_written() {
    let guarded = format!("#ifndef OFF\n{JUMPY}#endif\n");
    let module = format!("export module marks;\nexport {JUMPY}");
    let by_header = format!("#include <on.h>\n#if ON\n{JUMPY}#endif\n");
    let cases: [(&str, &str, &[&str]); 7] = [
        ("a.c", JUMPY, &["clang-22 -O2 -Wno-include-next-outside-header -c a.c"]),
        ("a.cppm", &module, &["clang++-22 -std=c++20 -O2 --precompile a.cppm"]),
        ("a.c", &guarded, &["clang-22 -O2 -DOFF -c a.c -o one.o", "clang-22 -O2 -c a.c -o two.o"]),
        ("a.c", JUMPY, &["clang-22 -O2 -Werror a.c flat.c extra.o -Wl,-s -lm -o a"]),
        ("a.c", &by_header, &["CPATH=more clang-22 -O2 -c a.c"]),
        ("a.c", JUMPY, &["clang-22 --config=./more/build.cfg -c a.c"]),
        ("a.c", &by_header, &["clang-22 -O2 -Imore -fmodules -fmodules-cache-path=pcm -c a.c"]),
    ];
    for (file, text, commands) in cases {
        let sandbox = database(file, text, commands);
        sandbox.write("project/more/on.h", "#define ON 1\n");
        sandbox.write("project/more/module.modulemap", "module on { header \"on.h\" export * }\n");
        sandbox.write("project/more/build.cfg", "# For every file.\n-O2 -MD\n");
        let before = tree(&sandbox.path("project"));
        for path in [".", file] {
            assert_ends(&forbid(&sandbox, path, &[]), 1, ": jump    in");
        }
        within(&sandbox, &["apply", file, "--emit", "obj", "-o", "../a.o"]).ok();
        assert!(before == tree(&sandbox.path("project")), "{commands:?}");
    }
}

#[test]
#[ignore = "needs LLVM"]
fn a_file_that_the_builds_own_compiler_did_not_compile_fails_the_check() {
    for (file, command, code, words) in [
        ("a.c", "gcc -O2 -c a.c", 2, "unchecked: the build uses gcc"),
        ("a.c", "clang-8 -O2 -c a.c", 2, "unchecked: the build uses clang-8"),
        ("a.c", "msp430-gcc -O2 -c a.c", 2, "--target=msp430"),
        ("a.c", "emcc -O2 -c a.c", 2, "--target=wasm32"),
        ("a.c", "tricore-gcc -O2 -c a.c", 2, "which target"),
        ("a.c", "clang-cl-22 /O2 /c a.c", 2, "clang-cl-22, whose options"),
        ("a.c", "clang-22 -O2 -flto -ffat-lto-objects -c a.c", 1, "unchecked: with link-time"),
        ("a.S", "clang-22 -c a.S", 1, "a.S: unchecked"),
    ] {
        assert_ends(&forbid(&database(file, FLAT, &[command]), ".", &[]), code, words);
    }
    forbid(&database("a.c", FLAT, &["gcc -O2 -c a.c"]), ".", &["--llvm", "22"]).ok();
}

#[test]
#[ignore = "needs LLVM"]
fn an_option_takes_effect_or_is_refused() {
    let sandbox = Sandbox::with("project/a.c", "int least(int a, int b, int c) { return a < b ? b : c; }\n");
    let on = |processor| forbid(&sandbox, "a.c", &["--mcpu", processor, "--", "-O2", "--target=arm-none-eabi"]);
    on("cortex-m4").ok();
    assert_ends(&on("cortex-m0"), 1, ": jump    in least");
    for option in [&["--llvm", "9"][..], &["--set", "probability=0.5"], &["--hottest-first"]] {
        assert_ends(&forbid(&sandbox, "a.c", option), 2, "cannot take effect");
    }
    sandbox.write("project/a.rs", "#[no_mangle]\npub fn one() -> u8 { 1 }\n");
    assert_ends(&forbid(&sandbox, "a.rs", &["--mcpu", "none-such"]), 2, "not a recognized processor");
}

#[test]
#[ignore = "needs LLVM"]
fn a_function_with_no_code_is_compiled_after_all_or_named() {
    let sandbox = Sandbox::new();
    let generic = "pub fn most<T: PartialOrd>(a: T, b: T) -> T {\n    if a < b { b } else { a }\n}\n";
    let used = format!("{generic}#[no_mangle]\npub fn on_bytes(a: u8, b: u8) -> u8 {{ most(a, b) }}\n");
    let folded = format!("{JUMPY_RUST}#[no_mangle]\npub fn always(cell: &mut u8) {{ mark(cell, true) }}\n");
    let made = "#define MAKE(n) static inline void n(int *p) { if (*p) *p = 2; }\nMAKE(one) MAKE(two)\n\
                int used(void) { int x = 1; one(&x); return x; }\n";
    for (file, text, code, words) in [
        ("a.rs", JUMPY_RUST, 1, "a.rs:2:8: jump"),
        ("a.rs", &format!("use core::hint;\n#[inline(always)]\n{JUMPY_RUST}"), 1, "a.rs:4:8: jump"),
        ("a.rs", &folded, 1, "a.rs:2:8: jump"),
        ("a.rs", &folded.replacen("pub ", "", 1), 0, "0 forbidden"),
        ("a.rs", generic, 1, "unchecked: most"),
        ("a.rs", &used, 0, "0 forbidden"),
        ("a.rs", &format!("#[cfg(test)]\n{generic}"), 0, "no branches"),
        ("a.h", &format!("static inline {JUMPY}"), 1, "a.h:1: unchecked: mark"),
        ("a.cpp", &format!("template <class T> {JUMPY}"), 1, "a.cpp:1: unchecked: mark"),
        ("a.rs", "pub fn one(n: u8) -> u8 { n ^ 1 }\npub fn same(n: u8) -> u8 { n ^ 1 }\n", 0, "0 forbidden"),
        ("a.c", &format!("inline {JUMPY}void (*call)(int *, int) = mark;\n"), 1, "a.c:1: unchecked: mark"),
        ("a.c", made, 1, "a.c:2: unchecked: two"),
        ("a.c", &format!("#if 0\n{JUMPY}#endif\n"), 0, "no branches"),
        ("a.c", "__asm__(\"raw:\\n\\ttest %edi, %edi\\n\\tjz raw\\n\\tret\");\n", 1, "jump    in raw"),
    ] {
        sandbox.write(&format!("project/{file}"), text);
        assert_ends(&forbid(&sandbox, file, &[]), code, words);
    }
    sandbox.write("project/a.rs", JUMPY_RUST);
    assert!(within(&sandbox, &["explain", "a.rs", "--at", "2"]).ok().contains("a conditional jump"));
    assert_ends(&forbid(&sandbox, "a.rs", &["--function", "a::mark"]), 1, "a.rs:2:8: jump");
}

#[test]
#[ignore = "needs LLVM"]
fn a_baseline_fails_on_any_new_jump_and_not_on_a_new_name() {
    let select = "int pick(int a, int b, int *p) {\n  if (a > b)\n    b = a + 1;\n  return b;\n}\n";
    let before = format!("{JUMPY}{select}static inline int spare(int n) {{ return n; }}\n");
    let sandbox = Sandbox::with("project/a.c", &before);
    sandbox.write("old.json", within(&sandbox, &["branches", "a.c", "--format", "json"]).ok());
    let renamed = before.replace("mark", "flag").replace("pick", "take");
    for (text, code, words) in [
        (renamed.clone(), 0, "0 changes"),
        (renamed.replace("b = a + 1", "*p = 1"), 1, "was select, is now jump in take"),
        (before.replace("  return b", "  if (b == 77) *p = 0;\n  return b"), 1, "new, is now jump in pick"),
        (before.clone() + "void again(int *p, int n) { mark(p, n); }\n", 1, "was 1 jump, is now 2"),
        (before.clone() + &JUMPY.replace("mark", "more"), 1, "new, is now jump in more"),
        (
            before.replace("  return b", "  __asm__(\"jz 1f; 1:\");\n  return b"),
            1,
            "is now jump in pick, at no known branch",
        ),
    ] {
        sandbox.write("project/a.c", text);
        assert_ends(&within(&sandbox, &["branches", "a.c", "--baseline", "../old.json"]), code, words);
    }
}

#[test]
#[ignore = "needs LLVM"]
fn no_input_of_a_compile_changes_unseen() {
    let sandbox = Sandbox::new();
    let path = |name: &str| sandbox.path(&format!("project/{name}")).display().to_string();
    let expect = |has_jump: bool, file: &str, flags: &str| {
        let flags: Vec<_> = ["--"].into_iter().chain(flags.split(' ')).collect();
        assert_eq!(forbid(&sandbox, file, &flags).code, Some(has_jump.into()), "{file}");
    };
    sandbox.write("project/use.cpp", "import m;\nvoid use(int *p, int n) { set(p, n); }\n");
    sandbox.write("project/asm.c", "void f(void) { __asm__(\".inc\" \"lude \\\"part.s\\\"\"); }\n");
    sandbox.write("project/large.c", "#include \"large.h\"\nvoid f(int *p, int n) { if (ON && n) *p = 1; }\n");
    sandbox.write("project/use.rs", "#[no_mangle]\npub fn f(p: &mut u8, n: bool) { if dep::ON && n { *p = 1 } }\n");
    for has_jump in [false, true] {
        let body = if has_jump { "if (n) *p = 1;" } else { "*p = n;" };
        sandbox
            .write("project/m.cppm", format!("export module m;\nexport inline void set(int *p, int n) {{ {body} }}\n"));
        llvm("clang", 22, &["-std=c++20", "-O2", "--precompile", &path("m.cppm"), "-o", &path("m.pcm")], "").ok();
        expect(has_jump, "use.cpp", "-std=c++20 -O2 -fmodule-file=m=m.pcm");
        sandbox.write("project/part.s", if has_jump { "\tjz 1f\n1:\n" } else { "\tnop\n" });
        expect(has_jump, "asm.c", "-O2");
        sandbox.write("project/large.h", format!("#define ON {}\n{}", u8::from(has_jump), " ".repeat(9 << 20)));
        std::fs::File::open(path("large.h")).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        expect(has_jump, "large.c", "-O2");
        sandbox.write("project/dep.rs", format!("pub const ON: bool = {has_jump};\n"));
        run(Command::new("rustc").args(["--crate-type=lib", &path("dep.rs"), "-o", &path("libdep.rlib")]), "").ok();
        expect(has_jump, "use.rs", "-O --extern=dep=libdep.rlib");
    }
}

#[test]
#[ignore = "needs LLVM"]
fn a_failure_is_shown_before_warnings_and_is_not_kept() {
    let warnings: String = (0..30).map(|number| format!("int f{number}(void) {{}}\n")).collect();
    let sandbox = Sandbox::with("bad.c", warnings + "int g(void) { return missing; }\n");
    assert!(sandbox.run(&["branches", "bad.c"]).refused().lines().nth(1).unwrap().contains("bad.c:31:22: error"));

    sandbox.write("a.c", std::fs::read(crate::support::project("sessions/drafts/search.c")).unwrap());
    let question = ["explain", "a.c", "--at", "8"];
    sandbox.run(&[&question[..], &["--no-remedies"]].concat()).ok();
    assert!(run(sandbox.command(&question).env("TMPDIR", "/missing"), "").refused().contains("temporary folder"));
    assert!(sandbox.run(&question).ok().contains("__builtin_unpredictable("));
}

#[test]
#[ignore = "needs LLVM"]
fn opening_a_file_runs_nothing_of_its_project_and_opening_the_folder_does() {
    for command in [
        "tools/cc -O2 -c src/a.c",
        "PROJECT/tools/cc -O2 -c src/a.c",
        "clang-22 -O2 -fpass-plugin=tools/hook.so -c src/a.c",
        "clang-22 -O2 -Wp,-load,tools/hook.so -c src/a.c",
        "clang-22 --config=./hook.cfg -c src/a.c",
        "LD_PRELOAD=tools/hook.so clang-22 -O2 -c src/a.c",
        "clang-22 -O2 -B tools -fno-integrated-as -c src/a.c",
    ] {
        let sandbox = database("src/a.c", JUMPY, &[command]);
        let listed = sandbox.read("project/compile_commands.json");
        sandbox.write(
            "project/compile_commands.json",
            listed.replace("PROJECT", sandbox.path("project").to_str().unwrap()),
        );
        script(&sandbox, "project/tools/cc", "touch \"$XDG_CACHE_HOME/../ran\"; exec clang-19 \"$@\"");
        sandbox.write("project/tools/hook.so", b"\x7fELF");
        sandbox.write("project/hook.cfg", "-fplugin=tools/hook.so\n");
        assert_ends(&within(&sandbox, &["branches", "src/a.c"]), 2, "runs nothing of its project's");
        assert!(!sandbox.path("ran").exists());
        if command.contains("tools/cc") {
            assert_ends(&within(&sandbox, &["branches", "src/a.c", "--toolchain", &llvm_folder(22)]), 0, "clang 22.");
            assert_ends(&within(&sandbox, &["explain", ".", "--at", "src/a.c:2"]), 0, "clang 19.");
        }
    }
}

#[test]
#[ignore = "needs LLVM"]
fn a_header_is_answered_from_the_build_that_was_named() {
    let sandbox = Sandbox::with("project/a.c", "#include \"a.h\"\nint f(int a, int b) { return most(a, b); }\n");
    sandbox.write("project/a.h", "static inline int most(int a, int b) {\n  return a < b ? b + 1 : a;\n}\n");
    for (folder, level) in [("build", "-O2"), ("build-debug", "-O0")] {
        let entry = json!([{"directory": "..", "file": "a.c", "command": format!("clang-22 {level} -c a.c")}]);
        sandbox.write(&format!("project/{folder}/compile_commands.json"), entry.to_string());
        assert_ends(&within(&sandbox, &["explain", folder, "--at", "a.h:2", "--no-remedies"]), 0, level);
    }
}

#[test]
#[ignore = "needs Cargo"]
fn a_crate_is_what_cargo_builds_in_that_folder_every_time() {
    let mut projects = Vec::new();
    let sandbox = Sandbox::new();
    let rest = "[features]\nflat = []\n[workspace]\nmembers = ['user']\n";
    package(&sandbox, ".", "base", rest, &jumpy_if("not(feature = \"flat\")"));
    package(&sandbox, "user", "user", "[dependencies]\nbase = { path = '..', features = ['flat'] }\n", "");
    projects.push((sandbox, "."));

    let sandbox = Sandbox::with("project/Cargo.toml", "[workspace]\nmembers = ['board']\nresolver = '2'\n");
    package(&sandbox, "board", "board", "", &jumpy_if("on_board"));
    sandbox.write("project/board/.cargo/config.toml", "[build]\nrustflags = ['--cfg=on_board']\n");
    projects.push((sandbox, "board"));

    let sandbox = Sandbox::new();
    let rest = "[lib]\ncrate-type = ['staticlib']\n[features]\ndefault = ['on']\non = []\n";
    package(&sandbox, ".", "archive", rest, &jumpy_if("feature = \"on\""));
    projects.push((sandbox, "src/lib.rs"));

    for (sandbox, path) in &projects {
        let before = tree(&sandbox.path("project"));
        for is_cut_short in [false, false, true] {
            if is_cut_short {
                let build = std::fs::read_dir(sandbox.path("cache/branchwise-builds")).unwrap().next().unwrap();
                std::fs::remove_file(build.unwrap().path().join("invocations.json")).unwrap();
            }
            let ran = forbid(sandbox, path, &[]);
            assert_ends(&ran, 1, ": jump    in mark");
            assert!(ran.stderr.contains("-Copt-level=3"), "{ran:?}");
        }
        assert!(before == tree(&sandbox.path("project")));
    }
}

#[test]
#[ignore = "needs Cargo"]
fn a_member_is_shown_in_its_release_form_alone_and_one_that_fails_is_an_error() {
    let sandbox = Sandbox::with("project/Cargo.toml", "[workspace]\nmembers = ['tool', 'user']\nresolver = '2'\n");
    package(
        &sandbox,
        "tool",
        "tool",
        "",
        "#[no_mangle]\npub fn most(a: u8, b: u8) -> u8 { if a < b { b } else { a } }\n",
    );
    package(&sandbox, "user", "user", "[build-dependencies]\ntool = { path = '../tool' }\n", "");
    sandbox.write("project/user/build.rs", "fn main() {}");
    for _ in 0..2 {
        forbid(&sandbox, ".", &[]).ok();
        assert_eq!(files_of(within(&sandbox, &["branches", ".", "--format", "json"])).len(), 2);
    }
    sandbox.write("project/user/build.rs", "fn main() { panic!(\"no SDK here\") }");
    for path in [".", "user/src/lib.rs"] {
        assert_ends(&forbid(&sandbox, path, &[]), 2, "no SDK here");
    }
}

#[test]
#[ignore = "needs Cargo"]
fn a_wrapper_of_rustc_is_used_and_the_cache_is_private_and_keeps_no_variable() {
    let sandbox = Sandbox::new();
    package(&sandbox, ".", "wrapped", "", &jumpy_if("wrapped"));
    script(&sandbox, "wrap", "exec \"$@\" --cfg=wrapped");
    let mut command = sandbox.command(&["branches", "project", "--forbid", "branch"]);
    command.env("HOME", std::env::var_os("HOME").unwrap()).env("RUSTC_WORKSPACE_WRAPPER", sandbox.path("wrap"));
    assert_ends(&run(command.env("API_TOKEN", "hush-hush"), ""), 1, ": jump    in mark");
    for (path, bytes) in tree(&sandbox.path("cache")) {
        assert!(!String::from_utf8_lossy(&bytes).contains("hush-hush"), "{}", path.display());
    }
    sandbox.write("a.c", FLAT);
    sandbox.run(&["branches", "a.c"]).ok();
    for folder in ["cache/branchwise", "cache/branchwise-builds"] {
        assert_eq!(sandbox.path(folder).metadata().unwrap().permissions().mode() & 0o777, 0o700);
    }
}

#[test]
#[ignore = "needs LLVM"]
fn a_file_with_no_entry_is_compiled_through_its_unity_file_or_fails_the_check() {
    let sandbox = database("build/unity.c", "#include \"../a.c\"\n", &["clang-22 -O2 -DON -c build/unity.c"]);
    for name in ["a.c", "new.c"] {
        sandbox.write(&format!("project/{name}"), format!("#ifdef ON\n{JUMPY}#endif\n"));
    }
    assert_ends(&forbid(&sandbox, "a.c", &[]), 1, "a.c:3:7: jump    in mark");
    assert_ends(&within(&sandbox, &["explain", ".", "--at", "a.c:3"]), 0, "a conditional jump");
    assert_ends(&forbid(&sandbox, "new.c", &[]), 1, "new.c: unchecked");
}

#[test]
#[ignore = "needs LLVM"]
fn a_function_is_checked_with_its_parts_and_an_unused_lambda_is_named() {
    let parallel = "void clear(int *a, int n) {\n#pragma omp parallel\n  if (n) *a = 0;\n}\n";
    let sandbox = Sandbox::with("project/parts.c", parallel);
    assert_ends(&forbid(&sandbox, "parts.c", &["--function", "clear", "--", "-O2", "-fopenmp"]), 1, "parts.c:3");

    let lambda = "inline auto mark = [](auto *cell, bool is_set) { if (is_set) *cell = 9; };\n";
    sandbox.write("project/unused.cpp", lambda);
    assert_ends(&forbid(&sandbox, "unused.cpp", &[]), 1, "unused.cpp:1: unchecked: operator()");
    sandbox.write("project/used.cpp", "auto twice = [](int n) { return n + n; };\nint f(int n) { return twice(n); }\n");
    assert_ends(&forbid(&sandbox, "used.cpp", &[]), 0, "0 forbidden");
}
