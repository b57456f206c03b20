//! The running total against its rival, as two bars, and the sum that LLVM tests at the current step.

use ratatui::layout::Rect;

use super::canvas::{Canvas, Spans, padded, row, spread, verdict_mark, width_of};
use crate::model::{Test, Walk};
use crate::session::Focus;
use crate::ui::theme::Role;

/// The two bars and the sum.
pub const CONTEST_ROWS: u16 = 3;

/// The limit stands here, until the total outgrows the rest of the bar.
const SHARE_OF_THE_LIMIT: f64 = 2.0 / 3.0;

/// The running total and its rival.
pub struct Contest {
    pub quantity: &'static str,
    pub names: [&'static str; 2],
    pub total: i64,
    pub limit: Option<i64>,
    /// What the total is held against, where that is not the limit itself.
    pub rival: Option<f64>,
}

impl Contest {
    pub fn of(walk: &Walk, taken: usize) -> Self {
        let step = walk.steps[..taken].last();
        let has_rival = walk.steps.iter().any(|step| step.rival.is_some());
        Self {
            quantity: walk.quantity,
            names: walk.sides.unwrap_or(["so far", "limit"]),
            total: step.map_or(0, |step| step.total),
            limit: step.or(walk.steps.first()).and_then(|step| step.limit).or(walk.limit),
            rival: has_rival.then(|| step.and_then(|step| step.rival).unwrap_or(0.0)),
        }
    }

    /// The value that fills a bar.
    pub fn scale(&self) -> f64 {
        let for_the_limit = self.limit.unwrap_or(0).max(0) as f64 / SHARE_OF_THE_LIMIT;
        for_the_limit.max(self.total as f64).max(self.rival.unwrap_or(0.0)).max(1.0)
    }
}

impl Canvas<'_> {
    pub fn contest(&mut self, area: Rect) {
        let session = self.app.session();
        let Some(focus) = &session.focus else {
            let inner = self.frame(area, "Cost", Vec::new(), false);
            return self.remark(inner, &self.why_no_walk());
        };
        let walk = &focus.walk;
        let caption = self.standing(focus, area.width);
        let long = format!("Which is cheaper? · {}", walk.quantity);
        let has_room = walk.sides.is_some() && long.len() + width_of(&caption) + 6 <= area.width.into();
        let mut inner = padded(self.frame(area, if has_room { &long } else { walk.quantity }, caption, false));
        // Where the knobs have no pane, the chosen one stands here.
        let knob_rows = if self.plan.knobs.is_empty() { inner.height.saturating_sub(CONTEST_ROWS) } else { 0 };
        inner.height -= knob_rows;
        self.chosen_knob(Rect { y: inner.bottom(), height: knob_rows, ..inner });
        let step = walk.steps[..session.taken].last();
        let mut lines = self.bars(walk, inner.width.into());
        let rule = self.wrapped(Role::Dim, walk.formula_after(session.taken), inner.width);
        let sum = step.and_then(|step| step.test.as_ref()).map(|test| self.sum(test, inner.width)).unwrap_or_default();
        let mut free = usize::from(inner.height).saturating_sub(lines.len() + sum.len());
        if rule.len() <= free {
            free -= rule.len();
            lines.extend(rule);
        }
        lines.extend(sum);
        let figure =
            |label, value| spread(self.dim(label), vec![self.look.span(Role::Text, value)], inner.width.into());
        let figures = step.iter().flat_map(|step| &step.figures).take(free);
        lines.extend(figures.map(|it| figure(it.label, &it.value)));
        if lines.len() + 2 <= inner.height.into() {
            self.put(row(inner, usize::from(inner.height) - 1), self.dim("The model's figures, not measurements."));
        }
        self.put_all(inner, lines);
    }

    /// How far the walk has come, and the verdict.
    fn standing(&self, focus: &Focus, columns: u16) -> Spans {
        let taken = self.app.session().taken;
        if self.mask.hides_outcome() {
            return self.dim(&format!("step {taken}"));
        }
        let verdict = focus.result.decision.verdict;
        let (mark, role) = verdict_mark(verdict);
        let progress = format!("step {taken}/{} · ", focus.walk.steps.len());
        let mut spans = self.dim(if columns >= 44 { &progress } else { "" });
        spans.push(self.look.bold(role, format!("{mark} {}", verdict.word())));
        spans
    }

    pub fn standing_lines(&self, focus: &Focus) -> Vec<Spans> {
        let test = focus.walk.steps[..self.app.session().taken].last().and_then(|step| step.test.as_ref());
        let sum = test.map(|test| {
            let (role, word) = if test.holds { (Role::Rewrite, " ✓ holds") } else { (Role::Keep, " ✗ fails") };
            vec![self.look.span(Role::Text, &test.numbers), self.look.bold(role, word)]
        });
        let formula = focus.walk.formula_after(self.app.session().taken);
        [self.standing(focus, u16::MAX), self.dim(formula)].into_iter().chain(sum).collect()
    }

    fn bars(&self, walk: &Walk, columns: usize) -> Vec<Spans> {
        let look = self.look;
        let contest = Contest::of(walk, self.app.session().taken);
        let Contest { names, total, .. } = contest;
        let Some(limit) = contest.limit else {
            let words = format!(" {}s, with no limit", walk.unit);
            return vec![vec![look.bold(Role::Text, total.to_string()), look.span(Role::Dim, words)]];
        };
        let has_rival = contest.rival.is_some();
        let rival = contest.rival.unwrap_or(limit as f64);
        let role = if total > limit { Role::Keep } else { Role::Rewrite };
        let readings = [
            vec![look.bold(role, format!(" {total:>3}")), look.span(Role::Text, format!(" of {limit}"))],
            vec![look.span(Role::Text, if has_rival { format!(" {rival:>5.1}") } else { format!(" {limit:>3}") })],
        ];
        let name_width = names[0].len().max(names[1].len()) + 1;
        let length = columns.saturating_sub(name_width + width_of(&readings[0]).max(width_of(&readings[1])) + 1);
        let full = contest.scale();
        let cells = |value: f64| ((value.max(0.0) / full * length as f64).round() as usize).min(length);
        let within = cells(limit as f64).min(length.saturating_sub(1));
        let filled = if total > limit { cells(total as f64).max(within + 1).min(length) } else { cells(total as f64) };
        let bar = |role: Role, filled: usize, from: usize, to: usize| {
            let filled = filled.clamp(from, to);
            [look.span(role, "▇".repeat(filled - from)), look.span(Role::Border, "▁".repeat(to - filled))]
        };
        let side = |at: usize, [near, far]: [Role; 2], filled: usize| {
            let mut spans = vec![look.span(Role::Text, format!("{:name_width$}", names[at]))];
            spans.extend(bar(near, filled, 0, within));
            spans.push(look.bold(Role::Text, "┃"));
            spans.extend(bar(far, filled, within, length));
            spans.extend(readings[at].clone());
            spans
        };
        vec![side(0, [Role::Rewrite, Role::Keep], filled), side(1, [Role::Accent; 2], cells(rival))]
    }

    fn sum(&self, test: &Test, columns: u16) -> Vec<Spans> {
        let (role, word, sign) =
            if test.holds { (Role::Rewrite, " ✓ holds", " ✓") } else { (Role::Keep, " ✗ fails", " ✗") };
        let mut lines = self.wrapped(Role::Text, &test.numbers, columns.saturating_sub(2));
        let last = lines.pop().unwrap_or_default();
        let answer = if width_of(&last) + word.chars().count() <= columns.into() { word } else { sign };
        lines.push(spread(last, vec![self.look.bold(role, answer)], columns.into()));
        lines
    }
}
