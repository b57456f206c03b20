//! branchwise beside the tools that it stands in for, on real libraries: `cargo bench [-- WORD]`.
//!
//! Each figure is the best of several runs of a whole process, taken in turn with its peer's.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/suite/corpus.rs"]
mod corpus;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/suite/support.rs"]
mod support;

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use support::{BINARY, llvm_folder};

const RUNS: usize = 5;

fn quietly(command: &mut Command) -> &mut Command {
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null())
}

fn time(words: &[&str]) -> Duration {
    let start = Instant::now();
    assert!(quietly(Command::new(words[0]).args(&words[1..])).status().unwrap().success(), "{words:?}");
    start.elapsed()
}

/// GNU time is the parent, since a child's peak starts at its parent's.
fn peak_megabytes(words: &[&str]) -> f64 {
    let report = tempfile::NamedTempFile::new().unwrap();
    time(&[&["/usr/bin/time", "-f", "%M", "-o", report.path().to_str().unwrap()], words].concat());
    std::fs::read_to_string(report).unwrap().trim().parse::<f64>().unwrap() / 1024.0
}

fn row(what: &str, ours: &[&str], peer_name: &str, peer: &[&str]) {
    let (mut our_best, mut peer_best) = (Duration::MAX, Duration::MAX);
    for _ in 0..RUNS {
        (our_best, peer_best) = (our_best.min(time(ours)), peer_best.min(time(peer)));
    }
    println!(
        "| {what} | {our_best:.1?}, {:.0} MB | {peer_name} | {peer_best:.1?}, {:.0} MB | {:.2} |",
        peak_megabytes(ours),
        peak_megabytes(peer),
        peer_best.div_duration_f64(our_best)
    );
}

fn sized(path: &std::path::Path, name: &str) -> String {
    format!("{name} ({:.1} MB)", path.metadata().unwrap().len() as f64 / 1e6)
}

fn mir() {
    let llc = format!("{}/llc", llvm_folder(22));
    for library in ["ocml", "ockl"] {
        let path = corpus::device_library_mir(library, "si-pre-emit-peephole");
        let (what, file) = (format!("`report`, {}", sized(&path, &format!("{library} MIR"))), path.to_str().unwrap());
        let ours = [BINARY, "report", file, "--toolchain", "none"];
        let pass = [&llc, "-mcpu=gfx90a", "-run-pass=si-pre-emit-peephole", file, "-o", "/dev/null"];
        row(&what, &ours, "`llc -run-pass`", &pass);
    }
}

fn ir() {
    let opt = format!("{}/opt", llvm_folder(22));
    let modules = [
        ("ocml IR", corpus::device_library_ir("ocml")),
        ("stb_image IR", corpus::c_before_simplifycfg().swap_remove(1)),
    ];
    for (name, path) in modules {
        let (what, file) = (format!("`report`, {}", sized(&path, name)), path.to_str().unwrap());
        let pass = [&opt, "-passes=simplifycfg", "-disable-output", file];
        row(&what, &[BINARY, "report", file, "--toolchain", "none"], "`opt -passes=simplifycfg`", &pass);
    }
}

fn main() {
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with('-'));
    println!(
        "| branchwise | time, peak memory | peer | time, peak memory | peer's time / ours |\n|{}",
        " --- |".repeat(5)
    );
    for (name, benchmark) in [("mir", mir as fn()), ("ir", ir)] {
        if wanted.as_deref().is_none_or(|wanted| wanted == name) {
            benchmark();
        }
    }
}
