//! The function before and after the rewrite.

use ratatui::layout::Rect;
use similar::{Algorithm, ChangeTag, capture_diff_slices, group_diff_ops};

use super::canvas::{Canvas, Spans};
use crate::model::{Listing, RowKind};
use crate::ui::app::Pane;
use crate::ui::theme::Role;

const CONTEXT_ROWS: usize = 6;

/// The source that is quoted between them is no part of the change.
fn code_rows(listing: &Listing) -> Vec<usize> {
    (0..listing.rows.len()).filter(|&row| listing.rows[row].kind != RowKind::Source).collect()
}

impl Canvas<'_> {
    pub fn diff(&mut self, area: Rect) {
        let is_performed = self.app.stepper().focus.as_ref().is_some_and(|focus| focus.ruling.performed);
        let caption = if is_performed { "this rewrite is performed" } else { "if it were performed" };
        let Some((inner, focus)) = self.main_pane(area, "Before and after", caption) else { return };
        let Some(after) = focus.rewritten() else {
            let cause = focus.forbidden_by.as_deref().unwrap_or("It is not known to be legal");
            return self.remark(inner, &format!("There is no rewrite to show. {cause}."));
        };
        self.differences(inner, &focus.scene.before, after);
    }

    pub fn differences(&mut self, inner: Rect, before: &Listing, after: &Listing) {
        let [old_rows, new_rows] = [before, after].map(code_rows);
        let old: Vec<_> = old_rows.iter().map(|&row| before.text(row)).collect();
        let new: Vec<_> = new_rows.iter().map(|&row| after.text(row)).collect();
        let mut rows = Vec::new();
        for hunk in group_diff_ops(capture_diff_slices(Algorithm::Patience, &old, &new), CONTEXT_ROWS) {
            rows.extend((!rows.is_empty()).then_some(None));
            let changes = hunk.iter().flat_map(|op| op.iter_changes(&old, &new));
            rows.extend(changes.map(|change| Some((change.tag(), change.old_index().or(change.new_index())?))));
        }
        let first = rows.iter().position(|row| row.is_some_and(|(tag, _)| tag != ChangeTag::Equal)).unwrap_or(0);
        let top = self.scrolled(self.scrolls(Pane::Code), first.saturating_sub(2), rows.len(), inner);
        let line = |row: &Option<(ChangeTag, usize)>| -> Spans {
            let (sign, role, listing, at) = match *row {
                None => return vec![self.look.span(Role::Dim, "   …")],
                Some((ChangeTag::Equal, at)) => (' ', Role::Dim, before, old_rows[at]),
                Some((ChangeTag::Delete, at)) => ('-', Role::Danger, before, old_rows[at]),
                Some((ChangeTag::Insert, at)) => ('+', Role::Rewrite, after, new_rows[at]),
            };
            let indent = if listing.rows[at].kind == RowKind::Label { "" } else { "  " };
            vec![self.look.span(
                role,
                format!(
                    " {sign} {indent}{}",
                    self.row_text(listing, at, true).iter().map(|span| &*span.content).collect::<String>()
                ),
            )]
        };
        let lines: Vec<_> = rows[top..].iter().take(inner.height.into()).map(line).collect();
        self.put_all(inner, lines);
    }
}
