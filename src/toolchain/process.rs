//! Running one child, with no shell.

use std::io::{Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::{Interruptible, log};
use crate::text::Diagnostic;

/// Shared between whoever waits for a child and whoever may tire of waiting.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed) || Interruptible::received().is_some()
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
        // Of a crash's report, the pass that was running is worth showing, and the stack is not.
        let is_noise =
            |line: &&str| line.starts_with("PLEASE submit a bug report") || line.contains("Program arguments:");
        let lines =
            self.stderr.lines().filter(|line| !is_noise(line)).take_while(|line| !line.trim_start().starts_with("#0 "));
        let said: Vec<_> = lines.take(40).map(|line| crate::text::shorten(line, 400)).collect();
        Err(Diagnostic::plain(format!("{} failed ({}):\n{}", self.program, self.status, said.join("\n"))))
    }

    pub fn text(self) -> String {
        lossy(self.stdout)
    }
}

fn lossy(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// Runs `command` with `input` on its standard input. Nothing that it starts outlives the call.
pub fn execute(command: &mut Command, input: &[u8], cancel: &Cancel) -> Result<Finished, Diagnostic> {
    let _held = Interruptible::hold();
    let program = command.get_program().to_string_lossy().into_owned();
    let failed = |error: std::io::Error| Diagnostic::plain(format!("cannot run {program}: {error}"));
    log::record(command, input).map_err(failed)?;
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(failed)?;
    let stdin = child.stdin.take();
    let stdout = child.stdout.take();
    let stderr = child.stderr.take();
    // Each pipe gets a thread, or a full one would stall the child.
    std::thread::scope(|scope| {
        scope.spawn(|| stdin.map(|mut pipe| pipe.write_all(input)));
        let stdout = scope.spawn(|| drain(stdout));
        let stderr = scope.spawn(|| drain(stderr));
        let status = wait(&mut child, cancel).map_err(failed)?.ok_or_else(|| Diagnostic::plain("cancelled"))?;
        let stdout = stdout.join().expect("reading a pipe does not panic").map_err(failed)?;
        let stderr = lossy(stderr.join().expect("reading a pipe does not panic").map_err(failed)?);
        Ok(Finished { program: program.clone(), status, stdout, stderr })
    })
}

fn drain(pipe: Option<impl Read>) -> std::io::Result<Vec<u8>> {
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
        bytes.extend(&chunk[..length]);
        // LLVM logs a word at a time, and waking for each would cost more than the compile.
        if length < 4 << 10 {
            std::thread::sleep(Duration::from_micros(500));
        }
    }
}

/// None if it was cancelled.
fn wait(child: &mut Child, cancel: &Cancel) -> std::io::Result<Option<ExitStatus>> {
    let mut pause = Duration::from_micros(200);
    let status = loop {
        match child.try_wait() {
            Ok(None) if !cancel.is_cancelled() => std::thread::sleep(pause),
            ended => break ended,
        }
        pause = (pause * 11 / 10).min(Duration::from_millis(10));
    };
    // Either may be gone already.
    #[cfg(unix)]
    let _ = rustix::process::kill_process_group(rustix::process::Pid::from_child(child), rustix::process::Signal::KILL);
    let _ = child.kill();
    child.wait()?;
    status
}
