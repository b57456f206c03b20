//! Results go to standard output, and messages to standard error.

use std::io::{self, BufWriter, IsTerminal, Seek, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tempfile::SpooledTempFile;

use super::Status;
use crate::project;
use crate::text::{Diagnostic, printable, shorten};

/// Any narrower, and little would fit beside a pass's name.
const FEWEST_COLUMNS: usize = 60;

const LONGEST_ACTIVITY: usize = 56;

const MOST_DRAFTED_IN_MEMORY: usize = 4 << 20;

/// A reader that has gone, such as `head`, is no error.
pub fn emit(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Diagnostic> {
    let mut out = BufWriter::with_capacity(1 << 14, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Diagnostic::plain(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn emit_lines(lines: impl IntoIterator<Item = impl AsRef<str>>) -> Result<(), Diagnostic> {
    emit(|out| lines.into_iter().try_for_each(|line| writeln!(out, "{}", line.as_ref())))
}

/// Where sentences are folded: at `COLUMNS`, or else at the terminal's edge. A pipe gets each on one line.
pub fn columns() -> usize {
    let stated = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let measured = if io::stdout().is_terminal() { crossterm::terminal::size().ok() } else { None };
    stated
        .or(measured.map(|(columns, _)| columns.into()))
        .filter(|&columns| columns >= FEWEST_COLUMNS)
        .unwrap_or(usize::MAX)
}

/// For lines in colour, which only a terminal gets.
pub fn emit_painted(lines: impl IntoIterator<Item = impl AsRef<str>>) -> Result<(), Diagnostic> {
    if anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never {
        return emit_lines(lines);
    }
    emit_lines(lines.into_iter().map(|line| anstream::adapter::strip_str(line.as_ref()).to_string()))
}

/// Prints each batch by `write`, but nothing at all if a batch is an error. A long output waits in a temporary file.
pub fn emit_whole<T>(
    mut batches: impl ExactSizeIterator<Item = Result<T, Diagnostic>>,
    mut write: impl FnMut(&mut dyn Write, T) -> io::Result<()>,
) -> Result<(), Diagnostic> {
    let failure = |error: io::Error| {
        project::failure(&std::env::temp_dir(), "keep a long output here", &error)
            .hint("Set TMPDIR to a folder that has room.")
    };
    let mut draft = BufWriter::new(SpooledTempFile::new(MOST_DRAFTED_IN_MEMORY));
    for batch in (1..batches.len()).zip(&mut batches).map(|(_, batch)| batch) {
        write(&mut draft, batch?).map_err(failure)?;
    }
    let last = batches.next().transpose()?;
    draft.rewind().map_err(failure)?;
    emit(|out| io::copy(draft.get_mut(), out).and_then(|_| last.map_or(Ok(()), |batch| write(out, batch))))
}

pub fn note(message: &str) {
    // There is nowhere left to report a failure to print.
    let _ = writeln!(io::stderr(), "{}", printable(message));
}

pub fn notes(sentences: Vec<String>) {
    for sentence in sentences {
        note(&format!("note: {sentence}"));
    }
}

pub fn report_error(error: &Diagnostic) -> Status {
    let _ = writeln!(io::stderr(), "error: {error}");
    Status::BadInput
}

/// It is drawn on standard error if that is a terminal, and cleared when it is dropped.
pub fn progress_bar(template: &str, length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("our templates are valid").progress_chars("#-");
    let bar = ProgressBar::new(length as u64).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(500));
    bar
}

/// Counts the seconds while `work` runs.
pub fn with_progress<T>(what: &str, work: impl FnOnce() -> T) -> T {
    let bar = progress_bar("{msg}: {elapsed}; Ctrl-C cancels", 0);
    bar.set_message(shorten(&printable(what), LONGEST_ACTIVITY).into_owned());
    work()
}
