//! The stepper on source: Lua's interpreter, which is one huge function.

use std::fs;
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::corpus;
use crate::keyboard::{FRAME, Session, slowest};
use crate::measure::{Goal, print_row};
use crate::support::{BINARY, Sandbox, llvm_folder};

/// Ten times as fast as a key that is held down.
const BETWEEN_KEYS: Duration = Duration::from_millis(3);

/// The header's words while only the open decision is known.
const DECIDING: &str = "deciding the rest";

/// A knob goes three stops up and down, then come a veto, an undo, a step, and the release before.
const CHANGES: &[u8] = b"+++---vul<>";

/// One pass of each kind of stage.
const PASSES: [&str; 3] = ["common-dest", "cmov", "tail-dup"];

const OTHER_VIEWS: [&str; 5] = ["diff", "graph", "compare", "sweep", "overview"];

fn time(session: &mut Session, keys: &[u8], rounds: usize) -> Vec<Duration> {
    keys.repeat(rounds).into_iter().map(|key| session.press(&[key], BETWEEN_KEYS)).collect()
}

/// The command runs over and over meanwhile, at the usual priority.
fn beside<T>(command: &[&str], work: impl FnOnce() -> T) -> T {
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Relaxed) {
                assert!(Command::new(command[0]).args(&command[1..]).status().unwrap().success());
            }
        });
        let result = work();
        is_done.store(true, Relaxed);
        result
    })
}

fn report(name: &str, times: Vec<Duration>) {
    let (what, slow) = slowest(&format!("lvm.c, {name}"), times);
    print_row((&what, slow), FRAME, Goal::AtLeast(1.0), None);
}

/// For each of `PASSES`, the interpreter's first decision that a knob flips.
fn decisions_to_turn(file: &str, options: &[&str]) -> [String; PASSES.len()] {
    // In the session's cache, this would spare it the compiles that keys are to be timed beside.
    let sandbox = Sandbox::new();
    let mut command = Command::new(BINARY);
    command.args(["report", file, "--function", "luaV_execute", "--format", "json"]).args(options);
    let report = command.envs(sandbox.environment()).output().unwrap();
    let report: serde_json::Value = serde_json::from_slice(&report.stdout).unwrap();
    let decisions = report["files"][0]["decisions"].as_array().unwrap();
    PASSES.map(|pass| {
        let found = decisions.iter().find(|decision| decision["pass"] == pass && decision["flip"].is_object());
        found.unwrap()["id"].as_str().unwrap().into()
    })
}

fn open_walk(session: &mut Session, id: &str, pass: &str) {
    session.enter("view code");
    session.enter(&format!("goto {id}"));
    session.wait_until(|screen| screen.contains(pass) && !screen.contains(DECIDING));
}

/// The first visit to a branch starts the compiles of its story and remedies. Only the keys within those count.
fn time_while_compiling(session: &mut Session, ids: &[String]) -> Vec<Duration> {
    let mut times = Vec::new();
    session.enter("view code");
    for (id, pass) in ids.iter().zip(PASSES) {
        // `enter` would wait until the compiles are over.
        session.press(format!(":goto {id}\r").as_bytes(), Duration::ZERO);
        session.wait_until(|screen| screen.contains(&format!("Walk · {pass}")));
        for key in CHANGES.repeat(30) {
            let time = session.press(&[key], BETWEEN_KEYS);
            if session.runs_a_program() {
                times.push(time);
            }
        }
    }
    assert!(times.len() >= 100, "only {} keys fell within a compile", times.len());
    times
}

/// A key's frame has the open decision. This times the rest of the file, at values that the knob has not had yet.
fn time_the_list(session: &mut Session) {
    session.press(b"+++", Duration::from_secs(3));
    let mut times = Vec::new();
    for _ in 0..11 {
        let start = Instant::now();
        session.press(b"+", Duration::ZERO);
        session.wait_until(|screen| !screen.contains(DECIDING));
        times.push(start.elapsed());
    }
    times.sort();
    let (count, median) = (times.len(), times[times.len() / 2]);
    println!("| the list's flips after a knob's turn, lvm.c: median of {count} | {median:.1?} | | | | | | |");
}

/// A copy is opened, since an edit is saved.
pub fn run() {
    let (sandbox, folder) = (Sandbox::new(), corpus::lua());
    let code = fs::read_to_string(folder.join("lvm.c")).unwrap();
    sandbox.write("lvm.c", &code);
    let file = sandbox.path("lvm.c").display().to_string();
    let in_the_interpreter = code.lines().position(|line| line.contains("if (b != 0)")).unwrap() + 1;
    let headers = folder.to_str().unwrap();
    let options = ["--toolchain", &llvm_folder(22), "--", "-O2", "-I", headers];
    let place = format!("{file}:{in_the_interpreter}");
    let session = &mut Session::open(&[&[place.as_str()], &options[..]].concat(), &sandbox);
    report("moving while it first compiles", time(session, b"jjkk", 100));
    session.enter(&format!("goto {in_the_interpreter}"));
    session.settle(Duration::from_secs(3));
    // This loads every function, so that each change has the whole file to decide.
    session.enter("view overview");
    session.settle(Duration::from_secs(3));
    let ids = decisions_to_turn(&file, &options);
    report("knobs, vetoes and undos while it compiles", time_while_compiling(session, &ids));
    open_walk(session, &ids[0], PASSES[0]);
    report("walking, and changing tabs and panes", time(session, b"lc0}}}}}}}}\t\t\t\t\t\t", 30));
    for (id, pass) in ids.iter().zip(PASSES) {
        open_walk(session, id, pass);
        report(&format!("knobs, vetoes and undos on a walk of {pass}"), time(session, CHANGES, 30));
    }
    open_walk(session, &ids[0], PASSES[0]);
    let compile = [&format!("{}/clang", llvm_folder(22)), "-O2", "-c", "-o/dev/null", "-I", headers, &file];
    report("knobs, vetoes and undos beside a build", beside(&compile, || time(session, CHANGES, 30)));
    for view in OTHER_VIEWS {
        open_walk(session, &ids[0], PASSES[0]);
        session.enter(&format!("view {view}"));
        report(&format!("knobs, vetoes and undos in the view {view}"), time(session, b"+++---vu", 30));
    }
    open_walk(session, &ids[0], PASSES[0]);
    time_the_list(session);
    report("moving from branch to branch, which starts compiles", time(session, b"nnjjjjjjkkkp", 50));
    session.press(b"e", Duration::from_millis(50));
    report("typing in the editor", time(session, b"x = 1;\x7f\x7f\x7f\x7f\x7f\x7f", 40));
    session.child.kill().unwrap();
}
