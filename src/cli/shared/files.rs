//! Writing the user's files.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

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
    // A link keeps pointing at the file.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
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

/// Keeps a session from being saved over the code that it is about.
pub fn refuse_same(session: &Path, input: &Path) -> Result<(), Diagnostic> {
    let is_code = input.extension().is_none_or(|extension| extension != "yaml" && extension != "yml");
    if is_code && is_same(session, input) {
        return Err(Diagnostic::new(&name_of(session), "this is the input, and the session would replace it"));
    }
    Ok(())
}

/// Refuses at the start a file that could not be written at the end.
pub fn require_folder(path: &Path) -> Result<(), Diagnostic> {
    let folder = std::path::absolute(path).and_then(|path| match path.is_dir() {
        true => Err(io::Error::other("it is a folder")),
        false => fs::metadata(path.parent().unwrap_or(&path)),
    });
    folder.map(drop).map_err(|error| failure(path, "write it", &error))
}
