//! A pass's description of itself.

use std::ops::RangeInclusive;

use super::{Form, Knob, Release};

/// One kind of rewrite.
#[derive(Debug)]
pub struct Pass {
    /// As in ids and `--pass`.
    pub name: &'static str,
    /// The pass of LLVM's that makes this rewrite, as its command line names it.
    pub runs_in: &'static str,
    /// What it does, as a short phrase.
    pub summary: &'static str,
    /// One word for a site that is rewritten, such as "removed".
    pub rewritten: &'static str,
    /// The form of what it judges.
    pub finds: Form,
    /// What stands in place of the branch after the rewrite; None for a pass that is not about one branch.
    pub leaves: Option<Form>,
    /// Oldest first. Names are unique across all passes.
    pub models: &'static [Model],
    pub knobs: &'static [&'static Knob],
    pub causes: &'static [&'static Cause],
    /// Completes "LLVM N ...", for a release that no shipped model covers.
    pub absent: &'static str,
}

/// What decided a verdict, for grouping.
#[derive(Debug, PartialEq, Eq)]
pub struct Cause {
    /// Short and stable: it is part of the JSON.
    pub word: &'static str,
    /// A phrase that fits every decision with this cause.
    pub meaning: &'static str,
}

/// One generation of a pass's rule.
#[derive(Debug)]
pub struct Model {
    /// As in `--model`.
    pub name: &'static str,
    pub summary: &'static str,
    /// The releases that ship it; for a draft, those whose tables and other rules it borrows.
    pub releases: RangeInclusive<Release>,
    /// Never shipped, so that no compiler can confirm it.
    pub draft: bool,
}

impl Model {
    pub const fn shipped(name: &'static str, first: Release, last: Release, summary: &'static str) -> Self {
        Self { name, summary, releases: first..=last, draft: false }
    }
}

impl Pass {
    pub fn shipped_in(&self, release: Release) -> Option<&'static Model> {
        self.models.iter().find(|model| !model.draft && model.releases.contains(&release))
    }
}

impl PartialEq for Pass {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}
