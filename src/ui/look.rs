//! A theme as this terminal can show it.

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Modifier, Style};
use ratatui::text::Span;

use super::theme::{Role, Theme};
use crate::text::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    NoColor,
    Sixteen,
    Indexed,
    True,
}

#[derive(Clone, Debug)]
pub struct Look {
    pub theme: Theme,
    pub depth: Depth,
    pub ascii: bool,
}

impl Look {
    pub fn style(&self, role: Role) -> Style {
        let style = Style::new().fg(self.color(role));
        match role {
            Role::Dim | Role::Border | Role::Comment if self.is_plain() => style.add_modifier(Modifier::DIM),
            _ => style,
        }
    }

    /// Any text may be given: what a terminal would act on becomes a visible mark.
    pub fn span(&self, role: Role, text: impl AsRef<str>) -> Span<'static> {
        let text = printable(text.as_ref());
        // Two signs have no ASCII form of one column.
        let text = if self.ascii { text.replace('≤', "<=").replace('≥', ">=") } else { text.into_owned() };
        Span::styled(text, self.style(role))
    }

    pub fn bold(&self, role: Role, text: impl AsRef<str>) -> Span<'static> {
        self.span(role, text).patch_style(Modifier::BOLD)
    }

    pub fn base(&self) -> Style {
        let style = self.style(Role::Text).bg(self.color(Role::Background));
        if self.theme.bold { style.add_modifier(Modifier::BOLD) } else { style }
    }

    pub fn selected(&self) -> Style {
        if self.is_plain() { Modifier::BOLD.into() } else { Style::new().bg(self.color(Role::Selection)) }
    }

    pub fn is_plain(&self) -> bool {
        matches!(self.depth, Depth::NoColor | Depth::Sixteen)
    }

    fn color(&self, role: Role) -> Color {
        match (self.depth, self.theme.color(role)) {
            (Depth::NoColor, _) => Color::Reset,
            // The terminal's own background is unknown, so only hues that show on black and on white are used.
            (Depth::Sixteen, _) => match role.fallback() {
                Role::Accent | Role::Opcode => Color::Cyan,
                Role::Rewrite => Color::Green,
                Role::Keep => Color::Yellow,
                Role::Unknown => Color::Magenta,
                Role::Danger => Color::Red,
                _ => Color::Reset,
            },
            (Depth::Indexed, Color::Rgb(r, g, b)) => Color::Indexed(nearest_index([r, g, b])),
            (_, color) => color,
        }
    }

    /// The last word on what reaches the terminal, whatever a widget has drawn.
    pub fn finish(&self, buffer: &mut Buffer) {
        for cell in &mut buffer.content {
            if cell.symbol().contains(crate::text::is_unprintable) {
                cell.set_char(char::REPLACEMENT_CHARACTER);
            }
            if self.ascii && !cell.symbol().is_ascii() {
                cell.set_char(to_ascii(cell.symbol().chars().next().unwrap_or(' ')));
            }
        }
    }
}

fn to_ascii(c: char) -> char {
    match c {
        '─' | '╌' | '–' | '−' => '-',
        '━' => '=',
        '│' | '┃' | '‖' | '▎' => '|',
        '\u{2500}'..='\u{257f}' | '✓' => '+',
        '▸' | '›' | '▶' | '→' | '↳' => '>',
        '‹' | '←' | '◂' => '<',
        '▾' | '▼' | '↓' => 'v',
        '▴' | '↑' => '^',
        '░' => '.',
        '▁'..='▃' => '_',
        '▄'..='█' | '▒' | '■' => '#',
        '◆' | '●' | '·' | '◐' | '◓' | '◑' | '◒' => '*',
        '↻' => '@',
        '✗' | '×' => 'x',
        '⇄' | '…' => '~',
        _ => '?',
    }
}

/// The colour at an index of the 256-colour palette.
pub fn indexed_rgb(index: u8) -> [u8; 3] {
    let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
    match index {
        0..16 => [1, 2, 4].map(|bit| if index & bit == 0 { index / 8 * 85 } else { 190 + index / 8 * 65 }),
        16..232 => [(index - 16) / 36, (index - 16) / 6 % 6, (index - 16) % 6].map(level),
        _ => [8 + 10 * (index - 232); 3],
    }
}

fn nearest_index(rgb: [u8; 3]) -> u8 {
    let step = |part: u8| if part < 48 { 0 } else { (part.max(75) - 35) / 40 };
    let in_cube = 16 + 36 * step(rgb[0]) + 6 * step(rgb[1]) + step(rgb[2]);
    let grey = 232 + ((rgb.map(u32::from).iter().sum::<u32>() / 3).saturating_sub(3) / 10).min(23) as u8;
    let distance =
        |index| indexed_rgb(index).iter().zip(rgb).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>();
    if distance(grey) < distance(in_cube) { grey } else { in_cube }
}
