//! A replay's screens, in forms that need no branchwise to watch.

mod cast;
mod html;
mod svg;

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthStr;

use super::look::indexed_rgb;
use super::state::Overlay;
use super::theme::Role;
use super::{App, Preferences};
use crate::session::Script;
use crate::text::Diagnostic;
pub use html::lesson_page;

pub struct Animation {
    title: String,
    size: (u16, u16),
    paper: [u8; 3],
    frames: Vec<AnimationFrame>,
}

struct AnimationFrame {
    rows: Vec<Vec<Run>>,
    dwell: Duration,
}

/// Neighbouring cells of one style.
#[derive(PartialEq)]
struct Run {
    text: String,
    columns: usize,
    pen: CellStyle,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct CellStyle {
    ink: [u8; 3],
    paper: [u8; 3],
    bold: bool,
}

impl Animation {
    pub fn shoot(script: Script, preferences: Preferences, size: (u16, u16)) -> Result<Self, Diagnostic> {
        let paper = rgb(preferences.look.theme.color(Role::Background), [0; 3]);
        let mut animation = Self { title: script.title.clone(), size, paper, frames: Vec::new() };
        let mut app = App::replaying(script, preferences)?;
        loop {
            animation.frames.push(AnimationFrame { rows: rows_of(&mut app, size), dwell: dwell_of(&app) });
            match app.workspace.lesson() {
                Some(player) if player.open_question().is_some() => {
                    app.overlay = Overlay::None;
                    app.give_up();
                }
                Some(player) if !player.is_at_end() => app.tick(),
                _ => return Ok(animation),
            }
        }
    }
}

fn rows_of(app: &mut App, (width, height): (u16, u16)) -> Vec<Vec<Run>> {
    let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
    app.draw(&mut buffer);
    buffer.content.chunks(width.into()).map(runs).collect()
}

fn dwell_of(app: &App) -> Duration {
    app.workspace.lesson().map_or(Duration::from_secs(2), |player| player.dwell())
}

fn runs(cells: &[ratatui::buffer::Cell]) -> Vec<Run> {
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

fn rgb(color: Color, default: [u8; 3]) -> [u8; 3] {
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
