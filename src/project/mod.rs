//! The user's files, and where the command that compiles one comes from.

mod database;
mod files;
mod recipe;

pub use files::{failure, is_same, name_of, read, read_bytes};
pub use recipe::Recipe;
