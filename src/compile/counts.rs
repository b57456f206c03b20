//! How often a profile saw each branch go each way.

use super::{Optimised, ShowPath, Survey};
use crate::model::BranchId;

/// A module has this flag once a profile has been read into it.
pub const PROFILE_MARK: &str = "\"ProfileSummary\"";

/// The pass that reads a profile which was made from IR.
pub const PROFILE_READER: &str = "pgo-instr-use";

impl Survey {
    /// `ir` is the module just after the profile was read, before any pass rescales its weights. clang's front end
    /// adds `bias` to each count.
    pub fn count(&mut self, ir: &str, bias: u64, show_path: ShowPath<'_>) {
        let weights: Vec<(BranchId, [u64; 2])> = Optimised::new(ir, self, show_path).profile_weights();
        for (id, ways) in weights {
            let counts = self.branches[id.index()].counts.get_or_insert_default();
            for (count, weight) in counts.iter_mut().zip(ways) {
                *count += weight.saturating_sub(bias);
            }
        }
    }
}
