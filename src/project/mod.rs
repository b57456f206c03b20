//! The user's files, and where the command that compiles one comes from.

mod builds;
mod call;
mod cargo;
mod choice;
mod command;
mod copy;
mod database;
mod files;
mod flag_files;
mod folder;
mod invocation;
mod jobs;
mod link;
mod mirror;
mod outputs;
mod ownership;
mod program;
mod script;
mod trust;

pub use builds::BuildHome;
pub use call::CompilerCall;
pub use cargo::Crate;
pub use cargo::has_manifest;
pub use choice::{BuildChoice, Target};
pub use command::{Asked, Substitution};
pub use copy::FolderCopy;
pub use files::{FileStamp, failure, is_same, make_private_folder, name_of, read, read_bytes, shown};
pub use folder::{Folder, Unit};
pub use invocation::Invocation;
pub use link::{Argument, Link, Object, linker_words, members_of};
pub use mirror::{link_surroundings, mirrored};
pub use ownership::{is_installed, package_of_a_dependency};
pub use program::{Program, Recipe};
pub use trust::paths_in;
