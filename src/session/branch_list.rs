//! The list of a source file's branches: its order, and what a filter lets through.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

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

/// A function's branches stand together, where its first would.
pub(super) fn sorted(branches: &[BranchSummary], sort: Sort) -> Vec<usize> {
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
