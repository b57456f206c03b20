//! The vocabulary that passes share with everything above them. Nothing here knows any one pass.

mod census;
mod decision;
mod knob;
mod listing;
mod outcome;
mod pass;
mod probability;
mod program;
mod settings;
mod walk;

pub use census::Census;
pub use decision::{Candidate, Cause, Decision, Flip, Verdict, first_where};
pub use knob::{Knob, KnobKind, KnobState, Ratio, Value};
pub use listing::{Edge, Listing, RowKind, Scene};
pub use outcome::{Form, Outcome};
pub use pass::{Model, NEWEST_RELEASE, OLDEST_RELEASE, Pass, Release};
pub use probability::Probability;
pub use program::{FollowVerdicts, Function, Observer, Part, Probe, ProbeOutput, Program, SourceLine, Target};
pub use settings::{Measurements, Settings};
pub use walk::{Figure, Mark, Step, Test, Walk};
