//! The screen. Events go into an [`App`] and effects come out; drawing reads it. Only `terminal`
//! touches the terminal, and nothing here knows any one pass.

mod app;
mod chart;
mod commands;
mod config;
mod editor;
pub mod export;
mod findings;
mod input;
mod keys;
mod library;
mod look;
mod player;
mod prompt;
mod reload;
pub mod terminal;
#[cfg(test)]
mod tests;
mod text_box;
mod theme;
mod view;

pub use app::{App, Effect, Preferences};
pub use config::Config;
pub use editor::Subject;
pub use findings::Finding;
pub use library::{LIBRARY, built_in};
pub use look::{Depth, Look};
pub use reload::KeptStep;
pub use theme::Theme;
