//! A live session, which writes down what is done to it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Action, Compiled, Expectation, Response, Script, Session};
use crate::compile::RevisionKey;
use crate::engine::Scenario;
use crate::model::{BranchId, DecisionId, Form, Verdict};
use crate::text::Diagnostic;

#[derive(Clone)]
pub struct Recording {
    pub title: String,
    session: Session,
    start: Arc<Scenario>,
    steps: Vec<Action>,
    /// What the last `expect` was written for.
    seen: Seen,
    /// By their keys.
    visited: BTreeSet<String>,
    /// The session that it goes on from, until an action changes that.
    unchanged: Option<Arc<Script>>,
    /// The input is a session's, and so is saved whole however large it is.
    keeps_whole_input: bool,
}

#[derive(Clone, Default, PartialEq)]
struct Seen {
    verdict: Option<(DecisionId, Verdict)>,
    form: Option<(BranchId, Form)>,
}

impl Seen {
    fn in_sight(session: &Session) -> Self {
        Self {
            verdict: session.focus.as_ref().map(|focus| (focus.id.clone(), focus.result.decision.verdict)),
            form: session.open_branch().map(|branch| (branch.id, branch.form)),
        }
    }
}

impl Recording {
    pub fn new(session: Session) -> Self {
        let mut recording = Self {
            title: session.document().source().name().into(),
            start: session.scenario.clone(),
            session,
            steps: Vec::new(),
            seen: Seen::default(),
            visited: BTreeSet::new(),
            unchanged: None,
            keeps_whole_input: false,
        };
        if recording.start.revision.is_none() {
            recording.steps.extend(recording.session.focus.as_ref().map(|focus| Action::Goto(focus.id.clone())));
            recording.note_the_outcome(false);
        }
        recording
    }

    /// At the start of `script`.
    pub fn of_session(script: &Script) -> Result<Self, Diagnostic> {
        Ok(Self {
            title: script.title.clone(),
            unchanged: Some(script.clone().into()),
            keeps_whole_input: true,
            ..Self::new(script.start()?)
        })
    }

    /// Goes on from `session`, to which the first of the session's own `steps` have led.
    pub(super) fn after(self, steps: Vec<Action>, mut session: Session) -> Self {
        session.question = None;
        Self { seen: Seen::in_sight(&session), session, steps, ..self }
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    pub fn steps(&self) -> &[Action] {
        &self.steps
    }

    /// Takes the action and writes it down, unless it is refused or moves nothing.
    /// Returns it as a session file would hold it.
    pub fn perform(&mut self, action: Action) -> Result<Option<Action>, Diagnostic> {
        let taken = self.session.taken;
        let id = self.session.focus.as_ref().map(|focus| focus.id.clone());
        let was_passed_over = self.session.story().is_none();
        self.session.apply(&action)?;
        let action = match action {
            Action::Step(_) | Action::Continue if self.session.taken == taken => return Ok(None),
            Action::Step(_) => Action::Step(self.session.taken as i64 - taken as i64),
            Action::Choose(choice, None) => Action::Choose(choice, id.clone()),
            other => other,
        };
        let may_merge = self.unchanged.take().is_none();
        match &action {
            Action::Edit { function, .. } => drop(self.visited.insert(function.clone())),
            Action::Choose(_, Some(id)) => self.visit(self.session.document().function_of(id)),
            _ => {}
        }
        match (&action, self.steps.as_mut_slice()) {
            (Action::Step(more), [.., Action::Step(count), Action::Expect(_)])
                if more.signum() == count.signum() && may_merge =>
            {
                *count += more;
                self.steps.pop();
            }
            (Action::Pick(selector), [.., Action::Pick(last), Action::Expect(_)]) if was_passed_over && may_merge => {
                last.clone_from(selector);
                self.steps.pop();
            }
            _ => self.steps.push(action.clone()),
        }
        use Action::*;
        let is_quiet = matches!(
            action,
            Say(_)
                | Ask(_)
                | Chapter(_)
                | Expect(_)
                | View(_)
                | Choose(..)
                | ChooseAll { .. }
                | Filter(_)
                | Sort(_)
                | Remedy(_)
        );
        self.note_the_outcome(!is_quiet);
        Ok(Some(action))
    }

    pub fn learn(&mut self, key: RevisionKey, response: Response) -> Result<(), Diagnostic> {
        self.session.learn(key, response)?;
        if !self.steps.is_empty() {
            self.note_the_outcome(false);
        }
        Ok(())
    }

    /// Starts again with these steps in place of its own. Gives how many `expect` steps no longer held, and went.
    pub fn rearrange(&mut self, steps: Vec<Action>) -> Result<usize, Diagnostic> {
        let mut session = Session::knowing(Scenario::clone(&self.start), self.session.known())?;
        let count = steps.len();
        let mut kept = Vec::new();
        for step in steps {
            match session.apply(&step) {
                Ok(()) => kept.push(step),
                Err(_) if matches!(step, Action::Expect(_)) => {}
                Err(error) => return Err(Diagnostic::plain(format!("a later step would fail: {}", error.message()))),
            }
        }
        let dropped = count - kept.len();
        *self = Self { unchanged: None, ..self.clone().after(kept, session) };
        Ok(dropped)
    }

    fn visit(&mut self, function: Option<usize>) {
        self.visited.extend(function.map(|function| self.session.document().function_key(function).to_string()));
    }

    /// Writes an `expect` if there is a verdict or a form on the screen that has none yet, or else if `anyway`.
    fn note_the_outcome(&mut self, anyway: bool) {
        let seen = Seen::in_sight(&self.session);
        let observed = self.session.observed();
        let expected = Expectation {
            cause: None,
            total: if self.session.taken > 0 { observed.total } else { None },
            form: if seen.form != self.seen.form || seen.verdict.is_none() { observed.form } else { None },
            ..observed
        };
        if (anyway || seen != self.seen) && expected != Expectation::default() {
            self.steps.push(Action::Expect(expected));
        }
        self.seen = seen;
        self.visit(self.session.focus.as_ref().map(|focus| focus.result.function));
    }

    pub fn script(&self) -> Script {
        if let Some(script) = &self.unchanged {
            return Script::clone(script);
        }
        let mut script = Script {
            title: self.title.clone(),
            settings: self.start.settings.clone(),
            scope: self.start.scope.clone(),
            ..Script::new(self.start.document.shared_source(), self.steps.clone())
        };
        if let Some(revision) = &self.start.revision {
            let mut known = self.session.known();
            if !known.contains_key(&revision.key) {
                known.insert_mut(revision.key, Compiled::default());
            }
            script.input = revision.main.source.clone();
            script.known = Some(known);
        }
        if self.keeps_whole_input { script } else { script.trimmed(&self.visited) }
    }
}
