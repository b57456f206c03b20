//! A modelled pass's decision on a branch.

use super::copy_story::Stop;
use crate::compile::CallPath;
use crate::compile::remedy::FlipSuggestion;
use crate::compile::trace::Event;
use crate::model::{BranchId, DecisionId, Pass, Symbol, Verdict};

pub struct ModelVerdict {
    pub id: DecisionId,
    pub function: Symbol,
    pub branch: BranchId,
    pub calls: CallPath,
    /// The label of the block that it is about.
    pub block: String,
    pub final_block: Option<u32>,
    pub pass: &'static Pass,
    pub verdict: Verdict,
    /// In the model's words, which are only ever shown.
    pub reason: String,
    /// A refusal is a matter of cost or size, and not of safety.
    pub is_only_a_limit: bool,
    pub suggestion: FlipSuggestion,
}

impl ModelVerdict {
    pub fn is_behind(&self, stop: &Stop) -> bool {
        stop.decision.as_ref() == Some(&self.id)
    }

    pub fn explains(&self, event: &Event) -> bool {
        let Event { before, after, .. } = *event;
        let fits = match self.pass.leaves {
            Some(_) => after.count(self.pass.finds) < before.count(self.pass.finds),
            None => after.jumps > before.jumps,
        };
        let is_of_its_copy =
            event.is_in_machine_code || event.own_blocks.as_ref().is_none_or(|blocks| blocks.contains(&self.block));
        fits && is_of_its_copy
            && Some(self.pass.runs_in) == event.pass.as_deref()
            && *self.function == *event.function.as_written()
    }
}
