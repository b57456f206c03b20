//! What became of a source branch in the end.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::{BranchId, Cause, Decision, Location, Pass, Verdict};

/// In the order in which they matter to someone who asks whether there is a jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Form {
    /// Any conditional or indirect jump.
    Branch,
    /// The evidence does not say.
    Unknown,
    Select,
    None,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// In the final assembly.
    pub form: Form,
    pub changed_by: Option<String>,
}

/// What a whole compile knows of a decision, beyond what its own stage does.
#[derive(Clone, Debug, PartialEq)]
pub struct Origin {
    pub location: Option<Location>,
    pub branch: Option<BranchId>,
    /// None unless the compile was finished.
    pub outcome: Option<Outcome>,
    /// The decision's site and line in its stage's own text.
    pub stage_site: CompactString,
    pub stage_line: u32,
    /// Empty for a decision that was sought by itself, since that asks no other stage.
    pub history: Vec<RunVerdict>,
}

/// What one run of a pass has said about a branch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RunVerdict {
    pub run: usize,
    pub pass: &'static Pass,
    pub verdict: Verdict,
    pub cause: &'static Cause,
}

impl Form {
    pub const ALL: [Self; 4] = [Self::Branch, Self::Select, Self::None, Self::Unknown];

    pub fn word(self) -> &'static str {
        match self {
            Self::Branch => "branch",
            Self::Unknown => "unknown",
            Self::Select => "select",
            Self::None => "none",
        }
    }

    /// The word that the screen uses, on which every source construct is a branch.
    pub fn plain_word(self) -> &'static str {
        if self == Self::Branch { "jump" } else { self.word() }
    }

    pub fn named(word: &str) -> Self {
        [Self::Branch, Self::Select, Self::None].into_iter().find(|form| form.word() == word).unwrap_or(Self::Unknown)
    }

    pub fn phrase(self) -> &'static str {
        match self {
            Self::Branch => "a conditional jump",
            Self::Unknown => "code whose form is not known",
            Self::Select => "a select and no jump",
            Self::None => "neither a jump nor a select",
        }
    }
}

impl Outcome {
    /// Whether the final assembly is not what the verdict would lead one to expect.
    pub fn surprises(&self, decision: &Decision) -> bool {
        let Some(leaves) = decision.pass.leaves else { return false };
        let expects_jump = match decision.verdict {
            Verdict::Keep => decision.pass.finds == Form::Branch,
            Verdict::Rewrite if leaves != decision.pass.finds => leaves == Form::Branch,
            _ => return false,
        };
        self.form != Form::Unknown && expects_jump != (self.form == Form::Branch)
    }

    /// The sentence that a reason starts with, where the final assembly is a surprise.
    pub fn headline(&self, decision: &Decision) -> Option<String> {
        if !self.surprises(decision) {
            return None;
        }
        let by = self.changed_by.as_ref().map(|pass| format!(", after {pass}")).unwrap_or_default();
        Some(format!("The final assembly has {} here{by}. Before that: ", self.form.phrase()))
    }
}
