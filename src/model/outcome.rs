//! What became of a source branch in the end.

use serde::{Deserialize, Serialize};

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
