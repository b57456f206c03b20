//! A type for each kind of identity, so that one cannot stand in for another.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::Pass;

/// `PASS:FUNCTION:SITE`. Users type these and sessions store them, so the spelling never changes.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct DecisionId(String);

/// A stage's place in a whole compile. An input of one stage has only the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StageId(pub u32);

/// A source branch's place in its file's catalogue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BranchId(pub u32);

impl DecisionId {
    pub fn new(pass: &Pass, function: &str, site: &str) -> Self {
        Self([pass.name, function, site].join(":"))
    }

    /// The functions that it may lie in, the shortest name first. Names and sites may both hold colons.
    pub fn possible_functions(&self) -> impl DoubleEndedIterator<Item = &str> {
        let (_, rest) = self.split_once(':').unwrap_or_default();
        rest.match_indices(':').map(move |(end, _)| &rest[..end])
    }
}

impl From<&str> for DecisionId {
    fn from(typed: &str) -> Self {
        Self(typed.into())
    }
}

impl Deref for DecisionId {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for DecisionId {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for DecisionId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl StageId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl BranchId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}
