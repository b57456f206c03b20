//! Writing the user's files.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::project::{failure, is_same, make_private_folder, name_of};
use crate::text::Diagnostic;
use crate::text::bytes::to_bytes;
use crate::toolchain::Interruptible;

/// A failure leaves the file whole, and its links, owner, mode and attributes stay. `-` is standard output.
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
    let draft = tempfile::Builder::new().prefix(".branchwise-").make_in(path.parent().unwrap_or(&path), create);
    let mut draft = match (draft, existing) {
        (draft, None) => draft?,
        (Ok(draft), Some(existing)) if can_replace(&draft, &path, &existing)? => {
            draft.as_file().set_permissions(existing.permissions())?;
            draft
        }
        // A file may be writable in a folder that is not.
        (Err(error), Some(_)) if error.kind() != io::ErrorKind::PermissionDenied => return Err(error),
        (_, Some(_)) => return overwrite(&path, bytes),
    };
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    Ok(())
}

/// Whether nothing but the contents would change if `draft` took the name of the file at `path`.
fn can_replace(draft: &NamedTempFile, path: &Path, existing: &fs::Metadata) -> io::Result<bool> {
    let new = draft.as_file().metadata()?;
    let has_same_owner = (new.uid(), new.gid()) == (existing.uid(), existing.gid());
    Ok(existing.nlink() == 1 && has_same_owner && !has_attributes(path)? && !has_attributes(draft.path())?)
}

/// Extended attributes hold access lists too.
fn has_attributes(path: &Path) -> io::Result<bool> {
    match rustix::fs::listxattr(path, &mut [0_u8; 0]) {
        Ok(length) => Ok(length > 0),
        Err(rustix::io::Errno::NOTSUP) => Ok(false),
        Err(error) => Err(error.into()),
    }
}

/// Writes into the file itself. A copy of what it held is kept until that is done, since a crash could tear it.
fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::read(path)?;
    let file = File::options().write(true).open(path)?;
    let mut copy = set_aside_file("before-saving-")?;
    copy.write_all(&old)?;
    copy.as_file().sync_all()?;
    let fill = |bytes: &[u8]| {
        file.write_all_at(bytes, 0)?;
        file.set_len(bytes.len() as u64)?;
        file.sync_all()
    };
    let Err(error) = fill(bytes) else { return Ok(()) };
    if fill(&old).is_ok() {
        return Err(error);
    }
    let (_, kept) = copy.keep()?;
    Err(io::Error::other(format!("what it held is kept in {}: {error}", kept.display())))
}

/// Where branchwise keeps the user's work between runs.
pub fn state_folder() -> PathBuf {
    dirs::state_dir().or_else(dirs::data_local_dir).unwrap_or_else(std::env::temp_dir).join("branchwise")
}

fn set_aside_file(prefix: &str) -> io::Result<NamedTempFile> {
    let folder = state_folder().join("set-aside");
    make_private_folder(&folder)?;
    tempfile::Builder::new().prefix(prefix).suffix(".txt").tempfile_in(folder)
}

/// Keeps the text of an edit in a file of its own, which nothing removes.
pub fn set_aside(text: &str) -> io::Result<PathBuf> {
    let (mut file, path) = set_aside_file("edit-")?.keep()?;
    file.write_all(&to_bytes(text))?;
    Ok(path)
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
