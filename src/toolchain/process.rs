//! Running one child, with no shell.

use std::io::{Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::{Expected, Interruptible, log};
use crate::text::{Diagnostic, shorten};

/// On each of its outputs, a program may print this much, beside a multiple of its input.
const MOST_OUTPUT: usize = 500 << 20;
const MOST_GROWTH: usize = 4;

/// Shared between whoever waits for a child and whoever may tire of waiting.
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    is_asked: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

impl Cancel {
    pub(super) fn after(time: Duration) -> Self {
        Self { deadline: Some(Instant::now() + time), ..Self::default() }
    }

    pub fn cancel(&self) {
        self.is_asked.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        let is_overdue = self.deadline.is_some_and(|deadline| Instant::now() > deadline);
        self.is_asked.load(Relaxed) || is_overdue || Interruptible::received().is_some()
    }
}

pub struct Finished {
    program: String,
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Finished {
    /// An error in the program's own words, if it failed.
    pub fn succeeded(self) -> Result<Self, Diagnostic> {
        if self.status.success() {
            return Ok(self);
        }
        let log = errors_in(&self.stderr);
        Err(Diagnostic::plain(format!("{} failed ({}):\n{log}", self.program, self.status)).of_a_tool(log))
    }

    pub fn having_written(self, expected: Expected) -> Result<Self, Diagnostic> {
        expected.require(&self.program, &self.stdout)?;
        Ok(self)
    }

    pub fn text(self) -> String {
        lossy(self.stdout)
    }
}

/// The part of a log that says why a program failed.
pub fn errors_in(log: &str) -> String {
    const MOST_LINES: usize = 40;
    const MOST_COLUMNS: usize = 400;
    let starts = |line: &str, kind: &str| {
        !line.starts_with(' ') && (line.starts_with(kind) || line.contains(&format!(" {kind}: ")))
    };
    let has_errors = log.lines().any(|line| starts(line, "error"));
    let mut is_wanted = !has_errors;
    let mut said = Vec::new();
    // Of a crash's report, the pass that was running is worth showing, and the stack is not.
    for line in log.lines().take_while(|line| !line.trim_start().starts_with("#0 ")) {
        if starts(line, "error") {
            is_wanted = true;
        } else if has_errors && (starts(line, "warning") || starts(line, "remark")) {
            is_wanted = false;
        }
        let is_noise = line.starts_with("PLEASE submit a bug report") || line.contains("Program arguments:");
        if is_wanted && !is_noise && said.len() < MOST_LINES {
            said.push(shorten(line, MOST_COLUMNS));
        }
    }
    said.join("\n")
}

pub fn lossy(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// Runs `command` with `input` on its standard input. Nothing that it starts outlives the call.
pub fn execute(command: &mut Command, input: &[u8], cancel: &Cancel) -> Result<Finished, Diagnostic> {
    let _held = Interruptible::hold();
    let program = command.get_program().to_string_lossy().into_owned();
    let failed = |error: std::io::Error| Diagnostic::plain(format!("cannot run {program}: {error}"));
    log::record(command, input).map_err(failed)?;
    std::os::unix::process::CommandExt::process_group(command, 0);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(failed)?;
    let stdin = child.stdin.take();
    let stdout = child.stdout.take();
    let stderr = child.stderr.take();
    let limit = MOST_OUTPUT + MOST_GROWTH * input.len();
    let overflows = AtomicBool::new(false);
    // Each pipe gets a thread, or a full one would stall the child.
    std::thread::scope(|scope| {
        scope.spawn(|| stdin.map(|mut pipe| pipe.write_all(input)));
        let stdout = scope.spawn(|| drain(stdout, limit, &overflows));
        let stderr = scope.spawn(|| drain(stderr, limit, &overflows));
        let status = wait(&mut child, || cancel.is_cancelled() || overflows.load(Relaxed)).map_err(failed)?;
        let stdout = stdout.join().expect("reading a pipe does not panic").map_err(failed)?;
        let stderr = stderr.join().expect("reading a pipe does not panic").map_err(failed)?;
        if overflows.load(Relaxed) {
            return Err(Diagnostic::plain(format!("{program} was stopped, having printed over {} MiB", limit >> 20)));
        }
        let status = status.ok_or_else(Diagnostic::cancelled)?;
        Ok(Finished { program: program.clone(), status, stdout, stderr: lossy(stderr) })
    })
}

/// Runs a command with our own input and outputs, and gives its exit status as a shell would.
pub fn run_in_sight(words: &[String]) -> Result<u8, Diagnostic> {
    let mut command = Command::new(&words[0]);
    let failed = |error: std::io::Error| Diagnostic::plain(format!("cannot run {}: {error}", words[0]));
    log::record(command.args(&words[1..]), &[]).map_err(failed)?;
    let status = command.status().map_err(failed)?;
    let by_a_signal = || 128 + std::os::unix::process::ExitStatusExt::signal(&status).unwrap_or(0);
    Ok(status.code().unwrap_or_else(by_a_signal) as u8)
}

fn drain(pipe: Option<impl Read>, limit: usize, overflows: &AtomicBool) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let Some(mut pipe) = pipe else { return Ok(bytes) };
    let mut chunk = vec![0; 64 << 10];
    loop {
        let length = match pipe.read(&mut chunk) {
            Ok(0) => return Ok(bytes),
            Ok(length) => length,
            Err(error) if error.kind() == std::io::ErrorKind::Interrupted => continue,
            Err(error) => return Err(error),
        };
        if bytes.len() + length > limit {
            overflows.store(true, Relaxed);
            return Ok(Vec::new());
        }
        bytes.extend(&chunk[..length]);
        // LLVM logs a word at a time, and waking for each would cost more than the compile.
        if length < 4 << 10 {
            std::thread::sleep(Duration::from_millis(2));
        }
    }
}

/// None if it was stopped.
fn wait(child: &mut Child, must_stop: impl Fn() -> bool) -> std::io::Result<Option<ExitStatus>> {
    let mut pause = Duration::from_micros(200);
    let status = loop {
        match child.try_wait() {
            Ok(None) if !must_stop() => std::thread::sleep(pause),
            ended => break ended,
        }
        pause = (pause * 11 / 10).min(Duration::from_millis(10));
    };
    // Either may be gone already.
    let _ = rustix::process::kill_process_group(rustix::process::Pid::from_child(child), rustix::process::Signal::KILL);
    let _ = child.kill();
    child.wait()?;
    status
}
