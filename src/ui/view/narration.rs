//! What a session says and asks, and its timeline.

use ratatui::layout::{Margin, Rect};
use ratatui::style::Modifier;

use super::canvas::{Canvas, Spans, padded, width_of};
use crate::session::{Asks, Question};
use crate::ui::keys::Command;
use crate::ui::state::{Target, Tone};
use crate::ui::theme::Role;

/// The panes keep at least this many rows, which hold the walk and its verdict.
const LEAST_FOR_THE_PANES: u16 = 12;

pub fn tone_mark(tone: Tone) -> (&'static str, Role) {
    match tone {
        Tone::Plain => ("", Role::Accent),
        Tone::Good => ("✓ ", Role::Rewrite),
        Tone::Bad => ("✗ ", Role::Danger),
    }
}

impl Canvas<'_> {
    fn question(&self) -> Option<&Question> {
        self.app.workspace.lesson().map_or(self.app.session().question.as_ref(), |player| player.question())
    }

    fn narration_lines(&self, width: u16) -> Vec<Spans> {
        let columns = width.saturating_sub(4).min(if self.app.presenting { 76 } else { 120 });
        let Some(question) = self.question() else {
            return self.wrapped(Role::Text, &self.app.session().narration, columns);
        };
        let mut lines = self.wrapped(Role::Text, &question.text, columns);
        if self.app.open_question().is_some() || self.app.workspace.lesson().is_none() {
            lines.extend(self.ways_to_answer(question, columns));
        }
        if let Some((tone, text)) = self.app.workspace.lesson().and_then(|player| player.feedback.as_ref()) {
            let (sign, role) = tone_mark(*tone);
            lines.extend(self.hanging(vec![self.look.bold(role, sign)], role, text, columns));
        }
        lines
    }

    fn ways_to_answer(&self, question: &Question, columns: u16) -> Vec<Spans> {
        if let Asks::Goal(goal) = &question.asks {
            let parts: Vec<_> = goal.pairs().iter().map(|(what, value)| format!("the {what} is {value}")).collect();
            let means = match goal.form {
                Some(_) => format!(
                    "{} shows a remedy, and {} applies it",
                    self.app.key_for(Command::Remedy(0)),
                    self.app.key_for(Command::Open)
                ),
                None => format!("{} turns the knob up", self.app.key_for(Command::Turn(true))),
            };
            let text = format!(
                "The keys are yours until {}: {means}. {} shows a way.",
                parts.join(" and "),
                self.app.key_for(Command::Back)
            );
            return self.wrapped(Role::Dim, &text, columns);
        }
        let number = |at: usize| vec![self.look.bold(Role::Accent, format!("  {} ", at + 1))];
        let answers = question.answers().into_iter().enumerate();
        let lines: Vec<_> =
            answers.flat_map(|(at, text)| self.hanging(number(at), Role::Text, text, columns)).collect();
        let in_one = lines.concat();
        if width_of(&in_one) <= columns.into() && !lines.is_empty() { vec![in_one] } else { lines }
    }

    pub fn narration_height(&self, screen: Rect) -> u16 {
        let lines = self.narration_lines(screen.width).len().min(100) as u16;
        let spaced = if self.app.presenting { 2 * lines + 3 } else { lines + 2 };
        match lines {
            0 => 0,
            _ if spaced <= screen.height / 4 => spaced,
            _ => (lines + 2).min(screen.height.saturating_sub(LEAST_FOR_THE_PANES + 1).max(screen.height / 3)),
        }
    }

    pub fn narration(&mut self, area: Rect) {
        if area.is_empty() {
            return;
        }
        let title = if self.question().is_some() { "Your turn" } else { "Note" };
        let chapter = self.app.workspace.lesson().and_then(|player| player.chapter()).unwrap_or("");
        let inner = padded(self.frame(area, title, self.dim(chapter), self.app.workspace.lesson().is_some()));
        self.outline_active_pane();
        let mut lines = self.narration_lines(area.width);
        // What was said to an answer matters more than the question's first lines.
        if self.app.workspace.lesson().is_some_and(|player| player.feedback.is_some()) {
            lines.drain(..lines.len().saturating_sub(inner.height.into()));
        }
        if !self.app.presenting {
            return self.put_all(inner, lines);
        }
        let gap = usize::from(usize::from(inner.height) > 2 * lines.len());
        let margin =
            usize::from(inner.width).saturating_sub(lines.iter().map(|line| width_of(line)).max().unwrap_or(0)) / 2;
        let inner = inner.inner(Margin::new(margin as u16, 0));
        self.put_all(inner, lines.into_iter().flat_map(|line| std::iter::repeat_n(Vec::new(), gap).chain([line])));
        self.buffer.set_style(inner, Modifier::BOLD);
    }

    pub fn timeline(&mut self, area: Rect) {
        let (Some(player), look) = (self.app.workspace.player(), self.look) else { return };
        let (at, count) = (player.index(), player.timeline.len());
        let score = if player.is_at_end() && player.open_question().is_none() { player.score() } else { None };
        let state = match (score, player.playing) {
            (Some(score), _) => format!("■ Score: {score}. {} saves it.", self.app.key_for(Command::Score)),
            _ if player.is_at_end() => "■ the end".into(),
            (_, true) => "▶ playing".into(),
            _ => "‖ paused ".into(),
        };
        let left = look.bold(Role::Accent, format!(" {state} "));
        let digits = count.to_string().len();
        let right = look.span(Role::Dim, format!(" {:>digits$}/{count} {:>4}x ", at + 1, player.speed()));
        let length = usize::from(area.width).saturating_sub(left.width() + right.width()).max(1);
        let column = |frame: usize| frame * (length - 1) / (count - 1).max(1);
        let mut track: Vec<_> = (0..length).map(|x| if x < column(at) { "━" } else { "─" }).collect();
        for (frame, _) in player.timeline.chapters() {
            track[column(frame)] = "┃";
        }
        for (frame, _) in player.timeline.questions() {
            track[column(frame)] = "?";
        }
        track[column(at)] = "●";
        let (done, rest) = track.split_at(column(at) + 1);
        self.targets.push((Rect { x: area.x + left.width() as u16, width: length as u16, ..area }, Target::Timeline));
        self.put(area, vec![left, look.span(Role::Accent, done.concat()), look.span(Role::Dim, rest.concat()), right]);
    }
}
