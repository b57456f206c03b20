//! The walk, one instruction at a time.

use super::flip::latency_knob;
use super::judge::Branch;
use super::rule::{Assessment, Measure};
use super::{BRANCH_COST, PROBABILITY, SKIP_THRESHOLD};
use crate::model::{AtLine, KnobState, Mark, Probability, Ratio, Step, Test, Value, Verdict, Walk};
use crate::target::Flags;
use crate::text::plural;

/// Latency knobs are offered for the opcodes among this many steps; `:set` reaches any other.
const STEPS_WITH_KNOBS: usize = 100;

impl Branch<'_> {
    pub fn whole_walk(&self, beyond: usize, at_line: AtLine<'_>) -> Walk {
        let (quantity, unit, formula) = match self.rule.measure {
            _ if self.rule.counts() => ("Instructions", "instruction", "count < threshold"),
            Measure::Draft { .. } => ("ThenCycles", "cycle", "(1-p)·Then ≤ Branch + (1-p)·Jump"),
            _ => ("ThenCycles", "cycle", "(1-p)·Then ≤ (1-p)·Taken + p·1"),
        };
        let limit = self.region.ok().and(self.rule.measure.budget(self.probability())).map(u64::cast_signed);
        let lanes = match self.rule.measure {
            Measure::Latency { taken } if self.is_decided_by_cost() => {
                Some([self.found.total.cast_signed(), taken.into(), 1])
            }
            _ => None,
        };
        Walk {
            quantity,
            unit,
            limit,
            sides: Some(Walk::RUN_OR_BRANCH),
            formula,
            steps: self.steps(beyond, at_line),
            facts: self.facts(at_line),
            knobs: self.knobs(),
            lanes,
        }
    }

    fn step_at(&self, at: usize) -> Step {
        let line = self.code.line(at);
        Step { key: line, line, text: self.code.text(at).into(), ..Step::default() }
    }

    fn steps(&self, mut beyond: usize, at_line: AtLine<'_>) -> Vec<Step> {
        let mark = if self.verdict().0 == Verdict::Unknown { Mark::Unknown } else { Mark::Blocks };
        let mut steps = match (self.region, self.rule.measure) {
            (Err((_, at)), _) => vec![Step { note: self.reason_text(at_line), mark, ..self.step_at(at) }],
            (_, Measure::NoSchedulingModel | Measure::UnknownProcessor) => {
                vec![Step { note: self.reason_text(at_line), mark, ..self.step_at(self.at) }]
            }
            _ => Vec::new(),
        };
        let (mut total, mut stopped) = (0, !steps.is_empty());
        for (at, item) in self.items() {
            if stopped {
                let Some(fewer) = beyond.checked_sub(1) else { break };
                beyond = fewer;
            }
            total += item.cost.unwrap_or(0);
            let step = Step { beyond: stopped, ..self.step(at, item, total, at_line) };
            stopped |= step.mark != Mark::Passes;
            steps.push(step);
        }
        steps
    }

    fn step(&self, at: usize, item: Assessment, total: u64, at_line: AtLine<'_>) -> Step {
        let holds = self.rule.measure.allows(total, self.probability());
        let (mark, note) = match (item.unknown, item.blocker, item.cost) {
            (Some(unknown), ..) => (Mark::Unknown, self.unknown_opcode(unknown, at_line)),
            (_, Some((cause, blocker)), _) => (Mark::Blocks, self.blocker(cause, blocker, at_line)),
            (.., Some(cost)) => (if holds { Mark::Passes } else { Mark::Over }, self.price(at, cost)),
            _ if self.code.latest_flags(at).has(Flags::META) => {
                (Mark::Passes, format!("{} emits no code, and is ignored", self.code.name(at)))
            }
            _ => (Mark::Passes, "Its latency depends on the processor".into()),
        };
        let (test, rival) = self.weigh(total, holds);
        Step {
            note,
            mark,
            cost: item.cost.map(u64::cast_signed),
            total: total.cast_signed(),
            test,
            rival,
            ..self.step_at(at)
        }
    }

    fn price(&self, at: usize, cost: u64) -> String {
        let (name, members) = (self.code.name(at), self.code.body.bundle(at).len() - 1);
        match (self.rule.counts(), name) {
            (true, _) => format!("{name} counts as one"),
            (_, "BUNDLE") if members == 0 => "An empty bundle costs 2^32-1 cycles, by an overflow in LLVM".into(),
            (_, "BUNDLE") => format!("A bundle of {members} costs its slowest member plus {}", members - 1),
            _ => format!("{name} has a latency of {}", plural(cost, "cycle")),
        }
    }

    /// LLVM's test, and what the region costs with its branch.
    fn weigh(&self, total: u64, holds: bool) -> (Option<Test>, Option<f64>) {
        let (p, then) = (self.probability().fraction(), total as f64);
        let q = 1.0 - p;
        let (right, branching) = match self.rule.measure {
            Measure::Count { .. } if total == 0 => return (None, None),
            Measure::Count { threshold } => {
                let numbers = format!("{total} {} {threshold}", if holds { "<" } else { "≥" });
                return (Some(Test { numbers, holds }), None);
            }
            Measure::Latency { taken } => (q * f64::from(taken) + p, format!("{}·{taken} + {}", short(q), short(p))),
            Measure::Draft { taken, jump } => {
                (f64::from(taken) + q * f64::from(jump), format!("{taken} + {}·{jump}", short(q)))
            }
            _ => return (None, None),
        };
        // Enough digits that two sides which differ never print alike.
        let differ = |digits: &usize| format!("{:.digits$}", q * then) != format!("{right:.digits$}");
        let digits = if holds { 4 } else { (4..12).find(differ).unwrap_or(12) };
        let (left, sign) = (trimmed(q * then, digits), if holds { "≤" } else { ">" });
        let numbers = format!("{}·{total} = {left} {sign} {} = {branching}", short(q), trimmed(right, digits));
        (Some(Test { numbers, holds }), Some(p * then + right))
    }

    fn facts(&self, at_line: AtLine<'_>) -> Vec<String> {
        let mut facts = Vec::new();
        let (code, found) = (self.code, self.found);
        match (self.is_legal(), found.hazard) {
            (Some(true), Some(at)) => {
                facts.push(format!(
                    "Beware: {} {}, and LLVM does not see it here.",
                    code.cite(at, at_line),
                    self.effect(at)
                ));
            }
            (Some(true), None) => facts.push("Legal: nothing in the region acts when EXEC is empty.".into()),
            (Some(false), Some(at)) if found.blocker.is_none_or(|(_, blocker)| blocker != at) => {
                facts.push(format!("Not legal either: {} {}.", code.cite(at, at_line), self.effect(at)));
            }
            _ => {}
        }
        if let Some(over) = found.blocker.and_then(|_| self.over_at()) {
            let place = at_line(code.line(over));
            facts.push(format!("LLVM stops earlier, over its limit{place}, but no knob would help."));
        }
        if let (Ok(region), false) = (self.region, self.rule.counts()) {
            let origin = match self.rule.probability {
                Some(_) => format!("by the knob; the input says {}", region.listed),
                None if code.is_assembly(self.at) => "assumed: assembly does not hold the odds that LLVM had".into(),
                None if code.body.blocks[self.block].successors.is_none() => {
                    "assumed, as the input lists no odds".into()
                }
                None if region.listed == Probability::EVEN => "LLVM's guess when no hint arrives".into(),
                None => "from the block's successors".into(),
            };
            facts.push(format!("The region runs with p = {}, {origin}.", self.probability()));
        }
        if self.rule.model.draft {
            let class = if self.rule.counts() { "TrivialCostModel" } else { "BranchWeightCostModel" };
            facts.push(format!("This is the draft's {class}. It never shipped, so no compiler can confirm it."));
        }
        facts
    }

    fn knobs(&self) -> Vec<KnobState> {
        let taken = match self.rule.measure {
            Measure::Count { threshold } => return vec![SKIP_THRESHOLD.at(Value::Count(threshold))],
            Measure::Latency { taken } | Measure::Draft { taken, .. } => taken,
            _ => return Vec::new(),
        };
        let odds = self.rule.probability.unwrap_or_else(|| Ratio::near(self.probability()));
        let mut knobs = vec![PROBABILITY.at(Value::Probability(odds)), BRANCH_COST.at(Value::Count(taken))];
        let mut seen = Vec::new();
        let priced = self.items().take(STEPS_WITH_KNOBS).filter(|(_, item)| item.cost.is_some());
        for at in priced.flat_map(|(head, _)| self.code.body.bundle(head)) {
            let name = self.code.name(at);
            if let (Some(cycles), false) = (self.rule.latency_at(self.code, at), seen.contains(&name)) {
                seen.push(name);
                knobs.push(latency_knob(name, cycles));
            }
        }
        knobs
    }
}

fn trimmed(number: f64, digits: usize) -> String {
    format!("{number:.digits$}").trim_end_matches('0').trim_end_matches('.').into()
}

/// A probability with enough digits to tell it from 0 and 1.
fn short(probability: f64) -> String {
    let margin = probability.min(1.0 - probability);
    trimmed(probability, if margin > 0.0 && margin < 0.001 { (2.0 - margin.log10()) as usize } else { 4 })
}
