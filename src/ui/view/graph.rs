//! The control-flow graph round the decision, before and after the rewrite.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::canvas::{Canvas, Spans, row};
use crate::render::graph::{self, Ink};
use crate::ui::state::{Findings, Pane};
use crate::ui::theme::Role;

/// A region can hold thousands of blocks, and drawing them takes quadratic time.
const MOST_MARKED: usize = 32;

impl Canvas<'_> {
    pub fn graph(&mut self, area: Rect) {
        let caption = match self.app.session().focus.as_ref().map_or(0, |focus| focus.scene.marked.len()) {
            ..=MOST_MARKED => "↻ depth in loops, ↑ back edge, +N↓ edges not drawn".into(),
            all => format!("the first {MOST_MARKED} of {all} blocks"),
        };
        let Some((inner, _)) = self.main_pane(area, "Graph", "") else { return };
        let Some((focus, Findings::Graph { before: loops, after })) = self.app.tab_data() else {
            return self.lacking_findings(inner, "Trying the rewrite…");
        };
        let [inner, legend] = Layout::vertical([Fill(1), Length(u16::from(inner.height > 3))]).areas(inner);
        self.put(legend, self.dim(&format!(" {caption}")));
        let (before, look) = (&*focus.scene.before, self.look);
        let marked = &focus.scene.marked[..focus.scene.marked.len().min(MOST_MARKED)];
        let shown = graph::neighbourhood(before, marked);
        let [left, rule, right] = Layout::horizontal([Fill(1), Length(1), Fill(1)]).areas(inner);
        let after = if self.mask.hides_outcome() { &None } else { after };
        let sides = match after {
            Some((after, loops_after)) => vec![("before", left, before, loops), ("after", right, after, loops_after)],
            None => vec![("", inner, before, loops)],
        };
        let cell = |&(sign, ink): &(char, Ink)| match ink {
            Ink::Line => look.span(Role::Dim, sign.to_string()),
            Ink::Block => look.span(Role::Text, sign.to_string()),
            Ink::Marked => look.bold(Role::Accent, sign.to_string()),
            Ink::Odds => look.span(Role::Number, sign.to_string()),
        };
        let steps = &focus.walk.steps[..focus.walk.steps_to_verdict()];
        // A walk that follows the longest path has no cost for a block.
        let adds_up = steps.iter().filter_map(|step| step.cost).fold(0, i64::saturating_add)
            == focus.walk.total_after(steps.len());
        let steps = if adds_up && !self.mask.hides_outcome() { steps } else { &[] };
        let drawn: Vec<_> = sides
            .iter()
            .zip([steps, &[]])
            .map(|((_, place, listing, loops), steps)| {
                graph::draw(listing, loops, &shown, marked, steps, place.width.into())
            })
            .collect();
        let height = drawn.iter().map(Vec::len).max().unwrap_or(0);
        let first_marked = drawn[0].iter().position(|row| row.iter().any(|cell| cell.1 == Ink::Marked)).unwrap_or(0);
        let margin = usize::from(inner.height).saturating_sub(height) / 2;
        let above = if marked.len() > 1 { 0 } else { usize::from(inner.height).saturating_sub(3) / 2 };
        let top = self.scrolled(self.scrolls(Pane::Code), first_marked.saturating_sub(above), height, inner);
        for ((name, place, ..), rows) in sides.iter().zip(&drawn) {
            let rows = rows.iter().skip(top).map(|row| row.iter().map(cell).collect::<Spans>());
            self.put_all(*place, std::iter::repeat_n(Vec::new(), margin).chain(rows));
            self.put(row(*place, 0), vec![look.bold(Role::Dim, *name)]);
        }
        if sides.len() > 1 {
            self.put_all(rule, std::iter::repeat(vec![look.span(Role::Border, "│")]));
        }
    }
}
