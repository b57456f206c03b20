//! Accepting, vetoing or forcing a rewrite.

use std::sync::Arc;

use super::{Scenario, Session};
use crate::engine::{Choice, Choices, DecisionResult};
use crate::model::DecisionId;
use crate::text::Diagnostic;

impl Session {
    /// None stands for the open decision, which is known without the others.
    fn result_of(&self, id: Option<&DecisionId>) -> Result<DecisionResult, Diagnostic> {
        match id.filter(|&id| self.focus.as_ref().is_none_or(|focus| focus.id != *id)) {
            Some(id) => Ok(self.entries()[self.require(id)?].result.clone()),
            None => Ok(self.focused()?.result.clone()),
        }
    }

    pub(super) fn choose(&mut self, choice: Choice, id: Option<&DecisionId>) -> Result<(), Diagnostic> {
        let mut scenario = Scenario::clone(&self.scenario);
        if id.is_some_and(|id| &**id == "all") && choice != Choice::Force {
            scenario.choices = Choices { veto_the_rest: choice == Choice::Veto, ..Choices::default() };
            return self.change(scenario);
        }
        let result = self.result_of(id)?;
        let id = self.document().id(&result);
        if choice == Choice::Force && result.decision.legal != Some(true) {
            let cause = scenario.explain(&id)?.and_then(|focus| focus.forbidden_by);
            let cause = cause.unwrap_or_else(|| "it is not known to be legal".into());
            return Err(Diagnostic::plain(format!("cannot force this rewrite: {cause}")));
        }
        scenario.choices.by_id.insert_mut(id, choice);
        let (scenario, before) = (Arc::new(scenario), self.moment());
        if let Some(lazy_decisions) = &mut self.source_state.lazy_decisions {
            *lazy_decisions = lazy_decisions.with_choices_of(scenario.clone()).into();
        } else {
            // A choice reaches no further than its own function.
            let stale = self.entries.of(result.function).1;
            let mut fresh = scenario.entries(result.function, stale)?;
            for (new, old) in fresh.iter_mut().zip(stale) {
                new.flipped |= old.flipped && new.result.decision == old.result.decision;
            }
            self.entries.replace(result.function, fresh);
        }
        self.scenario = scenario;
        self.refocus(before.decision.as_ref())?;
        self.remember(before);
        Ok(())
    }
}
