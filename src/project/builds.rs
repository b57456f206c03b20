//! The folders in the cache where the user's projects are built.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use xxhash_rust::xxh3::xxh3_64;

use super::ownership::builds_folder;
use super::{failure, make_private_folder};
use crate::text::Diagnostic;

/// For all of them together. One that is in use stays, whatever its size.
const MOST_BYTES: u64 = 8 << 30;

/// Every run that uses a home holds this file, and its date says when the last did.
const IN_USE: &str = "in-use";

/// Where one project is built, and what has been made from that build is kept.
#[derive(Clone, Debug)]
pub struct BuildHome {
    pub folder: PathBuf,
    _in_use: Arc<File>,
}

impl BuildHome {
    /// `identity` tells this build from others.
    pub(super) fn open(identity: &[u8]) -> Result<Self, Diagnostic> {
        let folder = builds_folder().join(format!("{:016x}", xxh3_64(identity)));
        let open = || {
            make_private_folder(&builds_folder())?;
            make_private_folder(&folder)?;
            let in_use = File::create(folder.join(IN_USE))?;
            in_use.lock_shared()?;
            in_use.set_modified(SystemTime::now())?;
            Ok(Self { folder: folder.canonicalize()?, _in_use: in_use.into() })
        };
        open().map_err(|error| failure(&folder, "build here", &error))
    }

    /// Keeps other runs from building here, until the result is dropped.
    pub fn take_turn(&self) -> Result<File, Diagnostic> {
        let take = || File::create(self.folder.join("lock")).and_then(|turn| turn.lock().map(|()| turn));
        take().map_err(|error| failure(&self.folder, "build here", &error))
    }

    /// A folder that `make` fills once for each `version` of `name`. Earlier versions go.
    pub fn kept(
        &self,
        name: &str,
        version: &str,
        make: impl FnOnce(&Path) -> Result<(), Diagnostic>,
    ) -> Result<PathBuf, Diagnostic> {
        let versions = self.folder.join("kept").join(format!("{:016x}", xxh3_64(name.as_bytes())));
        let folder = versions.join(format!("{:016x}", xxh3_64(version.as_bytes())));
        if folder.exists() {
            return Ok(folder);
        }
        let unwritable = |error| failure(&versions, "keep the cache here", &error);
        fs::create_dir_all(self.folder.join("kept")).map_err(unwritable)?;
        let turn = File::create(versions.with_extension("lock")).map_err(unwritable)?;
        turn.lock().map_err(unwritable)?;
        if !folder.exists() {
            let draft = versions.join("draft");
            remove_folder(&versions).and_then(|()| fs::create_dir_all(&draft)).map_err(unwritable)?;
            make(&draft)?;
            fs::rename(&draft, &folder).map_err(unwritable)?;
        }
        Ok(folder)
    }
}

/// It is no error if it is not there.
pub(super) fn remove_folder(folder: &Path) -> io::Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}

/// Removes the builds that were used longest ago, until the rest fit.
pub(super) fn trim_builds() -> Result<(), Diagnostic> {
    trim(&builds_folder(), MOST_BYTES).map_err(|error| failure(&builds_folder(), "make room here", &error))
}

fn trim(folder: &Path, most_bytes: u64) -> io::Result<()> {
    let mut homes = Vec::new();
    for entry in fs::read_dir(folder)? {
        let home = entry?.path();
        // Another run may change a home at any moment.
        let files = walkdir::WalkDir::new(&home).into_iter().flatten().filter(|file| file.file_type().is_file());
        let bytes: u64 = files.flat_map(|file| file.metadata()).map(|about| about.len()).sum();
        homes.push((fs::metadata(home.join(IN_USE)).and_then(|about| about.modified()).ok(), bytes, home));
    }
    homes.sort();
    let mut total: u64 = homes.iter().map(|(_, bytes, _)| bytes).sum();
    for (_, bytes, home) in homes {
        if total <= most_bytes {
            break;
        }
        let in_use = File::options().create(true).append(true).open(home.join(IN_USE))?;
        if in_use.try_lock().is_ok() {
            remove_folder(&home)?;
            total -= bytes;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_builds_used_longest_ago_go_first_and_one_in_use_stays() {
        let folder = tempfile::tempdir().unwrap();
        let mut held = Vec::new();
        for (name, age) in [("new", 1), ("held", 40), ("oldest", 30), ("old", 20)] {
            fs::create_dir(folder.path().join(name)).unwrap();
            fs::write(folder.path().join(name).join("program"), [0; 100]).unwrap();
            let in_use = File::create(folder.path().join(name).join(IN_USE)).unwrap();
            in_use.set_modified(SystemTime::now() - Duration::from_secs(age)).unwrap();
            if name == "held" {
                in_use.lock_shared().unwrap();
                held.push(in_use);
            }
        }
        trim(folder.path(), 350).unwrap();
        let mut left: Vec<_> = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().file_name()).collect();
        left.sort();
        assert_eq!(left, ["held", "new", "old"]);
    }
}
