//! Settings and choices go in; decisions and rewritten text come out. No files, clock or terminal.

mod choices;
mod configure;
mod document;
mod ledger;
mod quotes;
mod scope;
mod sweep;
mod wishes;

pub use choices::{Choice, Choices};
pub use configure::{choose_model, find_knob, find_pass, parse_release, set_knob, set_knobs, split_assignment};
pub use document::Document;
pub use ledger::Ruling;
pub use scope::Scope;
pub use sweep::sweep;
pub use wishes::{Wish, grant, wishes};
