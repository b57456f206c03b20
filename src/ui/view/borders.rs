//! The lines round the panes, joined where they meet.

use ratatui::layout::{Margin, Position, Rect};

use super::canvas::{Canvas, Spans, width_of};
use crate::text::shorten;
use crate::ui::state::{Overlay, Pane, Target};
use crate::ui::theme::Role;

const UP: usize = 1;
const DOWN: usize = 2;
const LEFT: usize = 4;
const RIGHT: usize = 8;

/// By the ways in which lines leave the cell.
const JOINTS: [&str; 16] = [" ", "╵", "╷", "│", "╴", "╯", "╮", "┤", "╶", "╰", "╭", "├", "─", "┴", "┬", "┼"];

/// Each cell of a box's outline, with the ways in which the outline leaves it.
fn outline(area: Rect) -> impl Iterator<Item = (Position, usize)> {
    let (right, bottom) = (area.right().saturating_sub(1), area.bottom().saturating_sub(1));
    let rows = (area.x..area.right()).flat_map(move |x| [Position::new(x, area.y), Position::new(x, bottom)]);
    let sides = (area.y + 1..bottom).flat_map(move |y| [Position::new(area.x, y), Position::new(right, y)]);
    rows.chain(sides).map(move |cell| {
        let is_on_a_row = cell.y == area.y || cell.y == bottom;
        let is_on_a_side = cell.x == area.x || cell.x == right;
        let ways = [
            (UP, is_on_a_side && cell.y > area.y),
            (DOWN, is_on_a_side && cell.y < bottom),
            (LEFT, is_on_a_row && cell.x > area.x),
            (RIGHT, is_on_a_row && cell.x < right),
        ];
        (cell, ways.iter().filter(|(_, leaves)| *leaves).map(|(way, _)| way).sum())
    })
}

impl Canvas<'_> {
    /// Draws a border with a title, and a caption at its right. Returns the inside.
    pub fn frame(&mut self, area: Rect, title: &str, caption: Spans, is_active: bool) -> Rect {
        let style = self.look.style(Role::Border);
        for (place, ways) in outline(area) {
            let Some(cell) = self.buffer.cell_mut(place) else { continue };
            // A scrollbar's thumb gives way only to a corner.
            let symbol = if cell.symbol() == "┃" && ways != UP | DOWN { "│" } else { cell.symbol() };
            if let Some(drawn) = JOINTS.iter().position(|joint| *joint == symbol) {
                cell.set_symbol(JOINTS[drawn | ways]).set_style(style);
            }
        }
        let inner = area.inner(Margin::new(1, 1));
        let top = Rect { y: area.y, height: area.height.min(1), ..inner };
        if !title.is_empty() {
            let title = format!(" {} ", shorten(title, usize::from(top.width).saturating_sub(2)));
            let title = self.look.bold(if is_active { Role::Accent } else { Role::Text }, title);
            self.caption(top, caption, title.width());
            self.put(top, vec![title]);
        }
        if is_active {
            self.active = area;
        }
        inner
    }

    /// Words at the right end of a border, if they fit beside `taken` columns.
    pub fn caption(&mut self, border: Rect, mut words: Spans, taken: usize) {
        let width = width_of(&words) + 2;
        if width > 2 && width + taken <= border.width.into() {
            words.insert(0, self.look.span(Role::Dim, " "));
            words.push(self.look.span(Role::Dim, " "));
            self.put(Rect { x: border.right() - width as u16, width: width as u16, ..border }, words);
        }
    }

    pub fn is_active(&self, pane: Pane) -> bool {
        self.app.workspace.pane == pane
            && !self.app.workspace.is_replaying()
            && matches!(self.app.overlay, Overlay::None)
    }

    pub fn pane(&mut self, area: Rect, pane: Pane, title: &str, caption: &str) -> Rect {
        self.targets.push((area, Target::Pane(pane)));
        self.frame(area, title, self.dim(caption), self.is_active(pane))
    }

    /// This comes last, as neighbours draw on the borders that they share.
    pub fn outline_active_pane(&mut self) {
        let style = self.look.style(Role::Accent).remove_modifier(ratatui::style::Modifier::DIM);
        // Without colour, only the weight of the line can show which pane is active.
        let is_heavy = style.fg == self.look.style(Role::Text).fg;
        for (place, _) in outline(std::mem::take(&mut self.active)) {
            let Some(cell) = self.buffer.cell_mut(place).filter(|cell| JOINTS[1..].contains(&cell.symbol())) else {
                continue;
            };
            match cell.symbol() {
                "─" if is_heavy => cell.set_symbol("━"),
                "│" if is_heavy => cell.set_symbol("┃"),
                _ => &mut *cell,
            };
            cell.set_style(style);
        }
    }
}
