//! Accepting, vetoing or forcing a rewrite.

use std::sync::Arc;

use super::{Stepper, World};
use crate::engine::{Choice, Choices, Ruling};
use crate::model::DecisionId;
use crate::text::Diagnostic;

impl Stepper {
    /// None stands for the open decision, which is known without the others.
    fn ruling_of(&self, id: Option<&DecisionId>) -> Result<Ruling, Diagnostic> {
        match id.filter(|&id| self.focus.as_ref().is_none_or(|focus| focus.id != *id)) {
            Some(id) => Ok(self.entries()[self.require(id)?].ruling.clone()),
            None => Ok(self.focused()?.ruling.clone()),
        }
    }

    pub(super) fn choose(&mut self, choice: Choice, id: Option<&DecisionId>) -> Result<(), Diagnostic> {
        let mut world = World::clone(&self.world);
        if id.is_some_and(|id| &**id == "all") && choice != Choice::Force {
            world.choices = Choices { veto_the_rest: choice == Choice::Veto, ..Choices::default() };
            return self.change(world);
        }
        let ruling = self.ruling_of(id)?;
        let id = self.document().id(&ruling);
        if choice == Choice::Force && ruling.decision.legal != Some(true) {
            let cause = world.explain(&id)?.and_then(|focus| focus.forbidden_by);
            let cause = cause.unwrap_or_else(|| "it is not known to be legal".into());
            return Err(Diagnostic::plain(format!("cannot force this rewrite: {cause}")));
        }
        world.choices.by_id.insert_mut(id, choice);
        let (world, before) = (Arc::new(world), self.moment());
        if let Some(docket) = &mut self.trail.docket {
            *docket = docket.with_choices_of(world.clone()).into();
        } else {
            // A choice reaches no further than its own function.
            let stale = self.entries.of(ruling.function).1;
            let mut fresh = world.entries(ruling.function, stale)?;
            for (new, old) in fresh.iter_mut().zip(stale) {
                new.flipped |= old.flipped && new.ruling.decision == old.ruling.decision;
            }
            self.entries.replace(ruling.function, fresh);
        }
        self.world = world;
        self.refocus(before.decision.as_ref())?;
        self.remember(before);
        Ok(())
    }
}
