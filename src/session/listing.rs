//! The list of decisions: what flipped, what a filter lets through, and the overview's groups.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use crate::engine::{Choice, Ruling};
use crate::model::{Cause, Pass, Verdict};

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub ruling: Ruling,
    /// The last change of settings or code changed its verdict.
    pub flipped: bool,
}

impl Entry {
    /// The words that a filter finds it by.
    pub fn tags(&self) -> impl Iterator<Item = &'static str> {
        let decision = &self.ruling.decision;
        let own = [decision.verdict.word(), decision.cause.word, decision.pass.name, "all"];
        own.into_iter().chain(self.flipped.then_some("flipped")).chain(self.ruling.choice.map(Choice::word))
    }
}

/// Holds each of a function's entries against the same decision in `before`.
pub fn mark_flips(entries: &mut [Entry], before: &[Entry]) {
    fn key(entry: &Entry) -> (&'static str, &str) {
        (entry.ruling.decision.pass.name, &entry.ruling.decision.site)
    }
    let by_key = LazyCell::new(|| before.iter().map(|old| (key(old), old)).collect::<FxHashMap<_, _>>());
    for (at, entry) in entries.iter_mut().enumerate() {
        // A knob mostly leaves each decision in its place.
        let old = before.get(at).filter(|old| key(old) == key(entry)).or_else(|| by_key.get(&key(entry)).copied());
        entry.flipped = old.is_some_and(|old| old.ruling.decision.verdict != entry.ruling.decision.verdict);
    }
}

/// The decisions of one pass that have one verdict for one cause.
pub struct Group {
    pub pass: &'static Pass,
    pub verdict: Verdict,
    pub cause: &'static Cause,
    /// Indices of entries, the nearest miss first.
    pub members: Vec<usize>,
}

/// Groups with near misses come first, then the largest.
pub fn groups(entries: &[Entry], listed: &[usize]) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for &at in listed {
        let decision = &entries[at].ruling.decision;
        let (pass, verdict, cause) = (decision.pass, decision.verdict, decision.cause);
        match groups.iter_mut().find(|group| (group.verdict, group.cause, group.pass) == (verdict, cause, pass)) {
            Some(group) => group.members.push(at),
            None => groups.push(Group { pass, verdict, cause, members: vec![at] }),
        }
    }
    let excess = |at: &usize| entries[*at].ruling.decision.excess.unwrap_or(u64::MAX);
    groups.iter_mut().for_each(|group| group.members.sort_by_key(excess));
    groups.sort_by_key(|group| (excess(&group.members[0]), std::cmp::Reverse(group.members.len())));
    groups
}
