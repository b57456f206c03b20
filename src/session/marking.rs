//! Marking an answer to a lesson's question, against the session as it stands.

use super::{Action, Asks, Question, Session};
use crate::engine::find_knob;
use crate::model::{Form, KnobState, Verdict};
use crate::text::Diagnostic;

pub struct Marking {
    pub is_right: bool,
    /// Whole sentences.
    pub reason: String,
}

fn sentences(parts: impl IntoIterator<Item = Option<String>>) -> String {
    let closed = |part: String| if part.ends_with(['.', '!', '?']) { part } else { part + "." };
    parts.into_iter().flatten().map(closed).collect::<Vec<_>>().join(" ")
}

impl Session {
    /// Refuses a question that has no answer here.
    pub(super) fn require_answer(&self, question: &Question) -> Result<(), Diagnostic> {
        match &question.asks {
            Asks::Verdict if self.focus.is_none() && self.open_branch().is_some() => {
                Err(Diagnostic::plain("no cost model is open here, so there is no verdict; ask with `predict: form`"))
            }
            Asks::Verdict => self.focused().map(drop),
            Asks::Value(knob) => find_knob(knob).map_err(Diagnostic::plain).and(self.focused()).map(drop),
            Asks::Form if self.open_branch().is_none() => Err(Diagnostic::plain("no branch of a source file is open")),
            Asks::Form | Asks::Choice { .. } | Asks::Goal(_) => Ok(()),
        }
    }

    /// The state of a knob that bears on the current decision.
    pub fn knob(&self, name: &str) -> Result<KnobState, Diagnostic> {
        let found = self.focused()?.walk.knobs.iter().find(|state| state.name == name).cloned();
        found.ok_or_else(|| Diagnostic::plain(format!("the knob {name} does not bear on this decision")))
    }

    fn models_reason(&self) -> Option<String> {
        Some(self.focus.as_ref()?.reason.clone())
    }

    fn storys_reason(&self) -> Option<String> {
        Some(self.story()?.reasons.first()?.sentence())
    }

    pub fn mark(&self, question: &Question, typed: &str) -> Result<Marking, Diagnostic> {
        let picked = || Ok::<_, Diagnostic>(question.answers()[question.meant(typed)?]);
        let observed = self.observed();
        let (is_right, reason) = match &question.asks {
            Asks::Verdict => (observed.verdict.map(Verdict::word) == Some(picked()?), self.models_reason()),
            Asks::Form => (observed.form.map(Form::plain_word) == Some(picked()?), self.storys_reason()),
            Asks::Value(knob) => self.mark_value(knob, typed)?,
            Asks::Choice { answers, right } => {
                let at = question.meant(typed)?;
                let general = question.why.clone().or_else(|| self.storys_reason()).or_else(|| self.models_reason());
                let reason = answers[at].reason.clone();
                if at == *right { (true, reason) } else { (false, reason.or(general)) }
            }
            Asks::Goal(_) => return Err(Diagnostic::plain("this question is answered by doing")),
        };
        let why = if is_right { question.why.clone() } else { None };
        Ok(Marking { is_right, reason: sentences([reason, why]) })
    }

    fn mark_value(&self, knob: &str, value: &str) -> Result<(bool, Option<String>), Diagnostic> {
        let mut turned = self.clone();
        turned.apply(&Action::set(knob, value))?;
        let before = self.focused()?;
        let verdict = before.result.decision.verdict;
        let after = turned.focus.filter(|after| after.result.decision.pass == before.result.decision.pass);
        let Some(after) = after else { return Ok((false, Some(format!("At {knob}={value} this is no candidate")))) };
        let now = after.result.decision.verdict;
        let still = if now == verdict { "still " } else { "" };
        let mut reason = format!("At {knob}={value} the verdict is {still}{}: {}", now.word(), after.reason);
        if now != verdict {
            reason = sentences([Some(reason), self.flip_of(knob)]);
        }
        Ok((now != verdict, Some(reason)))
    }

    fn flip_of(&self, knob: &str) -> Option<String> {
        let flip = self.focus.as_ref()?.flip.as_ref().filter(|flip| flip.name == knob)?;
        Some(format!("It flips at {knob}={}", flip.value))
    }

    /// The answer, for a learner who gives up.
    pub fn truth(&self, question: &Question) -> String {
        let observed = self.observed();
        let parts = match &question.asks {
            Asks::Verdict => [observed.verdict.map(|it| format!("The verdict is {}", it.word())), self.models_reason()],
            Asks::Form => [observed.form.map(|form| format!("It is {}", form.phrase())), self.storys_reason()],
            Asks::Value(knob) => [self.flip_of(knob).or(Some("The model names no such value".into())), None],
            Asks::Choice { answers, right } => {
                [Some(format!("The answer is: {}", answers[*right].text)), answers[*right].reason.clone()]
            }
            Asks::Goal(goal) => {
                let way = self.moves(question).into_iter().find(|(_, after)| after.check(goal).is_ok());
                [way.map(|(name, _)| format!("One way is {name}")), None]
            }
        };
        sentences(parts.into_iter().chain([question.why.clone()]))
    }

    /// For a goal: some single actions that may reach it, each by its name, with the state after it.
    pub fn moves(&self, question: &Question) -> Vec<(String, Self)> {
        let Asks::Goal(goal) = &question.asks else { return Vec::new() };
        let mut moves = Vec::new();
        if goal.form.is_some() {
            let remedies = self.advice().into_iter().flat_map(|advice| &advice.remedies).zip(1..);
            moves.extend(remedies.map(|(remedy, number)| (remedy.name.clone(), Action::Apply(number))));
        } else if let Some(focus) = &self.focus {
            let turned = focus.walk.knobs.iter().find(|it| focus.flip.as_ref().is_none_or(|flip| flip.name == it.name));
            let setting =
                |state: &KnobState| (format!("{}={}", state.name, state.value), Action::set(&state.name, state.value));
            let values = turned.into_iter().flat_map(|state| self.values_of(state));
            moves.extend(values.map(|state| setting(&state)));
        }
        let take = |(name, action): (String, Action)| {
            let mut after = self.clone();
            after.apply(&action).ok().map(|()| (name, after))
        };
        moves.into_iter().filter_map(take).collect()
    }

    /// The stops of a knob round its value, with the value that flips the verdict among them.
    pub fn values_of(&self, state: &KnobState) -> Vec<KnobState> {
        let flip = self.focus.as_ref().and_then(|focus| focus.flip.as_ref()).filter(|flip| flip.name == state.name);
        let mut values = state.stops();
        values.extend(flip.map(|flip| flip.value));
        values.sort_by(|one, other| one.magnitude().total_cmp(&other.magnitude()));
        values.dedup_by_key(|value| value.to_string());
        values.into_iter().map(|value| KnobState { value, ..state.clone() }).collect()
    }
}
