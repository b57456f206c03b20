//! The questions that users ask of their code, answered as data. The commands and the screen are its clients.

mod baseline;
mod bisection;
mod file;
mod host;
mod listing;

pub use baseline::{Baseline, BaselineChange, ChangeKind};
pub use bisection::{Outcome, culprits};
pub use file::Analysis;
pub use host::{AnalysisHost, PendingQuery};
pub use listing::{Coverage, FileBranches, merge_headers};
