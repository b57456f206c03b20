//! The list of decisions, under the names of their functions.

use ratatui::layout::Rect;

use super::canvas::{Canvas, Spans, centred, row, spread, verdict_mark};
use crate::engine::Choice;
use crate::model::Verdict;
use crate::session::Entry;
use crate::text::{demangle, shorten};
use crate::ui::app::{Pane, Target};
use crate::ui::theme::Role;

/// A mark, its colour, and what has become of the decision.
pub fn outcome(entry: &Entry) -> (&'static str, Role, &'static str) {
    let decision = &entry.ruling.decision;
    let (mark, role) = verdict_mark(decision.verdict);
    let words = if decision.verdict == Verdict::Rewrite { decision.pass.rewritten } else { decision.cause.word };
    match entry.ruling.choice {
        Some(Choice::Veto) => ("✗", Role::Danger, "vetoed"),
        Some(Choice::Force) if entry.ruling.performed => ("!", Role::Danger, "forced"),
        Some(Choice::Accept) => ("✓", role, words),
        _ => (mark, role, words),
    }
}

impl Canvas<'_> {
    pub fn decisions(&mut self, area: Rect) {
        let stepper = self.app.stepper();
        let inner =
            self.pane(area, Pane::Decisions, "Decisions", if stepper.filter == "all" { "" } else { &stepper.filter });
        let (mut rows, mut listed) = (Vec::new(), &stepper.listed()[..]);
        for (_, entries) in stepper.entries.by_function() {
            let own;
            (own, listed) = listed.split_at(listed.partition_point(|&at| at < entries.end));
            rows.extend(own.first().map(|&at| (at, true)).into_iter().chain(own.iter().map(|&at| (at, false))));
        }
        let cursor = rows.iter().position(|&row| row == (stepper.cursor, false)).unwrap_or(0);
        let top = centred(cursor, rows.len(), inner.height);
        self.scrollbar(inner, top, rows.len());
        if rows.is_empty() {
            self.remark(inner, "None");
        }
        for (index, &(at, is_heading)) in rows[top..].iter().take(inner.height.into()).enumerate() {
            let (place, entry) = (row(inner, index), &stepper.entries[at]);
            self.targets.push((place, Target::Entry(at)));
            if is_heading {
                let name = demangle(stepper.document().function_name(entry.ruling.function));
                self.put(place, vec![self.look.span(Role::Dim, format!(" {name}"))]);
                continue;
            }
            self.put(place, self.entry_row(entry, at == stepper.cursor, inner.width.into()));
            if at == stepper.cursor {
                self.highlight(place);
            }
        }
    }

    fn entry_row(&self, entry: &Entry, is_current: bool, columns: usize) -> Spans {
        let look = self.look;
        let (mark, role, words) = if self.app.is_concealed() { ("·", Role::Dim, "") } else { outcome(entry) };
        let left = vec![
            look.bold(Role::Accent, if is_current { "▸" } else { " " }),
            look.bold(role, format!("{mark} ")),
            look.span(Role::Text, &entry.ruling.decision.site),
        ];
        let flipped = if entry.flipped && !self.app.is_concealed() { "⇄" } else { " " };
        let words = look.span(role, format!(" {}", shorten(words, columns.saturating_sub(9))));
        spread(left, vec![words, look.bold(Role::Accent, flipped)], columns)
    }
}
