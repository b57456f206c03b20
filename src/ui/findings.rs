//! What the real compiler has said, which is no part of the session.

use super::app::App;
use super::state::Overlay;
use crate::model::{RealOutcome, Verdict};

impl App {
    /// Unless the user is busy with something else.
    pub fn show_page(&mut self, title: &'static str, lines: Vec<String>) {
        if matches!(self.overlay, Overlay::None) {
            self.overlay = Overlay::Page(title, lines);
            self.message = None;
            self.scroll = 0;
        }
    }

    /// Who tried the current decision, and with what verdict.
    pub(super) fn real_verdict(&self) -> Option<(&str, RealOutcome)> {
        let session = self.session();
        if self.is_deciding() {
            return None;
        }
        let focus = session.focus.as_ref()?;
        // The trial follows every verdict, so it says nothing about code that an override has changed.
        let results = session.entries().of(focus.result.function).1.iter().map(|entry| &entry.result);
        let mut others = results.filter(|result| !session.document().is_called(result, &focus.id));
        if others.any(|result| result.performed != (result.decision.verdict == Verdict::Rewrite)) {
            return None;
        }
        let real =
            self.workspace.real_verdicts.as_ref().filter(|real| real.scenario.decides_like(&session.scenario))?;
        Some((&real.compiler, *real.verdicts.get(&focus.id)?))
    }
}
