//! Decisions as text and JSON.

pub mod graph;
pub mod json;
pub mod sweep;
pub mod text;
