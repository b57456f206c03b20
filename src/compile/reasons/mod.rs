//! Why a branch has its form, where no model of ours says, and what each such reason rests on.

mod blocker;
mod changes;
mod clue;
mod remark;
mod standing;

use serde::{Deserialize, Serialize};

pub use blocker::Obstacle;
pub use changes::Changes;
pub use clue::{Clue, Passage};
pub use remark::{Remark, remark_options};
pub use standing::{IrFacts, Optimised};

/// Where a reason comes from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Basis {
    /// A model of ours, which can be walked.
    Model,
    /// The compiler's own words.
    Remark,
    /// The code before a pass and after it.
    Change,
    /// Something in the optimised code that stands in the way.
    Blocker,
    /// The optimised or final code as it stands.
    Code,
}

impl Basis {
    /// As in the JSON.
    pub fn word(self) -> &'static str {
        match self {
            Self::Model => "model",
            Self::Remark => "remark",
            Self::Change => "before-after",
            Self::Blocker => "blocker",
            Self::Code => "code",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Model => "from the model",
            Self::Remark => "LLVM's remark",
            Self::Change => "from the code before and after",
            Self::Blocker => "a blocker in the code",
            Self::Code => "from the compiled code",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reason {
    pub basis: Basis,
    /// The pass that it is about.
    pub pass: Option<String>,
    /// Sentences without the last full stop.
    pub text: String,
}

impl Reason {
    pub fn new(basis: Basis, text: impl Into<String>) -> Self {
        Self { basis, pass: None, text: text.into() }
    }
}
