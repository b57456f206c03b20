//! A live session, which writes down what is done to it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Action, Expectation, Script, Stepper, World};
use crate::engine::Document;
use crate::model::{DecisionId, Verdict};
use crate::text::Diagnostic;

/// An input larger than this is saved with only the functions that were visited.
const LARGE_INPUT_BYTES: usize = 64 << 10;

#[derive(Clone)]
pub struct Recording {
    pub title: String,
    stepper: Stepper,
    start: Arc<World>,
    steps: Vec<Action>,
    /// The last verdict that an `expect` was written for.
    seen: Option<(DecisionId, Verdict)>,
    /// By their keys.
    visited: BTreeSet<String>,
    /// The session that it goes on from, until an action changes that.
    unchanged: Option<Arc<Script>>,
    /// The input is a session's, and so is saved whole however large it is.
    keeps_whole_input: bool,
}

impl Recording {
    pub fn new(stepper: Stepper) -> Self {
        let mut recording = Self {
            title: stepper.document().source().name().into(),
            start: stepper.world.clone(),
            stepper,
            steps: Vec::new(),
            seen: None,
            visited: BTreeSet::new(),
            unchanged: None,
            keeps_whole_input: false,
        };
        if let Some(focus) = &recording.stepper.focus {
            recording.steps.push(Action::Goto(focus.id.clone()));
        }
        recording.note_the_verdict(false);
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

    /// Goes on from `stepper`, to which the first of the session's own `steps` have led.
    pub(super) fn after(self, steps: Vec<Action>, mut stepper: Stepper) -> Self {
        stepper.question = None;
        let seen = stepper.focus.as_ref().map(|focus| (focus.id.clone(), focus.ruling.decision.verdict));
        Self { stepper, steps, seen, ..self }
    }

    pub fn stepper(&self) -> &Stepper {
        &self.stepper
    }

    pub fn steps(&self) -> &[Action] {
        &self.steps
    }

    /// Takes the action and writes it down, unless it is refused or moves nothing.
    /// Returns it as a session file would hold it.
    pub fn perform(&mut self, action: Action) -> Result<Option<Action>, Diagnostic> {
        let (taken, id) = (self.stepper.taken, self.stepper.focus.as_ref().map(|focus| focus.id.clone()));
        self.stepper.apply(&action)?;
        let action = match action {
            Action::Step(_) | Action::Continue if self.stepper.taken == taken => return Ok(None),
            Action::Step(_) => Action::Step(self.stepper.taken as i64 - taken as i64),
            Action::Choose(choice, None) => Action::Choose(choice, id.clone()),
            other => other,
        };
        let is_first_of_its_own = self.unchanged.take().is_some();
        match &action {
            Action::Edit { function, .. } => drop(self.visited.insert(function.clone())),
            Action::Choose(_, Some(id)) => self.visit(self.stepper.document().function_of(id)),
            _ => {}
        }
        match (&action, self.steps.as_mut_slice()) {
            (Action::Step(more), [.., Action::Step(count), Action::Expect(_)])
                if more.signum() == count.signum() && !is_first_of_its_own =>
            {
                *count += more;
                self.steps.pop();
            }
            _ => self.steps.push(action.clone()),
        }
        let quiet = matches!(action, Action::Say(_) | Action::Ask(_) | Action::Expect(_) | Action::View(_));
        self.note_the_verdict(!quiet && !matches!(action, Action::Choose(..) | Action::Filter(_)));
        Ok(Some(action))
    }

    fn visit(&mut self, function: Option<usize>) {
        self.visited.extend(function.map(|function| self.stepper.document().function_key(function).to_string()));
    }

    /// Writes an `expect` if there is a verdict on the screen that has none yet, or else if `anyway`.
    fn note_the_verdict(&mut self, anyway: bool) {
        let Some(focus) = self.stepper.focus.clone() else { return };
        let verdict = focus.ruling.decision.verdict;
        let seen = Some((focus.id.clone(), verdict));
        if anyway || seen != self.seen {
            let total = (self.stepper.taken > 0).then(|| self.stepper.total());
            self.steps.push(Action::Expect(Expectation { verdict: Some(verdict), cause: None, total }));
        }
        self.seen = seen;
        self.visit(Some(focus.ruling.function));
    }

    pub fn script(&self) -> Script {
        if let Some(script) = &self.unchanged {
            return Script::clone(script);
        }
        let whole = Script {
            path: String::new(),
            title: self.title.clone(),
            input: self.start.document.shared_source(),
            settings: self.start.settings.clone(),
            scope: self.start.scope.clone(),
            steps: self.steps.clone(),
            lines: Vec::new(),
            as_read: None,
        };
        if self.keeps_whole_input || whole.input.text().len() <= LARGE_INPUT_BYTES || self.visited.is_empty() {
            return whole;
        }
        // The excerpt is used only if it is seen to tell the same story.
        self.excerpt(&whole).filter(|cut| cut.run().is_ok_and(|(_, faults)| faults.is_empty())).unwrap_or(whole)
    }

    fn excerpt(&self, whole: &Script) -> Option<Script> {
        let cut = |document: &Document| {
            let mut functions = document.all_functions();
            functions.retain(|&function| self.visited.contains(document.function_key(function)));
            document.program().excerpt(&functions)
        };
        let mut script = Script { input: whole.input.with_text(cut(&self.start.document)).into(), ..whole.clone() };
        for step in &mut script.steps {
            if let Action::Reload(text) = step {
                let source = whole.input.with_text(std::mem::take(text));
                *text = cut(&Document::open(source.into(), whole.scope.pass.map(|pass| pass.name)).ok()?);
            }
        }
        Arc::make_mut(&mut script.settings.measured).values.retain(|function, _| self.visited.contains(function));
        Some(script)
    }
}
