//! Timing one run of the user's program.

use std::io::{self, Read, Seek};
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};

use super::{Cancel, Interruptible, log};
use crate::text::Diagnostic;

const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

/// Of a program's output, which is kept to be compared.
const MOST_OUTPUT: u64 = 1 << 30;

pub struct Run {
    pub seconds: f64,
    /// None if it was stopped for taking too long.
    pub status: Option<ExitStatus>,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

/// Its outputs go to files, so that nothing of ours runs beside it. Nothing that it starts outlives the call.
pub fn time(command: &mut Command, patience: Duration, cancel: &Cancel) -> Result<Run, Diagnostic> {
    let _held = Interruptible::hold();
    let program = command.get_program().to_string_lossy().into_owned();
    let run = time_once(command, patience, cancel)
        .map_err(|error| Diagnostic::plain(format!("cannot run {program}: {error}")))?;
    if cancel.is_cancelled() { Err(Diagnostic::cancelled()) } else { Ok(run) }
}

fn time_once(command: &mut Command, patience: Duration, cancel: &Cancel) -> io::Result<Run> {
    log::record(command, &[])?;
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.process_group(0).stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let start = Instant::now();
    let mut child = command.spawn()?;
    let group = Pid::from_child(&child);
    let (sender, ended) = mpsc::channel();
    std::thread::spawn(move || sender.send((child.wait(), start.elapsed())));
    let mut is_stopped = false;
    let (status, elapsed) = loop {
        if let Ok(end) = ended.recv_timeout(BETWEEN_LOOKS) {
            break end;
        }
        if cancel.is_cancelled() || start.elapsed() > patience {
            is_stopped = kill_process_group(group, Signal::KILL).is_ok();
        }
    };
    // It may be gone already.
    let _ = kill_process_group(group, Signal::KILL);
    let read = |mut file: std::fs::File| {
        if file.metadata()?.len() > MOST_OUTPUT {
            return Err(io::Error::other(format!("it prints over {} GiB", MOST_OUTPUT >> 30)));
        }
        let mut bytes = Vec::new();
        file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map(|_| bytes)
    };
    let status = if is_stopped { None } else { Some(status?) };
    Ok(Run {
        seconds: elapsed.as_secs_f64(),
        status,
        stdout: read(stdout)?,
        stderr: String::from_utf8_lossy(&read(stderr)?).into(),
    })
}
