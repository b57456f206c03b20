//! The record of one pass.

use super::Clue;
use crate::compile::remedy::Aim;
use crate::model::{Form, Release};
use crate::target::Architecture;

pub struct KnownPass {
    /// As LLVM's command line has them. Passes that do one job share a record.
    pub names: &'static [&'static str],
    /// The optimiser's log names a pass by its class. This is given where the name does not follow from that.
    pub class: Option<&'static str>,
    pub traits: &'static [Trait],
    /// It does nothing to a function whose optimised IR has none of these words. Empty if it may act on any.
    pub acts_on: &'static [&'static str],
    pub remarks: Option<Remarks>,
    /// What to look for in the code that it leaves.
    pub clues: &'static [Clue],
    /// Why it makes each kind of change. The first that the code bears out is given.
    pub motives: &'static [(Situation, Motive)],
    /// The narrowest first.
    pub off_switches: &'static [OffSwitch],
    /// The files in `tests/stories/cases` that show its names, motives and off switches.
    #[cfg_attr(not(test), expect(dead_code))]
    pub fixtures: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Trait {
    /// It is one of the back end's passes over IR, which `-print-changed` does not see.
    InBackEndIr,
    /// It may also act on a chain of tests for equality, of which a call of `memcmp` can be made.
    ComparesMemory,
    /// It may delete the loop that it runs on, which `-print-changed` does not see either.
    DeletesLoops,
    /// It may move a jump out of its loop, and so out of the loop's dump.
    HoistsFromLoops,
    Inlines,
    SelectsInstructions,
    Vectorises,
    /// It makes a jump from what it knows of a value, so hiding that value may stop it.
    ReadsValues,
    /// It adds no jump. If a branch has more after it, a jump that was there has come to test that branch's value.
    AddsNoJump,
    /// A test that it removes has one outcome, is never reached, or guards nothing.
    RemovesOnlyIdleTests,
    /// It may make a jump, but copies none. If a branch has more after it, another jump has got that branch's location.
    CopiesNoJump,
}

/// How to tell a pass's remarks by their first words, since llc does not name the pass.
pub struct Remarks {
    /// The form that they are about. None for a whole loop.
    pub subject: Option<Form>,
    pub changes: &'static [&'static str],
    pub refusals: &'static [&'static str],
}

/// The kinds of change that a pass can have a motive for.
#[derive(Clone, Copy, PartialEq)]
pub enum Situation {
    SelectToJump,
    NewJump,
    CopiedJump,
    NewSelect,
    NewTailCall,
    Removed,
}

/// Why a pass changed a branch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motive {
    Unswitched,
    SkipsLaterTest,
    PredictableHint,
    CostlyValue,
    PickedAddress,
    NoSelectInstruction,
    JumpsAreCheap,
    WideDivision,
    ZeroCount,
    NoMaskedAccess,
    SquareRoot,
    NoAtomicInstruction,
    OneLaneForAll,
    PiecewiseCompare,
    NoInstruction,
    Waterfall,
    BeforePlacement,
    PicksVectorLoop,
    EndsVectorLoop,
    PicksUnrolledLoop,
    EndsUnrolledLoop,
    EndsRemainderLoop,
    LaneByLane,
    ScalarRemainder,
    Rotated,
    Unrolled,
    LoopPerOutcome,
    Threaded,
    EarlyTailCopy,
    LateTailCopy,
    ArithmeticPicks,
    MaskPicks,
    UsesUninitialised,
    UsesNull,
    Unreachable,
    FullyUnrolled,
    LoopDeleted,
    CounterRange,
    ProvedConstant,
    SettledOnEachPath,
}

/// Options for LLVM that keep a pass from doing what it did.
pub struct OffSwitch {
    pub aim: Aim,
    pub options: &'static str,
    pub first_release: Release,
    /// None if every target has it.
    pub architecture: Option<Architecture>,
}

impl KnownPass {
    pub fn copies_for(&self, motive: Motive) -> bool {
        self.motives.contains(&(Situation::CopiedJump, motive))
    }

    /// Whether it copies whole blocks.
    pub fn copies_code(&self) -> bool {
        self.motives.iter().any(|(when, _)| *when == Situation::CopiedJump)
    }

    pub fn has(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }
}
