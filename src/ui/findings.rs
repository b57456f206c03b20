//! What the real compiler has said, which is no part of the session.

use std::collections::HashMap;
use std::sync::Arc;

use super::app::{App, Overlay};
use crate::model::{DecisionId, RealOutcome, Verdict};
use crate::session::Scenario;

pub enum Finding {
    /// The real pass's verdicts, by id.
    Trial {
        scenario: Arc<Scenario>,
        compiler: String,
        verdicts: HashMap<DecisionId, RealOutcome>,
    },
    Advice {
        scenario: Arc<Scenario>,
        id: DecisionId,
        lines: Vec<String>,
    },
    Assembly(Vec<String>),
}

impl App {
    pub fn learn(&mut self, finding: Finding) {
        match finding {
            Finding::Assembly(lines) => self.show_page("The final assembly", lines),
            kept => {
                self.findings.retain(|old| std::mem::discriminant(old) != std::mem::discriminant(&kept));
                self.findings.push(kept);
            }
        }
    }

    /// Unless the user is busy with something else.
    fn show_page(&mut self, title: &'static str, lines: Vec<String>) {
        if matches!(self.overlay, Overlay::None) {
            self.overlay = Overlay::Page(title, lines);
            self.message = None;
            self.scroll = 0;
        }
    }

    /// Who tried the current decision, and with what verdict.
    pub(super) fn real_verdict(&self) -> Option<(&str, RealOutcome)> {
        let session = self.session();
        let focus = session.focus.as_ref().filter(|_| !self.is_deciding())?;
        // The trial follows every verdict, so it says nothing about code that an override has changed.
        let results = session.entries().of(focus.result.function).1.iter().map(|entry| &entry.result);
        let mut others = results.filter(|result| !session.document().is_called(result, &focus.id));
        if others.any(|result| result.performed != (result.decision.verdict == Verdict::Rewrite)) {
            return None;
        }
        self.findings.iter().find_map(|finding| match finding {
            Finding::Trial { scenario, compiler, verdicts } if scenario.decides_like(&session.scenario) => {
                Some((compiler.as_str(), *verdicts.get(&focus.id)?))
            }
            _ => None,
        })
    }

    pub(super) fn advice(&self) -> &[String] {
        let is_current = |scenario: &Scenario, id: &DecisionId| {
            scenario.decides_like(&self.session().scenario)
                && self.session().focus.as_ref().is_some_and(|focus| focus.id == *id)
        };
        let lines = self.findings.iter().find_map(|finding| match finding {
            Finding::Advice { scenario, id, lines } if is_current(scenario, id) => Some(lines.as_slice()),
            _ => None,
        });
        lines.unwrap_or_default()
    }
}
