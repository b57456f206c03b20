//! The stage that four passes share: LLVM IR, just before a run of SimplifyCFG.
//!
//! The real pass visits the blocks in order until nothing changes, and tries a fixed list of rewrites
//! on each. `driver` does the same. Those with a cost model are decisions, and have folders of their
//! own; those that only clear the way (`tidy`, `forward`, `implication`, `conditions`) are done without
//! asking, and reach the output only in a function in which a decision is performed. The rest are `rivals`.

mod calls;
pub mod causes;
mod conditions;
mod corrections;
mod costs;
mod driver;
mod forward;
mod implication;
pub mod knobs;
mod memory;
mod odds;
mod poison;
mod probes;
mod program;
mod rivals;
mod safety;
mod shape;
mod site;
mod tidy;
mod trace;
mod trial;

pub use calls::{is_convergent, is_ordered, may_touch_memory, may_write_memory, must_stay_apart};
pub use odds::{Odds, merged_weights, profile};
pub use poison::logic;
pub use program::open;
pub use safety::{can_trap, forget_promises, has_effects, hoist};
pub use site::{Context, Site};
pub use tidy::{delete_if_unused, negate, remove_block, trivial_value};
pub use trace::Trace;
