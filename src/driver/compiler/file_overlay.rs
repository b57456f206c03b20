//! Edited copies of some of the user's files, for a compiler to read in their place.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::project::{self, failure};
use crate::text::Diagnostic;
use crate::toolchain::Scratch;

#[derive(Clone)]
pub struct FileOverlay {
    /// Absolute, with no link in them.
    pub originals: Vec<PathBuf>,
    scratch: Arc<Scratch>,
}

impl FileOverlay {
    pub fn new(original: &Path, bytes: &[u8]) -> Result<Self, Diagnostic> {
        Self::of_files(&[(original.into(), bytes.into())])
    }

    pub fn of_files(files: &[(PathBuf, Vec<u8>)]) -> Result<Self, Diagnostic> {
        let originals = files.iter().map(|(original, _)| original.clone()).collect();
        let file_overlay = Self { originals, scratch: Scratch::new()?.into() };
        for (original, bytes) in files {
            let copy = file_overlay.mirrored(original);
            let written = fs::create_dir_all(copy.parent().unwrap_or(&copy)).and_then(|()| fs::write(&copy, bytes));
            written.map_err(|error| failure(&copy, "write it", &error))?;
        }
        Ok(file_overlay)
    }

    /// The folder that stands for `/`.
    pub fn root(&self) -> &Path {
        self.scratch.path()
    }

    pub fn mirrored(&self, absolute: &Path) -> PathBuf {
        project::mirrored(self.root(), absolute)
    }

    /// Surrounds the copies with links to all that surrounds the originals, for a compiler that cannot swap a file.
    pub fn link_surroundings(&self) -> Result<(), Diagnostic> {
        for original in &self.originals {
            let linked = project::link_surroundings(self.root(), original);
            linked.map_err(|error| failure(original, "mirror its folders", &error))?;
        }
        Ok(())
    }
}
