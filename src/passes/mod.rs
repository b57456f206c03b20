//! The passes, one folder each.

mod execz;
mod formats;

use crate::model::Pass;
pub use formats::open;

/// In the order in which the compiler runs them.
pub static PASSES: &[&Pass] = &[&execz::PASS];
