//! Turning x86's conditional moves back into jumps, in SSA machine IR.
//!
//! The `cmov`s that read one test form a group, and go together. A group with a load from memory always becomes a
//! jump. Any other does so only in an innermost loop, where jumps would shorten the loop's critical path, and where
//! its condition is ready later than its values by a quarter of the misprediction penalty.
//!
//! Mirrors `X86CmovConversion`. Checked against `llc` 19 to 22.

mod candidate;
mod code;
mod convert;
mod depth;
mod groups;
mod judge;
mod latency;
mod program;
mod steps;

use crate::model::{Cause, Form, Knob, KnobKind, Model, NEWEST_RELEASE, Pass, Release};
pub use program::{RIGHT_STAGE, open};

const FIRST_RELEASE: Release = 19;

pub static PASS: Pass = Pass {
    name: "cmov",
    runs_in: "x86-cmov-conversion",
    summary: "turns a conditional move back into a jump",
    rewritten: "branched",
    finds: Form::Select,
    leaves: Some(Form::Branch),
    models: &[Model::shipped(
        "critical-path",
        FIRST_RELEASE,
        NEWEST_RELEASE,
        "a cmov that loads, or whose condition holds up a loop, becomes a jump",
    )],
    knobs: &[&THRESHOLD, &LOADS, &ALL, &ENABLED, &SELECT_OPTIMIZE_IS_OFF, &PENALTY],
    causes: &[
        &LATE_CONDITION,
        &EARLY_CONDITION,
        &SMALL_GAIN,
        &LOAD,
        &FORCED,
        &NO_LOOP,
        &POINTER,
        &UNPREDICTABLE,
        &SCATTERED,
        &ZERO_EXTENDS,
        &OFF,
        &UNKNOWN_LATENCY,
    ],
    absent: "is older than the releases whose cmov conversion is modelled (19 to 22)",
};

static THRESHOLD: Knob = Knob::flag(
    "x86-cmov-converter-threshold",
    KnobKind::Count { max: u32::MAX },
    FIRST_RELEASE,
    "the fewest cycles that jumps must save in two turns of a loop",
);
static LOADS: Knob = Knob::flag(
    "x86-cmov-converter-force-mem-operand",
    KnobKind::Switch,
    FIRST_RELEASE,
    "a cmov that loads always becomes a jump",
);
static ALL: Knob = Knob::flag(
    "x86-cmov-converter-force-all",
    KnobKind::Switch,
    FIRST_RELEASE,
    "every cmov that can become a jump does",
);
static ENABLED: Knob = Knob::flag("x86-cmov-converter", KnobKind::Switch, FIRST_RELEASE, "the pass runs");
static SELECT_OPTIMIZE_IS_OFF: Knob = Knob::flag(
    "disable-select-optimize",
    KnobKind::Switch,
    FIRST_RELEASE,
    "when false, select-optimize takes this pass's place",
);
static PENALTY: Knob =
    Knob::new("mispredict-penalty", KnobKind::Count { max: 10_000 }, "the cycles that a wrong guess costs");

static LATE_CONDITION: Cause = Cause { word: "late-condition", meaning: "the loop waits for the condition" };
static EARLY_CONDITION: Cause =
    Cause { word: "early-condition", meaning: "the condition is ready nearly as soon as the values" };
static SMALL_GAIN: Cause = Cause { word: "small-gain", meaning: "jumps would shorten the loop too little" };
static LOAD: Cause = Cause { word: "load", meaning: "a value is loaded by the cmov itself" };
static FORCED: Cause = Cause { word: "force-all", meaning: "a flag converts every cmov" };
static NO_LOOP: Cause = Cause { word: "no-loop", meaning: "it is not in an innermost loop" };
static POINTER: Cause = Cause { word: "pointer", meaning: "its result is only an address to load from" };
static UNPREDICTABLE: Cause = Cause { word: "unpredictable", meaning: "a hint says that it cannot be predicted" };
static SCATTERED: Cause = Cause { word: "scattered", meaning: "the cmovs of one test cannot share one jump" };
static ZERO_EXTENDS: Cause = Cause { word: "zero-extends", meaning: "the cmov also clears a register's upper half" };
static OFF: Cause = Cause { word: "off", meaning: "a flag turns the pass off" };
static UNKNOWN_LATENCY: Cause =
    Cause { word: "unknown-latency", meaning: "the tables lack the processor or an opcode" };
