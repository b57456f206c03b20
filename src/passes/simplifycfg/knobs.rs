//! The knobs that several passes of this stage read.

use crate::model::{Knob, KnobKind, NEWEST_RELEASE, Value};

pub const MOST_COST: KnobKind = KnobKind::Count { max: 1_000_000 };

/// A knob with its default.
pub struct Tunable(pub Knob, pub Value);

pub static PHI_THRESHOLD: Tunable = Tunable(
    Knob::flag(
        "phi-node-folding-threshold",
        MOST_COST,
        9,
        "the budget of a speculated block; in LLVM 9, of each PHI entry too",
    ),
    Value::Count(2),
);

pub static PREDICTABLE: Tunable = Tunable(
    Knob::flag(
        "predictable-branch-threshold",
        KnobKind::Count { max: 100 },
        17,
        "the percentage from which an edge is likely",
    ),
    Value::Count(99),
);

pub static WEIGHTS: Knob = Knob {
    hint_in: Some(9..=NEWEST_RELEASE),
    ..Knob::new("branch-weights", KnobKind::Weights, "true:false, for every branch; in source, __builtin_expect")
};

pub static KEEP_LOOPS: Tunable = Tunable(
    Knob::flag("keep-loops", KnobKind::Switch, 9, "leave the empty blocks that give loops their shape"),
    Value::Switch(true),
);

pub static HOIST_COMMON: Tunable = Tunable(
    Knob::flag("hoist-common-insts", KnobKind::Switch, 12, "move instructions that start both arms above the branch"),
    Value::Switch(false),
);

pub static SINK_COMMON: Tunable = Tunable(
    Knob::flag(
        "sink-common-insts",
        KnobKind::Switch,
        9,
        "move instructions that end both arms into the join; not modelled",
    ),
    Value::Switch(false),
);
