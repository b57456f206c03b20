//! Reading the user's files.

use std::fs::{self, DirBuilder, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::text::{Diagnostic, MAX_FILE_BYTES, Source};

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

/// Whether two paths lead to one file, by any kind of link. `-` stands for what is on standard input.
pub fn is_same(one: &Path, other: &Path) -> bool {
    let open = |path: &Path| if path == Path::new("-") { Handle::stdin() } else { Handle::from_path(path) };
    // Opening a pipe would wait for its other end.
    let is_file = |path: &Path| path == Path::new("-") || path.is_file();
    is_file(one) && is_file(other) && open(one).is_ok_and(|one| open(other).is_ok_and(|other| one == other))
}

/// An absolute path, spelt from the working folder if it lies there.
pub fn shown(path: &Path) -> PathBuf {
    let real = path.canonicalize().unwrap_or_else(|_| path.into());
    let here = Path::new(".").canonicalize().ok().filter(|here| here.parent().is_some());
    here.and_then(|here| Some(real.strip_prefix(here).ok()?.into())).unwrap_or(real)
}

/// Makes a folder that only its owner can enter. One that is there already is closed to others.
pub fn make_private_folder(folder: &Path) -> io::Result<()> {
    const OWNER_ONLY: u32 = 0o700;
    DirBuilder::new().recursive(true).mode(OWNER_ONLY).create(folder)?;
    fs::set_permissions(folder, Permissions::from_mode(OWNER_ONLY))
}

/// Changes whenever a file is written or replaced, even by one of the same size whose date is set back.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct FileStamp {
    inode: u64,
    length: u64,
    changed: (i64, i64),
}

impl FileStamp {
    /// Empty for a file that is not there.
    pub fn version_of(path: &Path) -> String {
        // Cargo links a fresh program into place again, which changes no date but that of its inode.
        let version =
            |about: fs::Metadata| format!("{} {} {} {}", about.ino(), about.len(), about.mtime(), about.mtime_nsec());
        fs::metadata(path).map(version).unwrap_or_default()
    }

    pub fn of(about: &fs::Metadata) -> Self {
        Self { inode: about.ino(), length: about.len(), changed: (about.ctime(), about.ctime_nsec()) }
    }
}
