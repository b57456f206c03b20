//! Asking the compiler for all that a session needs, and waiting for it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::output;
use crate::analysis::{AnalysisHost, PendingQuery};
use crate::model::DecisionId;
use crate::session::{Action, Coverage, Query, Script, Session};
use crate::text::{Diagnostic, Source};
use crate::toolchain::Cancel;

pub struct Fetcher<'a> {
    pub host: &'a AnalysisHost,
    pub cancel: Cancel,
    /// There is no screen, so progress and notes go to standard error.
    pub is_loud: bool,
}

/// The decisions that these steps name.
pub fn named_in<'s>(steps: impl Iterator<Item = &'s Action>) -> BTreeSet<DecisionId> {
    let id = |step: &Action| match step {
        Action::Goto(id) | Action::Choose(_, Some(id)) => Some(id.clone()),
        _ => None,
    };
    steps.filter_map(id).collect()
}

impl<'a> Fetcher<'a> {
    pub fn for_a_command(host: &'a AnalysisHost) -> Self {
        Self { host, cancel: Cancel::default(), is_loud: true }
    }

    pub fn fetch(&self, session: &mut Session, query: Query) -> Result<(), Diagnostic> {
        let Some(pending) = PendingQuery::new(session, query) else { return Ok(()) };
        let answer = || self.host.answer(&pending, &self.cancel);
        let (response, notes) =
            if self.is_loud { output::with_progress(pending.query.activity(), answer) } else { answer() }?;
        if self.is_loud {
            output::notes(notes);
        }
        session.learn(pending.revision.key, response)
    }

    /// A file that does not compile is an error here.
    fn fetch_table(&self, session: &mut Session) -> Result<(), Diagnostic> {
        self.fetch(session, Query::BranchTable)?;
        let Some(compile_error) = session.compiled().compile_errors.first() else { return Ok(()) };
        Err(match &compile_error.location {
            Some(place) => Diagnostic::new(&place.path, &compile_error.message).on_line(place.line),
            None => Diagnostic::plain(&compile_error.message),
        })
    }

    pub fn decisions(&self, session: &mut Session, mut ids: BTreeSet<DecisionId>) -> Result<(), Diagnostic> {
        ids.retain(|id| session.document().function_of(id).is_none());
        if ids.is_empty() || session.branch_table().is_none() {
            return Ok(());
        }
        let coverage = &session.compiled().coverage;
        ids.extend(coverage.decisions.iter().cloned());
        let coverage = Coverage { decisions: ids, is_whole: coverage.is_whole };
        self.fetch(session, Query::Stages(coverage))
    }

    /// All that the screen would show of the open branch.
    fn branch(&self, session: &mut Session) -> Result<(), Diagnostic> {
        while let Some(query) = session.next_query() {
            let is_saved = session.revision().is_some_and(|revision| self.host.is_saved(revision));
            if matches!(query, Query::Advice(_)) && !is_saved {
                break;
            }
            self.fetch(session, query)?;
        }
        Ok(())
    }

    /// Takes the steps, and asks the compiler for whatever each brings into sight.
    pub fn fill(&self, script: Script, source: Arc<Source>) -> Result<Script, Diagnostic> {
        let scenario = self.host.scenario(source.clone(), &self.cancel)?;
        let mut script =
            Script { input: source, settings: scenario.settings.clone(), scope: scenario.scope.clone(), ..script };
        let mut session = Session::new(scenario)?;
        self.fetch_table(&mut session)?;
        if !script.names_its_first_branch() {
            self.branch(&mut session)?;
        }
        for (index, step) in script.steps.iter().enumerate() {
            self.decisions(&mut session, named_in([step].into_iter()))?;
            // An `expect` that does not hold is reported with the others, once the session is whole.
            if let Some(fault) = script.take(index, &mut session).err().filter(|fault| !fault.is_difference) {
                return Err(fault.error);
            }
            if !matches!(step, Action::Chapter(_)) {
                self.branch(&mut session)?;
            }
            let moves = session.question.as_ref().map(|question| session.moves(question)).unwrap_or_default();
            for (_, mut after) in moves {
                if after.branch_table().is_none() {
                    after.adopt(session.known());
                    self.branch(&mut after)?;
                    session.adopt(after.known());
                }
            }
        }
        script.known = Some(session.known());
        Ok(script.trimmed(&Default::default()))
    }
}
