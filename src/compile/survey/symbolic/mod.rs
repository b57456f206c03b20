//! Running a stretch of the front end's code on values that are known only in part.
//!
//! That code has all the written tests, so a run shows which of them an earlier one settles, whatever LLVM has done with them.

mod evaluator;
mod facts;
mod memory;
mod numbers;
mod path;
mod runner;
mod values;

pub use path::{Fork, Path};
pub use runner::{Runner, Stop};
pub use values::TermId;
