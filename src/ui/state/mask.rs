//! Which answers are out of sight: those of a lesson's questions, or all of them while a presenter hides them.

use super::Player;
use crate::model::{BranchId, DecisionId};
use crate::session::{Asks, Extent, HiddenAnswer, Question, Session};

#[derive(Clone, Copy)]
pub struct Mask<'a> {
    pub session: &'a Session,
    pub lesson: Option<&'a Player>,
    pub hides_verdicts: bool,
}

impl Mask<'_> {
    fn question(&self) -> Option<&Question> {
        self.lesson?.open_question()
    }

    fn answers(&self) -> impl Iterator<Item = &HiddenAnswer> {
        self.lesson.into_iter().flat_map(|player| player.timeline.secrets())
    }

    fn outcomes(&self) -> impl Iterator<Item = &HiddenAnswer> {
        self.answers().filter(|answer| answer.extent == Extent::Outcome)
    }

    fn hides_everything(&self) -> bool {
        let is_about_the_outcome = |question: &Question| !matches!(question.asks, Asks::Value(_) | Asks::Goal(_));
        self.hides_verdicts || self.question().is_some_and(is_about_the_outcome)
    }

    /// Whether some verdict or form is hidden.
    pub fn hides_anything(&self) -> bool {
        self.hides_everything() || self.outcomes().next().is_some()
    }

    pub fn hides_decision(&self, id: &DecisionId) -> bool {
        self.hides_everything() || self.outcomes().any(|answer| answer.decision.as_ref() == Some(id))
    }

    pub fn hides_branch(&self, id: BranchId) -> bool {
        self.hides_everything() || self.outcomes().any(|answer| answer.branch == Some(id))
    }

    /// Whether the verdict and the form of what is open are hidden.
    pub fn hides_outcome(&self) -> bool {
        self.hides_everything()
            || self.session.focus.as_ref().is_some_and(|focus| self.hides_decision(&focus.id))
            || self.session.open_branch().is_some_and(|branch| self.hides_branch(branch.id))
    }

    /// Whether the value that would change the verdict is hidden.
    pub fn hides_flip(&self) -> bool {
        let open = self.session.focus.as_ref().map(|focus| &focus.id);
        let hides_it = |answer: &HiddenAnswer| answer.extent != Extent::Remedies && answer.decision.as_ref() == open;
        self.hides_outcome() || self.question().is_some() || self.answers().any(hides_it)
    }

    /// A remedy names the flip. Where the goal is a form, though, it is the learner's tool.
    pub fn hides_remedies(&self) -> bool {
        let wants_a_form = |question: &Question| matches!(&question.asks, Asks::Goal(goal) if goal.form.is_some());
        let open = self.session.open_branch().map(|branch| branch.id);
        let is_a_choice = self.answers().any(|answer| answer.extent == Extent::Remedies && answer.branch == open);
        (self.hides_flip() || is_a_choice) && !self.question().is_some_and(wants_a_form)
    }
}
