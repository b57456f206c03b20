//! Deciding one branch.

use super::causes::{COST, MALFORMED, NO_MODEL, TERMINATORS, UNKNOWN_OPCODE, UNKNOWN_PROCESSOR};
use super::code::Code;
use super::fork::{Fork, Refusal, Targets};
use super::rule::{Assessment, Measure, Rule};
use crate::model::{Cause, Probability, Verdict};
use crate::target::{AMDGPU, Flags};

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
pub struct RegionScan {
    /// 0 where there is a blocker, since no price can then matter.
    pub total: u64,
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
    pub found: RegionScan,
}

impl<'a> Branch<'a> {
    pub fn judge(code: Code<'a>, rule: &'a Rule<'a>, fork: &Fork) -> Self {
        let region = find_region(code, rule, fork);
        Self { code, rule, block: fork.block, at: fork.at, region, found: RegionScan::default() }.under(rule)
    }

    /// The same region, walked by a rule of the same release.
    pub fn under(self, rule: &'a Rule<'a>) -> Self {
        Self { rule, found: walk(self.code, rule, self.heads()), ..self }
    }

    /// The region's top-level instructions in layout order.
    fn heads(&self) -> impl Iterator<Item = usize> + use<'a> {
        let [start, end] = self.region.map_or([0; 2], |region| region.skipped);
        self.code.body.heads(start..end)
    }

    pub fn items(&self) -> impl Iterator<Item = (usize, Assessment)> + use<'a> {
        let (code, rule) = (self.code, self.rule);
        self.heads().map(move |at| (at, rule.item(code, at)))
    }

    fn allows(&self, total: u64) -> bool {
        self.rule.measure.allows(total, self.probability())
    }

    pub fn is_over(&self) -> bool {
        !self.allows(self.found.total)
    }

    /// The instruction that takes the total over the budget, if one does before any blocker.
    pub fn over_at(&self) -> Option<usize> {
        let mut total = 0;
        let goes_over = |(_, item): &(usize, Assessment)| {
            total += item.cost.unwrap_or(0);
            !self.allows(total)
        };
        let mut open = self.items().take_while(|(_, item)| item.blocker.is_none() && item.unknown.is_none());
        open.find(goes_over).map(|(at, _)| at)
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

fn walk(code: Code<'_>, rule: &Rule<'_>, heads: impl Iterator<Item = usize>) -> RegionScan {
    let mut found = RegionScan::default();
    for at in heads {
        if let Some(cost) = rule.plain_cost(code, at) {
            found.total += u64::from(cost);
            continue;
        }
        let item = rule.examine(code, at);
        found.unknown = item.unknown;
        found.blocker = found.blocker.or(item.blocker);
        found.hazard = found.hazard.or(item.hazard);
        found.total += item.cost.unwrap_or(0);
        if found.unknown.is_some() || found.blocker.is_some() && found.hazard.is_some() {
            break;
        }
    }
    RegionScan { total: if found.blocker.is_some() { 0 } else { found.total }, ..found }
}

/// Refuses a branch that follows another terminator.
fn check_ending(code: Code<'_>, rule: &Rule<'_>, fork: &Fork) -> Result<(), Refusal> {
    for before in code.body.heads(fork.block_start..fork.at as u32).rev() {
        let flags = rule.facts(code, before).ok_or((&UNKNOWN_OPCODE, before))?.flags;
        if flags.has(Flags::TERMINATOR) {
            return Err((&TERMINATORS, before));
        } else if !flags.has(Flags::DEBUG) {
            break;
        }
    }
    Ok(())
}

fn find_region(code: Code<'_>, rule: &Rule<'_>, fork: &Fork) -> Result<Region, Refusal> {
    // This mostly spares loading the instructions.
    let previous = fork.previous.and_then(|opcode| AMDGPU.facts(opcode, rule.release));
    if previous.is_none_or(|facts| facts.flags.has(Flags::TERMINATOR | Flags::DEBUG)) {
        check_ending(code, rule, fork)?;
    }
    let Targets { not_taken: first, taken: join, probability, skipped } = fork.targets?;
    let listed = match probability {
        Some(listed) => listed,
        None if rule.counts() => Probability::EVEN,
        None => return Err((&MALFORMED, fork.at)),
    };
    Ok(Region { first, join, listed, skipped })
}
