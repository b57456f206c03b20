//! A debugging session as data: an input, settings, and the actions taken on them.
//!
//! The state is a function of those three, and on source of what the compiler has said. Keys, the `:` line and replay
//! all make [`Action`]s.

mod action;
mod archive;
mod choosing;
mod comparison;
mod compiled;
mod docket;
mod entries;
mod fairness;
mod focus;
mod listing;
mod privacy;
mod question;
mod read;
mod read_step;
mod recording;
mod revision;
mod roster;
mod script;
mod setup;
mod stepper;
mod timeline;
mod trail;
mod trim;
mod unseen;
mod vetoes;
mod words;
mod world;
mod write;

pub use action::{Action, Expectation, View};
pub use comparison::Comparison;
pub use compiled::{Compiled, Complaint, Coverage, Fact, Known, Want};
pub use entries::Entries;
pub use fairness::{Rehearsal, Secret};
pub use focus::Focus;
pub use listing::{ByCause, Entry, Group};
pub use privacy::Privacy;
pub use question::{Answer, Asks, Marking, Question};
pub use read::{Draft, declares_a_session, is_session, read_steps};
pub use recording::Recording;
pub use revision::{LineEdit, Revision, RevisionKey};
pub use roster::{BRANCH_TAGS, Sort, has_tag};
pub use script::Script;
pub use stepper::Stepper;
pub use timeline::Timeline;
pub use trail::FileChanges;
pub use words::{STEP_WORDS, parse_step};
pub use world::World;
pub use write::write_step;
