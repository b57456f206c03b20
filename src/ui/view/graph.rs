//! The control-flow graph round the decision, before and after the rewrite.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::canvas::{Canvas, Spans};
use crate::model::Listing;
use crate::render::graph::{self, Ink, LoopLabels};
use crate::ui::state::{Findings, Pane};
use crate::ui::theme::Role;

/// A region can hold thousands of blocks, and drawing them takes quadratic time.
const MOST_MARKED: usize = 32;

/// In a narrower pane, or where either would be cut, the graph after the rewrite stands below the one before.
const NARROWEST_FOR_TWO: u16 = 110;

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
        let (before, look) = (&*focus.scene.before, self.look);
        let marked = &focus.scene.marked[..focus.scene.marked.len().min(MOST_MARKED)];
        let shown = graph::neighbourhood(before, marked);
        let after = if self.mask.hides_outcome() { &None } else { after };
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
        let draw_both = |columns: usize| {
            let draw_after = |(listing, loops): &(Listing, LoopLabels)| {
                graph::draw(listing, loops, &graph::with_new_blocks(&shown, before, listing), marked, &[], columns)
            };
            (graph::draw(before, loops, &shown, marked, steps, columns), after.as_ref().map(draw_after))
        };
        let half = usize::from(inner.width.saturating_sub(1) / 2);
        let may_be_side_by_side = after.is_some() && inner.width >= NARROWEST_FOR_TWO;
        let halves = if may_be_side_by_side { Some(draw_both(half)) } else { None };
        let halves =
            halves.filter(|(one, other)| one.iter().chain(other.iter().flatten()).all(|row| row.len() <= half));
        let is_side_by_side = halves.is_some();
        let (drawn, drawn_after) = halves.unwrap_or_else(|| draw_both(inner.width.into()));
        let is_stacked = drawn_after.is_some() && !is_side_by_side;
        self.put(legend, self.dim(&format!(" {caption}")));
        if is_stacked {
            self.caption(legend, self.dim("the rewrite is below"), caption.chars().count() + 1);
        }
        let [headings, inner] = Layout::vertical([Length(is_side_by_side.into()), Fill(1)]).areas(inner);
        let [left, rule, right] = Layout::horizontal([Fill(1), Length(1), Fill(1)]).areas(inner);
        let first_marked = drawn.iter().position(|row| row.iter().any(|cell| cell.1 == Ink::Marked)).unwrap_or(0);
        let in_spans = |rows: Vec<Vec<(char, Ink)>>| -> Vec<Spans> {
            rows.iter().map(|row| row.iter().map(cell).collect()).collect()
        };
        let heading = |name: &str| vec![look.bold(Role::Dim, name)];
        let mut first = in_spans(drawn);
        let mut second = Vec::new();
        if let Some(drawn_after) = drawn_after {
            second = in_spans(drawn_after);
            if !is_side_by_side {
                first.extend([Vec::new(), heading(" after the rewrite ↓")]);
                first.append(&mut second);
            }
        }
        let height = first.len().max(second.len());
        let margin = usize::from(inner.height).saturating_sub(height) / 2;
        let above = if marked.len() > 1 { 0 } else { usize::from(inner.height).saturating_sub(3) / 2 };
        let top = self.scrolled(self.scrolls(Pane::Code), first_marked.saturating_sub(above), height, inner);
        let in_sight = |rows: Vec<Spans>| std::iter::repeat_n(Vec::new(), margin).chain(rows.into_iter().skip(top));
        if !is_side_by_side {
            return self.put_all(inner, in_sight(first));
        }
        for (name, place, rows) in [("before", left, first), ("after", right, second)] {
            self.put_all(place, in_sight(rows));
            self.put(Rect { y: headings.y, height: headings.height, ..place }, heading(&format!(" {name}")));
        }
        self.put_all(rule, std::iter::repeat(vec![look.span(Role::Border, "│")]));
    }
}
