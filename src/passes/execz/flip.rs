//! The nearest knob value that changes a verdict.

use super::judge::Branch;
use super::rule::Measure;
use super::{BRANCH_COST, LATENCY, MOST_CYCLES, PROBABILITY, SKIP_THRESHOLD};
use crate::model::{Flip, KnobState, Probability, Ratio, Value, Verdict, first_where};

impl Branch<'_> {
    pub fn nearest_flip(&self) -> Option<Flip> {
        if !self.is_decided_by_cost() {
            return None;
        }
        let removed = self.verdict().0 == Verdict::Rewrite;
        if self.rule.counts() {
            let count = u32::try_from(self.found.total).ok().filter(|&count| count > 0)?;
            return Some(SKIP_THRESHOLD.at(Value::Count(if removed { count } else { count + 1 })));
        }
        let by_probability = self.turning_probability(removed).map(|ratio| PROBABILITY.at(Value::Probability(ratio)));
        by_probability.or_else(|| self.flip_by_branch_cost()).or_else(|| self.flip_by_latency())
    }

    /// A short decimal next to where the verdict turns: the last that keeps, or else the first that removes.
    pub fn turning_probability(&self, keeping: bool) -> Option<Ratio> {
        let mut best = None;
        for decimals in 4..=Ratio::MOST_DECIMALS {
            let whole = 10u32.pow(decimals);
            let removes =
                |part: u32| self.rule.measure.allows(self.found.total, Probability::of(part.into(), whole.into()));
            let least = first_where(0..=whole, removes).filter(|&least| least > 0)?;
            let part = least - u32::from(keeping);
            best = Some(Ratio(part, whole - part));
            // Close to certainty, it takes more digits to say how close.
            if whole - least >= 100 {
                break;
            }
        }
        best
    }

    /// For a region that is removed at any probability.
    fn flip_by_branch_cost(&self) -> Option<Flip> {
        let with = |taken: u32| match self.rule.measure {
            Measure::Draft { jump, .. } => Measure::Draft { taken, jump },
            _ => Measure::Latency { taken },
        };
        let least = first_where(0..=MOST_CYCLES, |taken| with(taken).allows(self.found.total, self.probability()))?;
        Some(BRANCH_COST.at(Value::Count(least.checked_sub(1)?)))
    }

    /// For a region that is removed even if the branch is free.
    fn flip_by_latency(&self) -> Option<Flip> {
        let priced = self.items().filter(|(_, item)| item.cost.is_some()).flat_map(|(at, _)| self.code.body.bundle(at));
        let name = priced.map(|at| self.code.name(at)).find(|name| !matches!(*name, "BUNDLE" | "S_BRANCH"))?;
        let keeps = |cycles: u32| self.under(&self.rule.with_latency(name, cycles)).verdict().0 == Verdict::Keep;
        Some(latency_knob(name, first_where(0..=MOST_CYCLES, keeps)?))
    }
}

pub fn latency_knob(opcode: &str, cycles: u32) -> KnobState {
    KnobState { name: format!("{}.{opcode}", LATENCY.name), ..LATENCY.at(Value::Count(cycles)) }
}
