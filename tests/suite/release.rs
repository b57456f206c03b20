//! Limits, failures of the world outside, and what is shipped beside the binary.

use std::process::{Command, Stdio};

use crate::support::{BINARY, Sandbox, example_mir, run, session_input};

/// Runs branchwise with little memory and processor time, so that anything quadratic or recursive is killed.
fn capped(sandbox: &Sandbox, limits: &str, arguments: &str) -> crate::support::Ran {
    let script = format!("trap '' XFSZ; ulimit -d 1000000; ulimit -t 60; {limits} exec \"$0\" {arguments}");
    run(Command::new("sh").args(["-c", &script, BINARY]).current_dir(sandbox.path("")).envs(sandbox.environment()), "")
}

#[test]
fn a_file_over_the_limit_is_refused_unread() {
    let sandbox = Sandbox::new();
    std::fs::File::create(sandbox.path("huge.mir")).unwrap().set_len(2 << 30).unwrap();
    assert!(capped(&sandbox, "", "report huge.mir").refused().contains("limit of 1024 MiB"));
}

#[test]
fn long_lines_and_deep_nesting_neither_overflow_nor_crawl() {
    let (ir, deep) = (session_input("example-ir"), 300_000);
    let cases = [
        ir.replace("40503", &format!("{}1{}", "splat (i32 ".repeat(deep), ")".repeat(deep))),
        ir.replace("xor i32 %x, %seed", &format!("load {}i32{}, ptr null", "[1 x ".repeat(deep), "]".repeat(deep))),
        ir.replace("@report(i32 0)", &format!("@report({}i32 0)", "i32 %x, ".repeat(deep))),
        example_mir().replace("S_WAITCNT 49279", &format!("S_WAITCNT {}", "implicit $exec, ".repeat(deep))),
    ];
    for text in cases {
        assert!(capped(&Sandbox::with("a", text), "", "report a --toolchain none").ok().contains("keep"));
    }
    let nested = format!("branchwise: 1\ntitle: {}\n", "[".repeat(deep));
    assert!(capped(&Sandbox::with("s.yaml", nested), "", "replay s.yaml --check").refused().contains("s.yaml:2"));
}

#[test]
fn a_full_disk_leaves_the_file_whole() {
    let sandbox = Sandbox::with("a.mir", example_mir());
    assert!(capped(&sandbox, "ulimit -f 4;", "apply a.mir -o a.mir").refused().contains("a.mir: cannot write it"));
    assert!(sandbox.read("a.mir") == example_mir() && std::fs::read_dir(sandbox.path("")).unwrap().count() == 1);
    assert!(capped(&sandbox, "", "report a.mir >/dev/full").refused().contains("cannot write the output"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::with("a.mir", crate::execz::generate(1, 2000));
    let mut child = sandbox
        .command(&["explain", "a.mir", "--llvm", "19"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let ended = child.wait_with_output().unwrap();
    assert!(ended.status.success() && ended.stderr.is_empty(), "{ended:?}");
}

#[test]
fn there_are_completions_and_a_manual_page() {
    let sandbox = Sandbox::new();
    for arguments in [&["completions", "bash"][..], &["completions", "zsh"], &["completions", "fish"], &["man"]] {
        assert!(sandbox.run(arguments).ok().contains("bisect"));
    }
}
