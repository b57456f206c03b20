//! A type for each kind of identity, so that one cannot stand in for another.

use std::fmt;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::Pass;

/// `PASS:FUNCTION:SITE`. Users type these and sessions store them, so the spelling never changes. It is kept as it is
/// spelt, since a function's name may hold colons, and only a document can say where one ends.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct DecisionId(String);

/// Where in its function a decision is taken. It is spelt `NAME@RUN+REPEAT`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Site {
    /// Such as the label of a block.
    pub name: CompactString,
    /// In a whole compile: which run of SimplifyCFG it is in, counted from 1.
    pub run: Option<u32>,
    /// How often the same place has been rewritten before. What a rewrite leaves is a new candidate.
    pub repeat: u32,
}

/// A stage's place in a whole compile. An input of one stage has only the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StageId(pub u32);

/// A source branch's place in its file's survey.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BranchId(pub u32);

impl DecisionId {
    pub fn new(pass: &Pass, function: &str, site: &Site) -> Self {
        Self(format!("{}:{function}:{site}", pass.name))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_of(&self, pass: &Pass) -> bool {
        self.0.split(':').next() == Some(pass.name)
    }

    /// The run of its site, if it is in a whole compile.
    pub fn run(&self) -> Option<u32> {
        let (_, after_name) = self.0.rsplit_once('@')?;
        after_name.split('+').next()?.parse().ok()
    }

    /// A quick test, which is false only where its site has another name.
    pub fn may_be_at(&self, site_name: &str) -> bool {
        self.0.contains(site_name)
    }

    /// The functions that it may lie in, the shortest name first. Names and sites may both hold colons.
    pub fn possible_functions(&self) -> impl DoubleEndedIterator<Item = &str> {
        let (_, rest) = self.0.split_once(':').unwrap_or_default();
        rest.match_indices(':').map(move |(end, _)| &rest[..end])
    }
}

impl From<&str> for DecisionId {
    fn from(typed: &str) -> Self {
        Self(typed.into())
    }
}

impl From<CompactString> for Site {
    fn from(name: CompactString) -> Self {
        Self { name, run: None, repeat: 0 }
    }
}

impl From<&str> for Site {
    fn from(name: &str) -> Self {
        CompactString::from(name).into()
    }
}

impl fmt::Display for Site {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.name)?;
        if let Some(run) = self.run {
            write!(out, "@{run}")?;
        }
        if self.repeat > 0 {
            write!(out, "+{}", self.repeat)?;
        }
        Ok(())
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
