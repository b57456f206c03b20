//! Reading and writing the user's files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use crate::text::{Diagnostic, MAX_FILE_BYTES, Source};
use crate::toolchain::Interruptible;

pub fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "<stdin>".into() } else { path.to_string_lossy().into_owned() }
}

pub fn failure(path: &Path, doing: &str, error: &io::Error) -> Diagnostic {
    let cause = error.to_string();
    Diagnostic::new(&name_of(path), format!("cannot {doing}: {}", cause.split(" (os error").next().unwrap_or(&cause)))
}

/// `-` is standard input.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let read = || {
        if path == Path::new("-") {
            return read_within_limit(io::stdin(), 0);
        }
        let file = File::open(path)?;
        read_within_limit(&file, file.metadata()?.len())
    };
    read().map_err(|error| failure(path, "read it", &error))
}

fn read_within_limit(reader: impl Read, expected: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if expected <= MAX_FILE_BYTES {
        bytes.try_reserve_exact(expected as usize + 1)?;
        reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    }
    if expected.max(bytes.len() as u64) > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)));
    }
    Ok(bytes)
}

pub fn read(path: &Path) -> Result<Source, Diagnostic> {
    Source::decode(&name_of(path), &read_bytes(path)?)
}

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

pub fn is_same(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

/// Keeps a session from being saved over the code that it is about.
pub fn refuse_same(session: &Path, input: &Path) -> Result<(), Diagnostic> {
    let is_code = input.extension().is_none_or(|extension| extension != "yaml" && extension != "yml");
    match is_code && is_same(session, input) {
        true => Err(Diagnostic::new(&name_of(session), "this is the input, and the session would replace it")),
        false => Ok(()),
    }
}

/// Refuses at the start a file that could not be written at the end.
pub fn require_folder(path: &Path) -> Result<(), Diagnostic> {
    let folder = std::path::absolute(path).and_then(|path| match path.is_dir() {
        true => Err(io::Error::other("it is a folder")),
        false => fs::metadata(path.parent().unwrap_or(&path)),
    });
    folder.map(drop).map_err(|error| failure(path, "write it", &error))
}
