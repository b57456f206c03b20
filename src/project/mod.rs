//! The user's files, and where the command that compiles one comes from.

mod cargo;
mod command;
mod database;
mod files;
mod folder;
mod mirror;
mod outputs;
mod recipe;

pub use files::{failure, is_same, name_of, read, read_bytes, shown};
pub use folder::{Folder, Unit};
pub use mirror::{link_surroundings, mirrored};
pub use recipe::Recipe;
