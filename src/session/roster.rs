//! The list of a source file's branches: its order, what a filter lets through, and what a knob has flipped.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Stepper, World};
use crate::compile::{Divergence, Landmark};
use crate::engine::{Choices, Document, Ruling};
use crate::model::{BranchId, Settings, Verdict};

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

pub struct Roster {
    /// Positions in the atlas. A function's branches stand together, where its first would.
    pub order: Vec<usize>,
    /// Those that some pass would now treat otherwise than the real compile does.
    pub flipped: BTreeSet<BranchId>,
}

/// Which pass rewrites which branch.
pub(super) type Rewrites = BTreeSet<(BranchId, &'static str)>;

fn rewrite_in(ruling: &Ruling) -> Option<(BranchId, &'static str)> {
    let decision = &ruling.decision;
    Some((decision.branch()?, decision.pass.name)).filter(|_| decision.verdict == Verdict::Rewrite)
}

/// None where the stages cannot be judged, which opening them reports.
fn rewrites_under(document: &Document, settings: &Settings, world: &World) -> Option<Rewrites> {
    let rulings = document.rulings(&document.all_functions(), settings, &Choices::default()).ok()?;
    Some(rulings.iter().filter(|ruling| world.scope.shows(ruling)).filter_map(rewrite_in).collect())
}

impl Roster {
    pub fn has_tag(&self, branch: &Landmark, tag: &str) -> bool {
        match tag {
            "in-loop" => branch.depth > 0,
            "added" => branch.is_added(),
            "flipped" => self.flipped.contains(&branch.id),
            _ => branch.form.plain_word() == tag || branch.divergence.map(Divergence::word) == Some(tag),
        }
    }
}

impl Stepper {
    pub fn roster(&self) -> &Roster {
        self.trail.roster.get_or_init(|| Arc::new(self.new_roster()))
    }

    fn new_roster(&self) -> Roster {
        let branches = self.atlas().map_or(&[][..], |atlas| &atlas.branches);
        let mut roster = Roster { order: Vec::new(), flipped: self.flipped_branches() };
        let is_listed = |&at: &usize| {
            Some(at) == self.trail.branch || self.trail.filter.is_none_or(|tag| roster.has_tag(&branches[at], tag))
        };
        let mut order: Vec<_> = (0..branches.len()).filter(is_listed).collect();
        match self.trail.sort {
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
        roster.order = order;
        roster
    }

    fn flipped_branches(&self) -> BTreeSet<BranchId> {
        let Some(real) = self.world.as_compiled().filter(|_| self.world.is_what_if()) else { return BTreeSet::new() };
        let before = self.real_rewrites.get_or_init(|| rewrites_under(self.document(), &real, &self.world));
        let Some(before) = before else { return BTreeSet::new() };
        let now: Rewrites = self.entries.iter().filter_map(|entry| rewrite_in(&entry.ruling)).collect();
        now.symmetric_difference(before).map(|&(branch, _)| branch).collect()
    }
}
