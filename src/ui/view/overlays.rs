//! What stands in front of the panes: the menu, questions, the prompt and messages.

use ratatui::layout::{Margin, Rect};

use super::canvas::{Canvas, centred, fit, row, spread, width_of};
use super::narration::tone_mark;
use crate::session::Asks;
use crate::text::plural;
use crate::ui::state::{Confirm, Overlay, Prompt, Purpose, Target};
use crate::ui::theme::Role;
use crate::ui::{Effect, LIBRARY};

const MOST_SUGGESTIONS: usize = 8;

impl Canvas<'_> {
    pub fn overlay(&mut self, screen: Rect, body: Rect) {
        let mut floor = screen.bottom();
        match &self.app.overlay {
            Overlay::Help => self.help(Rect { height: screen.height - 1, ..screen }),
            Overlay::Glossary => self.glossary(Rect { height: screen.height - 1, ..screen }),
            Overlay::Steps(chosen) => self.steps(body, *chosen),
            Overlay::Page(title, lines) => self.page(body, title, lines),
            Overlay::Menu(chosen) => self.menu(body, *chosen),
            Overlay::Confirm(confirm) => self.confirm(body, confirm),
            Overlay::Prompt(prompt) => floor = self.prompt(screen, prompt),
            Overlay::None | Overlay::Editor(_) => {}
        }
        let Some((tone, text)) = &self.app.message else { return };
        let (sign, role) = tone_mark(*tone);
        // A file's name keeps its case.
        let starts_with_a_path = text.split([' ', ':']).next().is_some_and(|word| word.contains(['.', '/']));
        let mut letters = text.chars();
        let capital: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        let text = if starts_with_a_path { text } else { &capital };
        let lines = self.wrapped(role, &format!("{sign}{text}"), screen.width - 2);
        let height = (lines.len() as u16).min(screen.height / 3).min(floor);
        let area = Rect { y: floor - height, height, ..screen };
        self.clear(area);
        self.highlight(area);
        self.put_all(area.inner(Margin::new(1, 0)), lines);
    }

    /// A box in the middle of `area`, with room for this much inside. Returns the inside.
    pub fn dialog(&mut self, area: Rect, title: &str, (columns, rows): (u16, u16)) -> Rect {
        let (width, height) = ((columns + 4).min(area.width), (rows + 2).min(area.height));
        let place =
            Rect { x: area.x + (area.width - width) / 2, y: area.y + (area.height - height) / 2, width, height };
        self.clear(place);
        let inner = self.frame(place, title, Vec::new(), true);
        self.outline_active_pane();
        inner
    }

    fn menu(&mut self, area: Rect, chosen: usize) {
        let look = self.look;
        let inner = self.dialog(area, "branchwise", (66, LIBRARY.len() as u16 + 4));
        let mut lines =
            vec![vec![look.span(Role::Text, " Why is this a jump, and what do I change? Pick a lesson.")], Vec::new()];
        let list = Rect { y: inner.y + 2, height: inner.height.saturating_sub(4), ..inner };
        let top = centred(chosen, LIBRARY.len(), list.height);
        for (index, session) in LIBRARY.iter().enumerate().skip(top).take(list.height.into()) {
            let mark = look.bold(Role::Accent, if index == chosen { " ▸ " } else { "   " });
            lines.push(vec![mark, look.span(Role::Text, session.title())]);
            self.targets.push((row(list, index - top), Target::MenuItem(index)));
        }
        lines.extend([Vec::new(), vec![look.span(Role::Dim, " For your own code: branchwise FILE")]]);
        self.put_all(inner, lines);
        self.highlight(row(list, chosen - top));
    }

    fn confirm(&mut self, area: Rect, confirm: &Confirm) {
        let unsaved = "Your choices, edits or notes are in no file yet.";
        let (title, text, keys): (_, _, &[_]) = match confirm {
            Confirm::Quit => {
                ("Quit?", unsaved.into(), &[("y", "quit"), ("w", "write"), ("r", "save the session"), ("n", "stay")])
            }
            Confirm::Discard(_) => (
                "Leave the editor?",
                "Your edit is not saved.".into(),
                &[("s", "save it"), ("d", "discard it"), ("Esc", "go on")],
            ),
            Confirm::Leave(_) => ("Leave this file?", unsaved.into(), &[("y", "leave"), ("n", "stay")]),
            Confirm::Resume(actions) => {
                let text = format!(
                    "An earlier session on this file ended without being saved, after {}.",
                    plural(*actions, "action")
                );
                ("Resume?", text, &[("y", "resume"), ("n", "discard it"), ("q", "quit")])
            }
            Confirm::Overwrite(effect) => {
                let path = if let Effect::Save { path, .. } = effect { path } else { "It" };
                ("Replace?", format!("{path} is there already."), &[("y", "replace it"), ("n", "leave it")])
            }
        };
        let columns = 52.min(area.width - 4);
        let mut lines = self.wrapped(Role::Text, &text, columns);
        lines.iter_mut().for_each(|line| line.insert(0, self.look.span(Role::Text, " ")));
        lines.extend([Vec::new(), self.hints(keys)]);
        let inner = self.dialog(area, title, (columns, lines.len() as u16));
        self.put_all(inner, lines);
    }

    /// Returns the first row that it covers.
    fn prompt(&mut self, screen: Rect, prompt: &Prompt) -> u16 {
        let look = self.look;
        let answer = match self.app.open_question().map(|question| &question.asks) {
            Some(Asks::Value(knob)) => format!("{knob}="),
            _ => "Your answer: ".into(),
        };
        let (label, hints): (String, &[_]) = match prompt.purpose {
            Purpose::Command => (":".into(), &[("Tab", "complete")]),
            Purpose::Find => ("Find /".into(), &[]),
            Purpose::Filter => ("Show only: ".into(), &[]),
            Purpose::Note => ("Note: ".into(), &[("Alt-Enter", "new line")]),
            Purpose::Write { .. } => ("Write to: ".into(), &[("^U", "clear")]),
            Purpose::Record { .. } => ("Save the session as: ".into(), &[("^U", "clear")]),
            Purpose::Score => ("Save your score as: ".into(), &[("^U", "clear")]),
            Purpose::Reword(_) => ("Step: ".into(), &[("Alt-Enter", "new line")]),
            Purpose::Chapter(_) => ("Chapter: ".into(), &[]),
            Purpose::Answer => (answer, &[("Enter", "answer"), ("Esc", "show me")]),
        };
        let height = prompt.text.lines().len().min(5) as u16;
        let line = Rect { y: screen.bottom() - height, height, ..screen };
        let label =
            fit(vec![look.bold(Role::Accent, format!(" {label}"))], usize::from(screen.width).saturating_sub(12));
        let hints = if usize::from(screen.width) >= width_of(&label) + 40 { self.hints(hints) } else { Vec::new() };
        let (before, after) = (width_of(&label) as u16, width_of(&hints) as u16);
        self.clear(line);
        self.put(row(line, 0), spread(label, hints, line.width.into()));
        prompt
            .text
            .draw(Rect { x: line.x + before, width: line.width.saturating_sub(before + after), ..line }, self.buffer);
        let matches = prompt.matches();
        let rows = (matches.len().min(MOST_SUGGESTIONS) as u16).min(line.y.saturating_sub(3));
        if rows == 0 {
            return line.y;
        }
        let list = Rect { y: line.y - rows - 2, height: rows + 2, width: screen.width.min(90), ..screen };
        self.clear(list);
        let inner = self.frame(list, &plural(matches.len(), "match"), Vec::new(), false);
        let top = centred(prompt.selected, matches.len(), rows);
        self.scrollbar(inner, top, matches.len());
        for (index, option) in matches.iter().enumerate().skip(top).take(rows.into()) {
            let left = vec![
                look.bold(Role::Accent, if index == prompt.selected { "▸" } else { " " }),
                look.span(Role::Text, &option.label),
            ];
            let room = usize::from(inner.width).saturating_sub(width_of(&left)).max(15);
            self.put(
                row(inner, index - top),
                spread(
                    left,
                    fit(vec![look.span(Role::Dim, format!("  {} ", option.detail))], room),
                    inner.width.into(),
                ),
            );
        }
        self.highlight(row(inner, prompt.selected - top));
        list.y
    }
}
