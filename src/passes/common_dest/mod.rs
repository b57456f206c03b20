//! Folding a block that computes a condition into the branch before it.
//!
//! This is what `a && b` and `a || b` meet. The condition moves up, and one branch tests both. Any
//! other instruction of the block is a bonus instruction, which must be safe to move and is counted
//! once for each predecessor that would get a copy.
//!
//! Mirrors `foldBranchToCommonDest`. Checked against `opt` 9 to 22.

mod fold;
mod rewrite;

use super::simplifycfg::causes as cause;
use super::simplifycfg::knobs::{MOST_COST, PREDICTABLE, Tunable, WEIGHTS};
use crate::model::{Form, Knob, KnobKind, Model, NEWEST_RELEASE, Pass, Value};
pub use fold::Fold;

pub static PASS: Pass = Pass {
    name: "common-dest",
    runs_in: "simplifycfg",
    summary: "folds a block that computes a condition into the branch before it",
    rewritten: "merged",
    finds: Form::Branch,
    leaves: Some(Form::Branch),
    models: &[
        Model::shipped("one-use", 9, 11, "one bonus instruction, with one use, and the condition last"),
        Model::shipped("any-use", 12, 12, "one bonus instruction, used anywhere"),
        Model::shipped("guarded", 13, 13, "one bonus instruction, used locally, and a likely skip stays"),
        Model::shipped("free-bonus", 14, 20, "as guarded; free instructions do not count, and vectors may have two"),
        Model::shipped("trunc-condition", 21, NEWEST_RELEASE, "as free-bonus, and the condition may be a trunc"),
    ],
    knobs: &[&BONUS.0, &VECTOR_MULTIPLIER.0, &LOGIC_BUDGET.0, &PREDICTABLE.0, &WEIGHTS],
    causes: &[
        &cause::COST,
        &cause::UNSAFE,
        &cause::PREDICTABLE,
        &cause::CONDITION,
        &cause::PHI_CONFLICT,
        &cause::LIVE_OUT,
    ],
    absent: "",
};

static BONUS: Tunable = Tunable(
    Knob::flag("bonus-inst-threshold", MOST_COST, 9, "how many instructions besides the condition may move"),
    Value::Count(1),
);

static VECTOR_MULTIPLIER: Tunable = Tunable(
    Knob::flag(
        "simplifycfg-branch-fold-common-dest-vector-multiplier",
        KnobKind::Count { max: 1000 },
        14,
        "multiplies the threshold where vectors are used",
    ),
    Value::Count(2),
);

static LOGIC_BUDGET: Tunable = Tunable(
    Knob::flag(
        "simplifycfg-branch-fold-threshold",
        MOST_COST,
        12,
        "the budget for the logic that joins the conditions",
    ),
    Value::Count(2),
);
