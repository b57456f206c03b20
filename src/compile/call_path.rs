//! The calls that have brought a branch into a function so far, by which its copies are told apart in a log.

use serde::{Deserialize, Serialize};

use crate::model::Location;

/// The line and column of each, innermost first. A log names a file without its folder.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct CallPath(Vec<(u32, u32)>);

impl CallPath {
    fn new(mut calls: Vec<(u32, u32)>) -> Self {
        calls.dedup();
        calls.retain(|(line, _)| *line > 0);
        Self(calls)
    }

    pub fn of(calls: &[Location]) -> Self {
        Self::new(calls.iter().map(|call| (call.line, call.column)).collect())
    }

    /// From a line that ends in a comment such as `; a.c:3:7 @[ a.c:9:2 ]`.
    pub fn in_comment(line: &str) -> Self {
        let comment = line.rsplit_once("; ").map_or("", |(_, comment)| comment);
        let calls = comment.split(" @[ ").skip(1).filter_map(|call| Location::parse(call.trim_end_matches([' ', ']'])));
        Self::new(calls.map(|call| (call.line, call.column)).collect())
    }

    pub fn depth(&self) -> usize {
        self.0.len()
    }

    /// Whether one may be the other at an earlier time. A path that is not known may be any.
    pub fn may_become(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(one, other)| one == other)
    }

    /// How many of the outermost calls are the same.
    pub fn shared_callers(&self, other: &Self) -> usize {
        self.0.iter().rev().zip(other.0.iter().rev()).take_while(|(one, other)| one == other).count()
    }
}
