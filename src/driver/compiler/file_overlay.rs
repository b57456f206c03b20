//! An edited copy of one of the user's files, for a compiler to read in its place.

use std::fs;
use std::path::{Path, PathBuf};

use crate::project::{self, failure};
use crate::text::Diagnostic;
use crate::toolchain::Scratch;

pub struct FileOverlay {
    /// Absolute, with no link in it.
    pub original: PathBuf,
    scratch: Scratch,
}

impl FileOverlay {
    pub fn new(original: &Path, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let file_overlay = Self { original: original.into(), scratch: Scratch::new()? };
        let copy = file_overlay.copy();
        let written = fs::create_dir_all(copy.parent().unwrap_or(&copy)).and_then(|()| fs::write(&copy, bytes));
        written.map_err(|error| failure(&copy, "write it", &error))?;
        Ok(file_overlay)
    }

    /// The folder that stands for `/`.
    pub fn root(&self) -> &Path {
        self.scratch.path()
    }

    pub fn mirrored(&self, absolute: &Path) -> PathBuf {
        project::mirrored(self.root(), absolute)
    }

    pub fn copy(&self) -> PathBuf {
        self.mirrored(&self.original)
    }

    /// Surrounds the copy with links to all that surrounds the original, for a compiler that cannot swap one file.
    pub fn link_surroundings(&self) -> Result<(), Diagnostic> {
        let linked = project::link_surroundings(self.root(), &self.original);
        linked.map_err(|error| failure(&self.original, "mirror its folders", &error))
    }
}
