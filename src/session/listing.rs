//! The list of decisions: what flipped, what a filter lets through, and the overview's groups.

use std::cell::LazyCell;
use std::ptr;

use rustc_hash::FxHashMap;

use super::Entries;
use crate::engine::{Choice, Ruling};
use crate::model::{Cause, Decision, Pass, Verdict};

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

/// Groups with near misses come first, then the largest. `listed` is sorted.
pub fn groups(entries: &Entries, listed: &[usize]) -> Vec<Group> {
    let (mut found, mut listed) = (Vec::<(&Decision, Vec<_>)>::new(), listed.iter().peekable());
    // Each pass and cause is one static, so comparing their words would only take longer.
    let kind = |decision: &Decision| (decision.verdict, ptr::from_ref(decision.cause), ptr::from_ref(decision.pass));
    for (at, entry) in entries.iter().enumerate().filter(|(at, _)| listed.next_if_eq(&at).is_some()) {
        let decision = &entry.ruling.decision;
        let member = (decision.excess.unwrap_or(u64::MAX), at);
        match found.iter_mut().find(|(first, _)| kind(first) == kind(decision)) {
            Some((_, members)) => members.push(member),
            None => found.push((decision, vec![member])),
        }
    }
    found.iter_mut().for_each(|(_, members)| members.sort_unstable());
    found.sort_by_key(|(_, members)| (members[0].0, std::cmp::Reverse(members.len())));
    let group = |(&Decision { pass, verdict, cause, .. }, members): (&Decision, Vec<(u64, usize)>)| Group {
        pass,
        verdict,
        cause,
        members: members.into_iter().map(|(_, at)| at).collect(),
    };
    found.into_iter().map(group).collect()
}
