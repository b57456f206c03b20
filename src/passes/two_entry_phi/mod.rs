//! Turning a short if/else into selects.
//!
//! Both arms move above the branch, and each PHI of the join becomes a select. LLVM starts from the
//! PHIs' values and walks their operands, charging each instruction of the arms to a budget. One
//! instruction may cost any amount, if it is the first.
//!
//! Mirrors `foldTwoEntryPHINode`, and the end of `hoistCommonCodeFromSuccessors`. Checked against `opt` 9 to 22.

mod alike_arms;
mod fold;
mod walk;

use super::simplifycfg::causes as cause;
use super::simplifycfg::knobs::{
    HOIST_COMMON, KEEP_LOOPS, MOST_COST, PHI_THRESHOLD, PREDICTABLE, SINK_COMMON, Tunable, WEIGHTS,
};
use crate::model::{Form, Knob, KnobKind, Model, NEWEST_RELEASE, Pass, Value};
pub use alike_arms::AlikeArms;
pub use fold::Fold;

pub static PASS: Pass = Pass {
    name: "two-entry-phi",
    runs_in: "simplifycfg",
    summary: "turns a short if/else into selects",
    rewritten: "select",
    finds: Form::Branch,
    leaves: Some(Form::Select),
    models: &[
        Model::shipped("two-budgets", 9, 9, "a budget of 2 for each PHI entry"),
        Model::shipped("one-budget", 10, 12, "D67318: one budget of 4 for both arms"),
        Model::shipped("predictable", 13, 18, "as one-budget, and a predictable branch stays"),
        Model::shipped("unpredictable-bonus", 19, 20, "as predictable, and !unpredictable can raise the budget"),
        Model::shipped("overflow-pair", 21, NEWEST_RELEASE, "as unpredictable-bonus, and an overflow check costs 1"),
    ],
    knobs: &[
        &BUDGET.0,
        &PHI_THRESHOLD.0,
        &ONE_EXPENSIVE.0,
        &DEPTH.0,
        &PREDICTABLE.0,
        &WEIGHTS,
        &UNPREDICTABLES.0,
        &HOIST_COMMON.0,
        &SINK_COMMON.0,
        &KEEP_LOOPS.0,
    ],
    causes: &[
        &cause::COST,
        &cause::UNSAFE,
        &cause::PREDICTABLE,
        &cause::PHI_COUNT,
        &cause::DEPTH,
        &cause::BOOLEAN,
        &cause::LEFT_OVER,
        &cause::ADDRESS,
        &cause::HOISTING,
        &cause::CONSTANT,
        &cause::ATTRIBUTE,
        &cause::UNKNOWN_COST,
        &cause::UNKNOWN_WEIGHTS,
        &cause::UNMODELLED,
        &cause::COMPILER,
    ],
    absent: "",
};

static BUDGET: Tunable = Tunable(
    Knob::flag("two-entry-phi-node-folding-threshold", MOST_COST, 10, "the budget for both arms together"),
    Value::Count(4),
);

static ONE_EXPENSIVE: Tunable = Tunable(
    Knob::flag("speculate-one-expensive-inst", KnobKind::Switch, 9, "let the first instruction cost any amount"),
    Value::Switch(true),
);

static DEPTH: Tunable = Tunable(
    Knob::flag("max-speculation-depth", KnobKind::Count { max: 500 }, 9, "how deep the walk over operands may go"),
    Value::Count(10),
);

static UNPREDICTABLES: Tunable = Tunable(
    Knob::flag(
        "speculate-unpredictables",
        KnobKind::Switch,
        19,
        "add the misprediction penalty to the budget of an !unpredictable branch",
    ),
    Value::Switch(false),
);
