//! Keeping each answer out of sight until it is asked for, and finding the steps that give one away.

use std::sync::Arc;

use super::{Action, Asks, Question, Script, Session, View};
use crate::engine::Scenario;
use crate::model::{BranchId, DecisionId, Form, Verdict};
use crate::text::Diagnostic;

/// A shorter answer, such as "no", turns up in any note.
const SHORTEST_TELLING_ANSWER: usize = 5;

/// What a question is about.
#[derive(Clone)]
pub struct HiddenAnswer {
    pub decision: Option<DecisionId>,
    pub branch: Option<BranchId>,
    pub extent: Extent,
}

/// How much of it is hidden.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Remedies,
    /// The verdict may be seen, but not what would change it.
    Flip,
    Outcome,
}

/// What the screen holds after one step.
struct Sight {
    scenario: Arc<Scenario>,
    decision: Option<DecisionId>,
    branch: Option<BranchId>,
    verdict: Option<Verdict>,
    /// The walk has come to where LLVM decides.
    is_walked_out: bool,
    view: View,
    shows_remedy: bool,
    note: String,
}

/// A script's questions, as they stand when its steps are taken.
#[derive(Default)]
pub struct SpoilerCheck {
    /// Each with the steps after which it is hidden. The last of them asks for it.
    secrets: Vec<(HiddenAnswer, Vec<usize>)>,
    /// The questions that cannot fairly be asked: each one's step, and why.
    pub faults: Vec<(usize, String)>,
}

impl Sight {
    fn of(session: &Session) -> Self {
        let focus = session.focus.as_ref();
        Self {
            scenario: session.scenario.clone(),
            decision: focus.map(|focus| focus.id.clone()),
            branch: session.open_branch().map(|branch| branch.id),
            verdict: focus.map(|focus| focus.result.decision.verdict),
            is_walked_out: focus.is_some_and(|it| session.taken > 0 && session.taken >= it.walk.steps_to_verdict()),
            view: session.view,
            shows_remedy: session.remedy_position().is_some(),
            note: session.narration.to_lowercase(),
        }
    }

    fn has_same_subject(&self, other: &Self) -> bool {
        let is_same_branch = self.branch.is_some() && self.branch == other.branch;
        self.scenario.has_same_input(&other.scenario) && (is_same_branch || self.decision == other.decision)
    }

    fn is_judged_alike(&self, other: &Self) -> bool {
        self.scenario.has_same_input(&other.scenario) && self.scenario.settings == other.scenario.settings
    }
}

impl SpoilerCheck {
    /// It ends at a step that cannot be taken, which running the script reports.
    pub fn of(script: &Script) -> Result<Self, Diagnostic> {
        let mut rehearsal = Self::default();
        let Some(last) = script.steps.iter().rposition(|step| matches!(step, Action::Ask(_))) else {
            return Ok(rehearsal);
        };
        let mut session = script.start()?;
        let mut sights = Vec::new();
        for index in 0..=last {
            if script.take(index, &mut session).is_err_and(|fault| !fault.is_difference) {
                break;
            }
            sights.push(Sight::of(&session));
            if let Action::Ask(question) = &script.steps[index] {
                let asked = Asked { question, session: &session, sights: &sights, steps: &script.steps };
                rehearsal.faults.extend(asked.fault().map(|cause| (index, cause)));
                rehearsal.secrets.push(asked.secret());
                rehearsal.secrets.extend(asked.remedies_to_hide());
            }
        }
        Ok(rehearsal)
    }

    /// What later questions are about. That of a question at `step` itself is left out.
    pub fn secrets_after(&self, step: usize) -> impl Iterator<Item = &HiddenAnswer> {
        let holds = move |steps: &[usize]| steps.last() != Some(&step) && steps.binary_search(&step).is_ok();
        self.secrets.iter().filter(move |(_, steps)| holds(steps)).map(|(secret, _)| secret)
    }
}

/// A question, with all that has been seen up to it.
struct Asked<'a> {
    question: &'a Question,
    session: &'a Session,
    sights: &'a [Sight],
    steps: &'a [Action],
}

impl Asked<'_> {
    fn now(&self) -> &Sight {
        &self.sights[self.sights.len() - 1]
    }

    /// The steps so far that were about the same branch, each with what it showed.
    fn on_the_subject(&self) -> impl Iterator<Item = (usize, &Sight)> {
        self.sights.iter().enumerate().filter(|(_, sight)| sight.has_same_subject(self.now()))
    }

    /// The step of an earlier question whose answer showed the verdict or the form that this one is about.
    fn earlier_question(&self) -> Option<usize> {
        let revealed = |&(step, sight): &(usize, &Sight)| {
            let is_earlier = step + 1 < self.sights.len();
            is_earlier && matches!(self.steps[step], Action::Ask(_)) && sight.is_judged_alike(self.now())
        };
        self.on_the_subject().find(revealed).map(|(step, _)| step)
    }

    fn secret(&self) -> (HiddenAnswer, Vec<usize>) {
        let now = self.now();
        let is_about_the_flip = matches!(self.question.asks, Asks::Value(_) | Asks::Goal(_));
        let extent = if is_about_the_flip { Extent::Flip } else { Extent::Outcome };
        let is_out = self.earlier_question().is_some() || self.on_the_subject().any(|(_, it)| it.is_walked_out);
        let is_hidden = |sight: &Sight| match self.question.asks {
            Asks::Verdict => sight.is_judged_alike(now),
            // It builds on what the learner has been shown.
            Asks::Choice { .. } if is_out => std::ptr::eq(sight, now),
            _ => sight.scenario.has_same_input(&now.scenario),
        };
        let steps = (0..self.sights.len()).filter(|&step| is_hidden(&self.sights[step])).collect();
        (HiddenAnswer { decision: now.decision.clone(), branch: now.branch, extent }, steps)
    }

    /// The right choice may be one of the remedies, unless the lesson has shown those already.
    fn remedies_to_hide(&self) -> Option<(HiddenAnswer, Vec<usize>)> {
        let has_shown_one = self.on_the_subject().any(|(_, sight)| sight.shows_remedy);
        if !matches!(self.question.asks, Asks::Choice { .. }) || has_shown_one {
            return None;
        }
        let hidden =
            HiddenAnswer { decision: self.now().decision.clone(), branch: self.now().branch, extent: Extent::Remedies };
        Some((hidden, self.on_the_subject().map(|(step, _)| step).collect()))
    }

    fn fault(&self) -> Option<String> {
        let given_away =
            |(step, how): (usize, &str)| format!("the answer is already in sight: step {} {how}", step + 1);
        match &self.question.asks {
            Asks::Verdict if self.now().verdict == Some(Verdict::Unknown) => {
                Some("the verdict is unknown here, so it cannot be predicted".into())
            }
            Asks::Form if self.session.observed().form == Some(Form::Unknown) => {
                Some("the form is unknown here, so it cannot be predicted".into())
            }
            Asks::Verdict | Asks::Form => self.shown_outcome().map(given_away),
            Asks::Value(knob) => match self.session.knob(knob) {
                Err(error) => Some(error.message().into()),
                Ok(_) => self.shown_flip(knob).map(given_away),
            },
            Asks::Choice { answers, right } => {
                let others_too = |note: &str| answers.iter().all(|answer| note.contains(&answer.text.to_lowercase()));
                let answer = Some(&answers[*right].text).filter(|text| text.len() >= SHORTEST_TELLING_ANSWER)?;
                let said = self.said(&answer.to_lowercase()).filter(|&(step, _)| !others_too(&self.sights[step].note));
                said.map(given_away)
            }
            Asks::Goal(goal) => {
                self.session.check(goal).is_ok().then(|| "the goal holds before anything is done".into())
            }
        }
    }

    /// A note on the subject, or the last one before the question, that holds these words whole.
    fn said(&self, words: &str) -> Option<(usize, &'static str)> {
        let last_note = self.steps[..self.sights.len()].iter().rposition(|step| matches!(step, Action::Say(_)));
        let is_apart = |c: Option<char>| c.is_none_or(|c| !c.is_alphanumeric());
        let says_it = |&step: &usize| {
            let note = &self.sights[step].note;
            let mut found = note.match_indices(words).map(|(at, _)| (&note[..at], &note[at + words.len()..]));
            found.any(|(before, after)| is_apart(before.chars().next_back()) && is_apart(after.chars().next()))
        };
        let alike = self.on_the_subject().filter(|(_, sight)| sight.is_judged_alike(self.now()));
        let step = alike.map(|(step, _)| step).chain(last_note).find(says_it)?;
        Some((step, "says it"))
    }

    fn shown_outcome(&self) -> Option<(usize, &'static str)> {
        if let Some(step) = self.earlier_question() {
            return Some((step, "asks about the same branch, and shows it afterwards"));
        }
        let now = self.now();
        let shown = |(step, sight): (usize, &Sight)| {
            let is_the_decision = sight.decision == now.decision && sight.is_judged_alike(now);
            let how = match sight.view {
                _ if sight.shows_remedy => "shows a remedy for it",
                _ if sight.is_walked_out && is_the_decision => "walks to the verdict",
                View::Diff | View::Compare | View::Lanes if is_the_decision => "is in a view that shows the verdict",
                View::Assembly => "shows the final assembly",
                _ => return None,
            };
            Some((step, how))
        };
        let stated = || self.said(&format!("verdict is {}", now.verdict?.word()));
        self.on_the_subject().find_map(shown).or_else(stated)
    }

    fn shown_flip(&self, knob: &str) -> Option<(usize, &'static str)> {
        let now = self.now();
        let differs_by_the_knob_alone = |sight: &Sight| {
            let mut settings = sight.scenario.settings.clone();
            settings.knobs.remove(knob);
            settings.knobs.extend(now.scenario.settings.knobs.get(knob).map(|value| (knob.into(), *value)));
            settings == now.scenario.settings
        };
        let shown = |(step, sight): (usize, &Sight)| match sight.view {
            _ if sight.shows_remedy => Some((step, "shows a remedy for it")),
            _ if sight.verdict != now.verdict && sight.decision == now.decision && differs_by_the_knob_alone(sight) => {
                Some((step, "has a value that flips it"))
            }
            View::Sweep => Some((step, "shows the chart of its values")),
            _ => None,
        };
        let flip = self.session.focus.as_ref()?.flip.as_ref().filter(|flip| flip.name == knob);
        let stated =
            || self.said(&format!("{knob}={}", flip?.value)).or_else(|| self.said(&format!("at {}", flip?.value)));
        self.on_the_subject().find_map(shown).or_else(stated)
    }
}
