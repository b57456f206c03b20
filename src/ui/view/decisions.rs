//! The list of decisions, under the names of their functions.

use ratatui::layout::Rect;

use super::canvas::{Canvas, Spans, centred, row, spread, verdict_mark};
use crate::engine::{Choice, DecisionResult};
use crate::model::Verdict;
use crate::render::names::name_within;
use crate::text::shorten;
use crate::ui::state::{Pane, Target};
use crate::ui::theme::Role;

/// A mark, its colour, and what has become of the decision.
pub fn outcome(result: &DecisionResult) -> (&'static str, Role, &'static str) {
    let decision = &result.decision;
    let (mark, role) = verdict_mark(decision.verdict);
    let words = if decision.verdict == Verdict::Rewrite { decision.pass.rewritten } else { decision.cause.word };
    match result.choice {
        Some(Choice::Veto) => ("✗", Role::Danger, "vetoed"),
        Some(Choice::Force) if result.performed => ("!", Role::Danger, "forced"),
        Some(Choice::Accept) => ("✓", role, words),
        _ => (mark, role, words),
    }
}

impl Canvas<'_> {
    pub fn decisions(&mut self, area: Rect) {
        let session = self.app.session();
        let inner = self.pane(area, Pane::List, "Decisions", if session.filter == "all" { "" } else { session.filter });
        let listed = session.listed();
        // A heading stands before each of these places in `listed`.
        let first_from = |entry: usize| listed.partition_point(|&at| at < entry);
        let mut headings: Vec<_> =
            session.entries().by_function().map(|(_, entries)| first_from(entries.start)).collect();
        headings.dedup();
        headings.retain(|&first| first < listed.len());
        let row_of = |place: usize| place + headings.partition_point(|&first| first <= place);
        let count = listed.len() + headings.len();
        let top = centred(row_of(first_from(session.cursor())), count, inner.height);
        self.scrollbar(inner, top, count);
        if listed.is_empty() {
            self.remark(inner, "None");
        }
        let from = top.saturating_sub(headings.len());
        let rows = (from..listed.len()).flat_map(|place| {
            let heading = headings.binary_search(&place).is_ok().then(|| (row_of(place) - 1, listed[place], true));
            heading.into_iter().chain([(row_of(place), listed[place], false)])
        });
        for (index, (_, at, is_heading)) in rows.skip_while(|row| row.0 < top).take(inner.height.into()).enumerate() {
            let (place, entry) = (row(inner, index), &session.entries()[at]);
            self.targets.push((place, Target::Entry(at)));
            if is_heading {
                let symbol = session.document().function_name(entry.result.function);
                let name = name_within(symbol, usize::from(inner.width).saturating_sub(1));
                self.put(place, vec![self.look.span(Role::Dim, format!(" {name}"))]);
                continue;
            }
            self.put(place, self.entry_row(at, inner.width.into()));
            if at == session.cursor() {
                self.highlight(place);
            }
        }
    }

    fn entry_row(&self, at: usize, columns: usize) -> Spans {
        let (session, look) = (self.app.session(), self.look);
        let entry = &session.entries()[at];
        let is_current = at == session.cursor();
        let is_hidden = self.mask.hides_decision(&session.id(at));
        let (mark, role, words) = if is_hidden { ("·", Role::Dim, "") } else { outcome(&entry.result) };
        let left = vec![
            look.bold(Role::Accent, if is_current { "▸" } else { " " }),
            look.bold(role, format!("{mark} ")),
            look.span(Role::Text, entry.result.decision.site.to_string()),
        ];
        let flipped = if entry.flipped && !is_hidden { "⇄" } else { " " };
        let words = look.span(role, format!(" {}", shorten(words, columns.saturating_sub(9))));
        spread(left, vec![words, look.bold(Role::Accent, flipped)], columns)
    }
}
