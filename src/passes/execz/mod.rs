//! Removing `s_cbranch_execz`, the branch that skips a region when no lane wants it.
//!
//! With the branch gone the wave runs the region with EXEC empty, which is harmless for most
//! instructions. LLVM walks the region in layout order. It keeps the branch at an instruction that
//! must not run that way, or once the region costs too much: up to 19 by counting instructions, from
//! 20 by weighing their latencies against the branch's. Every decision depends on the input alone.
//!
//! Mirrors `mustRetainExeczBranch`. Checked against `llc` 11 to 22.

mod bare;
mod brief;
mod causes;
mod code;
mod explain;
mod flip;
mod fork;
mod judge;
mod program;
mod resolved;
mod rule;
mod site;
mod steps;
mod waits;

use crate::model::{Form, Knob, KnobKind, Model, NEWEST_RELEASE, Pass};
use crate::target::AMDGPU;
pub use bare::{dumped_function, open_assembly, open_log};
pub use program::open;

pub static PASS: Pass = Pass {
    name: "execz",
    runs_in: "si-pre-emit-peephole",
    summary: "removes the s_cbranch_execz round a short divergent region",
    rewritten: "removed",
    finds: Form::Branch,
    leaves: Some(Form::None),
    models: &[
        Model::shipped("short-exec", 11, 12, "SIRemoveShortExecBranches: fewer than 12 instructions, no global memory"),
        Model::shipped("count", 13, 17, "fewer than 12 instructions, no memory, LDS included"),
        Model::shipped("count-no-meta", 18, 18, "as count, but debug and other meta instructions are free"),
        Model::shipped("count-waits", 19, 19, "as count-no-meta, and every wait and barrier keeps the branch"),
        Model {
            name: "pr109818-draft",
            summary: "the draft of PR 109818: BranchWeightCostModel, or TrivialCostModel with no latencies",
            releases: 20..=NEWEST_RELEASE,
            draft: true,
        },
        Model::shipped(
            "latency",
            20,
            NEWEST_RELEASE,
            "the region's latency against the branch's, weighed by probability",
        ),
    ],
    knobs: &[&PROBABILITY, &BRANCH_COST, &LATENCY, &SKIP_THRESHOLD],
    causes: causes::ALL,
    absent: "has no pass that removes s_cbranch_execz: its si-insert-skips adds the branch instead (11 to 22 have one)",
};

const MOST_CYCLES: u32 = 1_000_000;

static PROBABILITY: Knob = Knob {
    hint_in: Some(20..=NEWEST_RELEASE),
    ..Knob::new(
        "probability",
        KnobKind::Probability,
        "how often the region runs; in source, __builtin_expect_with_probability",
    )
};

static BRANCH_COST: Knob =
    Knob::new("branch-cost", KnobKind::Count { max: MOST_CYCLES }, "the cycles that a taken s_cbranch_execz costs");

static LATENCY: Knob = Knob {
    members: Some(|opcode| AMDGPU.opcode(opcode).is_some()),
    ..Knob::new("latency", KnobKind::Count { max: MOST_CYCLES }, "the cycles that one opcode costs")
};

static SKIP_THRESHOLD: Knob = Knob {
    flag_in: Some(11..=19),
    ..Knob::new(
        "amdgpu-skip-threshold",
        KnobKind::Count { max: u32::MAX },
        "the instruction count that keeps the branch",
    )
};
