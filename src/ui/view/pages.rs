//! What is read in front of the panes: the keys, the glossary, a session's steps, and a page of text.

use ratatui::layout::{Margin, Rect};

use super::canvas::{Canvas, Spans, centred, padded, row};
use crate::session::Action;
use crate::ui::glossary::{Term, terms};
use crate::ui::keys::{Binding, Section};
use crate::ui::steps::wording;
use crate::ui::theme::Role;

const HELP_COLUMN: u16 = 38;
const TEXT_COLUMNS: u16 = 84;

impl Canvas<'_> {
    pub fn help(&mut self, area: Rect) {
        let look = self.look;
        let section = |(section, title): (Section, &str)| {
            let bindings = self.app.keys.labelled(look.ascii).filter(|(binding, _)| binding.section == section);
            let line = |(binding, keys): (&Binding, Vec<String>)| {
                let keys = vec![look.bold(Role::Accent, format!("{:9} ", keys.join(" ")))];
                self.hanging(keys, Role::Text, binding.help, HELP_COLUMN - 1)
            };
            let heading = vec![look.bold(Role::Dim, title.to_uppercase())];
            std::iter::once(heading).chain(bindings.flat_map(line)).chain([Vec::new()]).collect::<Vec<Spans>>()
        };
        let count = usize::from((area.width - 4) / HELP_COLUMN).clamp(1, 3);
        let mut columns = vec![Vec::new(); count];
        let marks = [
            "◆ rewrite   ■ keep   ? unknown",
            "✓ accepted  ✗ vetoed  ! forced",
            "⇄ flipped   * a knob you have set",
            "↻2 two loops deep   div divergent",
            "jump+ more on this line",
            "↳ inlined here",
        ];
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

    pub fn page(&mut self, area: Rect, title: &str, lines: &[String]) {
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

    /// The words that are on the screen behind it come first.
    pub fn glossary(&mut self, area: Rect) {
        let screen = self.buffer.content.iter().map(|cell| cell.symbol()).collect::<String>().to_lowercase();
        let (seen, others): (Vec<_>, Vec<_>) = terms().into_iter().partition(|term| term.is_in(&screen));
        let columns = TEXT_COLUMNS.min(area.width - 4);
        let entry = |term: &Term| {
            let heading = vec![self.look.bold(Role::Accent, term.heading)];
            [vec![heading], self.hanging(self.dim("  "), Role::Text, &term.meaning.replace('`', ""), columns)].concat()
        };
        let mut lines = Vec::new();
        for (title, terms) in [("ON THIS SCREEN", seen), ("OTHER WORDS", others)] {
            lines.push(vec![self.look.bold(Role::Dim, title)]);
            lines.extend(terms.iter().flat_map(entry).chain([Vec::new()]));
        }
        let inner = self.dialog(area, "Words", (columns, lines.len() as u16));
        let top = self.scrolled(true, 0, lines.len(), inner);
        self.put_all(padded(inner), lines.into_iter().skip(top));
    }

    pub fn steps(&mut self, area: Rect, chosen: usize) {
        let look = self.look;
        let groups = self.app.step_groups();
        let chosen = chosen.min(groups.len().saturating_sub(1));
        let inner = self.dialog(area, "Steps", (TEXT_COLUMNS.min(area.width - 4), groups.len().min(1000) as u16));
        let top = centred(chosen, groups.len(), inner.height);
        self.scrollbar(inner, top, groups.len());
        for (at, group) in groups.iter().enumerate().skip(top).take(inner.height.into()) {
            let words = match &group[0] {
                Action::Chapter(title) => look.bold(Role::Accent, title),
                Action::Say(note) => look.span(Role::Text, format!("  say: {}", note.replace('\n', " "))),
                step => look
                    .span(Role::Dim, format!("  {}", wording(step).split_whitespace().collect::<Vec<_>>().join(" "))),
            };
            self.put(
                row(inner, at - top),
                vec![look.bold(Role::Accent, if at == chosen { "▸ " } else { "  " }), words],
            );
        }
        self.highlight(row(inner, chosen - top));
    }
}
