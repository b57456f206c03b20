//! The stepper on the largest library: from a key to the last byte of its frame, and left alone.

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::corpus;
use crate::measure::{Goal, memory, print_row};
use crate::support::{BINARY, Sandbox};

const IDLE: Duration = Duration::from_secs(5);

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

/// `opening` are the keys that choose the view.
fn drive(name: &str, file: &str, opening: &[u8]) {
    let sandbox = Sandbox::new();
    let pair = portable_pty::native_pty_system()
        .openpty(portable_pty::PtySize { rows: 40, cols: 140, ..Default::default() })
        .unwrap();
    let mut command = portable_pty::CommandBuilder::new(BINARY);
    command.args([file, "--toolchain", "none"]);
    sandbox.environment().into_iter().for_each(|(name, value)| command.env(name, value));
    let mut child = pair.slave.spawn_command(command).unwrap();
    let (mut keyboard, mut screen, (heard, frames)) =
        (pair.master.take_writer().unwrap(), pair.master.try_clone_reader().unwrap(), std::sync::mpsc::channel());
    std::thread::spawn(move || {
        while screen.read(&mut [0; 1 << 16]).is_ok_and(|count| count > 0) && heard.send(Instant::now()).is_ok() {}
    });
    let settle = |quiet| std::iter::from_fn(|| frames.recv_timeout(Duration::from_millis(quiet)).ok()).last();
    settle(2000);
    let mut press = |key: &u8| {
        let start = Instant::now();
        keyboard.write_all(&[*key]).unwrap();
        let first = frames.recv().unwrap();
        settle(3).unwrap_or(first) - start
    };
    opening.iter().for_each(|key| _ = press(key));
    let mut times: Vec<_> = b"nlc+-vumu".iter().cycle().take(900).map(&mut press).collect();
    times.sort();
    let (slow, frame) = (times[times.len() * 99 / 100], Duration::from_secs(1) / 60);
    let process = PathBuf::from(format!("/proc/{}", child.process_id().unwrap()));
    let (what, peak) = (format!("a key, {name}, 99th percentile of 900"), memory(peak_kilobytes(&process), file));
    print_row((&what, slow), ("a 60 Hz frame", frame), Goal::AtLeast(1.0), Some(peak));
    settle(1000);
    let before = processor_time(&process);
    std::thread::sleep(IDLE);
    println!(
        "| processor time when idle, {name} | {:.1?} | the wait | {IDLE:?} | | | | |",
        processor_time(&process) - before
    );
    child.kill().unwrap();
}

pub fn run() {
    let mir = corpus::device_library_mir("libclc", "si-pre-emit-peephole");
    drive("libclc MIR", mir.to_str().unwrap(), b"");
    drive("libclc MIR's overview", mir.to_str().unwrap(), b"o");
    drive("libclc IR", corpus::device_library_ir("libclc").to_str().unwrap(), b"");
}
