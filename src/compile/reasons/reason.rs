//! The reasons that a story can give.

use super::{Blocker, HintEffect};
use crate::compile::Kind;
use crate::compile::known_passes::Motive;
use crate::model::{Form, Location, Symbol};

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    /// What a pass did. The name is None if the compiler's log does not give it.
    Pass(Option<String>, Explanation),
    Blocker {
        blocker: Blocker,
        /// The expression at the blocker's place.
        quote: Option<String>,
        is_in_same_file: bool,
    },
    /// Its switch is no table of values, since the cases do more than give one.
    CasesRunCode,
    SparseCases {
        count: usize,
        percent: i128,
        least: i128,
        most: i128,
    },
    NotUnswitched(Unswitching),
    NotThreaded,
    /// Its hint is too weak for CodeGenPrepare to make a jump of the select.
    WeakHint,
    /// Where its two ways lead.
    Layout,
    Hint(HintEffect),
    /// Its select picks a divisor, and one of the two is this constant.
    PicksDivisor(i64),
    /// The survey's note on a copy that no instruction shows.
    Note,
    /// No pass was seen to take it out of the merged condition, so it may still be there.
    LostAfterMerge,
    PassNotLogged,
    /// In the back end, by a pass that is not known.
    SelectBecameAJump,
    WrittenAsSelect,
    WrittenAsJump(Kind),
    NotTraced {
        /// Its own, where the question is about others too.
        function: Option<Symbol>,
    },
    TooLargeToTrace,
    CompilerTooOld,
    /// Compiled again for its trace, its function has other jumps than in the program.
    NotReproduced,
    NeedsBuild,
}

/// Whether the compile copies a loop for each outcome of a test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unswitching {
    Off,
    /// It never does on a target whose lanes can diverge.
    Divergent,
    /// It may have been on.
    Refused,
}

/// What one pass did to a branch, and why.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    pub action: Action,
    pub grounds: Vec<Ground>,
}

/// A number is how many jumps or selects the branch has afterwards.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    MergedInto(Location),
    MadeLookupTable,
    SplitOff,
    CopiedPart,
    SplitCondition(usize),
    FoldedPart,
    MadeTailCall,
    /// It had this form.
    LeftToAnother(Form),
    MadeJump,
    MadeSelect,
    RemovedJump,
    RemovedSelect,
    /// The pass was not seen to settle its test, so what it picks may still be computed.
    ReplacedSelect,
    /// It had this form. Code that is hoisted loses its location, so it may as well be gone.
    MovedOut(Form),
    JumpToSelect,
    SelectToJump,
    SwitchToJumpTable,
    SwitchToCompares,
    MadeSwitch,
    AddedJump,
    LoweredToJumps,
    CopiedJump,
    JumpBesideSwitch,
    AddedSelect,
    CopiedSelect,
    DroppedHint,
    InlinedInto {
        symbol: Symbol,
        /// It was not seen to be inlined into another function on the way.
        is_direct: bool,
    },
    KeptJump,
    KeptSelect,
    DidNotCopy,
    DidNotMerge,
    /// The model cannot tell what the pass decided.
    Weighed,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Ground {
    /// A model's reason, in its words.
    Model(String),
    Motive(Motive),
    /// A remark, in the compiler's words.
    Remark(String),
}

/// Where a reason comes from.
#[derive(Clone, Copy)]
pub enum Basis {
    /// A model of ours, which can be walked.
    Model,
    Remark,
    /// The code before a pass and after it.
    Change,
    Blocker,
    /// The optimised or final code as it stands.
    Code,
}

impl Explanation {
    pub fn basis(&self) -> Basis {
        match self.grounds.last() {
            Some(Ground::Model(_)) => Basis::Model,
            Some(Ground::Remark(_)) => Basis::Remark,
            Some(Ground::Motive(_)) | None => Basis::Change,
        }
    }
}

impl Reason {
    pub fn basis(&self) -> Basis {
        match self {
            Self::Pass(_, explanation) => explanation.basis(),
            Self::Blocker { .. } => Basis::Blocker,
            Self::PassNotLogged | Self::WrittenAsSelect | Self::WrittenAsJump(_) => Basis::Change,
            Self::Hint(_) | Self::LostAfterMerge => Basis::Change,
            _ => Basis::Code,
        }
    }

    pub fn pass(&self) -> Option<&str> {
        match self {
            Self::Pass(name, _) => name.as_deref(),
            _ => None,
        }
    }
}
