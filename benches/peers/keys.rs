//! The stepper on the largest library: from a key to the last byte of its frame, and left alone.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::corpus;
use crate::keyboard::{FRAME, Session, slowest};
use crate::measure::{Goal, memory, print_row};
use crate::support::{BINARY, Sandbox};

const IDLE: Duration = Duration::from_secs(5);

const VIEWS: [&str; 7] = ["code", "diff", "graph", "lanes", "compare", "overview", "sweep"];

const ROUNDS: usize = 20;

/// Steps, the first knob, a veto, the model, the release, undos, and a choice that stays.
const KEYS: &[u8] = b"lc+-vumu<>a";

/// The fifth knob, which for execz is an opcode's latency, is turned and reset.
const LATENCY_KEYS: &[u8] = b"+\x7f";

fn first_number(text: &str) -> u64 {
    text.split_whitespace().next().unwrap().parse().unwrap()
}

fn peak_kilobytes(process: &Path) -> f64 {
    first_number(fs::read_to_string(process.join("status")).unwrap().split_once("VmHWM:").unwrap().1) as f64
}

/// Of all its threads.
fn processor_time(process: &Path) -> Duration {
    let threads = fs::read_dir(process.join("task")).unwrap().map(|thread| thread.unwrap().path().join("schedstat"));
    Duration::from_nanos(threads.map(|path| first_number(&fs::read_to_string(path).unwrap())).sum())
}

/// A round of `KEYS` and `LATENCY_KEYS` after each of `moves`.
fn time_keys(session: &mut Session, view: &str, moves: &[u8]) -> Vec<Duration> {
    [&format!("view {view}"), "filter all"].into_iter().for_each(|command| session.enter(command));
    // The chart goes on drawing its bars.
    let (mut times, quiet) = (Vec::new(), Duration::from_millis(if view == "sweep" { 60 } else { 3 }));
    for first in moves.iter().cycle().take(ROUNDS) {
        for (keys, choice) in [([&[*first], KEYS].concat(), b"]]]]"), (LATENCY_KEYS.into(), b"[[[[")] {
            times.extend(keys.iter().map(|&key| session.press(&[key], quiet)));
            choice.iter().for_each(|&key| _ = session.press(&[key], quiet));
        }
    }
    times
}

/// The first decision of the function whose decisions lie furthest apart.
fn in_the_longest_function(file: &str) -> String {
    let report = Command::new(BINARY).args(["report", file, "--toolchain", "none", "--format", "json"]).output();
    let report: serde_json::Value = serde_json::from_slice(&report.unwrap().stdout).unwrap();
    let decisions = report["files"][0]["decisions"].as_array().unwrap();
    let functions = decisions.chunk_by(|one, next| one["function"] == next["function"]);
    let line = |decision: &serde_json::Value| decision["line"].as_i64().unwrap();
    let longest = functions.max_by_key(|own| line(&own[own.len() - 1]) - line(&own[0])).unwrap();
    longest[0]["id"].as_str().unwrap().into()
}

fn drive(name: &str, file: &str) {
    let (sandbox, longest) = (Sandbox::new(), in_the_longest_function(file));
    let mut session = Session::open(&[file, "--toolchain", "none"], &sandbox);
    let process = session.process();
    session.settle(Duration::from_secs(2));
    for (place, start, moves) in [("from the top", None, &b"n"[..]), ("in the longest function", Some(longest), b"np")]
    {
        let mut times = Vec::new();
        for view in VIEWS {
            start.iter().for_each(|id| session.enter(&format!("goto {id}")));
            times.extend(time_keys(&mut session, view, moves));
        }
        let (what, slow) = slowest(&format!("{name}, {place}"), times);
        print_row((&what, slow), FRAME, Goal::AtLeast(1.0), Some(memory(peak_kilobytes(&process), file)));
    }
    session.settle(Duration::from_secs(1));
    let before = processor_time(&process);
    std::thread::sleep(IDLE);
    let used = processor_time(&process) - before;
    println!("| processor time when idle, {name} | {used:.1?} | the wait | {IDLE:?} | | | | |");
    session.child.kill().unwrap();
}

pub fn run() {
    drive("libclc MIR", corpus::device_library_mir("libclc", "si-pre-emit-peephole").to_str().unwrap());
    drive("libclc IR", corpus::device_library_ir("libclc").to_str().unwrap());
}
