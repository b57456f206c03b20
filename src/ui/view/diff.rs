//! The function before and after the rewrite.

use ratatui::layout::Rect;
use similar::ChangeTag;

use super::canvas::{Canvas, Spans, blanks, folded};
use crate::model::RowKind;
use crate::ui::state::Findings;
use crate::ui::theme::Role;

impl Canvas<'_> {
    pub fn diff(&mut self, area: Rect) {
        let is_performed = self.app.session().focus.as_ref().is_some_and(|focus| focus.result.performed);
        let caption = if is_performed { "this rewrite is performed" } else { "if it were performed" };
        let Some((inner, _)) = self.main_pane(area, "Before and after", caption) else { return };
        let Some((focus, Findings::Diff(rewrite))) = self.app.tab_data() else {
            return self.lacking_findings(inner, "Trying the rewrite…");
        };
        let Some((after, rows)) = rewrite else {
            let cause = focus.forbidden_by.as_deref().unwrap_or("It is not known to be legal");
            return self.remark(inner, &format!("There is no rewrite to show. {cause}."));
        };
        let before = &*focus.scene.before;
        let first = rows.iter().position(|row| row.is_some_and(|(tag, _)| tag != ChangeTag::Equal)).unwrap_or(0);
        let line = |canvas: &Self, row: &Option<(ChangeTag, usize)>| -> Spans {
            let (sign, role, listing, at) = match *row {
                None => return vec![canvas.look.span(Role::Dim, "   …")],
                Some((ChangeTag::Equal, at)) => (' ', Role::Dim, before, at),
                Some((ChangeTag::Delete, at)) => ('-', Role::Danger, before, at),
                Some((ChangeTag::Insert, at)) => ('+', Role::Rewrite, after, at),
            };
            let indent = if listing.rows[at].kind == RowKind::Label { "" } else { "  " };
            vec![canvas.look.span(
                role,
                format!(
                    " {sign} {indent}{}",
                    canvas.row_text(listing, at, true).iter().map(|span| &*span.content).collect::<String>()
                ),
            )]
        };
        let whole = |canvas: &Self, at: usize| folded(line(canvas, &rows[at]), inner.width.into(), &blanks(7));
        let lines_of = |canvas: &Self, at: usize| whole(canvas, at).len();
        let top = self.scrolled_rows(first.saturating_sub(2), first, rows.len(), lines_of, inner);
        let lines: Vec<_> = (top..rows.len()).take(inner.height.into()).flat_map(|at| whole(self, at)).collect();
        self.put_all(inner, lines);
    }
}
