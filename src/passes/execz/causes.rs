//! What can decide an execz verdict.

use crate::model::Cause;

pub static COST: Cause = Cause { word: "cost", meaning: "the region's cost against the limit" };
pub static WAIT: Cause = Cause { word: "wait", meaning: "the region waits for memory" };
pub static MEMORY: Cause = Cause { word: "memory", meaning: "the region accesses memory" };
pub static INNER_BRANCH: Cause = Cause { word: "inner-branch", meaning: "the region has a branch of its own" };
pub static JUMP: Cause = Cause { word: "jump", meaning: "the region jumps out of line" };
pub static SIDE_EFFECT: Cause = Cause { word: "side-effect", meaning: "something acts even when EXEC is empty" };
pub static BACKWARD: Cause = Cause { word: "backward", meaning: "the branch jumps backward" };
pub static TERMINATORS: Cause = Cause { word: "terminators", meaning: "the block's ending is not one that LLVM reads" };
pub static NO_MODEL: Cause = Cause { word: "no-model", meaning: "the processor has no scheduling model" };
pub static UNKNOWN_OPCODE: Cause = Cause { word: "unknown-opcode", meaning: "the tables lack an opcode" };
pub static UNKNOWN_PROCESSOR: Cause = Cause { word: "unknown-processor", meaning: "the processor is not known" };
pub static MALFORMED: Cause = Cause { word: "malformed", meaning: "the branch and its block's edges disagree" };
pub static GONE: Cause = Cause { word: "gone", meaning: "the assembly has lost this branch already" };

pub static ALL: &[&Cause] = &[
    &GONE,
    &COST,
    &WAIT,
    &MEMORY,
    &INNER_BRANCH,
    &JUMP,
    &SIDE_EFFECT,
    &BACKWARD,
    &TERMINATORS,
    &NO_MODEL,
    &UNKNOWN_OPCODE,
    &UNKNOWN_PROCESSOR,
    &MALFORMED,
];
