//! The list of decisions: what a filter lets through, and the overview's groups.

use std::cmp::Reverse;
use std::ops::Range;
use std::ptr;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::DecisionList;
use crate::model::{Cause, Decision, Pass, Verdict};

/// The entries that a filter lets through.
pub struct Listed {
    /// Their indices, in the input's order.
    pub indices: Vec<usize>,
    by_cause: OnceLock<ByCause>,
}

pub struct ByCause {
    /// Those with near misses come first, then the largest.
    pub groups: Vec<Group>,
    /// Indices of entries, group by group, and in each the nearest miss first.
    pub order: Vec<usize>,
}

/// The decisions of one pass that have one verdict for one cause.
pub struct Group {
    pub pass: &'static Pass,
    pub verdict: Verdict,
    pub cause: &'static Cause,
    /// Its places in `ByCause::order`.
    pub places: Range<usize>,
}

impl Listed {
    /// The entry at `cursor` always passes.
    pub fn new(entries: &DecisionList, filter: &str, cursor: usize) -> Self {
        let shown = |at: usize| at == cursor || entries[at].tags().any(|tag| tag == filter);
        let indices = if filter == "all" {
            (0..entries.len()).collect()
        } else {
            (0..entries.len()).into_par_iter().filter(|&at| shown(at)).collect()
        };
        Self { indices, by_cause: OnceLock::new() }
    }

    pub fn by_cause(&self, entries: &DecisionList) -> &ByCause {
        self.by_cause.get_or_init(|| by_cause(entries, &self.indices))
    }
}

/// A group while it is gathered.
struct Members<'a> {
    first: &'a Decision,
    /// Each with its excess.
    near: Vec<(u64, usize)>,
    others: Vec<usize>,
}

#[inline]
fn group_for<'g, 'a>(groups: &'g mut Vec<Members<'a>>, decision: &'a Decision) -> &'g mut Members<'a> {
    // Each pass and cause is one static, so comparing their words would only take longer.
    let kind = |decision: &Decision| (decision.verdict, ptr::from_ref(decision.cause), ptr::from_ref(decision.pass));
    let at = groups.iter().position(|group| kind(group.first) == kind(decision)).unwrap_or_else(|| {
        groups.push(Members { first: decision, near: Vec::new(), others: Vec::new() });
        groups.len() - 1
    });
    &mut groups[at]
}

fn by_cause(entries: &DecisionList, listed: &[usize]) -> ByCause {
    let parts = entries.par_functions().fold(Vec::new, |mut groups, (first, entries)| {
        let from = listed.partition_point(|&at| at < first);
        for &at in listed[from..].iter().take_while(|&&at| at < first + entries.len()) {
            let decision = &entries[at - first].result.decision;
            let group = group_for(&mut groups, decision);
            match decision.excess {
                Some(excess) => group.near.push((excess, at)),
                None => group.others.push(at),
            }
        }
        groups
    });
    let mut found = Vec::new();
    for part in parts.collect::<Vec<_>>().into_iter().flatten() {
        let group = group_for(&mut found, part.first);
        group.near.extend(part.near);
        group.others.extend(part.others);
    }
    found.iter_mut().for_each(|group| group.near.sort_unstable());
    found.sort_by_key(|Members { near, others, .. }| {
        (near.first().map_or(u64::MAX, |nearest| nearest.0), Reverse(near.len() + others.len()))
    });
    let mut order = Vec::with_capacity(listed.len());
    let group = |Members { first: &Decision { pass, verdict, cause, .. }, near, others }| {
        let start = order.len();
        order.extend(near.into_iter().map(|(_, at)| at).chain(others));
        Group { pass, verdict, cause, places: start..order.len() }
    };
    ByCause { groups: found.into_iter().map(group).collect(), order }
}
