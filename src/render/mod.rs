//! Decisions as text and JSON.

pub mod advice_view;
pub mod assembly;
pub mod branches;
pub mod branches_json;
pub mod graph;
pub mod heat;
pub mod json;
pub mod kernels;
pub mod leaks;
pub mod names;
mod notes;
mod paint;
pub mod reasons;
mod remedies;
pub mod story_view;
pub mod sweep;
pub mod text;
pub mod timing;
mod unseen;
