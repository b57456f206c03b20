//! What a pass says about one candidate.

use std::sync::Arc;

use compact_str::CompactString;

use super::{BranchId, Cause, Form, KnobState, Listing, Location, Model, Outcome, Pass, Scene, Site, StageId, Walk};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verdict {
    Rewrite,
    Keep,
    /// The input or the tables do not say enough.
    Unknown,
}

impl Verdict {
    pub const ALL: [Self; 3] = [Self::Rewrite, Self::Keep, Self::Unknown];

    pub fn word(self) -> &'static str {
        match self {
            Self::Rewrite => "rewrite",
            Self::Keep => "keep",
            Self::Unknown => "unknown",
        }
    }
}

/// The part of a judgement that is cheap enough to make for a whole file on every key press.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    pub pass: &'static Pass,
    pub model: &'static Model,
    /// Tells the candidate from the pass's others in its function, by the input's own names and
    /// never by position. It ends the id. Usually the block's label.
    pub site: Site,
    /// `bb.N` in MIR, the label elsewhere.
    pub block: CompactString,
    /// The input line of the branch or block in question.
    pub line: u32,
    pub stage: StageId,
    /// Only a decision of a whole compile has one.
    pub origin: Option<Arc<Origin>>,
    pub verdict: Verdict,
    /// Whether the rewrite preserves meaning, and so may be forced. None where that is not known.
    pub legal: Option<bool>,
    pub cause: &'static Cause,
    /// For a refusal that a knob can lift: how far over its limit it is, in the walk's unit.
    pub excess: Option<u64>,
}

/// What a whole compile knows of a decision, beyond what its own stage does.
#[derive(Clone, Debug, PartialEq)]
pub struct Origin {
    pub location: Option<Location>,
    pub branch: Option<BranchId>,
    /// None unless the compile was finished.
    pub outcome: Option<Outcome>,
    /// The decision's line in its stage's own text.
    pub stage_line: u32,
    /// For a GPU's skip that is in the final code: the number of its block there.
    pub final_block: Option<u32>,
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

impl Decision {
    /// What the finished compile made of its branch.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.origin.as_ref()?.outcome.as_ref()
    }

    /// Whether the final assembly is not what the verdict leads one to expect.
    pub fn is_surprising(&self) -> bool {
        self.outcome().is_some_and(|outcome| self.is_surprised_by(outcome))
    }

    pub fn is_surprised_by(&self, outcome: &Outcome) -> bool {
        let Some(leaves) = self.pass.leaves else { return false };
        let expects_jump = match self.verdict {
            Verdict::Keep => self.pass.finds == Form::Branch,
            Verdict::Rewrite if leaves != self.pass.finds => leaves == Form::Branch,
            _ => return false,
        };
        outcome.form != Form::Unknown && expects_jump != (outcome.form == Form::Branch)
    }

    pub fn branch(&self) -> Option<BranchId> {
        self.origin.as_ref()?.branch
    }
}

/// The nearest setting of a knob that changes the verdict.
pub type Flip = KnobState;

/// Words a line of a candidate's code for a sentence, as " at line 12". A whole compile words the source's line in its
/// place, and nothing where there is none.
pub type AtLine<'a> = &'a dyn Fn(u32) -> String;

/// For code that is itself the user's input.
pub fn at_input_line(line: u32) -> String {
    format!(" at line {line}")
}

/// A candidate at the moment that it is judged. It explains itself only on request.
pub trait Candidate {
    /// One plain sentence, without its full stop. It does not mention the flip.
    fn reason_with(&self, at_line: AtLine<'_>) -> String;

    fn flip(&self) -> Option<Flip>;

    /// When the decision is not legal: the instruction or fact that forbids the rewrite.
    fn forbidden_by_with(&self, at_line: AtLine<'_>) -> Option<String>;

    /// The model's steps, with at most `beyond` of those past the point where LLVM stops.
    fn walk_with(&self, beyond: usize, at_line: AtLine<'_>) -> Walk;

    /// The function as it stands.
    fn scene(&self) -> Scene;

    /// The function as the rewrite would leave it; None where that is not legal.
    fn rewritten(&self) -> Option<Listing>;

    fn reason(&self) -> String {
        self.reason_with(&at_input_line)
    }

    fn forbidden_by(&self) -> Option<String> {
        self.forbidden_by_with(&at_input_line)
    }

    fn walk(&self, beyond: usize) -> Walk {
        self.walk_with(beyond, &at_input_line)
    }
}

/// The least number of `range` for which `holds`, which must stay true from there on. For finding flips.
pub fn first_where(range: std::ops::RangeInclusive<u32>, holds: impl Fn(u32) -> bool) -> Option<u32> {
    let (mut low, mut high) = range.into_inner();
    if low > high || !holds(high) {
        return None;
    }
    while low < high {
        let middle = low + (high - low) / 2;
        (low, high) = if holds(middle) { (low, middle) } else { (middle + 1, high) };
    }
    Some(low)
}
