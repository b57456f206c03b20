//! A debugging session as data: an input, settings, and the actions taken on them.
//!
//! The state is a function of those three, and on source of what the compiler has said. Keys, the `:` line and replay
//! all make [`Action`]s.

mod action;
mod branch_list;
mod comparison;
mod compiled;
mod decision_list;
mod fairness;
mod focus;
mod format;
mod lazy_decisions;
mod listing;
mod marking;
mod opening;
mod question;
mod recording;
mod script;
mod source_state;
mod state;
mod timed;
mod timeline;
mod trim;
mod unseen;
mod vetoes;

pub use action::{Action, View};
pub use branch_list::{BRANCH_TAGS, Sort, has_tag};
pub use comparison::Comparison;
pub use compiled::{CompileResults, Compiled, Coverage, Query, Response};
pub use decision_list::DecisionList;
pub use fairness::{Extent, HiddenAnswer, SpoilerCheck};
pub use focus::Focus;
pub use format::{Draft, Privacy, STEP_WORDS, declares_a_session, is_session, parse_step, read_steps, write_step};
pub use listing::{ByCause, Group};
pub use marking::Marking;
pub use opening::{Opening, opening_candidates};
pub use question::{Answer, Asks, Expectation, Question};
pub use recording::Recording;
pub use script::Script;
pub use source_state::{FileChanges, SourceState};
pub use state::Session;
pub use timed::TimedChange;
pub use timeline::Timeline;
