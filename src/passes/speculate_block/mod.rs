//! Running a block of one instruction unconditionally.
//!
//! In a triangle, the arm's instruction moves above the branch, and each PHI that tells the two edges
//! apart gets a select. The join may have any number of other predecessors. The instruction may also
//! be a store to an address whose contents are known from just before the branch.
//!
//! Mirrors `speculativelyExecuteBB`. Checked against `opt` 9 to 22.

mod store;
mod triangle;

use super::simplifycfg::causes as cause;
use super::simplifycfg::knobs::{PHI_THRESHOLD, PREDICTABLE, WEIGHTS};
use crate::model::{Form, Model, NEWEST_RELEASE, Pass};
pub use triangle::Triangle;

pub static PASS: Pass = Pass {
    name: "speculate-block",
    runs_in: "simplifycfg",
    summary: "runs a block of one cheap instruction unconditionally",
    rewritten: "select",
    finds: Form::Branch,
    leaves: Some(Form::Select),
    models: &[
        Model::shipped("one-instruction", 9, 11, "one instruction that costs at most 2"),
        Model::shipped("priced-selects", 12, 12, "as one-instruction, and the selects cost at most 2"),
        Model::shipped("likely-skip", 13, 15, "as priced-selects, and a block that is likely skipped stays"),
        Model::shipped("unused-free", 16, NEWEST_RELEASE, "as likely-skip, and unused instructions do not count"),
    ],
    knobs: &[&PHI_THRESHOLD.0, &PREDICTABLE.0, &WEIGHTS],
    causes: &[&cause::COST, &cause::UNSAFE, &cause::PREDICTABLE, &cause::FLOAT_TEST, &cause::SIZE, &cause::NO_SELECT],
    absent: "",
};
