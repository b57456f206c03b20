//! The rewrites in the whole input at each value of a knob.

use ratatui::layout::{Margin, Rect};

use super::canvas::{Canvas, row, spread};
use crate::text::plural;
use crate::ui::state::Target;
use crate::ui::theme::Role;

impl Canvas<'_> {
    pub fn sweep(&mut self, area: Rect) {
        let Some((inner, _)) = self.main_pane(area, "Sweep", "step, or click a bar, to see what flips") else { return };
        let Some(chart) = self.app.chart().filter(|chart| !chart.values.is_empty() && inner.height > 3) else {
            return self.remark(inner, "This decision has no knob to sweep.");
        };
        if let Some(fault) = chart.fault.get() {
            return self.remark(inner, &format!("The sweep has failed: {}.", fault.message()));
        }
        let (look, current, inner) = (self.look, self.app.current_bar(), inner.inner(Margin::new(1, 0)));
        let (rows, width) =
            (usize::from(inner.height.min(23)) - 3, (usize::from(inner.width) / chart.values.len()).clamp(1, 6));
        let counted = chart.counts();
        let counts = || counted.iter().copied();
        let (least, most) = (counts().min().unwrap_or(0), counts().max().unwrap_or(0));
        let reading = current
            .and_then(|at| Some(format!("={}: {}", chart.values[at], plural(*counted.get(at)?, "rewrite"))))
            .unwrap_or_default();
        let span = if chart.is_whole() { format!(" from {least} to {most}") } else { " counting…".into() };
        let title = vec![look.bold(Role::Text, format!("{}{reading}", chart.knob))];
        self.put(row(inner, 0), spread(title, vec![look.span(Role::Dim, span)], inner.width.into()));
        for (at, count) in counts().chain(std::iter::repeat(0)).take(chart.values.len()).enumerate() {
            let place =
                Rect { x: inner.x + (at * width) as u16, y: inner.y + 1, width: width as u16, height: rows as u16 + 1 }
                    .intersection(inner);
            let (eighths, role) = (
                (count * rows * 8).div_ceil(most.max(1)),
                if current == Some(at) { Role::Accent } else { Role::Rewrite },
            );
            let cell =
                |y: usize| " ▁▂▃▄▅▆▇█".chars().nth(eighths.saturating_sub(8 * y).min(8)).unwrap_or(' ').to_string();
            let column = (0..rows).rev().map(cell).chain([if current == Some(at) { "▴" } else { "─" }.into()]);
            self.put_all(place, column.map(|sign| vec![look.span(role, sign.repeat(width.max(2) - 1))]));
            self.targets.push((place, Target::Bar(at)));
        }
        let ends = [0, chart.values.len() - 1].map(|at| vec![look.span(Role::Dim, chart.values[at].to_string())]);
        let [first, last] = ends;
        self.put(row(inner, rows + 2), spread(first, last, (width * chart.values.len()).min(inner.width.into())));
    }
}
