//! The function, with its branches drawn as arcs and the walk's figures beside it.

use ratatui::layout::Rect;
use rustc_hash::FxHashMap;

use super::canvas::{Canvas, Spans, row, spread};
use crate::model::{Listing, Mark, RowKind, Scene, Step};
use crate::session::Focus;
use crate::ui::app::{Pane, Target};
use crate::ui::theme::Role;

const MOST_ARCS: usize = 3;

pub fn mark_role(mark: Mark) -> Role {
    match mark {
        Mark::Passes => Role::Rewrite,
        Mark::Over => Role::Keep,
        Mark::Blocks => Role::Danger,
        Mark::Unknown => Role::Unknown,
    }
}

/// The row of each branch and of its target.
fn arcs(scene: &Scene) -> Vec<(usize, usize)> {
    let rows = |(key, label): &(u32, String)| Some((scene.before.row_of(*key)?, scene.before.block(label)?.row));
    scene.arcs.iter().filter_map(rows).take(MOST_ARCS).collect()
}

/// One column for each arc, and one for the arrowhead.
fn gutter(arcs: &[(usize, usize)], at: usize) -> String {
    let (mut drawn, mut joined) = (String::new(), false);
    for &(from, to) in arcs {
        let (first, last) = (from.min(to), from.max(to));
        drawn.push(match (at == first, at == last, first < at && at < last, joined) {
            (true, _, _, false) => '╭',
            (_, true, _, false) => '╰',
            (true, ..) => '┬',
            (_, true, ..) => '┴',
            (.., true, false) => '│',
            (.., true) => '─',
            _ => ' ',
        });
        joined |= at == first || at == last;
    }
    drawn.push(if arcs.iter().any(|arc| arc.1 == at) {
        '▸'
    } else if joined {
        '─'
    } else {
        ' '
    });
    drawn
}

impl Canvas<'_> {
    /// The main pane's frame, and the decision to show in it.
    pub fn main_pane(&mut self, area: Rect, title: &str, caption: &str) -> Option<(Rect, std::sync::Arc<Focus>)> {
        let inner = self.pane(area, Pane::Code, title, caption);
        self.provenance(area);
        let stepper = self.app.stepper();
        if stepper.focus.is_none() {
            let passes = stepper.document().program().passes();
            let wanted: String = passes.iter().map(|pass| format!("\n{}: {}.", pass.name, pass.summary)).collect();
            self.remark(inner, &format!("This input has no candidate for the passes of its stage.\n{wanted}"));
        }
        Some((inner, stepper.focus.clone()?))
    }

    pub fn code(&mut self, area: Rect) {
        let stepper = self.app.stepper();
        let Some((inner, focus)) = self.main_pane(area, "Code", "cost  total") else { return };
        let (listing, steps, arcs) = (&focus.scene.before, &focus.walk.steps, arcs(&focus.scene));
        // A row that is visited twice shows the latest visit so far, or else the first to come.
        let mut step_at = FxHashMap::default();
        for index in (stepper.taken..steps.len()).rev().chain(0..stepper.taken) {
            step_at.insert(steps[index].key, index);
        }
        let own_block = focus.scene.marked.first().and_then(|label| listing.block(label)).map_or(0, |block| block.row);
        let branch = arcs.first().map_or(own_block, |arc| arc.0);
        let current = steps[..stepper.taken].last().and_then(|step| listing.row_of(step.key)).unwrap_or(branch);
        let height = usize::from(inner.height);
        let extent = arcs.iter().map(|arc| arc.0.max(arc.1)).max().unwrap_or(branch) - branch;
        let natural = branch.saturating_sub((height.saturating_sub(extent + 1) / 2).clamp(1, 8));
        let natural = natural.min(current.saturating_sub(1)).max((current + height.min(3)).saturating_sub(height));
        let top = self.scrolled(self.scrolls(Pane::Code), natural, listing.rows.len(), inner);
        let last_line = listing.rows.iter().rev().find_map(|row| row.line).unwrap_or(0);
        let digits = if inner.width >= 52 && !self.app.presenting { last_line.to_string().len() + 1 } else { 0 };
        for at in (top..listing.rows.len()).take(height) {
            let (place, look) = (row(inner, at - top), self.look);
            let step = step_at.get(&listing.rows[at].key).map(|&index| (index, &steps[index]));
            let number = listing.rows[at].line.filter(|_| digits > 0).map(|line| line.to_string()).unwrap_or_default();
            let mut left =
                vec![look.span(Role::Dim, format!("{number:>digits$} ")), look.span(Role::Accent, gutter(&arcs, at))];
            let is_beyond = step.is_some_and(|(_, step)| step.beyond) && !self.app.is_concealed();
            if listing.rows[at].kind != RowKind::Label {
                left.push(look.bold(Role::Accent, if at == current { "▶ " } else { "  " }));
            }
            left.extend(self.row_text(listing, at, is_beyond));
            let right = step.map(|(index, step)| self.figures(step, index < stepper.taken)).unwrap_or_default();
            self.put(place, spread(left, right, inner.width.into()));
            self.targets.extend(step.map(|(index, _)| (place, Target::Step(index + 1))));
            if at == current {
                self.highlight(place);
            }
        }
    }

    pub fn row_text(&self, listing: &Listing, at: usize, is_dim: bool) -> Spans {
        let text = (listing.brief)(listing.text(at));
        match listing.rows[at].kind {
            RowKind::Source => vec![self.look.span(Role::Keep, listing.text(at))],
            RowKind::Label => vec![self.look.bold(Role::Text, text)],
            RowKind::Member if is_dim => vec![self.look.span(Role::Dim, format!("  {text}"))],
            RowKind::Member => self.coloured(&format!("  {text}")),
            RowKind::Instruction if !is_dim => self.coloured(&text),
            _ => vec![self.look.span(Role::Dim, text)],
        }
    }

    fn figures(&self, step: &Step, is_taken: bool) -> Spans {
        if !is_taken {
            return vec![self.look.span(Role::Dim, format!("{:>4}{:>7} ", "·", "·"))];
        }
        let sign = match step.mark {
            Mark::Passes => " ",
            Mark::Over => "!",
            Mark::Blocks => "■",
            Mark::Unknown => "?",
        };
        let cost = step.cost.map_or("–".into(), |cost| cost.to_string());
        let total = if step.beyond { format!("({})", step.total) } else { step.total.to_string() };
        let (plain, marked) = if step.beyond { (Role::Dim, Role::Dim) } else { (Role::Text, mark_role(step.mark)) };
        let sign = self.look.bold(if step.mark == Mark::Over { marked } else { mark_role(step.mark) }, sign);
        vec![self.look.span(plain, format!(" {cost:>3}")), self.look.bold(marked, format!(" {total:>6}")), sign]
    }
}
