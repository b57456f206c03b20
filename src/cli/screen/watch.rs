//! Noticing that the input has changed on disk. It polls, as a watch goes deaf after a save by rename.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::project::FileStamp;

pub const INTERVAL: Duration = Duration::from_millis(400);

/// None while there is no such file.
type Stamp = Option<FileStamp>;

pub struct Watch {
    path: PathBuf,
    read: Stamp,
    /// A file is read only once it has stood still for an interval, so not while it is being written.
    seen: Stamp,
    seen_at: Instant,
}

fn stamp(path: &Path) -> Stamp {
    let about = std::fs::metadata(path).ok().filter(|about| about.is_file())?;
    Some(FileStamp::of(&about))
}

impl Watch {
    /// None for a pipe.
    pub fn new(path: &Path) -> Option<Self> {
        if path == Path::new("-") {
            return None;
        }
        let now = Some(stamp(path)?);
        Some(Self { path: path.into(), read: now, seen: now, seen_at: Instant::now() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn identity(&self) -> Vec<u8> {
        self.path.canonicalize().unwrap_or_else(|_| self.path.clone()).into_os_string().into_encoded_bytes()
    }

    /// It may be asked at any rate.
    pub fn has_changed(&mut self, time: Instant) -> bool {
        if time < self.seen_at + INTERVAL {
            return false;
        }
        self.seen_at = time;
        let now = stamp(&self.path);
        let has_settled = self.seen == now;
        self.seen = now;
        if now.is_none() || !has_settled || self.read == now {
            return false;
        }
        self.read = now;
        true
    }

    /// Whether the file holds something that has not been read yet.
    pub fn is_ahead(&self) -> bool {
        stamp(&self.path).is_some_and(|now| Some(now) != self.read)
    }

    /// Takes the file as it stands for known, after we have written it ourselves.
    pub fn accept(&mut self) {
        self.read = stamp(&self.path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_read_only_once_it_has_stood_still_however_often_the_watch_is_asked() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let (mut watch, start) = (Watch::new(file.path()).unwrap(), Instant::now());
        let mut read = Vec::new();
        for tenths in 0..60 {
            if let Some((_, text)) = [(5, "a"), (15, "a half"), (25, "a whole")].iter().find(|(at, _)| *at == tenths) {
                std::fs::write(&file, text).unwrap();
            }
            if watch.has_changed(start + INTERVAL * tenths / 10) {
                read.push((tenths, std::fs::read_to_string(&file).unwrap()));
            }
        }
        assert_eq!(read, [(40, "a whole".into())]);
    }
}
