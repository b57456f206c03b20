//! What the real compiler has said, which is no part of the session.

use std::collections::HashMap;
use std::sync::Arc;

use super::app::{App, Overlay};
use crate::model::Verdict;
use crate::session::World;
use crate::text::Diagnostic;

pub enum Finding {
    /// The real pass's verdicts, by id.
    Trial {
        world: Arc<World>,
        compiler: String,
        verdicts: HashMap<String, Verdict>,
    },
    Advice {
        world: Arc<World>,
        id: String,
        lines: Vec<String>,
    },
    Assembly(Result<Vec<String>, Diagnostic>),
}

impl App {
    pub fn learn(&mut self, finding: Finding) {
        match finding {
            Finding::Assembly(Ok(lines)) if matches!(self.overlay, Overlay::None) => {
                (self.overlay, self.message, self.scroll) = (Overlay::Page("The final assembly", lines), None, 0);
            }
            Finding::Assembly(Ok(_)) => {}
            Finding::Assembly(Err(error)) => self.complain(&error),
            kept => {
                self.findings.retain(|old| std::mem::discriminant(old) != std::mem::discriminant(&kept));
                self.findings.push(kept);
            }
        }
    }

    /// Who tried the current decision, and with what verdict.
    pub(super) fn real_verdict(&self) -> Option<(&str, Verdict)> {
        let stepper = self.stepper();
        let focus = stepper.focus.as_ref()?;
        // The trial follows every verdict, so it says nothing about code that an override has changed.
        let own = stepper.entries.of(focus.ruling.function).1.iter().map(|entry| &entry.ruling);
        own.filter(|ruling| **ruling != focus.ruling)
            .all(|ruling| ruling.performed == (ruling.decision.verdict == Verdict::Rewrite))
            .then_some(())?;
        self.findings.iter().find_map(|finding| match finding {
            Finding::Trial { world, compiler, verdicts } if world.decides_like(&stepper.world) => {
                Some((compiler.as_str(), *verdicts.get(&focus.id)?))
            }
            _ => None,
        })
    }

    pub(super) fn advice(&self) -> &[String] {
        let is_current = |world: &World, id: &str| {
            world.decides_like(&self.stepper().world)
                && self.stepper().focus.as_ref().is_some_and(|focus| focus.id == id)
        };
        let own = self.findings.iter().find_map(|finding| match finding {
            Finding::Advice { world, id, lines } if is_current(world, id) => Some(lines.as_slice()),
            _ => None,
        });
        own.unwrap_or_default()
    }
}
