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
pub use effects::Footprints;
pub use feature::Feature;
pub use goal::{Aim, Goal, Sighting};
pub use lead::Lead;
pub use meaning::first_difference;
pub use plan::{Case, Experiment, Plan};
pub use rewrite::{PatchPath, Rewrite, edited};

/// A change that the user's own command compiled, with what came of it. Sessions hold it, so no field is renamed.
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
    pub hindrance: Option<String>,
}

impl Remedy {
    /// What to do, a step a line.
    pub fn steps(&self) -> Vec<String> {
        let mut steps = Vec::new();
        if let Some(rewrite) = &self.rewrite {
            let file = if rewrite.is_in_header { format!(" of {}", rewrite.path) } else { String::new() };
            let written = |(line, text): &(u32, String)| format!("Write at line {line}{file}: {}", text.trim());
            steps.extend(rewrite.lines.iter().map(written));
        }
        if !self.flags.is_empty() {
            let verb = if steps.is_empty() { "Compile" } else { "And compile" };
            steps.push(format!("{verb} with {}", self.flags.join(" ")));
        }
        steps
    }

    pub fn consequences(&self) -> String {
        let outcome = format!("Compiled so, {}", self.outcome);
        let sentences: Vec<_> = [&outcome].into_iter().chain(&self.effects).chain(&self.caveat).cloned().collect();
        sentences.join(". ") + "."
    }
}

impl Advice {
    /// For advice with no remedy.
    pub fn apology(&self) -> String {
        let mut apology = if self.tried.is_empty() {
            "None was tried: branchwise knows no change that could apply here and keep the meaning.".into()
        } else {
            format!("None was found. These were compiled, and did not help: {}.", self.tried.join("; "))
        };
        apology.extend(self.hindrance.iter().map(|hindrance| format!(" {hindrance}")));
        apology
    }

    /// A paragraph for each remedy.
    pub fn paragraphs(&self) -> Vec<String> {
        if self.remedies.is_empty() {
            return vec![format!("Is there a remedy? {}", self.apology())];
        }
        self.remedies.iter().map(|remedy| format!("{}  {}", remedy.steps().join("  "), remedy.consequences())).collect()
    }
}
