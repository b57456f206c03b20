//! Results go to standard output, and messages to standard error.

use std::io::{self, BufWriter, Seek, Write};

use tempfile::{SpooledData, SpooledTempFile};

use super::Status;
use crate::text::{Diagnostic, printable};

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

/// Output that is held back until it is known to be whole. A long one waits in a temporary file.
pub struct Draft(BufWriter<SpooledTempFile>);

impl Draft {
    const MOST_IN_MEMORY: usize = 6 << 20;

    pub fn new() -> Self {
        Self(BufWriter::with_capacity(1 << 14, SpooledTempFile::new(Self::MOST_IN_MEMORY)))
    }

    pub fn add(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Diagnostic> {
        write(&mut self.0).map_err(Self::failure)
    }

    pub fn emit(mut self) -> Result<(), Diagnostic> {
        self.0.rewind().map_err(Self::failure)?;
        match self.0.into_parts().0.into_inner() {
            SpooledData::InMemory(bytes) => emit(|out| out.write_all(bytes.get_ref())),
            SpooledData::OnDisk(mut file) => emit(|out| io::copy(&mut file, out).map(drop)),
        }
    }

    fn failure(error: io::Error) -> Diagnostic {
        super::files::failure(&std::env::temp_dir(), "keep a long output here", &error)
            .hint("Set TMPDIR to a folder that has room.")
    }
}

pub fn note(message: &str) {
    // There is nowhere left to report a failure to print.
    let _ = writeln!(io::stderr(), "{}", printable(message));
}

pub fn complain(error: &Diagnostic) -> Status {
    let _ = writeln!(io::stderr(), "error: {error}");
    Status::BadInput
}

/// Replaces the line of progress on a terminal's standard error.
pub fn progress(message: &str) {
    let _ = write!(io::stderr(), "\r\x1b[K{}", crate::text::shorten(&printable(message), 78));
}
