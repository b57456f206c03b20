//! An edited copy of one of the user's files, for a compiler to read in its place.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::project::failure;
use crate::text::Diagnostic;
use crate::toolchain::Scratch;

pub struct StandIn {
    /// Absolute, with no link in it.
    pub original: PathBuf,
    scratch: Scratch,
}

impl StandIn {
    pub fn new(original: &Path, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let stand_in = Self { original: original.into(), scratch: Scratch::new()? };
        let copy = stand_in.copy();
        let written = fs::create_dir_all(copy.parent().unwrap_or(&copy)).and_then(|()| fs::write(&copy, bytes));
        written.map_err(|error| failure(&copy, "write it", &error))?;
        Ok(stand_in)
    }

    /// The folder that stands for `/`.
    pub fn root(&self) -> &Path {
        self.scratch.path()
    }

    pub fn mirrored(&self, absolute: &Path) -> PathBuf {
        self.root().join(absolute.strip_prefix("/").unwrap_or(absolute))
    }

    pub fn copy(&self) -> PathBuf {
        self.mirrored(&self.original)
    }

    /// Surrounds the copy with links to all that surrounds the original, for a compiler that cannot swap one file.
    pub fn link_surroundings(&self) -> Result<(), Diagnostic> {
        let link_all_in = |folder: &Path| -> io::Result<()> {
            for entry in fs::read_dir(folder)? {
                let path = entry?.path();
                if !self.original.starts_with(&path) {
                    symlink(&path, self.mirrored(&path))?;
                }
            }
            Ok(())
        };
        for folder in self.original.ancestors().skip(1) {
            match link_all_in(folder) {
                // A folder far above may be one to pass through, and not to list.
                Err(error) if error.kind() == io::ErrorKind::PermissionDenied => break,
                linked => linked.map_err(|error| failure(folder, "mirror it", &error))?,
            }
        }
        Ok(())
    }
}
