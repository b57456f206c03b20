//! The observer that applies the user's choices to a run and keeps one entry for each candidate.

use compact_str::{CompactString, format_compact};
use rustc_hash::FxHashMap;

use super::{Choice, Choices};
use crate::model::{Candidate, Decision, Observer, Verdict};

/// A decision, and what became of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Ruling {
    pub function: usize,
    pub decision: Decision,
    pub choice: Option<Choice>,
    pub performed: bool,
}

pub(super) fn id(function: &str, decision: &Decision) -> String {
    [decision.pass.name, function, &decision.site].join(":")
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Look,
    LastLook,
    Edits,
}

pub(super) struct Ledger<'a, T, F> {
    function: usize,
    function_key: &'a str,
    choices: &'a Choices,
    purpose: Purpose,
    detail: F,
    sites: FxHashMap<(&'static str, CompactString), Site>,
    /// Each after its stage and line.
    entries: Vec<((u32, u32), T)>,
}

#[derive(Default)]
struct Site {
    rewrites: u32,
    /// The entry of a refusal, which a later judgement of the same site replaces.
    refusal: Option<u32>,
}

impl<'a, T, F> Ledger<'a, T, F> {
    pub fn new(function: usize, function_key: &'a str, choices: &'a Choices, purpose: Purpose, detail: F) -> Self {
        Self { function, function_key, choices, purpose, detail, sites: FxHashMap::default(), entries: Vec::new() }
    }

    /// In the input's order.
    pub fn into_details(self) -> Vec<T> {
        let Self { mut entries, sites, .. } = self;
        drop(sites);
        entries.sort_by_key(|entry| entry.0);
        entries.into_iter().map(|entry| entry.1).collect()
    }
}

impl<T, F: FnMut(&Ruling, &dyn Candidate) -> T> Observer for Ledger<'_, T, F> {
    fn consider(&mut self, mut decision: Decision, candidate: &dyn Candidate) -> bool {
        let site = self.sites.entry((decision.pass.name, decision.site.clone())).or_default();
        if site.rewrites > 0 {
            // What a rewrite leaves of a site is a new candidate.
            decision.site = format_compact!("{}+{}", decision.site, site.rewrites);
        }
        let choice = self.choices.get(|| id(self.function_key, &decision));
        let performed = match choice {
            Some(Choice::Veto) => false,
            Some(Choice::Force) if decision.legal == Some(true) => true,
            _ => decision.verdict == Verdict::Rewrite,
        };
        let ruling = Ruling { function: self.function, decision, choice, performed };
        let entry = ((ruling.decision.stage, ruling.decision.line), (self.detail)(&ruling, candidate));
        let at = site.refusal.unwrap_or(self.entries.len() as u32);
        match self.entries.get_mut(at as usize) {
            Some(refusal) => *refusal = entry,
            None => self.entries.push(entry),
        }
        site.rewrites += u32::from(performed);
        site.refusal = (!performed).then_some(at);
        performed
    }

    fn forces(&self, decision: &Decision) -> bool {
        let id = || match self.sites.get(&(decision.pass.name, decision.site.clone())).map_or(0, |site| site.rewrites) {
            0 => id(self.function_key, decision),
            rewrites => format!("{}+{rewrites}", id(self.function_key, decision)),
        };
        decision.legal == Some(true) && self.choices.get(id) == Some(Choice::Force)
    }

    fn wants_edits(&self) -> bool {
        self.purpose == Purpose::Edits
    }

    fn will_return(&self) -> bool {
        self.purpose != Purpose::LastLook
    }
}
