//! The passes, one folder each.

mod cmov;
mod common_dest;
mod execz;
mod formats;
mod machine;
mod merge_branches;
mod simplifycfg;
mod speculate_block;
mod tail_dup;
mod two_entry_phi;

use crate::model::{Decision, Pass};
pub use formats::open;

/// In the order in which the compiler runs them.
pub static PASSES: &[&Pass] = &[
    &two_entry_phi::PASS,
    &speculate_block::PASS,
    &common_dest::PASS,
    &merge_branches::PASS,
    &tail_dup::PASS,
    &cmov::PASS,
    &execz::PASS,
];

/// Whether the pass came to a branch only to do something else with it, and so weighed nothing.
pub fn is_no_candidate(decision: &Decision) -> bool {
    [&simplifycfg::causes::CONSTANT, &simplifycfg::causes::SWITCH].contains(&decision.cause)
}
