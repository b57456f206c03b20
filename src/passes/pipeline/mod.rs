//! A whole compile: the user's source, with the code as it stood before each pass that we model.
//!
//! It is one text, so that a session can hold it. The source comes first, and keeps its line numbers.

mod capture;
mod program;
mod stage;

pub use capture::{Capture, MARKER, Section};
pub use program::open;
