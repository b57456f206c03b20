//! Changes that might give a branch another form. None is shown before the compiler has proved it.

mod barriers;
mod eager;
mod effects;
mod experiment;
mod feature;
mod flags;
mod flip_suggestion;
mod goal;
mod meaning;
mod patch;
mod picks;
mod plan;
mod rewrite;
mod spelling;

use serde::{Deserialize, Serialize};

use crate::model::Form;
pub use barriers::barriers_at;
pub use effects::{AssemblyStats, Effect, Effects, Measure};
pub use experiment::{Aim, Caveat, Experiment, Failure, Tweak};
pub use feature::Feature;
pub use flip_suggestion::FlipSuggestion;
pub use goal::{CompiledCode, Goal, Outcome};
pub use meaning::first_difference;
pub use plan::{NoPatch, Plan, PlanInputs};
pub use rewrite::{PatchPath, Rewrite, edited};
pub use spelling::{BuildTool, flags_through_a_link, is_for_the_link, is_of_the_back_end};

/// A change that the user's own command compiled, with what came of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Remedy {
    pub tweaks: Vec<Tweak>,
    pub form: Form,
    pub outcome: Outcome,
    pub flags: Vec<String>,
    pub build_tool: Option<BuildTool>,
    pub rewrite: Option<Rewrite>,
    pub caveats: Vec<Caveat>,
    pub effects: Effects,
    /// How the branch's function changes in the final assembly. Each line starts with `-`, `+` or a space.
    pub diff: Vec<String>,
}

/// What came of a plan.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Advice {
    /// The narrowest first.
    pub remedies: Vec<Remedy>,
    pub tried: Vec<(Vec<Tweak>, Failure)>,
    pub no_patch_reason: Option<NoPatch>,
}
