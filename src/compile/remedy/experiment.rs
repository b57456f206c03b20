//! A change to compile, and why it may fail to be a remedy.

use serde::{Deserialize, Serialize};

use super::Feature;
use crate::text::Edit;

#[derive(Clone, Debug)]
pub struct Experiment {
    pub tweaks: Vec<Tweak>,
    pub aim: Aim,
    /// Of the plan's file.
    pub edits: Vec<Edit>,
    /// What those edits use.
    pub feature: Option<Feature>,
    /// Other edits in their place, which compile only if they keep the meaning.
    pub proof: Vec<Edit>,
    /// For the compiler.
    pub flags: Vec<String>,
    /// For LLVM.
    pub options: Vec<String>,
    pub caveats: Vec<Caveat>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    NoJump,
    Jump,
    /// For a GPU's region that runs masked.
    Select,
    /// It may stay a jump, with fewer copies.
    FewerJumps,
    MoreJumps,
    /// It may stay a jump, before its loop.
    LeaveLoop,
}

/// One part of an experiment, by which it is named.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Tweak {
    /// The compiler's or LLVM's, with spaces between them.
    Flags(String),
    /// A hint that the test holds this share of the time.
    Odds(f64),
    Expect {
        holds: bool,
    },
    ColdPath {
        holds: bool,
    },
    Unpredictable,
    SelectUnpredictable,
    EagerTests,
    /// One store of a value that is picked, for an `if` that stores.
    OneStore,
    BothValues,
    Barrier,
    ValueBarrier {
        variable: String,
    },
}

/// What an experiment asserts about the data, or allows the compiler.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Caveat {
    Odds(f64),
    Expected {
        holds: bool,
    },
    Unpredictable,
    EveryTestRuns,
    OnlyABarrier,
    /// With what it stores to.
    AlwaysStores(String),
    NoErrno,
    DefinesBehaviour,
    NeedsAvx2,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Failure {
    MissesAim,
    /// It meets the aim in the optimiser, and the back end undoes that.
    Undone,
    /// With the compiler's error.
    Refused(String),
    /// The crate promises to work with this Rust, as 88 for 1.88.
    TooNew {
        oldest_rust: u32,
    },
    /// The build's compiler, which is not the one that ran, refuses it or cannot be asked.
    NotAccepted {
        compiler: String,
    },
    /// This function or variable is not the same with it.
    ChangesMeaning {
        symbol: String,
    },
    /// It would read a value that is not `Copy`.
    MovesAValue,
}

impl Caveat {
    /// False where it relaxes the language, or asks more of the processor.
    pub fn keeps_the_program(&self) -> bool {
        !matches!(self, Self::NoErrno | Self::DefinesBehaviour | Self::NeedsAvx2)
    }
}

impl Experiment {
    fn new(aim: Aim, tweak: Tweak) -> Self {
        Self {
            tweaks: vec![tweak],
            aim,
            edits: Vec::new(),
            feature: None,
            proof: Vec::new(),
            flags: Vec::new(),
            options: Vec::new(),
            caveats: Vec::new(),
        }
    }

    pub fn flags(aim: Aim, flags: &str) -> Self {
        Self { flags: flags.split(' ').map(String::from).collect(), ..Self::new(aim, Tweak::Flags(flags.into())) }
    }

    pub fn options(aim: Aim, options: &str) -> Self {
        Self { options: options.split(' ').map(String::from).collect(), ..Self::new(aim, Tweak::Flags(options.into())) }
    }

    pub fn patch(aim: Aim, tweak: Tweak, feature: Option<Feature>, edits: Vec<Edit>) -> Self {
        Self { edits, feature, ..Self::new(aim, tweak) }
    }

    pub fn with_caveat(self, caveat: Caveat) -> Self {
        Self { caveats: vec![caveat], ..self }
    }

    /// Both at once. At most one may have edits.
    pub fn with(&self, other: &Self) -> Self {
        Self {
            tweaks: [&self.tweaks[..], &other.tweaks].concat(),
            aim: self.aim,
            edits: [&self.edits[..], &other.edits].concat(),
            feature: self.feature.or(other.feature),
            proof: [&self.proof[..], &other.proof].concat(),
            flags: [&self.flags[..], &other.flags].concat(),
            options: [&self.options[..], &other.options].concat(),
            caveats: [&self.caveats[..], &other.caveats].concat(),
        }
    }

    pub fn with_option(&self, option: &str) -> Self {
        self.with(&Self::options(self.aim, option))
    }
}
