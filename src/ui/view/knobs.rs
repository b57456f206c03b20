//! The knobs that bear on the current decision.

use ratatui::layout::Rect;

use super::canvas::{Canvas, centred, row, spread};
use crate::model::Value;
use crate::text::shorten;
use crate::ui::app::{Pane, Target};
use crate::ui::commands::{Dial, dials};
use crate::ui::theme::Role;

impl Canvas<'_> {
    pub fn knobs(&mut self, area: Rect) {
        let (look, dials) = (self.look, dials(self.app.stepper()));
        let inner = self.pane(area, Pane::Knobs, "Knobs", "");
        let chosen = self.app.knob.min(dials.len() - 1);
        let top = centred(chosen, dials.len(), inner.height);
        self.scrollbar(inner, top, dials.len());
        for (index, dial) in dials.iter().enumerate().skip(top).take(inner.height.into()) {
            let (place, (name, value, is_set)) = (row(inner, index - top), self.reading(dial));
            let is_chosen = index == chosen && self.app.player.is_none();
            let (before, after) = if is_chosen { ("‹", "›") } else { (" ", " ") };
            let value = shorten(&value, usize::from(inner.width).saturating_sub(9));
            let value = if is_set { look.bold(Role::Accent, value) } else { look.span(Role::Number, value) };
            let arrow = |x: u16| Rect { x, width: 1, ..place };
            let arrows = [
                (place.right().saturating_sub(value.width() as u16 + 2), false),
                (place.right().saturating_sub(1), true),
            ];
            self.targets.push((place, Target::Knob(index)));
            self.targets
                .extend(arrows.iter().filter(|_| is_chosen).map(|&(x, up)| (arrow(x), Target::TurnKnob(index, up))));
            let left = vec![look.bold(Role::Accent, if is_set { "*" } else { " " }), look.span(Role::Text, name)];
            let right = vec![look.bold(Role::Accent, before), value, look.bold(Role::Accent, after)];
            self.put(place, spread(left, right, inner.width.into()));
            if is_chosen && self.app.pane == Pane::Knobs {
                self.highlight(place);
            }
        }
    }

    /// Its name, its value, and whether the user has set it.
    fn reading(&self, dial: &Dial) -> (String, String, bool) {
        let stepper = self.app.stepper();
        let settings = &stepper.world.settings;
        match (dial, stepper.focus.as_ref().map(|focus| &focus.ruling.decision)) {
            (Dial::Knob(state), _) => {
                let value = match state.value {
                    Value::Probability(ratio) => ratio.probability().to_string(),
                    value => value.to_string(),
                };
                // A member alone says enough where the family's name would crowd it out.
                let member = state.name.split_once('.').filter(|_| self.app.pane != Pane::Knobs);
                (
                    member.map_or(&*state.name, |(_, member)| member).into(),
                    value,
                    settings.knobs.contains_key(&state.name),
                )
            }
            (Dial::Model, Some(decision)) => {
                ("model".into(), decision.model.name.into(), settings.models.contains_key(decision.pass.name))
            }
            _ => ("llvm".into(), settings.release.to_string(), false),
        }
    }

    /// A sentence about the chosen knob.
    pub fn knob_help(&self) -> String {
        let stepper = self.app.stepper();
        let release = stepper.world.settings.release;
        match (self.app.dial(), &stepper.focus) {
            (Dial::Knob(state), _) => {
                let caveat = format!(" A what-if: LLVM {release} has no flag or hint for it.");
                format!(
                    "{}: {}.{}",
                    state.name,
                    state.knob.help,
                    if state.knob.is_what_if_in(release) { &caveat } else { "" }
                )
            }
            (Dial::Model, Some(focus)) => {
                format!("{}: {}.", focus.ruling.decision.model.name, focus.ruling.decision.model.summary)
            }
            _ => "llvm: the release whose rules and tables decide.".into(),
        }
    }
}
