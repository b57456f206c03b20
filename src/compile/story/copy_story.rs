//! The story of one copy of a branch.

use crate::compile::known_passes::{Clue, KnownPass, Motive, Trait, known_pass};
use crate::compile::occurrence::Tally;
use crate::compile::reasons::{Action, Explanation, Ground, IrFacts, Reason};
use crate::compile::{BranchCopy, ExcerptLine, Sharing};
use crate::model::{DecisionId, Form};

/// Stands for a pass, where the form is the one that the branch was born with.
pub const FRONT_END: &str = "front-end";

#[derive(Clone)]
pub struct CopyStory {
    pub copy: BranchCopy,
    pub is_traced: bool,
    pub decided_by: Option<String>,
    /// The one that is most to the point first. There is always one.
    pub reasons: Vec<Reason>,
    pub history: Vec<Stop>,
    pub ir_facts: IrFacts,
    /// For a copy with no form: some branch has a jump or a select in its function.
    pub is_among_others: bool,
}

/// A pass that changed the branch, or weighed doing so.
#[derive(Clone)]
pub struct Stop {
    /// None for a pass that the compiler's log does not name.
    pub pass: Option<String>,
    /// The form that the pass left.
    pub form: Form,
    pub explanation: Explanation,
    /// The decision that can be walked, if the pass is modelled.
    pub decision: Option<DecisionId>,
    /// What there was of the branch before the pass and after it. None where the pass only weighed it.
    pub event: Option<[Tally; 2]>,
    pub clue: Option<Clue>,
    /// The code round the branch, before the pass and after it.
    pub excerpts: [Vec<ExcerptLine>; 2],
    pub loses_hint: bool,
    /// A model says that the pass made one condition of this test and the one before.
    pub is_a_modelled_merge: bool,
    pub is_at_link: bool,
    /// Some ways may have been led past the branch before.
    pub follows_threading: bool,
}

impl CopyStory {
    pub fn untraced(copy: &BranchCopy, reason: Reason) -> Self {
        Self {
            copy: copy.clone(),
            is_traced: false,
            decided_by: None,
            reasons: vec![reason],
            history: Vec::new(),
            ir_facts: IrFacts::default(),
            is_among_others: true,
        }
    }

    /// With no trace, only what the final code and the back end's models show holds.
    pub fn without_its_history(mut self) -> Self {
        self.history.retain(|stop| stop.decision.as_ref().is_some_and(|id| id.run().is_none()));
        let holds = |reason: &Reason| match reason {
            Reason::Pass(..) => self.history.iter().any(|stop| stop.as_reason() == *reason),
            _ => matches!(reason, Reason::Blocker { .. } | Reason::Note | Reason::Layout),
        };
        self.reasons = self.reasons.iter().filter(|reason| holds(reason)).cloned().collect();
        self.reasons.push(Reason::TooLargeToTrace);
        self.decided_by = self.reasons[0].pass().map(String::from);
        self
    }

    /// The position of the reason that a stop gives, if it gives one.
    pub fn reason_of(&self, stop: &Stop) -> Option<usize> {
        let is_its =
            |reason: &Reason| matches!(reason, Reason::Pass(_, explanation) if *explanation == stop.explanation);
        self.reasons.iter().position(is_its)
    }

    pub fn deciding_pass(&self) -> &'static KnownPass {
        known_pass(self.decided_by.as_deref())
    }

    fn deciding_stops(&self) -> impl Iterator<Item = &Stop> {
        self.history.iter().filter(|stop| stop.pass == self.decided_by)
    }

    pub fn has_motive(&self, motive: Motive) -> bool {
        self.history.iter().any(|stop| stop.has_motive(motive))
    }

    pub fn was_decided_at_link(&self) -> bool {
        self.deciding_stops().last().is_some_and(|stop| stop.is_at_link)
    }

    pub fn was_decided_for(&self, motive: Motive) -> bool {
        self.deciding_stops().any(|stop| stop.has_motive(motive))
    }

    pub fn has_hinted_ways(&self) -> bool {
        self.ir_facts.likelier_share.is_some() && self.copy.form == Form::Branch && self.copy.sharing.is_none()
    }

    /// No instruction of it is found, and no pass was seen to settle its test. So another's jump or select may hold that.
    pub fn is_gone_without_proof(&self) -> bool {
        let BranchCopy { form, origin, note, .. } = &self.copy;
        let went_in_the_back_end = |last: &Stop| origin.is_some() && last.form == Form::None;
        let is_proved = self.history.last().is_some_and(|last| last.settles_its_test() || went_in_the_back_end(last));
        *form == Form::None && note.is_none() && self.is_among_others && !is_proved
    }

    /// The survey may take a test to be in another's condition. The trace shows whether the pass that took its own jump
    /// away left nothing of it.
    pub fn is_doubted(&self) -> bool {
        let removal = self.history.iter().rfind(|stop| stop.removes_it());
        let is_idle = removal.is_some_and(Stop::finds_it_idle);
        match self.copy.sharing {
            Some(sharing) if sharing.is_in_doubt() => false,
            // Where some ways are threaded, or the first of two equal tests is made, what is left has one outcome.
            Some(Sharing::SameTest | Sharing::Threaded) => removal.is_some_and(Stop::removes_only_idle_tests),
            Some(_) => is_idle || self.copy.is_inferred && self.has_motive(Motive::SettledOnEachPath),
            None => self.copy.is_inferred && is_idle,
        }
    }

    pub fn was_merged(&self) -> bool {
        self.history.iter().any(Stop::leaves_it_merged)
    }

    /// Whether the pass that decided made more jumps of it.
    pub fn was_copied(&self) -> bool {
        self.deciding_stops().filter_map(|stop| stop.event).any(|[before, after]| after.jumps > before.jumps)
    }
}

impl Stop {
    pub fn new(pass: Option<String>, form: Form, action: Action, grounds: Vec<Ground>) -> Self {
        let explanation = Explanation { action, grounds };
        let excerpts = Default::default();
        Self {
            pass,
            form,
            explanation,
            decision: None,
            event: None,
            clue: None,
            excerpts,
            loses_hint: false,
            is_a_modelled_merge: false,
            is_at_link: false,
            follows_threading: false,
        }
    }

    pub fn as_reason(&self) -> Reason {
        Reason::Pass(self.pass.clone(), self.explanation.clone())
    }

    /// Inlining only brings it into another function.
    pub fn changes_form(&self) -> bool {
        !self.is_an_inlining() && self.event.is_some_and(|[before, after]| before.form() != after.form())
    }

    pub fn is_an_inlining(&self) -> bool {
        matches!(self.explanation.action, Action::InlinedInto { .. })
    }

    fn settles_its_test(&self) -> bool {
        let settles =
            |ground: &Ground| matches!(ground, Ground::Motive(motive) if *motive != Motive::SettledOnEachPath);
        self.form == Form::None
            && !self.follows_threading
            && (self.removes_only_idle_tests() || self.explanation.grounds.iter().any(settles))
    }

    /// A pass that copies or rewrites a merged condition seems to merge it again.
    pub fn repeats(&self, earlier: &Self) -> bool {
        self.pass == earlier.pass && self.explanation == earlier.explanation
            || self.leaves_it_merged() && self.explanation.action == earlier.explanation.action
    }

    pub fn has_motive(&self, motive: Motive) -> bool {
        self.explanation.grounds.contains(&Ground::Motive(motive))
    }

    pub fn lowers_a_switch(&self) -> bool {
        matches!(self.explanation.action, Action::SwitchToCompares | Action::SwitchToJumpTable)
    }

    fn removes_it(&self) -> bool {
        use Action::{LeftToAnother, RemovedJump, RemovedSelect, ReplacedSelect};
        matches!(self.explanation.action, LeftToAnother(_) | RemovedJump | RemovedSelect | ReplacedSelect)
    }

    /// It found that the test has one outcome or guards nothing, or it unrolled the test's loop.
    fn finds_it_idle(&self) -> bool {
        let unrolls = known_pass(self.pass.as_deref()).copies_for(Motive::Unrolled);
        self.removes_only_idle_tests() || self.clue == Some(Clue::Constant) || unrolls
    }

    fn removes_only_idle_tests(&self) -> bool {
        known_pass(self.pass.as_deref()).traits.contains(&Trait::RemovesOnlyIdleTests)
    }

    pub fn leaves_it_merged(&self) -> bool {
        matches!(self.explanation.action, Action::MergedInto(_))
    }
}
