//! The verdict, its reason, and what it rests on.

use ratatui::layout::{Margin, Rect};

use super::canvas::{Canvas, Spans, verdict_mark};
use super::decisions::outcome;
use crate::render::text::flip_sentence;
use crate::ui::app::Pane;
use crate::ui::theme::Role;

impl Canvas<'_> {
    pub fn why_height(&self, width: u16) -> u16 {
        self.why_lines(width.saturating_sub(4), true).len().min(100) as u16 + 2
    }

    pub fn why(&mut self, area: Rect) {
        let inner = self.pane(area, Pane::Why, "Why", "");
        let text = inner.inner(Margin::new(1, 0));
        let mut lines = self.why_lines(text.width, true);
        if lines.len() > inner.height.into() {
            lines = self.why_lines(text.width, false);
        }
        let top = self.scrolled(self.scrolls(Pane::Why), 0, lines.len(), inner);
        self.put_all(text, lines.into_iter().skip(top));
    }

    fn why_lines(&self, columns: u16, is_spaced: bool) -> Vec<Spans> {
        let (stepper, look) = (self.app.stepper(), self.look);
        let Some(focus) = &stepper.focus else { return Vec::new() };
        if self.app.is_concealed() {
            return self.wrapped(Role::Dim, "Hidden until you answer.", columns);
        }
        let decision = &focus.ruling.decision;
        let (mark, role) = verdict_mark(decision.verdict);
        let mut headline = vec![look.bold(role, format!("{mark} {}", decision.verdict.word()))];
        headline.push(look.span(Role::Dim, format!(" · {}", decision.cause.word)));
        if focus.ruling.choice.is_some() {
            let (mark, role, words) = outcome(&stepper.entries[stepper.cursor]);
            headline.push(look.bold(role, format!("  {mark} {}", if mark == "✓" { "accepted" } else { words })));
        }
        let mut paragraphs = vec![(Role::Text, format!("{}.", focus.reason))];
        paragraphs.extend(focus.flip.iter().map(|flip| (Role::Accent, flip_sentence(flip, &stepper.world.settings))));
        paragraphs.extend(self.app.advice().iter().map(|line| (Role::Rewrite, line.clone())));
        // Such a reason already leads with the real outcome.
        let is_corrected = decision.cause.word == "compiler";
        if !is_corrected
            && let Some((compiler, real)) =
                self.app.real_verdict().filter(|(_, real)| !real.bears_out(decision.verdict))
        {
            paragraphs.insert(
                0,
                (Role::Danger, format!("With the real {compiler} it is {}. Trust that over the model.", real.phrase())),
            );
        }
        if self.app.pane == Pane::Knobs {
            paragraphs.insert(0, (Role::Number, self.knob_help()));
        }
        if !self.app.presenting {
            paragraphs.extend(focus.walk.facts.iter().map(|fact| (Role::Dim, fact.clone())));
            let source = stepper.document().location(decision);
            paragraphs.extend(source.map(|source| (Role::Dim, format!("From {}:{}.", source.path, source.line))));
        }
        let spaced = |(role, text): (Role, String)| {
            is_spaced.then(Vec::new).into_iter().chain(self.wrapped(role, &text, columns))
        };
        std::iter::once(headline).chain(paragraphs.into_iter().flat_map(spaced)).collect()
    }
}
