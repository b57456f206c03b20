//! Early tail duplication: copying a small block onto the end of its predecessors, in SSA machine IR.
//!
//! A block qualifies if it does not fall through, is within a size limit, and holds nothing that may
//! not be copied. Each predecessor is then judged on its own. A block that only jumps is not copied:
//! its predecessors are sent past it. LLVM sweeps the function until nothing changes.
//!
//! Mirrors `TailDuplicator` before register allocation. Checked against `llc` 16 to 22.

mod candidate;
mod copy;
mod ending;
mod function;
mod judge;
mod print;
mod program;
mod registers;
mod ssa;

use crate::model::{Cause, Form, Knob, KnobKind, Model, NEWEST_RELEASE, Pass};
pub use program::{RIGHT_STAGE, open};

pub static PASS: Pass = Pass {
    name: "tail-dup",
    runs_in: "early-tailduplication",
    summary: "copies a small block onto the end of its predecessors",
    rewritten: "copied",
    finds: Form::Branch,
    leaves: None,
    models: &[
        Model::shipped("before-d118250", 16, 16, "AMDGPU's control-flow instructions may be copied"),
        Model::shipped("d118250", 17, 18, "SI_IF, SI_ELSE, SI_LOOP, SI_END_CF and SI_IF_BREAK may not"),
        Model::shipped("fan-limit", 19, 19, "as d118250, and not with over 16 predecessors and 16 successors"),
        Model::shipped("goto-exempt", 20, 21, "that limit holds only with PHIs, and not for a computed goto"),
        Model::shipped("phi-fan-limit", 22, NEWEST_RELEASE, "that limit holds with PHIs, for a computed goto too"),
    ],
    knobs: &[&SIZE, &INDIRECT_SIZE, &PREDECESSOR_LIMIT, &SUCCESSOR_LIMIT, &MARKS],
    causes: &[
        &COST,
        &JUMP_ONLY,
        &FALLS_THROUGH,
        &SELF_LOOP,
        &NOT_DUPLICABLE,
        &CONVERGENT,
        &CALL,
        &RETURN,
        &FAN,
        &SUBREGISTER,
        &PREDECESSOR,
        &UNKNOWN_OPCODE,
    ],
    absent: "is older than the releases whose tail duplication is modelled (16 to 22)",
};

const LIMIT: KnobKind = KnobKind::Count { max: u32::MAX };

static SIZE: Knob = Knob::flag("tail-dup-size", LIMIT, 16, "the most instructions that are copied");
static INDIRECT_SIZE: Knob =
    Knob::flag("tail-dup-indirect-size", LIMIT, 16, "the same, for a block that ends in an indirect branch");
static PREDECESSOR_LIMIT: Knob =
    Knob::flag("tail-dup-pred-size", LIMIT, 19, "a block over this and tail-dup-succ-size is not copied");
static SUCCESSOR_LIMIT: Knob =
    Knob::flag("tail-dup-succ-size", LIMIT, 19, "a block over this and tail-dup-pred-size is not copied");
static MARKS: Knob = Knob::new(
    "control-flow-not-duplicable",
    KnobKind::Switch,
    "D118250's marks on SI_IF, SI_ELSE, SI_LOOP, SI_END_CF and SI_IF_BREAK",
);

static COST: Cause = Cause { word: "cost", meaning: "the block's size against the limit" };
static JUMP_ONLY: Cause = Cause { word: "jump-only", meaning: "the block only jumps, and is bypassed" };
static FALLS_THROUGH: Cause = Cause { word: "falls-through", meaning: "the block can fall into the next" };
static SELF_LOOP: Cause = Cause { word: "self-loop", meaning: "the block is its own successor" };
static NOT_DUPLICABLE: Cause = Cause { word: "not-duplicable", meaning: "an instruction is marked not to be copied" };
static CONVERGENT: Cause =
    Cause { word: "convergent", meaning: "an instruction must be reached by all lanes together" };
static CALL: Cause = Cause { word: "call", meaning: "the block makes a call" };
static RETURN: Cause = Cause { word: "return", meaning: "the block returns" };
static FAN: Cause = Cause { word: "fan", meaning: "too many predecessors and successors" };
static SUBREGISTER: Cause = Cause { word: "subregister", meaning: "a PHI takes a subregister from the block" };
static PREDECESSOR: Cause = Cause { word: "predecessor", meaning: "a predecessor cannot take a copy" };
static UNKNOWN_OPCODE: Cause = Cause { word: "unknown-opcode", meaning: "the tables lack an opcode" };
