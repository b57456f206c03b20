//! Cutting a session down to what its steps visit, so that it is small enough to attach to a bug report.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Action, Script};
use crate::engine::Document;

/// An input larger than this is saved with only the functions that were visited.
const LARGE_INPUT_BYTES: usize = 64 << 10;

impl Script {
    /// `visited` has the keys of the functions that were visited in an input of one stage.
    pub fn trimmed(self, visited: &BTreeSet<String>) -> Self {
        if let Some(known) = &self.known {
            return self.without_the_unseen(known);
        }
        if self.input.text().len() <= LARGE_INPUT_BYTES || visited.is_empty() {
            return self;
        }
        let cut = self.excerpt(visited);
        // It is used only if it is seen to tell the same story.
        cut.filter(|cut| cut.run().is_ok_and(|(_, faults)| faults.is_empty())).unwrap_or(self)
    }

    /// Otherwise it opens on the branch that matters most.
    pub fn names_its_first_branch(&self) -> bool {
        let first = self.steps.iter().find(|step| !matches!(step, Action::Chapter(_)));
        matches!(first, Some(Action::Pick(_) | Action::Goto(_)))
    }

    fn excerpt(&self, visited: &BTreeSet<String>) -> Option<Self> {
        let cut = |text: String| {
            let source = self.input.with_text(text).into();
            let document = Document::open(source, self.scope.pass.map(|pass| pass.name)).ok()?;
            let mut functions = document.all_functions();
            functions.retain(|&function| visited.contains(document.function_key(function)));
            Some(document.program().excerpt(&functions))
        };
        let mut script = Self { input: self.input.with_text(cut(self.input.text().into())?).into(), ..self.clone() };
        for step in &mut script.steps {
            if let Action::Reload(text) = step {
                *text = cut(std::mem::take(text))?;
            }
        }
        Arc::make_mut(&mut script.settings.measured).values.retain(|function, _| visited.contains(function));
        Some(script)
    }
}
