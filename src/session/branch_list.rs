//! The list of a source file's branches: its order, and what a filter lets through.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Session;
use crate::compile::{BranchSummary, Divergence};
use crate::model::BranchId;

pub const BRANCH_TAGS: [&str; 9] =
    ["jump", "select", "none", "unknown", "in-loop", "divergent", "uniform", "added", "flipped"];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Sort {
    /// Divergent before uniform, and then the deepest loop first.
    #[default]
    Weight,
    Line,
    Form,
    /// By the profile's counts.
    Heat,
}

impl Sort {
    pub const ALL: [Self; 4] = [Self::Weight, Self::Line, Self::Form, Self::Heat];

    pub fn word(self) -> &'static str {
        match self {
            Self::Weight => "loops",
            Self::Line => "line",
            Self::Form => "form",
            Self::Heat => "hottest",
        }
    }
}

pub fn has_tag(branch: &BranchSummary, tag: &str, flipped: &BTreeSet<BranchId>) -> bool {
    match tag {
        "in-loop" => branch.depth > 0,
        "added" => branch.is_added(),
        "flipped" => flipped.contains(&branch.id),
        _ => branch.form.plain_word() == tag || branch.divergence.map(Divergence::word) == Some(tag),
    }
}

impl Session {
    /// The positions in the branch table of the open branch and of those that the filter lets through.
    pub fn branch_list(&self, flipped: &BTreeSet<BranchId>) -> Vec<usize> {
        let branches = self.branch_table().map_or(&[][..], |branch_table| &branch_table.branches);
        let is_listed = |&at: &usize| {
            Some(at) == self.source_state.branch
                || self.source_state.filter.is_none_or(|tag| has_tag(&branches[at], tag, flipped))
        };
        let sorted = self.source_state.sorted.get_or_init(|| sorted(branches, self.source_state.sort).into());
        sorted.iter().copied().filter(is_listed).collect()
    }
}

/// A function's branches stand together, where its first would.
fn sorted(branches: &[BranchSummary], sort: Sort) -> Vec<usize> {
    let mut order: Vec<_> = (0..branches.len()).collect();
    match sort {
        Sort::Weight => order.sort_by_key(|&at| branches[at].rank()),
        Sort::Line => {}
        Sort::Form => order.sort_by_key(|&at| branches[at].form),
        Sort::Heat => order.sort_by_key(|&at| Reverse(branches[at].runs())),
    }
    let mut firsts = FxHashMap::default();
    for (place, &at) in order.iter().enumerate() {
        firsts.entry(&branches[at].function).or_insert(place);
    }
    order.sort_by_cached_key(|&at| firsts[&branches[at].function]);
    order
}
