//! Files that releases have written. Those of format 1 are from 399cded.

use std::os::unix::ffi::OsStrExt;

use crate::support::{Sandbox, project};
use crate::terminal::Terminal;

fn stored(name: &str) -> Vec<u8> {
    std::fs::read(project("tests/formats").join(name)).unwrap()
}

#[test]
fn a_session_with_a_captured_compile_replays_with_no_compiler() {
    let sandbox = Sandbox::with("s.yaml", stored("session-1-captured.yaml"));
    let checked = crate::support::run(sandbox.command(&["replay", "s.yaml", "--check"]).env("PATH", ""), "");
    assert!(checked.stderr.contains("6 expectations met"), "{}", checked.stderr);
    assert!(sandbox.run(&["s.yaml"]).ok().contains("clamp.c:7: keep    two-entry-phi:blend:entry@"));
}

#[test]
fn a_lesson_of_format_1_still_passes_though_it_shows_an_answer_early() {
    let checked = Sandbox::with("s.yaml", stored("session-1-lesson.yaml")).run(&["replay", "s.yaml", "--check"]);
    assert!(
        checked.stderr.contains("warning: s.yaml:") && checked.stderr.contains("4 expectations met"),
        "{checked:?}"
    );
    checked.ok();
}

#[test]
#[ignore = "needs LLVM"]
fn its_choices_still_hold_in_the_source_file() {
    let sandbox = Sandbox::with("s.yaml", stored("session-1-captured.yaml"));
    sandbox.write("clamp.c", stored("clamp.c"));
    let apply = |more: &[&str]| sandbox.run(&[&["apply", "clamp.c", "--emit", "asm", "-o", "-"], more].concat()).ok();
    let by_session = apply(&["--session", "s.yaml"]);
    assert!(by_session == apply(&["--llvm", "22", "--veto", "speculate-block:clamp:entry@2"]));
    assert!(by_session != apply(&["--llvm", "22"]));
}

#[test]
#[ignore = "needs LLVM"]
fn an_unfinished_recording_is_offered_and_resumes() {
    let sandbox = Sandbox::with("clamp.c", stored("clamp.c"));
    // That release named it by the FNV-1a hash of the input's path.
    let path = sandbox.path("clamp.c").canonicalize().unwrap();
    let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let hash = path.as_os_str().as_bytes().iter().fold(0xcbf2_9ce4_8422_2325, mix);
    sandbox.write(&format!("state/branchwise/unfinished/{hash:016x}-kept.yaml"), stored("unfinished-1.yaml"));
    let mut terminal = Terminal::start(&sandbox, &["clamp.c", "--llvm", "22", "--record", "s.yaml"]);
    terminal.sees("Resume?").types("y").sees("Resumed").types("q");
    assert!(terminal.ends());
    assert!(sandbox.read("s.yaml").contains("veto: \"speculate-block:clamp:entry@2\""));
}

#[test]
fn a_session_of_format_2_replays_with_no_compiler() {
    let sandbox = Sandbox::with("s.yaml", stored("session-2.yaml"));
    let checked = crate::support::run(sandbox.command(&["replay", "s.yaml", "--check"]).env("PATH", ""), "");
    assert!(checked.stderr.contains("4 expectations met"), "{}", checked.stderr);
}

/// 72e28b8 opens this one on the test of its loop.
#[test]
fn a_session_that_names_no_first_branch_opens_on_the_one_that_it_did() {
    let sandbox = Sandbox::with("s.yaml", stored("session-2-no-goto.yaml"));
    let checked = crate::support::run(sandbox.command(&["replay", "s.yaml", "--check"]).env("PATH", ""), "");
    assert!(checked.stderr.contains("1 expectation met"), "{}", checked.stderr);
}
