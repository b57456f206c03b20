//! A hint is about one lane, and a branch is skipped only when the whole wave skips.

use ratatui::layout::{Margin, Rect};

use super::canvas::{Canvas, blanks, folded};
use crate::model::Value;
use crate::ui::state::Pane;
use crate::ui::theme::Role;

impl Canvas<'_> {
    pub fn lanes(&mut self, area: Rect) {
        let Some((inner, focus)) = self.main_pane(area, "Lanes", "the model's cycles, lanes independent") else {
            return;
        };
        let odds = focus.walk.knobs.iter().find_map(|state| {
            if let Value::Probability(ratio) = state.value { Some(ratio.probability()) } else { None }
        });
        let (Some([run, skip, enter]), Some(odds)) =
            (focus.walk.lanes.map(|cycles| cycles.map(|count| count as f64)), odds)
        else {
            return self
                .remark(inner, "Lanes are shown for a divergent branch whose verdict rests on cycles and odds.");
        };
        let (look, p, text) = (self.look, odds.fraction(), inner.inner(Margin::new(1, 0)));
        // The golden ratio scatters the lanes evenly, and the same way each time.
        let lane = |lane: u32| {
            if (f64::from(lane) * 0.618_034 + 0.5).fract() < p {
                look.span(Role::Rewrite, "■")
            } else {
                look.span(Role::Dim, "·")
            }
        };
        let mut lines = vec![vec![look.span(Role::Text, format!("Each lane enters with p = {odds}:"))]];
        for width in [32, 64] {
            let name = look.span(Role::Dim, format!("wave{width} "));
            let indent = blanks(name.width());
            lines.extend(folded([name].into_iter().chain((0..width).map(lane)).collect(), text.width.into(), &indent));
        }
        // Under a lesson's narration there is room for the table only without the gap.
        if text.height > 7 {
            lines.push(Vec::new());
        }
        let heading = format!("{:14}{:>12}{:>13}{:>11}  cheaper", "", "wave enters", "with branch", "without");
        lines.push(vec![look.span(Role::Dim, heading)]);
        for (name, width) in [("LLVM assumes", 1), ("wave32", 32), ("wave64", 64)] {
            let enters = 1.0 - (1.0 - p).powi(width);
            let branching = enters * (run + enter) + (1.0 - enters) * skip;
            let better =
                if run <= branching { look.bold(Role::Rewrite, "  without") } else { look.bold(Role::Keep, "  with") };
            lines.push(vec![
                look.bold(Role::Text, format!("{name:14}")),
                look.span(Role::Number, format!("{:>11.1}%{branching:>13.1}{run:>11.1}", 100.0 * enters)),
                better,
            ]);
        }
        lines.push(Vec::new());
        lines.extend(self.wrapped(
            Role::Dim,
            "LLVM takes one lane's odds for the wave's. Lanes that agree, as at an image's edge, come nearer to that.",
            text.width,
        ));
        let top = self.scrolled(self.scrolls(Pane::Code), 0, lines.len(), inner);
        self.put_all(text, lines.into_iter().skip(top));
    }
}
