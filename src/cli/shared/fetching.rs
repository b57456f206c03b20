//! Asking the compiler for all that a session needs, and waiting for it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::output;
use crate::driver::{Analysis, PendingQuery};
use crate::model::DecisionId;
use crate::session::{Action, Coverage, Query, Script, Session};
use crate::text::{Diagnostic, Source};
use crate::toolchain::Cancel;

pub struct Fetcher<'a> {
    pub analysis: &'a Analysis,
    pub cancel: &'a Cancel,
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

impl Fetcher<'_> {
    pub fn fetch(&self, session: &mut Session, want: Query) -> Result<(), Diagnostic> {
        let Some(order) = PendingQuery::new(session, want) else { return Ok(()) };
        let answer = || self.analysis.answer(&order, self.cancel);
        let (fact, notes) = if self.is_loud { output::with_progress(order.want.activity(), answer) } else { answer() }?;
        if self.is_loud {
            output::notes(notes);
        }
        session.learn(order.revision.key, fact)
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
        while let Some(want) = session.want() {
            let is_saved = session.revision().is_some_and(|revision| self.analysis.is_saved(revision));
            if matches!(want, Query::Advice(_)) && !is_saved {
                break;
            }
            self.fetch(session, want)?;
        }
        Ok(())
    }

    /// Takes the steps, and asks the compiler for whatever each brings into sight.
    pub fn fill(&self, script: Script, source: Arc<Source>) -> Result<Script, Diagnostic> {
        let scenario = self.analysis.scenario(source.clone())?;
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
            for (_, mut after) in
                moves.into_iter().filter(|(_, after)| after.branch_table().is_none()).collect::<Vec<_>>()
            {
                after.source_state.known = session.source_state.known.clone();
                self.branch(&mut after)?;
                session.source_state.known = after.source_state.known;
            }
        }
        script.known = Some(session.source_state.known);
        Ok(script.trimmed(&Default::default()))
    }
}
