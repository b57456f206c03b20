//! Settings and choices go in; decisions and rewritten text come out. No files, clock or terminal.

mod choices;
mod configure;
mod document;
mod overrides;
mod quotes;
mod recorder;
mod scenario;
mod scope;
mod sweep;

pub use choices::{Choice, Choices};
pub use configure::{choose_model, find_knob, find_pass, parse_release, set_knob, set_knobs, split_assignment};
pub use document::Document;
pub use overrides::{VerdictOverride, apply_overrides, overrides};
pub use recorder::DecisionResult;
pub use scenario::{Scenario, assign};
pub use scope::Scope;
pub use sweep::sweep;
