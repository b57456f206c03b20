//! What the screen has written to the user's source files. Only that is undone on disk.

use std::collections::BTreeMap;

use crate::compile::RevisionKey;
use crate::text::Source;

/// For each file, the saves since another program last wrote it.
#[derive(Default)]
pub struct Saves(BTreeMap<String, Vec<Save>>);

/// A file's bytes before and after the screen went from one revision to another.
pub struct Save {
    pub keys: [RevisionKey; 2],
    pub bytes: [Vec<u8>; 2],
}

impl Saves {
    pub fn add(&mut self, path: &str, save: Save) {
        self.0.entry(path.into()).or_default().push(save);
    }

    pub fn forget(&mut self, path: &str) {
        self.0.remove(path);
    }

    /// The bytes that a file must hold, and those that it gets, for an undo or a redo from one revision to another.
    pub fn bytes_between(&self, path: &str, [from, to]: [RevisionKey; 2]) -> Option<[&[u8]; 2]> {
        self.0.get(path)?.iter().rev().find_map(|Save { keys, bytes: [before, after] }| match *keys {
            keys if keys == [from, to] => Some([before.as_slice(), after]),
            keys if keys == [to, from] => Some([after.as_slice(), before]),
            _ => None,
        })
    }

    /// Forgets the saves of a file that holds something other than the screen left there.
    pub fn note_contents(&mut self, path: &str, on_disk: &Source, on_screen: Option<&Source>) {
        if on_screen.is_none_or(|on_screen| !on_disk.has_text(on_screen.text())) {
            self.forget(path);
        }
    }
}
