//! The questions that users ask of their code, answered as data. The commands and the screen are its clients.

mod baseline;
mod bisection;
mod check;
mod compiler_difference;
mod decision_baseline;
mod file;
mod host;
mod hot;
mod listing;
mod model_difference;
mod race;
mod saved_report;
mod secrets;
mod secrets_file;
mod tuning;

pub use baseline::{Baseline, BaselineChange, ChangeKind};
pub use bisection::{Outcome, culprits};
pub use check::{Check, Findings};
pub use compiler_difference::{CompilerDifference, compiler_differences};
pub use decision_baseline::DecisionBaseline;
pub use file::Analysis;
pub use host::{AnalysisHost, PendingQuery};
pub use hot::{CountedJob, HotBranch, Ranking};
pub use listing::{Coverage, FileBranches, ListedBranch, merge_headers};
pub use model_difference::ModelComparison;
pub use race::Race;
pub use secrets::SecretCheck;
pub use secrets_file::{CheckedBuild, SecretsFile};
pub use tuning::{Activity, Trial, Tuning};
