//! The questions that users ask of their code, answered as data.

mod baseline;
mod listing;

pub use baseline::{Baseline, BaselineChange, ChangeKind};
pub use listing::{Coverage, FileBranches, merge_headers};
