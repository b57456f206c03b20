//! Changes that might give a branch another form. None is shown before the compiler has proved it.

mod eager;
mod effects;
mod feature;
mod flags;
mod goal;
mod lead;
mod meaning;
mod patch;
mod plan;
mod rewrite;

use serde::{Deserialize, Serialize};

use crate::model::Form;
pub use effects::AssemblyStats;
pub use feature::Feature;
pub use goal::{Aim, Goal, Sighting};
pub use lead::FlipSuggestion;
pub use meaning::first_difference;
pub use plan::{Experiment, Plan, PlanInputs};
pub use rewrite::{PatchPath, Rewrite, edited};

/// A change that the user's own command compiled, with what came of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Remedy {
    /// What it is, in a few words.
    pub name: String,
    pub form: Form,
    /// Completes "Compiled so, ...".
    pub outcome: String,
    pub flags: Vec<String>,
    pub rewrite: Option<Rewrite>,
    /// What it asserts about the data, or allows the compiler. A sentence without its full stop.
    pub caveat: Option<String>,
    /// What else it changed, as sentences without their full stops.
    pub effects: Vec<String>,
    /// How the branch's function changes in the final assembly. Each line starts with `-`, `+` or a space.
    pub diff: Vec<String>,
}

/// What came of a plan.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Advice {
    /// The narrowest first.
    pub remedies: Vec<Remedy>,
    /// The names of the experiments that failed.
    pub tried: Vec<String>,
    /// Why no patch could be among them, as a sentence.
    pub no_patch_reason: Option<String>,
}
