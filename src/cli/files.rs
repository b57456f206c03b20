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
        let (reader, size): (Box<dyn Read>, u64) = if path == Path::new("-") {
            (Box::new(io::stdin()), 0)
        } else {
            let file = File::open(path)?;
            let size = file.metadata()?.len();
            (Box::new(file), size)
        };
        let mut bytes = Vec::new();
        if size <= MAX_FILE_BYTES {
            bytes.try_reserve_exact(size as usize + 1)?;
            reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        }
        if size.max(bytes.len() as u64) > MAX_FILE_BYTES {
            return Err(io::Error::other(format!("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)));
        }
        Ok(bytes)
    };
    read().map_err(|error| failure(path, "read it", &error))
}

pub fn read(path: &Path) -> Result<Source, Diagnostic> {
    Source::decode(&name_of(path), read_bytes(path)?)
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
