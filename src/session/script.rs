//! A whole session: where it starts, and its steps.

use std::sync::Arc;

use super::vetoes::leading_vetoes;
use super::{Action, CompileResults, Expectation, Session};
use crate::engine::{Document, Scenario, Scope};
use crate::model::Settings;
use crate::text::{Diagnostic, Source};

/// The format that sessions are written in.
pub const FORMAT: u32 = 2;

#[derive(Clone)]
pub struct Script {
    /// The file that it was read from, for errors.
    pub path: String,
    pub format: u32,
    pub title: String,
    pub input: Arc<Source>,
    /// What the compiler said, where the input is a source file.
    pub known: Option<CompileResults>,
    pub settings: Settings,
    pub scope: Scope,
    pub steps: Vec<Action>,
    /// Each step's line in the file, where that is known.
    pub lines: Vec<u32>,
    /// The file's own text, with its comments, for as long as the session is as that has it.
    pub as_read: Option<Arc<str>>,
}

/// A step that did not go as the session says.
pub struct Fault {
    pub error: Diagnostic,
    /// An `expect` that does not hold, as opposed to a step that cannot be taken.
    pub is_difference: bool,
}

impl Script {
    /// With the default settings, and titled by its input.
    pub fn new(input: Arc<Source>, steps: Vec<Action>) -> Self {
        Self {
            path: String::new(),
            format: FORMAT,
            title: input.name().into(),
            input,
            known: None,
            settings: Settings::default(),
            scope: Scope::default(),
            steps,
            lines: Vec::new(),
            as_read: None,
        }
    }

    /// With a last step that expects what its steps end on.
    pub fn with_expectations(mut self) -> Result<Self, Diagnostic> {
        let expected = Expectation { cause: None, total: None, ..self.run()?.0.observed() };
        if expected != Expectation::default() {
            self.steps.push(Action::Expect(expected));
        }
        Ok(self)
    }

    /// The state before the first step.
    pub fn start(&self) -> Result<Session, Diagnostic> {
        let start = || {
            if let Some(known) = &self.known {
                let scenario = Scenario::of_source(self.input.clone(), self.settings.clone(), self.scope.clone())?;
                return Session::knowing(scenario, known.clone());
            }
            let document = Document::open(self.input.clone(), self.scope.pass.map(|pass| pass.name))?.into();
            Session::new(Scenario::new(document, self.settings.clone(), self.scope.clone()))
        };
        start().map_err(|error| error.inside(&self.path, "in its input"))
    }

    /// Takes step `index`, and words any fault with the step's place.
    pub fn take(&self, index: usize, session: &mut Session) -> Result<(), Fault> {
        session.apply(&self.steps[index]).map_err(|cause| Fault {
            error: self.error_at(index, cause.message()),
            is_difference: matches!(self.steps[index], Action::Expect(_)),
        })
    }

    pub fn error_at(&self, index: usize, cause: &str) -> Diagnostic {
        let error = Diagnostic::new(&self.path, format!("step {}: {cause}", index + 1));
        match self.lines.get(index) {
            Some(&line) => error.on_line(line),
            None => error,
        }
    }

    /// The state after the last step, and every fault on the way. A step that cannot be taken ends the run.
    pub fn run(&self) -> Result<(Session, Vec<Fault>), Diagnostic> {
        let mut session = self.start()?;
        let mut faults = Vec::<Fault>::new();
        let mut next = 0;
        while next < self.steps.len() {
            let vetoes = leading_vetoes(&self.steps[next..]);
            let row = next..next + vetoes.len().max(1);
            next = row.end;
            if let Some(after) = session.after_vetoes(&vetoes) {
                session = after;
                continue;
            }
            for index in row {
                faults.extend(self.take(index, &mut session).err());
                if faults.last().is_some_and(|fault| !fault.is_difference) {
                    return Ok((session, faults));
                }
            }
        }
        Ok((session, faults))
    }
}
