//! A replay's screens, in forms that need no branchwise to watch.

mod cast;
mod cells;
mod html;
mod markup;
mod svg;

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::state::Overlay;
use super::theme::Role;
use super::{App, Preferences};
use crate::session::Script;
use crate::text::Diagnostic;
use cells::{CellStyle, Run, dwell_of, rgb, runs};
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
