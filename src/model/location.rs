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

    /// A file of Rust's library is named from its crate on, since the rest is only the release's hash.
    pub fn short_path(&self) -> &str {
        let in_library = self.path.strip_prefix("/rustc/").and_then(|rest| rest.split_once("/library/"));
        in_library.map_or(&self.path, |(_, rest)| rest)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_paths_of_rusts_library_are_shortened() {
        let short = |path: &str| Location { path: path.into(), line: 1, column: 1 }.short_path().to_string();
        assert_eq!(short("/rustc/59807616e/library/core/src/cmp.rs"), "core/src/cmp.rs");
        assert_eq!(short("/opt/library/a.c"), "/opt/library/a.c");
    }
}
