//! The screen's cells as runs of coloured text, and how long a frame stays.

use std::time::Duration;

use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthStr;

use crate::ui::App;
use crate::ui::look::indexed_rgb;

/// Neighbouring cells of one style.
#[derive(PartialEq)]
pub struct Run {
    pub text: String,
    pub columns: usize,
    pub pen: CellStyle,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CellStyle {
    pub ink: [u8; 3],
    pub paper: [u8; 3],
    pub bold: bool,
}

pub fn dwell_of(app: &App) -> Duration {
    app.workspace.lesson().map_or(Duration::from_secs(2), |player| player.dwell())
}

pub fn runs(cells: &[ratatui::buffer::Cell]) -> Vec<Run> {
    let (mut runs, mut at) = (Vec::<Run>::new(), 0);
    while let Some(cell) = cells.get(at) {
        let (ink, paper) = (rgb(cell.fg, [220; 3]), rgb(cell.bg, [0; 3]));
        let (ink, paper) = if cell.modifier.contains(Modifier::REVERSED) { (paper, ink) } else { (ink, paper) };
        let pen = CellStyle { ink, paper, bold: cell.modifier.contains(Modifier::BOLD) };
        let columns = cell.symbol().width().max(1);
        match runs.last_mut().filter(|run| run.pen == pen) {
            Some(run) => {
                run.text.push_str(cell.symbol());
                run.columns += columns;
            }
            None => runs.push(Run { text: cell.symbol().into(), columns, pen }),
        }
        at += columns;
    }
    runs
}

pub fn rgb(color: Color, default: [u8; 3]) -> [u8; 3] {
    use Color::*;
    let named = [
        Black,
        Red,
        Green,
        Yellow,
        Blue,
        Magenta,
        Cyan,
        Gray,
        DarkGray,
        LightRed,
        LightGreen,
        LightYellow,
        LightBlue,
        LightMagenta,
        LightCyan,
        White,
    ];
    match color {
        Rgb(r, g, b) => [r, g, b],
        Indexed(index) => indexed_rgb(index),
        _ => named.iter().position(|name| *name == color).map_or(default, |index| indexed_rgb(index as u8)),
    }
}
