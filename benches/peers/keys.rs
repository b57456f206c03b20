//! The stepper on the largest library: from a key to the last byte of its frame, and left alone.

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use crate::corpus;
use crate::measure::{Goal, memory, print_row};
use crate::support::{BINARY, Sandbox, llvm_folder};

const IDLE: Duration = Duration::from_secs(5);

const VIEWS: [&str; 7] = ["code", "diff", "graph", "lanes", "compare", "overview", "sweep"];

const FRAME: (&str, Duration) = ("a 60 Hz frame", Duration::from_micros(16_667));

const ROUNDS: usize = 20;

/// Steps, the first knob, a veto, the model, the release, undos, and a choice that stays.
const KEYS: &[u8] = b"lc+-vumu<>a";

/// The fifth knob, which for execz is an opcode's latency, is turned and reset.
const LATENCY_KEYS: &[u8] = b"+\x7f";

/// Each frame ends by hiding the cursor.
const END_OF_FRAME: [u8; 6] = *b"\x1b[?25l";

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

struct Session {
    child: Box<dyn portable_pty::Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    /// When each frame ended.
    frames: Receiver<Instant>,
}

impl Session {
    fn open(arguments: &[&str], sandbox: &Sandbox) -> Self {
        let size = portable_pty::PtySize { rows: 40, cols: 140, ..Default::default() };
        let pair = portable_pty::native_pty_system().openpty(size).unwrap();
        let mut command = portable_pty::CommandBuilder::new(BINARY);
        command.args(arguments);
        sandbox.environment().into_iter().for_each(|(name, value)| command.env(name, value));
        let (child, keyboard) = (pair.slave.spawn_command(command).unwrap(), pair.master.take_writer().unwrap());
        let (mut screen, (heard, frames)) = (pair.master.try_clone_reader().unwrap(), std::sync::mpsc::channel());
        std::thread::spawn(move || {
            let (mut buffer, mut last) = ([0; 1 << 16], [0; END_OF_FRAME.len()]);
            while let Ok(count @ 1..) = screen.read(&mut buffer) {
                for &byte in &buffer[..count] {
                    last.rotate_left(1);
                    last[END_OF_FRAME.len() - 1] = byte;
                    _ = (last == END_OF_FRAME).then(|| heard.send(Instant::now()));
                }
            }
        });
        Self { child, keyboard, frames }
    }

    fn settle(&self, quiet: Duration) {
        while self.frames.recv_timeout(quiet).is_ok() {}
    }

    /// How long the next frame took. It then waits for so long with none, so that no frame is taken for the next key's.
    fn press(&mut self, keys: &[u8], quiet: Duration) -> Duration {
        let start = Instant::now();
        self.keyboard.write_all(keys).unwrap();
        let time = self.frames.recv().unwrap() - start;
        self.settle(quiet);
        time
    }

    fn enter(&mut self, command: &str) {
        self.press(format!(":{command}\r").as_bytes(), Duration::from_millis(300));
    }

    /// A round of `KEYS` and `LATENCY_KEYS` after each of `moves`.
    fn time_keys(&mut self, view: &str, moves: &[u8]) -> Vec<Duration> {
        [&format!("view {view}"), "filter all"].into_iter().for_each(|command| self.enter(command));
        // The chart goes on drawing its bars.
        let (mut times, quiet) = (Vec::new(), Duration::from_millis(if view == "sweep" { 60 } else { 3 }));
        for first in moves.iter().cycle().take(ROUNDS) {
            for (keys, choice) in [([&[*first], KEYS].concat(), b"]]]]"), (LATENCY_KEYS.into(), b"[[[[")] {
                times.extend(keys.iter().map(|&key| self.press(&[key], quiet)));
                choice.iter().for_each(|&key| _ = self.press(&[key], quiet));
            }
        }
        times
    }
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

/// The words for a row, and the 99th percentile.
fn slowest(name: &str, mut times: Vec<Duration>) -> (String, Duration) {
    times.sort();
    let what = format!("a key, {name}: 99th percentile of {} (median {:.1?})", times.len(), times[times.len() / 2]);
    (what, times[times.len() * 99 / 100])
}

/// Lua's interpreter, which is one huge function. A copy is opened, since an edit is saved.
pub fn drive_source() {
    let sandbox = Sandbox::new();
    let folder = corpus::lua();
    let code = fs::read_to_string(folder.join("lvm.c")).unwrap();
    sandbox.write("lvm.c", &code);
    let in_the_interpreter = code.lines().position(|line| line.contains("if (b != 0)")).unwrap() + 1;
    let place = format!("{}:{in_the_interpreter}", sandbox.path("lvm.c").display());
    let arguments = [&place, "--toolchain", &llvm_folder(22), "--", "-O2", "-I", folder.to_str().unwrap()];
    let mut session = Session::open(&arguments, &sandbox);
    session.frames.recv().unwrap();
    let report = |name: &str, session: &mut Session, keys: &[u8], rounds: usize| {
        let presses = keys.iter().cycle().take(keys.len() * rounds);
        let times = presses.map(|&key| session.press(&[key], Duration::from_millis(3))).collect();
        let (what, slow) = slowest(&format!("lvm.c, {name}"), times);
        print_row((&what, slow), FRAME, Goal::AtLeast(1.0), None);
    };
    report("moving while it first compiles", &mut session, b"jjkk", 100);
    session.enter(&format!("goto {in_the_interpreter}"));
    session.settle(Duration::from_secs(3));
    report("walking, and changing tabs and panes", &mut session, b"lc0ddggzzLL\t\t\t\t\t\t", 30);
    report("turning a knob, vetoing and undoing", &mut session, b"+-vu", 25);
    session.settle(Duration::from_secs(3));
    report("moving from branch to branch, which starts compiles", &mut session, b"nnjjjjjjkkkp", 50);
    session.press(b"e", Duration::from_millis(50));
    report("typing in the editor", &mut session, b"x = 1;\x7f\x7f\x7f\x7f\x7f\x7f", 40);
    session.child.kill().unwrap();
}

fn drive(name: &str, file: &str) {
    let (sandbox, longest) = (Sandbox::new(), in_the_longest_function(file));
    let mut session = Session::open(&[file, "--toolchain", "none"], &sandbox);
    let process = PathBuf::from(format!("/proc/{}", session.child.process_id().unwrap()));
    session.settle(Duration::from_secs(2));
    for (place, start, moves) in [("from the top", None, &b"n"[..]), ("in the longest function", Some(longest), b"np")]
    {
        let mut times = Vec::new();
        for view in VIEWS {
            start.iter().for_each(|id| session.enter(&format!("goto {id}")));
            times.extend(session.time_keys(view, moves));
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
