//! The screen. Events go into an [`App`] and effects come out; drawing reads it. Only `terminal`
//! touches the terminal, and nothing here knows any one pass.

mod app;
mod charting;
mod commands;
mod config;
mod editing;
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
mod prompting;
mod reload;
mod state;
mod steps;
mod tasks;
pub mod terminal;
#[cfg(test)]
mod tests;
mod theme;
mod view;

pub use app::{App, Preferences};
pub use config::Config;
pub use effect::{Effect, ProjectItem, Saved};
pub use library::{EXAMPLE, LIBRARY, built_in};
pub use look::{Depth, Look};
pub use reload::KeptStep;
pub use state::{RealVerdicts, Subject};
pub use theme::Theme;
