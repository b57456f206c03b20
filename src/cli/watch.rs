//! Noticing that the input has changed on disk. It polls, as a watch goes deaf after a save by rename.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::files;
use crate::text::{Diagnostic, Source};

pub const INTERVAL: Duration = Duration::from_millis(400);

type Stamp = Option<(SystemTime, u64)>;

pub struct Watch {
    path: PathBuf,
    read: Stamp,
    /// A file is read only once it has stood still for an interval, so not while it is being written.
    seen: Stamp,
}

fn stamp(path: &Path) -> Stamp {
    let about = std::fs::metadata(path).ok().filter(|about| about.is_file())?;
    Some((about.modified().ok()?, about.len()))
}

impl Watch {
    /// None for a pipe.
    pub fn new(path: &Path) -> Option<Self> {
        let now = Some(stamp(path).filter(|_| path != Path::new("-"))?);
        Some(Self { path: path.into(), read: now, seen: now })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn identity(&self) -> Vec<u8> {
        self.path.canonicalize().unwrap_or_else(|_| self.path.clone()).into_os_string().into_encoded_bytes()
    }

    pub fn changed(&mut self) -> Option<Result<Source, Diagnostic>> {
        let now = stamp(&self.path);
        let has_settled = std::mem::replace(&mut self.seen, now) == now;
        (now.is_some() && has_settled && std::mem::replace(&mut self.read, now) != now).then(|| files::read(&self.path))
    }

    /// Takes the file as it stands for known, after we have written it ourselves.
    pub fn accept(&mut self) {
        self.read = stamp(&self.path);
    }
}
