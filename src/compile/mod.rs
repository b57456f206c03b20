//! Following source branches through a compile. Text goes in and data comes out: `driver` runs the compiler.

mod annotations;
mod branch;
mod branch_table;
mod call_path;
mod cc1;
mod compile_error;
mod conditionals;
mod counts;
mod excerpt;
mod final_listing;
mod form_change;
mod graft;
mod heat;
pub mod known_passes;
mod lines_for_ir;
mod loop_passes;
mod matching;
pub mod modules;
pub mod narrowing;
mod occurrence;
mod prebuilt;
pub mod reasons;
pub mod reduction;
pub mod remedy;
mod revision;
pub mod rust_functions;
pub mod secrets;
mod shipped;
mod splice;
mod stable_node_ids;
mod story;
mod survey;
mod tag;
mod trace;
mod unchecked;
mod written;

pub use branch::{
    Addition, Branch, BranchCopy, Jump, Kind, LineQuery, Note, RuntimeCall, Sharing, Survey, SurveyedFunction, Ways,
};
pub use branch_table::{BranchSelector, BranchSummary, BranchTable, TableInputs, name_in, test_in_line};
pub use call_path::CallPath;
pub use cc1::{Cc1, LineTables, knobs_among};
pub use compile_error::CompileError;
pub use counts::{PROFILE_MARK, PROFILE_READER};
pub use excerpt::ExcerptLine;
pub use final_listing::{Divergence, FinalListing, FinalRow};
pub use form_change::{FormChange, Snapshot, form_changes, with_more_jumps};
pub use graft::{exported, fits, graft, slice_with_copies, with_copies_of_callees, with_silent_lines};
pub use heat::{Heat, JumpCounts};
pub use known_passes::{can_trace, prints_locations, trace_options};
pub use lines_for_ir::with_own_lines;
pub use prebuilt::{Frame, Prebuilt};
pub use reasons::Optimised;
pub use revision::{LineEdit, Revision, RevisionKey};
pub use shipped::Shipped;
pub use splice::{splice, with_block_comments_of, without_tags};
pub use stable_node_ids::StableNodeIds;
pub use story::{CopyStory, FRONT_END, ModelVerdict, Stop, Story, StoryInputs, functions_to_trace};
pub use survey::Compiled;
pub use tag::{Tagged, tag, tag_all};
pub use trace::Trace;
pub use unchecked::{Gap, Unchecked, Unseen};

/// Turns a path as the compiler spells it into the one to show, which opens from the working folder.
pub type ShowPath<'a> = &'a dyn Fn(&str) -> String;
