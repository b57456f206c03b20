//! Asking the compiler for all that a session needs, and waiting for it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::output;
use crate::driver::{Order, Workshop};
use crate::model::DecisionId;
use crate::session::{Action, Coverage, Script, Stepper, Want};
use crate::text::{Diagnostic, Source};
use crate::toolchain::Cancel;

pub struct Fetcher<'a> {
    pub workshop: &'a Workshop,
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
    pub fn fetch(&self, stepper: &mut Stepper, want: Want) -> Result<(), Diagnostic> {
        let Some(order) = Order::new(stepper, want) else { return Ok(()) };
        let answer = || self.workshop.answer(&order, self.cancel);
        let (fact, notes) = if self.is_loud { output::with_progress(order.want.activity(), answer) } else { answer() }?;
        if self.is_loud {
            output::notes(notes);
        }
        stepper.learn(order.revision.key, fact)
    }

    /// A file that does not compile is an error here.
    fn atlas(&self, stepper: &mut Stepper) -> Result<(), Diagnostic> {
        self.fetch(stepper, Want::Atlas)?;
        let Some(complaint) = stepper.compiled().complaints.first() else { return Ok(()) };
        Err(match &complaint.location {
            Some(place) => Diagnostic::new(&place.path, &complaint.message).on_line(place.line),
            None => Diagnostic::plain(&complaint.message),
        })
    }

    pub fn decisions(&self, stepper: &mut Stepper, mut ids: BTreeSet<DecisionId>) -> Result<(), Diagnostic> {
        ids.retain(|id| stepper.document().function_of(id).is_none());
        if ids.is_empty() || stepper.atlas().is_none() {
            return Ok(());
        }
        let coverage = &stepper.compiled().coverage;
        ids.extend(coverage.decisions.iter().cloned());
        let coverage = Coverage { decisions: ids, is_whole: coverage.is_whole };
        self.fetch(stepper, Want::Stages(coverage))
    }

    /// All that the screen would show of the open branch.
    fn branch(&self, stepper: &mut Stepper) -> Result<(), Diagnostic> {
        while let Some(want) = stepper.want() {
            let is_saved = stepper.revision().is_some_and(|revision| self.workshop.is_saved(revision));
            if matches!(want, Want::Advice(_)) && !is_saved {
                break;
            }
            self.fetch(stepper, want)?;
        }
        Ok(())
    }

    /// Takes the steps, and asks the compiler for whatever each brings into sight.
    pub fn fill(&self, script: Script, source: Arc<Source>) -> Result<Script, Diagnostic> {
        let world = self.workshop.world(source.clone())?;
        let mut script =
            Script { input: source, settings: world.settings.clone(), scope: world.scope.clone(), ..script };
        let mut stepper = Stepper::new(world)?;
        self.atlas(&mut stepper)?;
        if !script.names_its_first_branch() {
            self.branch(&mut stepper)?;
        }
        for (index, step) in script.steps.iter().enumerate() {
            self.decisions(&mut stepper, named_in([step].into_iter()))?;
            // An `expect` that does not hold is reported with the others, once the session is whole.
            if let Some(fault) = script.take(index, &mut stepper).err().filter(|fault| !fault.is_difference) {
                return Err(fault.error);
            }
            if !matches!(step, Action::Chapter(_)) {
                self.branch(&mut stepper)?;
            }
            let moves = stepper.question.as_ref().map(|question| stepper.moves(question)).unwrap_or_default();
            for (_, mut after) in moves.into_iter().filter(|(_, after)| after.atlas().is_none()).collect::<Vec<_>>() {
                after.trail.known = stepper.trail.known.clone();
                self.branch(&mut after)?;
                stepper.trail.known = after.trail.known;
            }
        }
        script.known = Some(stepper.trail.known);
        Ok(script.trimmed(&Default::default()))
    }
}
