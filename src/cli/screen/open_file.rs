//! All that the screen's loop holds for one input. Opening another replaces it whole.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::journal::Journal;
use super::saves::Saves;
use super::watch::Watch;
use crate::project::FileStamp;
use crate::text::Source;

pub struct OpenFile {
    /// The file that the input or the session came from.
    pub path: PathBuf,
    pub journal: Journal,
    /// None for a session, or a pipe.
    pub watch: Option<Watch>,
    /// The user's own headers, by the paths that are shown.
    pub header_watches: BTreeMap<String, Watch>,
    /// A new text that waits until the input may be swapped.
    pub loaded: Option<Source>,
    /// The file has changed, but its new text is not on the screen.
    pub is_behind: bool,
    pub saves: Saves,
    pub writing: Writing,
    /// What has been written for this input, by path. A file that is still so is replaced without asking.
    pub outputs: BTreeMap<PathBuf, FileStamp>,
}

/// Whether a compile is on its way to a file.
#[derive(Clone, Copy, PartialEq)]
pub enum Writing {
    No,
    Yes,
    ThenQuit,
}

impl OpenFile {
    pub fn new(path: PathBuf, journal: Journal, watch: Option<Watch>) -> Self {
        Self {
            path,
            journal,
            watch,
            header_watches: BTreeMap::new(),
            loaded: None,
            is_behind: false,
            saves: Saves::default(),
            writing: Writing::No,
            outputs: BTreeMap::new(),
        }
    }
}
