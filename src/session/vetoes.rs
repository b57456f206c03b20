//! Taking a long row of vetoes at once. One at a time, each would decide its whole function again.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Action, Session};
use crate::engine::{Choice, Scenario};
use crate::model::DecisionId;

/// A shorter row is quick enough step by step.
const SHORTEST_ROW: usize = 32;

/// Each decision's index among the entries.
type Places = HashMap<DecisionId, usize>;

/// The ids of the vetoes that `steps` start with.
pub(super) fn leading_vetoes(steps: &[Action]) -> Vec<&DecisionId> {
    steps.iter().map_while(vetoed_by).collect()
}

fn vetoed_by(step: &Action) -> Option<&DecisionId> {
    match step {
        Action::Choose(Choice::Veto, id) => id.as_ref(),
        _ => None,
    }
}

impl Session {
    /// The state after these vetoes. None where they must be taken one at a time, which also finds any fault.
    pub(super) fn after_vetoes(&self, ids: &[&DecisionId]) -> Option<Self> {
        if ids.len() < SHORTEST_ROW {
            return None;
        }
        let mut undo = self.undo_entry();
        let mut after = self.clone();
        for &id in ids {
            after.remember(undo.clone());
            let mut next = Scenario::clone(&undo.scenario);
            next.choices.by_id.insert_mut(id.clone(), Choice::Veto);
            undo.scenario = Arc::new(next);
        }
        after.enter(undo.scenario, undo.decision.as_ref()).ok()?;
        after.question = None;
        let has_kept_focus = after.undo_entry().decision == undo.decision;
        (has_kept_focus && were_all_there(ids, &self.places(), &after.places())).then_some(after)
    }

    fn places(&self) -> Places {
        (0..self.entries().len()).map(|entry| (self.id(entry), entry)).collect()
    }
}

/// Whether each stands from start to end, or else they come in LLVM's order, so that none waits on a later veto.
fn were_all_there(ids: &[&DecisionId], before: &Places, after: &Places) -> bool {
    let places: Option<Vec<_>> = ids.iter().map(|&id| after.get(id)).collect();
    places.is_some_and(|places| places.is_sorted() || ids.iter().all(|&id| before.contains_key(id)))
}
