//! `--verbose`: each command that runs, as a line that a shell would take.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::io::{self, Write};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::text::is_unprintable;

enum Log {
    Off,
    Direct,
    /// The lines wait, since the screen has the terminal.
    Held(String),
}

static LOG: Mutex<Log> = Mutex::new(Log::Off);

fn log() -> MutexGuard<'static, Log> {
    LOG.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn turn_on() {
    *log() = Log::Direct;
}

pub(super) fn is_on() -> bool {
    !matches!(*log(), Log::Off)
}

/// Keeps the log back for as long as it lives.
pub struct Hold(());

pub fn hold() -> Hold {
    if is_on() {
        *log() = Log::Held(String::new());
    }
    Hold(())
}

impl Drop for Hold {
    fn drop(&mut self) {
        let mut log = log();
        if let Log::Held(lines) = &*log {
            print(lines);
            *log = Log::Direct;
        }
    }
}

fn print(lines: &str) {
    // There is nowhere left to report a failure to print.
    let _ = io::stderr().write_all(lines.as_bytes());
}

/// A command's standard input is saved in a file that stays, so that the line can be run again.
pub(super) fn record(command: &Command, input: &[u8]) -> io::Result<()> {
    if !is_on() {
        return Ok(());
    }
    let words: Vec<_> = std::iter::once(command.get_program()).chain(command.get_args()).map(quoted).collect();
    let mut line = words.join(" ");
    if !input.is_empty() {
        let (mut file, path) = tempfile::Builder::new().prefix("branchwise-input-").tempfile()?.keep()?;
        file.write_all(input)?;
        line += &format!(" < {}", quoted(path.as_os_str()));
    }
    if let Some(folder) = command.get_current_dir() {
        line = format!("(cd {} && {line})", quoted(folder.as_os_str()));
    }
    line.push('\n');
    match &mut *log() {
        Log::Held(lines) => *lines += &line,
        _ => print(&line),
    }
    Ok(())
}

fn quoted(word: &OsStr) -> String {
    let word = word.to_string_lossy();
    if !word.contains(is_unprintable) {
        return shlex::try_quote(&word).map_or_else(|_| word.to_string(), Cow::into_owned);
    }
    // Quotes would keep a control character from the shell, but not from the terminal.
    let escaped: String = word.bytes().map(|byte| format!("\\x{byte:02x}")).collect();
    format!("$'{escaped}'")
}
