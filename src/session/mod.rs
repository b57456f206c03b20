//! A debugging session as data: an input, settings, and the actions taken on them.
//!
//! The state is a function of those three, and on source of what the compiler has said. Keys, the `:` line and replay
//! all make [`Action`]s.

mod action;
mod archive;
mod branch_list;
mod choosing;
mod comparison;
mod compiled;
mod entries;
mod fairness;
mod focus;
mod lazy_decisions;
mod listing;
mod privacy;
mod question;
mod read;
mod read_step;
mod recording;
mod revision;
mod scenario;
mod script;
mod setup;
mod source_state;
mod state;
mod timeline;
mod trim;
mod unseen;
mod vetoes;
mod words;
mod write;

pub use action::{Action, Expectation, View};
pub use branch_list::{BRANCH_TAGS, Sort, has_tag};
pub use comparison::Comparison;
pub use compiled::{CompileError, CompileResults, Compiled, Coverage, Query, Response};
pub use entries::DecisionList;
pub use fairness::{HiddenAnswer, SpoilerCheck};
pub use focus::Focus;
pub use listing::{ByCause, Entry, Group};
pub use privacy::Privacy;
pub use question::{Answer, Asks, Marking, Question};
pub use read::{Draft, declares_a_session, is_session, read_steps};
pub use recording::Recording;
pub use revision::{LineEdit, Revision, RevisionKey};
pub use scenario::Scenario;
pub use script::Script;
pub use source_state::FileChanges;
pub use state::Session;
pub use timeline::Timeline;
pub use words::{STEP_WORDS, parse_step};
pub use write::write_step;
