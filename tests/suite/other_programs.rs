//! What we assume of compilers, tried with scripts that stand in for them.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::support::{Sandbox, llvm, llvm_folder, run, session_input};
use crate::terminal::Terminal;

const CODE: &str = "int f(int a, int b) {\n  if (a < b) a += 5;\n  return a;\n}\n";

/// A folder with LLVM 22's tools, in which `tool` is a script. `REAL` there runs the real one.
pub fn stand_in(sandbox: &Sandbox, tool: &str, script: &str) -> String {
    let real = llvm_folder(22);
    let path = format!("tools/{tool}");
    let script = format!("#!/bin/sh\n[ \"$1\" = --version ] && exec REAL \"$@\"\n{script}\n");
    sandbox.write(&path, script.replace("REAL", &format!("{real}/{tool}")));
    std::fs::set_permissions(sandbox.path(&path), PermissionsExt::from_mode(0o755)).unwrap();
    for other in ["clang", "opt", "llc"].into_iter().filter(|other| !sandbox.path(&format!("tools/{other}")).exists()) {
        symlink(format!("{real}/{other}"), sandbox.path(&format!("tools/{other}"))).unwrap();
    }
    sandbox.path("tools").to_str().unwrap().into()
}

#[test]
#[ignore = "needs LLVM"]
fn success_with_no_output_or_with_garbage_replaces_nothing() {
    for script in ["exit 0", "echo all is well"] {
        for (input, tool) in [("a.c", "clang"), ("a.ll", "llc"), ("a.ll", "opt")] {
            let sandbox = Sandbox::with("a.c", CODE);
            sandbox.write("a.ll", session_input("example-ir"));
            sandbox.write("out", "precious");
            let tools = stand_in(&sandbox, tool, &format!("[ \"$1\" = '-###' ] && exec REAL \"$@\"\n{script}"));
            for emit in ["asm", "obj"] {
                let refusal =
                    sandbox.run(&["apply", input, "--emit", emit, "-o", "out", "--toolchain", &tools]).refused();
                assert!(refusal.contains("reported success") && sandbox.read("out") == "precious", "{refusal}");
            }
        }
    }
}

#[test]
#[ignore = "needs LLVM"]
fn a_flag_that_stops_the_compile_early_is_left_out() {
    let sandbox = Sandbox::with("a.c", CODE);
    let apply = |flags: &[&str]| {
        sandbox.run(&[&["apply", "a.c", "--emit", "asm", "-o", "-", "--", "-O2"], flags].concat()).ok()
    };
    assert!(apply(&[]).contains("cmov"));
    assert!(apply(&["-fsyntax-only"]) == apply(&[]) && apply(&["-Xclang", "-fsyntax-only"]) == apply(&[]));
}

#[test]
#[ignore = "needs LLVM"]
fn a_compiler_that_prints_without_end_is_stopped() {
    let sandbox = Sandbox::with("a.c", CODE);
    let tools = stand_in(&sandbox, "clang", "exec cat /dev/zero >&2");
    assert!(sandbox.run(&["report", "a.c", "--toolchain", &tools]).refused().contains("was stopped, having printed"));
}

#[test]
#[ignore = "needs LLVM"]
fn a_compiler_that_hangs_leaves_the_keys_working() {
    let sandbox = Sandbox::with("a.c", CODE);
    let tools = stand_in(&sandbox, "clang", "[ -e hang ] && exec sleep 1000\nexec REAL \"$@\"");
    let mut terminal = Terminal::start(&sandbox, &["a.c", "--toolchain", &tools]);
    terminal.sees("a += 5").sees("◆ rewrite");
    sandbox.write("hang", "");
    terminal.types(":write a.s\r").sees("Writing a.s").types("v").sees("vetoed");
    sandbox.write("a.c", CODE.replace('5', "66"));
    terminal.sees("was reloaded").types("?").sees("Keys").types("q:quit!\r").sees("Quitting once").types(":quit!\r");
    assert!(terminal.ends() && !sandbox.path("a.s").exists());
}

#[test]
#[ignore = "needs LLVM"]
fn output_that_the_verifier_refuses_is_not_written() {
    let sandbox = Sandbox::with("a.ll", session_input("example-ir"));
    let refuses_selects = "[ \"$2\" = -disable-output ] && grep -q spec.select && { echo broken >&2; exit 1; }\n\
        [ \"$2\" = -disable-output ] || exec REAL \"$@\"";
    let tools = stand_in(&sandbox, "opt", refuses_selects);
    let refusal = sandbox.run(&["apply", "a.ll", "-o", "out.ll", "--toolchain", &tools]).refused();
    assert!(refusal.contains("is not valid") && !sandbox.path("out.ll").exists(), "{refusal}");
}

#[test]
#[ignore = "needs LLVM"]
fn the_newest_tools_are_used_though_older_ones_have_the_plain_names() {
    let sandbox = Sandbox::with("a.ll", session_input("example-ir"));
    std::fs::create_dir(sandbox.path("bin")).unwrap();
    for tool in ["llc", "opt", "llvm-dis"] {
        symlink(format!("{}/{tool}", llvm_folder(14)), sandbox.path(&format!("bin/{tool}"))).unwrap();
        symlink(format!("{}/{tool}", llvm_folder(22)), sandbox.path(&format!("bin/{tool}-22"))).unwrap();
    }
    llvm("llvm-as", 22, &["-o", sandbox.path("a.bc").to_str().unwrap()], &sandbox.read("a.ll")).ok();
    let report =
        |more: &[&str]| run(sandbox.command(&[&["report"], more].concat()).env("PATH", sandbox.path("bin")), "");
    for (arguments, release) in
        [(&["a.ll"][..], "LLVM 22"), (&["a.bc"], "LLVM 22"), (&["a.ll", "--llvm", "14"], "LLVM 14")]
    {
        let ran = report(arguments);
        assert!(ran.code == Some(0) && ran.stderr.contains(release) && !ran.stderr.contains("note:"), "{ran:?}");
    }
}

#[test]
#[ignore = "needs LLVM"]
fn source_is_known_by_any_usual_extension_and_its_name_need_not_be_text() {
    let sandbox = Sandbox::new();
    let names = [&b"a.h"[..], b"a.hpp", b"a.C", b"a.CPP", b"a.cu", b"caf\xe9.c"].map(OsStr::from_bytes);
    for name in names {
        let code = if name == "a.cu" { format!("__attribute__((device, used)) {CODE}") } else { CODE.into() };
        std::fs::write(sandbox.path("").join(name), code).unwrap();
        let ran = run(sandbox.command(&["explain", "--at", "2", "--no-remedies"]).arg(name), "");
        assert!(ran.stdout.contains("a select and no jump") && ran.stdout.contains("a += 5"), "{name:?} {ran:?}");
        assert_eq!(ran.stderr, "");
    }
}
