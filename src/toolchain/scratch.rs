//! A folder for what a tool writes.

use std::path::Path;

use tempfile::TempDir;

use super::{Interruptible, log};
use crate::text::Diagnostic;

/// It goes when dropped, even on a signal. With `--verbose` it stays, since the logged commands name it.
pub struct Scratch {
    folder: TempDir,
    _held: Interruptible,
}

impl Scratch {
    pub fn new() -> Result<Self, Diagnostic> {
        let _held = Interruptible::hold();
        let made = tempfile::Builder::new().prefix("branchwise-").disable_cleanup(log::is_on()).tempdir();
        let folder = made.map_err(|error| Diagnostic::plain(format!("cannot make a temporary folder: {error}")))?;
        Ok(Self { folder, _held })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}
