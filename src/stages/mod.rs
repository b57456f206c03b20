//! The points of a compile at which a modelled pass runs, and a whole compile as one input.
//!
//! A whole compile also has a text, so that a session can hold and edit it: the user's source first, with its own
//! line numbers, and then each function as it stood before each of those passes.

mod batches;
mod capture;
mod judge;
mod machine;
mod pipeline;
mod pricing;
mod runs;
mod sourced;
mod stage;
mod superseded;
mod trial;

pub use batches::{Batch, part_for};
pub use capture::{Capture, CapturedBranch, CapturedCopy, Costs, Section, StageText};
pub use machine::{Point, cut_machine_code, functions_that_unwind};
pub use pipeline::Pipeline;
pub use pricing::Pricing;
pub use runs::{
    INLINER_IS_DONE, RUNS_BEFORE_THE_LINK, RunOptions, Runs, SIMPLIFYCFG, is_run_of_the_link, run_dump_options,
};
pub use stage::location_near;
pub use superseded::history_of;
