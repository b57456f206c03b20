//! What the real compiler has said, which is no part of the session.

use std::collections::HashMap;
use std::sync::Arc;

use super::app::{App, Overlay};
use crate::model::{DecisionId, Fate, Verdict};
use crate::session::World;

pub enum Finding {
    /// The real pass's verdicts, by id.
    Trial {
        world: Arc<World>,
        compiler: String,
        verdicts: HashMap<DecisionId, Fate>,
    },
    Advice {
        world: Arc<World>,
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
    pub(super) fn real_verdict(&self) -> Option<(&str, Fate)> {
        let stepper = self.stepper();
        let focus = stepper.focus.as_ref().filter(|_| !self.is_deciding())?;
        // The trial follows every verdict, so it says nothing about code that an override has changed.
        let rulings = stepper.entries().of(focus.ruling.function).1.iter().map(|entry| &entry.ruling);
        let mut others = rulings.filter(|ruling| !stepper.document().is_called(ruling, &focus.id));
        if others.any(|ruling| ruling.performed != (ruling.decision.verdict == Verdict::Rewrite)) {
            return None;
        }
        self.findings.iter().find_map(|finding| match finding {
            Finding::Trial { world, compiler, verdicts } if world.decides_like(&stepper.world) => {
                Some((compiler.as_str(), *verdicts.get(&focus.id)?))
            }
            _ => None,
        })
    }

    pub(super) fn advice(&self) -> &[String] {
        let is_current = |world: &World, id: &DecisionId| {
            world.decides_like(&self.stepper().world)
                && self.stepper().focus.as_ref().is_some_and(|focus| focus.id == *id)
        };
        let lines = self.findings.iter().find_map(|finding| match finding {
            Finding::Advice { world, id, lines } if is_current(world, id) => Some(lines.as_slice()),
            _ => None,
        });
        lines.unwrap_or_default()
    }
}
