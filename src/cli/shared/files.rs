//! Writing the user's files.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::project::{failure, is_same, name_of};
use crate::text::Diagnostic;
use crate::toolchain::Interruptible;

/// Replaces the file in one step, so that a failure leaves it whole. `-` is standard output.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    if path == Path::new("-") {
        return super::output::emit(|out| out.write_all(bytes));
    }
    replace(path, bytes).map_err(|error| failure(path, "write it", &error))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return fs::write(path, bytes);
    }
    if existing.as_ref().is_some_and(|existing| existing.permissions().readonly()) {
        return Err(io::Error::other("it is read-only"));
    }
    let path = behind_links(path)?;
    let _held = Interruptible::hold();
    let create = |path: &Path| File::options().write(true).create_new(true).open(path);
    let mut draft = tempfile::Builder::new().prefix(".branchwise-").make_in(path.parent().unwrap_or(&path), create)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    Ok(())
}

/// A link keeps pointing at its file, even one that is not there yet.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        path = path.with_file_name("").join(fs::read_link(&path)?);
    }
    Err(io::Error::other("its links go round in a circle"))
}

/// Keeps an output from replacing one of the command's own inputs.
pub fn refuse_inputs(output: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<(), Diagnostic> {
    let is_replaced = |input: &Path| output != Path::new("-") && is_same(output, input);
    match inputs.into_iter().find(|input| is_replaced(input.as_ref())) {
        Some(input) => {
            let cause = format!("this is the input {}, which the output would replace", name_of(input.as_ref()));
            Err(Diagnostic::new(&name_of(output), cause).hint("Write to another name."))
        }
        None => Ok(()),
    }
}

/// Refuses at the start a file that could not be written at the end.
pub(super) fn require_folder(path: &Path) -> Result<(), Diagnostic> {
    let folder = std::path::absolute(path).and_then(|path| match path.is_dir() {
        true => Err(io::Error::other("it is a folder")),
        false => fs::metadata(path.parent().unwrap_or(&path)),
    });
    folder.map(drop).map_err(|error| failure(path, "write it", &error))
}
