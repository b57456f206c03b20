//! A debugging session as data: an input, settings, and the actions taken on them.
//!
//! The state is a function of those three. Keys, the `:` line and replay all make [`Action`]s.

mod action;
mod entries;
mod focus;
mod listing;
mod read;
mod recording;
mod script;
mod setup;
mod stepper;
mod timeline;
mod vetoes;
mod words;
mod write;

pub use action::{Action, Expectation, Question, View};
pub use entries::Entries;
pub use focus::Focus;
pub use listing::{ByCause, Entry, Group};
pub use read::{declares_a_session, is_session, read_steps};
pub use recording::Recording;
pub use script::Script;
pub use stepper::{Stepper, World};
pub use timeline::Timeline;
pub use words::{STEP_WORDS, parse_step};
pub use write::write_step;
