//! The vocabulary that passes share with everything above them. Nothing here knows any one pass.

mod code_counts;
mod decision;
mod ids;
mod knob;
mod listing;
mod location;
mod outcome;
mod pass;
mod probability;
mod program;
mod real_pass;
mod release;
mod settings;
mod symbol;
mod timing;
mod walk;

pub use code_counts::CodeCounts;
pub use decision::{AtLine, Candidate, Decision, Flip, Origin, RunVerdict, Verdict, at_input_line, first_where};
pub use ids::{BranchId, DecisionId, Site, StageId};
pub use knob::{Knob, KnobKind, KnobState, Ratio, Value};
pub use listing::{Block, Edge, Listing, RowKind, Scene};
pub use location::{FIRST_TAG, Location, Places};
pub use outcome::{Form, Outcome};
pub use pass::{Cause, Model, Pass};
pub use probability::Probability;
pub use program::{FollowVerdicts, Function, Observer, Program, Purpose, RunOutput, Target};
pub use real_pass::{Probe, ProbeOutput, RealOutcome, RealPass};
pub use release::{NEWEST_RELEASE, OLDEST_RELEASE, Release};
pub use settings::{Measurements, Settings};
pub use symbol::{Symbol, as_written, base_name, is_kernel_body};
pub use timing::Timing;
pub use walk::{Figure, Mark, Step, Test, Walk};
