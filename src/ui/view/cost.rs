//! The running total against its limit, and the inequality at the current step.

use ratatui::layout::{Margin, Rect};

use super::canvas::{Canvas, Spans, spread, width_of};
use super::code::mark_role;
use crate::model::{Mark, Step, Test, Walk};
use crate::ui::theme::Role;

pub const SHORTEST: u16 = 8;
pub const TALLEST: u16 = 21;

/// With this many rows inside there is room for blank lines, the figures and the chart.
const ROOMY: u16 = 12;

impl Canvas<'_> {
    pub fn cost(&mut self, area: Rect) {
        let (stepper, look) = (self.app.stepper(), self.look);
        let Some(focus) = &stepper.focus else {
            self.frame(area, "Cost", "", false);
            return;
        };
        let (walk, step) = (&focus.walk, focus.walk.steps[..stepper.taken].last());
        let progress = if self.app.is_concealed() {
            String::new()
        } else {
            format!("step {}/{}", stepper.taken, walk.steps.len())
        };
        let inner = self.frame(area, walk.quantity, &progress, false).inner(Margin::new(1, 0));
        let (columns, is_roomy) = (usize::from(inner.width), inner.height >= ROOMY);
        let gap = || is_roomy.then(Vec::new);
        let mut lines = vec![self.meter(walk, step, columns)];
        lines.extend(gap());
        let test = step.and_then(|step| step.test.as_ref()).map(|test| self.inequality(test, inner.width));
        let (test, commentary) = (test.unwrap_or_default(), self.commentary(walk, step, inner.width));
        if 2 + test.len() + commentary.len() <= inner.height.into() {
            lines.extend(self.wrapped(Role::Dim, walk.formula, inner.width));
        }
        lines.extend(test.into_iter().chain(gap()).chain(commentary));
        let figures = step.map_or(&[][..], |step| &step.figures);
        if lines.len() + figures.len() + usize::from(is_roomy) <= inner.height.into() {
            lines.extend(gap().filter(|_| !figures.is_empty()));
            let figure =
                |label, value| spread(vec![look.span(Role::Dim, label)], vec![look.span(Role::Text, value)], columns);
            lines.extend(figures.iter().map(|at| figure(at.label, &at.value)));
        }
        let height = inner.height.saturating_sub((lines.len() as u16).max(11) + 1);
        if lines.len() > inner.height.into() {
            lines[usize::from(inner.height.max(1)) - 1].push(look.span(Role::Dim, " …"));
        }
        self.put_all(inner, lines);
        if height >= 4 && walk.steps.len() > 1 && !self.app.is_concealed() {
            self.chart(Rect { y: inner.bottom() - height, height, ..inner }, walk, stepper.taken);
        }
    }

    fn inequality(&self, test: &Test, columns: u16) -> Vec<Spans> {
        let (role, word, sign) =
            if test.holds { (Role::Rewrite, " holds", " ✓") } else { (Role::Keep, " fails", " ✗") };
        let mut lines = self.wrapped(Role::Text, &test.numbers, columns.saturating_sub(2));
        let last = lines.pop().unwrap_or_default();
        let answer = if width_of(&last) + word.len() <= columns.into() { word } else { sign };
        lines.push(spread(last, vec![self.look.bold(role, answer)], columns.into()));
        lines
    }

    fn meter(&self, walk: &Walk, step: Option<&Step>, columns: usize) -> Spans {
        let (look, total) = (self.look, step.map_or(0, |step| step.total));
        let limit = step.or(walk.steps.first()).and_then(|step| step.limit).or(walk.limit);
        let Some(limit) = limit else {
            return vec![
                look.bold(Role::Text, total.to_string()),
                look.span(Role::Dim, format!(" {}s, with no limit", walk.unit)),
            ];
        };
        let role = if total > limit { Role::Keep } else { Role::Rewrite };
        let reading = vec![look.bold(role, format!(" {total:>3}")), look.span(Role::Text, format!(" of {limit}"))];
        let length = columns.saturating_sub(width_of(&reading) + 1);
        // The limit stands at two thirds, until the total outgrows the rest.
        let full = (limit.max(0) as f64 * 1.5).max(total as f64).max(1.0);
        let cells = |value: i64| ((value.max(0) as f64 / full * length as f64).ceil() as usize).min(length);
        let (within, filled) = (cells(limit), cells(total));
        let over = if total > limit { filled.saturating_sub(within).max(1).min(length - within) } else { 0 };
        let mut spans = vec![
            look.span(Role::Rewrite, "█".repeat(filled.min(within))),
            look.span(Role::Border, "░".repeat(within - filled.min(within))),
            look.bold(Role::Text, "┃"),
            look.span(Role::Keep, "█".repeat(over)),
            look.span(Role::Border, "░".repeat(length - within - over)),
        ];
        spans.extend(reading);
        spans
    }

    fn commentary(&self, walk: &Walk, step: Option<&Step>, columns: u16) -> Vec<Spans> {
        let Some(step) = step else {
            return self.wrapped(
                Role::Dim,
                "Before the first step. The figures here are the model's own, not measurements.",
                columns,
            );
        };
        let role = if matches!(step.mark, Mark::Blocks | Mark::Unknown) { mark_role(step.mark) } else { Role::Text };
        let stage = match self.app.stepper().taken == walk.steps_to_verdict() {
            _ if self.app.is_concealed() => "",
            true => "LLVM decides here. ",
            false if step.beyond => "Past LLVM's stop. ",
            false => "",
        };
        self.wrapped(role, &format!("{stage}{}", step.note), columns)
    }

    /// The total after each step so far, as bars under the limit's line.
    fn chart(&mut self, area: Rect, walk: &Walk, taken: usize) {
        const EIGHTHS: [&str; 9] = [" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"];
        let (columns, rows) = (usize::from(area.width), usize::from(area.height) - 1);
        let bar = (columns / walk.steps.len()).clamp(1, 4);
        let first = taken.saturating_sub(columns / bar);
        let shown = &walk.steps[first..walk.steps.len().min(first + columns / bar)];
        let limit = walk.limit.unwrap_or(0).max(0) as f64;
        let reached = shown.iter().take(taken - first).map(|step| step.total).max().unwrap_or(0);
        let full = (limit * 1.3).max(reached as f64).max(1.0);
        let eighths = |value: f64| (value.max(0.0) / full * (8 * rows) as f64).round() as usize;
        let limit_row = walk.limit.map(|_| (eighths(limit) / 8).min(rows - 1));
        let cell = |x: usize, y: usize| {
            let step = shown.get(x / bar).filter(|_| first + x / bar < taken && (bar < 2 || x % bar + 1 < bar));
            match step.map(|step| (step, eighths(step.total as f64).max(1).saturating_sub(8 * y).min(8))) {
                Some((step, level @ 1..)) => {
                    self.look.span(if step.beyond { Role::Dim } else { mark_role(step.mark) }, EIGHTHS[level])
                }
                _ => self.look.span(Role::Border, if limit_row == Some(y) { "╌" } else { " " }),
            }
        };
        let mut lines: Vec<Spans> = (0..rows).rev().map(|y| (0..columns).map(|x| cell(x, y)).collect()).collect();
        lines.push(vec![
            self.look
                .span(Role::Dim, if walk.limit.is_some() { "total by step; ╌╌ is the limit" } else { "total by step" }),
        ]);
        self.put_all(area, lines);
    }
}
