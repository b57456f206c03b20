//! Timing whole processes, and printing the figures.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const LEAST_ROUNDS: usize = 5;
const LEAST_TIME: Duration = Duration::from_secs(15);

pub const HEADING: &str = "| branchwise | time | peer | time | peer's time / ours | goal | peak memory | allowed |";

fn time(words: &[&str]) -> Duration {
    let mut command = Command::new(words[0]);
    command.args(&words[1..]).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let start = Instant::now();
    assert!(command.status().unwrap().success(), "{words:?}");
    start.elapsed()
}

/// The best time of each. They run in turn, equally often, so that a busy spell falls on all alike.
pub fn race<const N: usize>(commands: [&[&str]; N]) -> [Duration; N] {
    race_in_sets(commands.map(|words| (words, 1)))
}

/// `race`, where a turn is so many runs in a row and counts as their mean. One short run could
/// slip between two busy spells, where a long one cannot.
pub fn race_in_sets<const N: usize>(commands: [(&[&str], u32); N]) -> [Duration; N] {
    let (start, mut best, mut rounds) = (Instant::now(), [Duration::MAX; N], 0);
    let turn = |(words, runs): (&[&str], u32)| (0..runs).map(|_| time(words)).sum::<Duration>() / runs;
    while rounds < LEAST_ROUNDS || start.elapsed() < LEAST_TIME {
        (best, rounds) = (std::array::from_fn(|at| best[at].min(turn(commands[at]))), rounds + 1);
    }
    best
}

pub fn megabytes(file: &str) -> f64 {
    std::fs::metadata(file).unwrap().len() as f64 / 1e6
}

/// What a command and all that it started have used.
#[derive(Clone, Copy)]
pub struct Usage {
    pub processor_time: Duration,
    /// That of the largest process.
    pub peak_kilobytes: f64,
}

/// GNU time is the parent, since a child's peak starts at its parent's. Bash gives the time, to the millisecond.
pub fn usage(words: &[&str]) -> Usage {
    let report = tempfile::NamedTempFile::new().unwrap();
    let script = r#"TIMEFORMAT="%3U %3S"; { time /usr/bin/time -f %M -o "$0" "$@" 2>/dev/null; } 2>>"$0""#;
    time(&[&["bash", "-c", script, report.path().to_str().unwrap()], words].concat());
    let report = std::fs::read_to_string(report).unwrap();
    let figures: Vec<f64> = report.split_whitespace().map(|figure| figure.parse().unwrap()).collect();
    Usage { processor_time: Duration::from_secs_f64(figures[1] + figures[2]), peak_kilobytes: figures[0] }
}

pub fn peak_kilobytes(words: &[&str]) -> f64 {
    usage(words).peak_kilobytes
}

pub enum Goal {
    AtLeast(f64),
    AtMost(f64),
}

pub fn missed(is_missed: bool) -> &'static str {
    if is_missed { " **missed**" } else { "" }
}

/// The cells for a peak, and for twice the input's size plus 20 MB.
pub fn memory(kilobytes: f64, input: &str) -> String {
    memory_within(kilobytes, (2.0 * megabytes(input) + 20.0) * 1e6 / 1024.0)
}

/// The cells for a peak and its limit, which are in kilobytes.
pub fn memory_within(peak: f64, allowed: f64) -> String {
    format!("{:.0} MB | {:.0} MB{}", peak * 1024.0 / 1e6, allowed * 1024.0 / 1e6, missed(peak > allowed))
}

pub fn print_row((what, ours): (&str, Duration), (peer, theirs): (&str, Duration), goal: Goal, memory: Option<String>) {
    let ratio = theirs.div_duration_f64(ours);
    let goal = match goal {
        Goal::AtLeast(least) => format!("≥ {least}{}", missed(ratio < least)),
        Goal::AtMost(most) => format!("≤ {most}{}", missed(ratio > most)),
    };
    let (digits, memory) = (usize::from(ratio < 100.0) + usize::from(ratio < 1.0), memory.unwrap_or("|".into()));
    println!("| {what} | {ours:.1?} | {peer} | {theirs:.1?} | {ratio:.digits$} | {goal} | {memory} |");
}
