//! Deciding one branch.

use super::causes::{COST, MALFORMED, NO_MODEL, TERMINATORS, UNKNOWN_OPCODE, UNKNOWN_PROCESSOR};
use super::code::Code;
use super::fork::{Fork, Refusal, Ways};
use super::rule::{Item, Measure, Rule};
use crate::model::{Cause, Probability, Verdict};
use crate::target::Flags;

/// The code that a branch skips.
#[derive(Clone, Copy)]
pub struct Region {
    /// The block that runs when the branch is not taken.
    pub first: usize,
    /// The branch's target.
    pub join: usize,
    /// The input's own probability of the edge into `first`.
    pub listed: Probability,
    skipped: [u32; 2],
}

/// What the walk found, up to the first instruction that forbids the rewrite.
#[derive(Clone, Copy, Default)]
pub struct Findings {
    pub total: u64,
    /// The part of `total` that comes before any blocker.
    unblocked: u64,
    pub blocker: Option<(&'static Cause, usize)>,
    pub hazard: Option<usize>,
    pub unknown: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Branch<'a> {
    pub code: Code<'a>,
    pub rule: &'a Rule<'a>,
    pub block: usize,
    /// The `s_cbranch_execz`.
    pub at: usize,
    pub region: Result<Region, Refusal>,
    pub found: Findings,
}

impl<'a> Branch<'a> {
    pub fn judge(code: Code<'a>, rule: &'a Rule<'a>, fork: &Fork) -> Self {
        Self::walked(code, rule, fork, Findings::default()).under(rule)
    }

    /// `judge`, where a rule with the same pricing has walked the region already.
    pub fn walked(code: Code<'a>, rule: &'a Rule<'a>, fork: &Fork, found: Findings) -> Self {
        Self { code, rule, block: fork.block, at: fork.at, region: find_region(code, rule, fork), found }
    }

    /// The same region, walked by a rule of the same release.
    pub fn under(self, rule: &'a Rule<'a>) -> Self {
        let (branch, mut found) = (Self { rule, ..self }, Findings::default());
        for at in branch.heads() {
            let item = rule.item(branch.code, at);
            found.unknown = item.unknown;
            found.blocker = found.blocker.or(item.blocker);
            found.hazard = found.hazard.or(item.hazard);
            found.total += item.cost.unwrap_or(0);
            if found.blocker.is_none() {
                found.unblocked = found.total;
            }
            if found.unknown.is_some() || found.blocker.is_some() && found.hazard.is_some() {
                break;
            }
        }
        Self { found, ..branch }
    }

    /// The region's top-level instructions in layout order.
    fn heads(&self) -> impl Iterator<Item = usize> + use<'a> {
        let [start, end] = self.region.map_or([0; 2], |region| region.skipped);
        self.code.body.heads(start..end)
    }

    pub fn items(&self) -> impl Iterator<Item = (usize, Item)> + use<'a> {
        let (code, rule) = (self.code, self.rule);
        self.heads().map(move |at| (at, rule.item(code, at)))
    }

    /// Whether the total goes over the budget before any blocker.
    pub fn is_over(&self) -> bool {
        !self.rule.measure.allows(self.found.unblocked, self.probability())
    }

    /// The instruction that takes it there.
    pub fn over_at(&self) -> Option<usize> {
        let mut total = 0;
        let goes_over = |(_, item): &(usize, Item)| {
            total += item.cost.unwrap_or(0);
            !self.rule.measure.allows(total, self.probability())
        };
        self.is_over().then(|| self.items().find(goes_over))?.map(|(at, _)| at)
    }

    /// How often the region runs.
    pub fn probability(&self) -> Probability {
        let listed = self.region.map_or(Probability::EVEN, |region| region.listed);
        self.rule.probability.map_or(listed, |ratio| ratio.probability())
    }

    pub fn verdict(&self) -> (Verdict, &'static Cause) {
        let found = self.found;
        match (self.rule.measure, self.region, found.blocker) {
            (Measure::UnknownProcessor, ..) => (Verdict::Unknown, &UNKNOWN_PROCESSOR),
            (_, Err((cause, _)), _) if cause == &MALFORMED || cause == &UNKNOWN_OPCODE => (Verdict::Unknown, cause),
            (_, Err((cause, _)), _) => (Verdict::Keep, cause),
            (Measure::NoSchedulingModel, ..) => (Verdict::Keep, &NO_MODEL),
            (.., Some((cause, _))) => (Verdict::Keep, cause),
            _ if self.is_over() => (Verdict::Keep, &COST),
            _ if found.unknown.is_some() => (Verdict::Unknown, &UNKNOWN_OPCODE),
            (Measure::NoProcessor, ..) => (Verdict::Unknown, &UNKNOWN_PROCESSOR),
            _ => (Verdict::Rewrite, &COST),
        }
    }

    pub fn is_legal(&self) -> Option<bool> {
        match (self.verdict().0, self.region) {
            (Verdict::Rewrite, _) => Some(true),
            (Verdict::Unknown, Err(_)) => None,
            (_, Err(_)) => Some(false),
            _ if self.found.hazard.is_some() => Some(false),
            _ if self.found.unknown.is_some() => None,
            (_, Ok(region)) => Some(region.first <= region.join),
        }
    }

    /// Whether the region's whole cost is known and is all that matters.
    pub fn is_decided_by_cost(&self) -> bool {
        self.verdict().1 == &COST && self.found.unknown.is_none()
    }
}

fn find_region(code: Code<'_>, rule: &Rule<'_>, fork: &Fork) -> Result<Region, Refusal> {
    for before in code.body.heads(fork.block_start..fork.at as u32).rev() {
        let flags = rule.facts(code, before).ok_or((&UNKNOWN_OPCODE, before))?.flags;
        if flags.has(Flags::TERMINATOR) {
            return Err((&TERMINATORS, before));
        } else if !flags.has(Flags::DEBUG) {
            break;
        }
    }
    let Ways { not_taken: first, taken: join, probability, skipped } = fork.ways?;
    let listed = probability.or(rule.counts().then_some(Probability::EVEN)).ok_or((&MALFORMED, fork.at))?;
    Ok(Region { first, join, listed, skipped })
}
