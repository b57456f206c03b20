//! What became of a source branch in the end.

use super::{Decision, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Branch,
    Select,
    None,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// In the final assembly.
    pub form: Form,
    pub changed_by: Option<String>,
}

impl Form {
    pub fn word(self) -> &'static str {
        match self {
            Self::Branch => "branch",
            Self::Select => "select",
            Self::None => "none",
        }
    }

    pub fn named(word: &str) -> Self {
        [Self::Branch, Self::Select].into_iter().find(|form| form.word() == word).unwrap_or(Self::None)
    }

    pub fn phrase(self) -> &'static str {
        match self {
            Self::Branch => "a conditional jump",
            Self::Select => "a select and no jump",
            Self::None => "neither a jump nor a select",
        }
    }
}

impl Outcome {
    /// The end of a reason, where the final assembly is not what the verdict would lead one to expect.
    pub fn sequel(&self, decision: &Decision) -> Option<String> {
        let jumps = match decision.verdict {
            _ if decision.pass.leaves.is_none() => return None,
            Verdict::Rewrite if decision.pass.leaves == Some(Form::Branch) => return None,
            Verdict::Rewrite => false,
            Verdict::Keep => true,
            _ => return None,
        };
        let by = self.changed_by.as_ref().map(|pass| format!(", after {pass}")).unwrap_or_default();
        (jumps != (self.form == Form::Branch))
            .then(|| format!("; but the final assembly has {} on this line{by}", self.form.phrase()))
    }
}
