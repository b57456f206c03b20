//! Every decision in scope. Each function's are shared between copies, so that a large file's are never copied.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::engine::{Choice, DecisionResult, Scenario};
use crate::model::Site;
use crate::text::Diagnostic;

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub result: DecisionResult,
    /// The last change of settings or code changed its verdict.
    pub flipped: bool,
}

#[derive(Clone, PartialEq)]
struct FunctionDecisions {
    function: usize,
    entries: Arc<Vec<Entry>>,
    flipped: usize,
}

#[derive(Clone, Default, PartialEq)]
pub struct DecisionList {
    /// For each function in scope.
    functions: Vec<FunctionDecisions>,
    /// For each of those, the index after its last entry.
    ends: Vec<usize>,
}

impl Entry {
    /// The words that a filter finds it by.
    pub fn tags(&self) -> impl Iterator<Item = &'static str> {
        let decision = &self.result.decision;
        let flipped = if self.flipped { Some("flipped") } else { None };
        let always = [decision.verdict.word(), decision.cause.word, decision.pass.name, "all"];
        always.into_iter().chain(flipped).chain(self.result.choice.map(Choice::word))
    }

    fn key(&self) -> (&'static str, &Site) {
        (self.result.decision.pass.name, &self.result.decision.site)
    }
}

/// The decisions of one function, each held against the same decision in `before`.
pub fn decide_function(scenario: &Scenario, function: usize, before: &[Entry]) -> Result<Vec<Entry>, Diagnostic> {
    let entry = |result: &DecisionResult| Entry { result: result.clone(), flipped: false };
    let mut entries = scenario.document.look(function, &scenario.settings, &scenario.choices, entry)?;
    entries.retain(|entry| scenario.scope.shows(&entry.result));
    let by_key = LazyCell::new(|| before.iter().map(|old| (old.key(), old)).collect::<FxHashMap<_, _>>());
    for (at, entry) in entries.iter_mut().enumerate() {
        // A knob mostly leaves each decision in its place.
        let old = before.get(at).filter(|old| old.key() == entry.key()).or_else(|| by_key.get(&entry.key()).copied());
        entry.flipped = old.is_some_and(|old| old.result.decision.verdict != entry.result.decision.verdict);
    }
    Ok(entries)
}

impl FunctionDecisions {
    fn new(function: usize, entries: Vec<Entry>) -> Self {
        Self { function, flipped: entries.iter().filter(|entry| entry.flipped).count(), entries: entries.into() }
    }
}

impl std::ops::Index<usize> for DecisionList {
    type Output = Entry;

    fn index(&self, at: usize) -> &Entry {
        let position = self.ends.partition_point(|&end| end <= at);
        &self.functions[position].entries[at - self.start(position)]
    }
}

impl DecisionList {
    /// `before` gives the entries that a function of the scenario had.
    pub fn decide<'b>(
        scenario: &Scenario,
        before: impl Fn(usize) -> Result<Cow<'b, [Entry]>, Diagnostic> + Sync,
    ) -> Result<Self, Diagnostic> {
        let decide = |function: usize| {
            let entries = decide_function(scenario, function, &before(function)?)?;
            Ok(vec![FunctionDecisions::new(function, entries)])
        };
        let in_scope = scenario.scope.functions(&scenario.document)?;
        scenario.document.for_each_function(&in_scope, decide).map(Self::new)
    }

    /// After a choice, which reaches no further than its own function. What had flipped stays so.
    pub fn with_choice_in(&self, function: usize, scenario: &Scenario) -> Result<Self, Diagnostic> {
        let mut functions = self.functions.clone();
        if let Some(position) = self.find(function) {
            let stale = &self.functions[position].entries;
            let mut fresh = decide_function(scenario, function, stale)?;
            for (new, old) in fresh.iter_mut().zip(stale.iter()) {
                new.flipped |= old.flipped && new.result.decision == old.result.decision;
            }
            functions[position] = FunctionDecisions::new(function, fresh);
        }
        Ok(Self::new(functions))
    }

    fn new(functions: Vec<FunctionDecisions>) -> Self {
        let add = |end: &mut usize, decisions: &FunctionDecisions| {
            *end += decisions.entries.len();
            Some(*end)
        };
        Self { ends: functions.iter().scan(0, add).collect(), functions }
    }

    fn start(&self, position: usize) -> usize {
        position.checked_sub(1).map_or(0, |before| self.ends[before])
    }

    pub fn len(&self) -> usize {
        self.start(self.functions.len())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Entry> {
        self.functions.iter().flat_map(|decisions| decisions.entries.iter())
    }

    /// Each function's entries, after the index of the first. A thread takes many functions at a time.
    pub fn par_functions(&self) -> impl ParallelIterator<Item = (usize, &[Entry])> {
        let functions = self.functions.par_iter().enumerate().with_min_len(self.functions.len() / 8);
        functions.map(|(position, decisions)| (self.start(position), &decisions.entries[..]))
    }

    pub fn flipped(&self) -> usize {
        self.functions.iter().map(|decisions| decisions.flipped).sum()
    }

    /// Each function that has entries, with their indices.
    pub fn by_function(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        let all = self.functions.iter().enumerate().map(|(at, it)| (it.function, self.start(at)..self.ends[at]));
        all.filter(|(_, indices)| !indices.is_empty())
    }

    fn find(&self, function: usize) -> Option<usize> {
        self.functions.binary_search_by_key(&function, |decisions| decisions.function).ok()
    }

    /// A function's entries, after the index of the first.
    pub fn of(&self, function: usize) -> (usize, &[Entry]) {
        self.find(function).map_or((0, &[]), |at| (self.start(at), &self.functions[at].entries))
    }
}
