//! The screen. Events go into an [`App`] and effects come out; drawing reads it. Only `terminal`
//! touches the terminal, and nothing here knows any one pass.

mod app;
mod chart;
mod commands;
mod config;
mod editing;
mod editor;
mod effect;
pub mod export;
mod findings;
mod glossary;
mod input;
mod keymap;
mod keys;
mod lesson;
mod library;
mod look;
mod navigation;
mod player;
mod prompt;
mod reload;
mod steps;
mod suggestions;
mod tab_data;
mod tasks;
pub mod terminal;
#[cfg(test)]
mod tests;
mod text_box;
mod theme;
mod view;

pub use app::{App, Preferences};
pub use config::Config;
pub use editor::Subject;
pub use effect::{Effect, ProjectItem, Saved};
pub use findings::Finding;
pub use library::{EXAMPLE, LIBRARY, built_in};
pub use look::{Depth, Look};
pub use reload::KeptStep;
pub use theme::Theme;
