//! A place in the user's source.

use std::fmt;
use std::path::Path;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::BranchId;

/// Columns from here on are tags: no source is so wide, and LLVM keeps 16 bits.
pub const FIRST_TAG: u32 = 1 << 15;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Location {
    pub path: String,
    pub line: u32,
    /// 0 where only the line is known.
    pub column: u32,
}

impl Location {
    /// From `PATH:LINE:COLUMN`.
    pub fn parse(text: &str) -> Option<Self> {
        let (rest, column) = text.rsplit_once(':')?;
        let (path, line) = rest.rsplit_once(':')?;
        Some(Self { path: path.into(), line: line.parse().ok()?, column: column.trim().parse().ok()? })
    }

    pub fn has_line_of(&self, other: &Self) -> bool {
        self.line == other.line && self.path == other.path
    }

    /// Whether this may be in the file at `path`. A compiler's log gives a file's name without its folder.
    pub fn may_be_in(&self, path: &str) -> bool {
        let one = Path::new(self.path.trim_start_matches("./"));
        let other = Path::new(path.trim_start_matches("./"));
        one.ends_with(other) || other.ends_with(one)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.path, self.line)?;
        if self.column > 0 {
            write!(out, ":{}", self.column)?;
        }
        Ok(())
    }
}

/// Finds a branch by the location that its instructions carry through the compiler.
#[derive(Default)]
pub struct Places(FxHashMap<(u32, u32), Vec<(String, BranchId)>>);

impl Places {
    pub fn insert(&mut self, place: &Location, branch: BranchId) {
        self.0.entry((place.line, place.column)).or_default().push((place.path.clone(), branch));
    }

    pub fn branch_at(&self, place: &Location) -> Option<BranchId> {
        let candidates = self.0.get(&(place.line, place.column))?;
        // A tag is unique on its line, across all files.
        let exact = candidates.iter().find(|(path, _)| place.column >= FIRST_TAG || *path == place.path);
        let (_, branch) = exact.or_else(|| candidates.iter().find(|(path, _)| place.may_be_in(path)))?;
        Some(*branch)
    }
}
