//! Merging a branch that stands alone in its block into the branch before it.
//!
//! The first branch goes to the second or to a common target; the second goes there too, or on. One
//! branch on both conditions does the same. No cost is weighed, but from 18 a first branch that nearly
//! always goes to the common target is left to guard the second.
//!
//! Two branches that each guard a store to one address are merged too, if little else is in their arms.
//!
//! Mirrors `SimplifyCondBranchToCondBranch` and `mergeConditionalStores`. Checked against `opt` 9 to 22.

mod pair;
mod stores;

use super::simplifycfg::causes as cause;
use super::simplifycfg::knobs::{PHI_THRESHOLD, PREDICTABLE, Tunable, WEIGHTS};
use crate::model::{Form, Knob, KnobKind, Model, NEWEST_RELEASE, Pass, Value};
pub use pair::Pair;
pub use stores::Stores;

pub static PASS: Pass = Pass {
    name: "merge-branches",
    runs_in: "simplifycfg",
    summary: "merges a branch that stands alone in its block into the one before",
    rewritten: "merged",
    finds: Form::Branch,
    leaves: Some(Form::Branch),
    models: &[
        Model::shipped("no-guard", 9, 17, "any weights"),
        Model {
            name: "pr69375-draft",
            summary: "the draft of PR 69375: weights over a ratio of 10000 keep both",
            releases: 17..=18,
            draft: true,
        },
        Model::shipped("likely-guard", 18, NEWEST_RELEASE, "a first branch that likely skips the second stays"),
    ],
    knobs: &[&PREDICTABLE.0, &WEIGHTS, &RATIO.0, &PHI_THRESHOLD.0],
    causes: &[
        &cause::EMPTY,
        &cause::NOT_EMPTY,
        &cause::PREDICTABLE,
        &cause::PHI_COUNT,
        &cause::SWITCH,
        &cause::UNDEFINED,
        &cause::STORES,
    ],
    absent: "",
};

static RATIO: Tunable = Tunable(
    Knob::new(
        "simplifycfg-cbranch-to-cbranch-weight-ratio",
        KnobKind::Count { max: u32::MAX },
        "the draft's largest ratio of the common edge's weight to the other's",
    ),
    Value::Count(10_000),
);
