//! What stands in front of the panes: help, the menu, questions, the prompt and messages.

use ratatui::layout::{Margin, Rect};

use super::canvas::{Canvas, Spans, centred, fit, row, spread, width_of};
use crate::text::plural;
use crate::ui::LIBRARY;
use crate::ui::app::{Confirm, Effect, Overlay, Target, Tone};
use crate::ui::keys::Section;
use crate::ui::prompt::{Prompt, Purpose};
use crate::ui::theme::Role;

const HELP_COLUMN: u16 = 38;
const MOST_SUGGESTIONS: usize = 8;

impl Canvas<'_> {
    pub fn overlay(&mut self, screen: Rect, body: Rect) {
        let mut floor = screen.bottom();
        match &self.app.overlay {
            Overlay::Help => self.help(Rect { height: screen.height - 1, ..screen }),
            Overlay::Page(title, lines) => self.page(body, title, lines),
            Overlay::Menu(chosen) => self.menu(body, *chosen),
            Overlay::Confirm(confirm) => self.confirm(body, confirm),
            Overlay::Prompt(prompt) => floor = self.prompt(screen, prompt),
            Overlay::None | Overlay::Editor(_) => {}
        }
        let Some((tone, text)) = &self.app.message else { return };
        let (sign, role) = match tone {
            Tone::Plain => ("", Role::Accent),
            Tone::Good => ("✓ ", Role::Rewrite),
            Tone::Bad => ("✗ ", Role::Danger),
        };
        let mut letters = text.chars();
        let text: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        let lines = self.wrapped(role, &format!("{sign}{text}"), screen.width - 2);
        let height = (lines.len() as u16).min(4).min(floor);
        let area = Rect { y: floor - height, height, ..screen };
        self.clear(area);
        self.highlight(area);
        self.put_all(area.inner(Margin::new(1, 0)), lines);
    }

    /// A box in the middle of `area`, with room for this much inside. Returns the inside.
    fn dialog(&mut self, area: Rect, title: &str, (columns, rows): (u16, u16)) -> Rect {
        let (width, height) = ((columns + 4).min(area.width), (rows + 2).min(area.height));
        let place =
            Rect { x: area.x + (area.width - width) / 2, y: area.y + (area.height - height) / 2, width, height };
        self.clear(place);
        self.frame(place, title, "", true)
    }

    fn help(&mut self, area: Rect) {
        let look = self.look;
        let section = |(section, title): (Section, &str)| {
            let bindings = self.app.keys.labelled(look.ascii).filter(|(binding, _)| binding.section == section);
            let line = |(binding, keys): (&crate::ui::keys::Binding, Vec<String>)| {
                vec![look.bold(Role::Accent, format!("{:9} ", keys.join(" "))), look.span(Role::Text, binding.help)]
            };
            let heading = vec![look.bold(Role::Dim, title.to_uppercase())];
            std::iter::once(heading).chain(bindings.map(line)).chain([Vec::new()]).collect::<Vec<Spans>>()
        };
        let count = usize::from((area.width - 4) / HELP_COLUMN).clamp(1, 3);
        let mut columns = vec![Vec::new(); count];
        let marks =
            ["◆ rewrite   ■ keep   ? unknown", "✓ accepted  ✗ vetoed  ! forced", "⇄ flipped   * a knob you have set"];
        let marks = std::iter::once(vec![look.bold(Role::Dim, "MARKS")])
            .chain(marks.map(|line| vec![look.span(Role::Text, line)]));
        for lines in Section::ALL.map(section).into_iter().chain([marks.collect()]) {
            columns
                .iter_mut()
                .min_by_key(|column| column.len())
                .into_iter()
                .for_each(|column| column.extend(lines.clone()));
        }
        let rows = columns.iter().map(Vec::len).max().unwrap_or(0);
        let inner = self.dialog(area, "Keys", (count as u16 * HELP_COLUMN, rows as u16));
        let top = self.scrolled(true, 0, rows, inner);
        for (index, column) in columns.into_iter().enumerate() {
            let place = Rect { x: inner.x + 1 + index as u16 * HELP_COLUMN, width: HELP_COLUMN - 1, ..inner };
            self.put_all(place.intersection(inner), column.into_iter().skip(top));
        }
    }

    fn page(&mut self, area: Rect, title: &str, lines: &[String]) {
        let role = |line: &str| {
            [('-', Role::Danger), ('+', Role::Rewrite), (' ', Role::Dim)]
                .iter()
                .find(|(sign, _)| line.starts_with(*sign) && !line.starts_with("  "))
                .map_or(Role::Text, |at| at.1)
        };
        let columns = 96.min(area.width - 4);
        let shown = |line: &String| {
            if line.ends_with('.') {
                self.wrapped(Role::Text, line, columns)
            } else {
                vec![vec![self.look.span(role(line), line)]]
            }
        };
        let lines: Vec<_> = lines.iter().flat_map(shown).collect();
        let inner = self.dialog(area, title, (columns, lines.len().min(1000) as u16));
        let top = self.scrolled(true, 0, lines.len(), inner);
        self.put_all(inner.inner(Margin::new(1, 0)), lines.into_iter().skip(top));
    }

    fn menu(&mut self, area: Rect, chosen: usize) {
        let look = self.look;
        let inner = self.dialog(area, "branchwise", (66, LIBRARY.len() as u16 + 4));
        let mut lines = vec![
            vec![look.span(Role::Text, " Why is this branch still here? Walk LLVM's cost models and see.")],
            Vec::new(),
        ];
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
            Confirm::Leave(_) => ("Leave this file?", unsaved.into(), &[("y", "leave"), ("n", "stay")]),
            Confirm::Resume(actions) => {
                let text = format!(
                    "An earlier session on this file ended without being saved, after {}.",
                    plural(*actions, "action")
                );
                ("Resume?", text, &[("y", "resume"), ("n", "discard it"), ("q", "quit")])
            }
            Confirm::Overwrite(effect) => {
                let path =
                    if let Effect::Write { path, .. } | Effect::Record { path, .. } = effect { path } else { "It" };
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
        let asks_for_knob = self.app.stepper().question.as_ref().and_then(|question| question.knob.as_deref());
        let (label, hints): (String, &[_]) = match prompt.purpose {
            Purpose::Command => (":".into(), &[("Tab", "complete")]),
            Purpose::Find => ("Find function /".into(), &[]),
            Purpose::Filter => ("Show only: ".into(), &[]),
            Purpose::Note => ("Note: ".into(), &[("Alt-Enter", "new line")]),
            Purpose::Write { .. } => ("Write to: ".into(), &[("^U", "clear")]),
            Purpose::Record { .. } => ("Save the session as: ".into(), &[("^U", "clear")]),
            Purpose::Answer => (
                asks_for_knob.map_or("rewrite or keep? ".into(), |knob| format!("{knob}=")),
                &[("Enter", "answer"), ("Esc", "show me")],
            ),
        };
        let height = prompt.text.lines().len().min(5) as u16;
        let line = Rect { y: screen.bottom() - height, height, ..screen };
        let label = fit(vec![look.bold(Role::Accent, format!(" {label}"))], usize::from(screen.width) / 2);
        let hints = if screen.width >= 72 { self.hints(hints) } else { Vec::new() };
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
        let inner = self.frame(list, &plural(matches.len(), "match"), "", false);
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
