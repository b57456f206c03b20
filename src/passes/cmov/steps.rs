//! A group's judgement as steps: the way to its values, the way to its condition, and then the loop's gain.

use super::candidate::Site;
use super::code::InstructionId;
use super::depth::{Depths, Visit};
use super::judge::{Ground, Shortfall, Wait, only_an_address, shortest_wait};
use crate::model::{AtLine, Candidate, Figure, Mark, Step, Test, Verdict, Walk};
use crate::text::plural;

impl Site<'_, '_> {
    pub fn fill(&self, walk: &mut Walk, at_line: AtLine<'_>) {
        walk.formula = "a jump if (condition − values) × 4 ≥ penalty";
        let Some((depths, wait)) = self.depths.and_then(|depths| Some((depths, shortest_wait(self.group, depths)?)))
        else {
            let mark = match self.ground.verdict() {
                Verdict::Rewrite => Mark::Passes,
                Verdict::Keep => Mark::Blocks,
                Verdict::Unknown => Mark::Unknown,
            };
            let check = self.check(self.group.first(), self.ground.cause().word, self.reason_with(at_line), 0);
            walk.formula = "a jump if it loads, or if it holds up an innermost loop";
            walk.steps.push(Step { mark, ..check });
            return;
        };
        let limit = i64::from(wait.values) + self.rule.least_wait() - 1;
        walk.limit = Some(limit);
        walk.sides = Some(["wait for the test", "guess and jump"]);
        walk.steps = self.steps_to_inputs(depths, wait, limit);
        // The walk ends at the check that decides.
        if !matches!(self.ground, Ground::EarlyCondition(_)) {
            walk.steps.extend(self.steps_of_the_loop(depths, wait, at_line));
        }
        let latencies = self.rule.latencies;
        walk.facts.push(format!("The latencies are LLVM {}'s for {}.", latencies.release, latencies.phrase()));
        walk.facts.push("Depths are counted over two turns of the loop, so that what one turn hands on shows.".into());
        if self.group.members.len() > 1 {
            let count = plural(self.group.members.len(), "cmov");
            walk.facts.push(format!("{count} share this test and go together. This one waits least."));
        }
        if matches!(self.ground, Ground::LateCondition(_)) {
            walk.facts.push("LLVM does not know how well the jump will be predicted.".into());
        }
    }

    fn check(&self, id: InstructionId, name: &str, note: String, total: u32) -> Step {
        let line = self.code.instructions[id].line;
        Step { key: id as u32, line, text: format!("check: {name}"), note, total: total.into(), ..Step::default() }
    }

    fn step(&self, visit: &Visit, goal: &str) -> Step {
        let instruction = &self.code.instructions[visit.instruction];
        let latency = plural(visit.latency, "cycle");
        Step {
            key: visit.instruction as u32,
            line: instruction.line,
            text: instruction.text.to_string(),
            note: format!("On the way to {goal}, in turn {}: {} takes {latency}", visit.turn + 1, instruction.opcode),
            cost: Some(visit.latency.into()),
            total: visit.depth.into(),
            ..Step::default()
        }
    }

    fn steps_to_inputs(&self, depths: &Depths, wait: Wait, limit: i64) -> Vec<Step> {
        let inputs = depths.inputs[&wait.cmov];
        let mut values = inputs.values;
        values.sort_by_key(|&value| depths.depth(value));
        let [early, late] = values.map(|value| depths.depth(value));
        let mut steps: Vec<_> = depths.chain(values[1]).iter().map(|at| self.step(at, "the later value")).collect();
        let note = format!(
            "The values are ready at cycles {early} and {late}. Taking the later three times in four gives {}",
            wait.values
        );
        steps.push(self.check(wait.cmov, "the values", note, wait.values));
        let figures = [("values ready at", wait.values), ("misprediction penalty", self.rule.penalty)];
        let figures: Vec<_> = figures.map(|(label, cycles)| Figure { label, value: cycles.to_string() }).into();
        let test = |depth: u32| Test {
            numbers: format!("({depth} − {}) × 4 ≥ {}", wait.values, self.rule.penalty),
            holds: i64::from(depth) > limit,
        };
        for visit in depths.chain(inputs.condition) {
            let mark = if i64::from(visit.depth) > limit { Mark::Over } else { Mark::Passes };
            let step = self.step(visit, "the condition");
            steps.push(Step { test: Some(test(visit.depth)), figures: figures.clone(), mark, ..step });
        }
        let note = format!("The condition is ready at cycle {}, and the values at {}", wait.condition, wait.values);
        let test = test(wait.condition);
        let mark = if test.holds { Mark::Passes } else { Mark::Blocks };
        steps.push(Step { test: Some(test), figures, mark, ..self.check(wait.cmov, "the wait", note, wait.condition) });
        steps
    }

    fn steps_of_the_loop(&self, depths: &Depths, wait: Wait, at_line: AtLine<'_>) -> Vec<Step> {
        let paths = [("two turns, as it is", depths.path[1]), ("two turns, with jumps", depths.path_with_jumps[1])];
        let figures: Vec<_> = paths.map(|(label, cycles)| Figure { label, value: cycles.to_string() }).into();
        let mut steps = Vec::new();
        for (shortfall, numbers, holds) in self.rule.loop_tests(depths) {
            let (name, demand, formula) = match shortfall {
                Shortfall::Cycles => (
                    "the gain",
                    "The cycles that jumps save in two turns must reach the threshold",
                    "and if the gain of two turns ≥ threshold",
                ),
                Shortfall::Share => {
                    ("its share", "They must be an eighth of the critical path", "and if gain × 8 ≥ critical path")
                }
                Shortfall::Growth => (
                    "its growth",
                    "The second turn must save half of what it adds to the path",
                    "and if (gain of two turns − of one) × 2 ≥ added path",
                ),
            };
            let check = self.check(wait.cmov, name, format!("{demand}: {numbers}"), wait.condition);
            let mark = if holds { Mark::Passes } else { Mark::Blocks };
            let test = Some(Test { numbers, holds });
            steps.push(Step { test, formula: Some(formula), figures: figures.clone(), mark, ..check });
            if !holds {
                return steps;
            }
        }
        if let Some(cmov) = only_an_address(self.group, self.readers) {
            let note = format!("The result of {} is only an address to load from", self.cite(cmov, at_line));
            steps.push(Step { mark: Mark::Blocks, ..self.check(cmov, "its use", note, wait.condition) });
        }
        steps
    }
}
