//! Which branch to show first, where the user has named none.

use super::Compiled;
use crate::compile::{BranchSummary, BranchTable};
use crate::model::{BranchId, Form};

/// Each may take a trace of its function.
const MOST_CANDIDATES: usize = 12;

#[derive(Debug, PartialEq)]
pub enum Opening {
    /// At this position in the branch table.
    Found(usize),
    /// Only this branch's story tells whether it has a decision to walk.
    Awaiting(BranchId),
}

impl Opening {
    /// The first candidate that has a decision to walk, or else the first of all. None while there is no branch.
    pub fn of(compiled: &Compiled) -> Option<Self> {
        let table = compiled.branch_table.as_deref()?;
        let candidates = opening_candidates(table);
        for &at in &candidates {
            let id = table.branches[at].id;
            match compiled.stories.get(&id) {
                None => return Some(Self::Awaiting(id)),
                Some(story) if story.opens_on_a_walk() => return Some(Self::Found(at)),
                Some(_) => {}
            }
        }
        candidates.first().copied().map(Self::Found)
    }
}

/// Positions in the table, the most promising first. A leak or the costliest branch has no rival, and a divergent one
/// only another such.
pub fn opening_candidates(table: &BranchTable) -> Vec<usize> {
    let mut candidates = Vec::from_iter(0..table.branches.len());
    candidates.sort_by_cached_key(|&at| promise(&table.branches[at]));
    let Some(first) = candidates.first().map(|&at| &table.branches[at]) else { return candidates };
    let has_findings = !first.secrets.is_empty() || first.share.is_some();
    candidates.retain(|&at| table.branches[at].is_divergent() == first.is_divergent());
    candidates.truncate(if has_findings { 1 } else { MOST_CANDIDATES });
    candidates
}

/// The least comes first. A loop's own test comes late, since no cost model weighs it.
fn promise(branch: &BranchSummary) -> impl Ord + use<> {
    let has_little_to_show =
        branch.is_system || branch.form == Form::None || branch.is_loop_test || branch.text.is_empty();
    let was_rewritten = branch.was_a_select || (branch.written, branch.form) == (Form::Branch, Form::Select);
    let is_outside_loops = branch.depth == 0;
    let by_the_code = (has_little_to_show, !branch.is_divergent(), is_outside_loops, !was_rewritten);
    (branch.rank_by_findings(), by_the_code, branch.rank())
}
