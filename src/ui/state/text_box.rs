//! The text widget. Only this file names it, so that it can be swapped for its successor.

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};
use ratatui::widgets::Widget;
use tui_textarea::{CursorMove, TextArea};

/// The widget counts its rows in 16 bits.
pub const MOST_LINES: usize = 60_000;

const PAGE_ROWS: usize = 10;

pub struct TextBox(TextArea<'static>);

impl TextBox {
    /// The cursor starts at the end.
    pub fn new(text: &str) -> Self {
        let mut area = TextArea::from(text.lines());
        area.set_cursor_line_style(Style::new());
        area.set_selection_style(Modifier::UNDERLINED.into());
        area.set_max_histories(1000);
        area.move_cursor(CursorMove::Bottom);
        area.move_cursor(CursorMove::End);
        Self(area)
    }

    pub fn lines(&self) -> &[String] {
        self.0.lines()
    }

    pub fn text(&self) -> String {
        self.lines().join("\n")
    }

    /// Row and column, from 0.
    pub fn cursor(&self) -> (usize, usize) {
        self.0.cursor()
    }

    pub fn go_to_row(&mut self, row: usize) {
        self.0.move_cursor(CursorMove::Jump(row.min(MOST_LINES) as u16, 0));
    }

    pub fn go_past_indentation(&mut self) {
        let (row, _) = self.cursor();
        let column = self.lines()[row].chars().take_while(|c| c.is_whitespace()).count();
        self.0.move_cursor(CursorMove::Jump(row as u16, column as u16));
    }

    /// From one row and column to another, the end left out.
    pub fn selection(&self) -> Option<((usize, usize), (usize, usize))> {
        self.0.selection_range()
    }

    /// Puts `row` at the top of a box that has not been drawn yet.
    pub fn scroll_to(&mut self, row: usize) {
        for rows in [row / 2, row - row / 2] {
            self.0.scroll((rows as i16, 0));
        }
    }

    /// Whether the text changed.
    pub fn press(&mut self, key: KeyEvent) -> bool {
        // The widget pages by the rows that it last drew, and source is not drawn by it.
        match key.code {
            KeyCode::PageDown => self.go_to_row(self.cursor().0 + PAGE_ROWS),
            KeyCode::PageUp => self.go_to_row(self.cursor().0.saturating_sub(PAGE_ROWS)),
            _ => return self.0.input(key),
        }
        false
    }

    pub fn paste(&mut self, text: &str) {
        self.0.insert_str(text.replace("\r\n", "\n").replace('\r', "\n"));
    }

    /// Returns the row that is drawn first.
    pub fn draw(&self, area: Rect, buffer: &mut Buffer) -> usize {
        if area.is_empty() {
            return 0;
        }
        self.0.render(area, buffer);
        // The widget does not tell how far it has scrolled, but its cursor shows it.
        let cursor = area.positions().find(|&at| buffer[at].modifier.contains(Modifier::REVERSED));
        self.cursor().0.saturating_sub(cursor.map_or(0, |at| usize::from(at.y - area.y)))
    }
}
