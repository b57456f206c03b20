//! One block's judgement, in words and steps.

use super::function::{BlockId, Function, InstructionId};
use super::judge::{Judgement, Refusal, Rule, ending_obstacle, is_control_flow, weight};
use super::{MARKS, PASS, PREDECESSOR_LIMIT, SUCCESSOR_LIMIT};
use crate::model::{
    AtLine, Candidate, Decision, Flip, KnobState, Listing, Mark, Model, Scene, StageId, Step, Test, Value, Verdict,
    Walk,
};
use crate::syntax::mir::block_key;
use crate::text::plural;

pub struct Site<'s, 'a> {
    pub function: &'s Function<'a>,
    pub rule: Rule<'s>,
    pub block: BlockId,
    pub found: Judgement,
    /// Performs a rewrite on a copy of the function.
    pub perform: &'s dyn Fn(&mut Function<'a>, BlockId, Vec<BlockId>),
}

impl<'a> Site<'_, 'a> {
    fn label(&self, block: BlockId) -> &'a str {
        self.function.blocks[block].label
    }

    fn is_legal(&self) -> Option<bool> {
        let can_be_forced = self.found.refusals.iter().all(|refusal| refusal.can_be_forced());
        if can_be_forced && self.found.unknown.is_some() { None } else { Some(can_be_forced) }
    }

    pub fn decision(&self, model: &'static Model) -> Decision {
        let (verdict, limit) = (self.found.verdict(), self.rule.size_limit(self.function, self.block).1);
        let cause = match self.found.deciding_refusal() {
            Some(refusal) => refusal.cause(),
            None if verdict == Verdict::Unknown => &super::UNKNOWN_OPCODE,
            None if self.function.is_simple(self.block) => &super::JUMP_ONLY,
            None => &super::COST,
        };
        let is_only_too_long = matches!(self.found.refusals[..], [Refusal::Size(_)]);
        Decision {
            pass: &PASS,
            model,
            site: self.label(self.block).into(),
            block: self.label(self.block).into(),
            line: self.function.blocks[self.block].line,
            stage: StageId::default(),
            origin: None,
            verdict,
            legal: self.is_legal(),
            cause,
            excess: if is_only_too_long { Some(self.found.size - u64::from(limit)) } else { None },
        }
    }

    fn cite(&self, id: InstructionId, at_line: AtLine<'_>) -> String {
        let instruction = &self.function.instructions[id];
        format!("{}{}", instruction.opcode, at_line(instruction.line))
    }

    fn size_against_limit(&self, relation: &str) -> String {
        let (knob, limit) = self.rule.size_limit(self.function, self.block);
        let limit = knob.map_or("the limit of 1 for a function that is optimised for size".into(), |knob| {
            format!("{}={limit}", knob.name)
        });
        format!("It has {}, {relation} {limit}", plural(self.found.size, "instruction"))
    }

    fn refusal(&self, refusal: Refusal, at_line: AtLine<'_>) -> String {
        let (function, tail) = (self.function, &self.function.blocks[self.block]);
        match refusal {
            Refusal::FallsThrough => {
                format!("It can fall into {}, the next block", tail.next.map_or("", |next| self.label(next)))
            }
            Refusal::SelfLoop => "It is a loop of one block".into(),
            Refusal::Instruction(id, cause) => {
                let fault = if is_control_flow(function.instructions[id].opcode) {
                    "is marked not duplicable, since a copy would split the region whose EXEC mask it manages"
                } else if cause == &super::CONVERGENT {
                    "is convergent: the lanes that reach it must stay together"
                } else if cause == &super::CALL {
                    "is a call, whose copies would strain register allocation"
                } else if cause == &super::RETURN {
                    "is a return, which grows into an epilogue later"
                } else {
                    "is marked not duplicable"
                };
                format!("{} {fault}", self.cite(id, at_line))
            }
            Refusal::Size(_) => self.size_against_limit("over"),
            Refusal::Fan => format!(
                "It has {} predecessors and {} successors, over both {}={} and {}={}",
                tail.predecessors.len(),
                tail.successors.len(),
                PREDECESSOR_LIMIT.name,
                self.rule.limit(&PREDECESSOR_LIMIT),
                SUCCESSOR_LIMIT.name,
                self.rule.limit(&SUCCESSOR_LIMIT)
            ),
            Refusal::Subregister(phi) => format!("{} takes a subregister from it", self.cite(phi, at_line)),
            Refusal::Incomplete(from) => {
                format!(
                    "Its predecessor {} {}, and LLVM copies such a block into all or none",
                    self.label(from),
                    ending_obstacle(function, from).unwrap_or("")
                )
            }
            Refusal::NobodyServed => match self.found.predecessors.first() {
                Some((from, obstacle)) => {
                    format!("No predecessor can be served: {} {}", self.label(*from), obstacle.unwrap_or(""))
                }
                None => "It has no predecessor".into(),
            },
        }
    }

    fn knobs(&self) -> Vec<KnobState> {
        let (function, rule) = (self.function, self.rule);
        let mut limits = Vec::from_iter(rule.size_limit(function, self.block).0);
        if function.release >= 19 {
            limits.extend([&PREDECESSOR_LIMIT, &SUCCESSOR_LIMIT]);
        }
        let mut knobs: Vec<_> = limits.into_iter().map(|knob| knob.at(Value::Count(rule.limit(knob)))).collect();
        if function.machine.jump == "S_BRANCH" {
            knobs.push(MARKS.at(Value::Switch(rule.has_marks(function))));
        }
        knobs
    }

    fn after(&self) -> Option<Function<'a>> {
        if self.is_legal() != Some(true) {
            return None;
        }
        let mut function = self.function.clone();
        (self.perform)(&mut function, self.block, self.found.served().collect());
        Some(function)
    }

    fn steps(&self, at_line: AtLine<'_>) -> Vec<Step> {
        let (function, tail) = (self.function, &self.function.blocks[self.block]);
        let (limit, mut total) = (i64::from(self.rule.size_limit(function, self.block).1), 0);
        let check = |block: BlockId, name: &str, total, note: String, mark| Step {
            key: block_key(block),
            line: function.blocks[block].line,
            text: format!("check: {name}"),
            note,
            total,
            mark,
            ..Step::default()
        };
        let refused = |refusal: &Refusal, total| {
            check(self.block, refusal.cause().word, total, self.refusal(*refusal, at_line), Mark::Blocks)
        };
        let is_early = |refusal: &&Refusal| matches!(refusal, Refusal::FallsThrough | Refusal::SelfLoop);
        let mut steps: Vec<_> =
            self.found.refusals.iter().filter(is_early).map(|refusal| refused(refusal, 0)).collect();
        for (&id, instruction) in tail.code.iter().zip(function.code(self.block)) {
            let cost = weight(instruction) as i64;
            total += cost;
            let (mark, note) = match (self.rule.blocker(function, instruction), instruction.unknown) {
                (Some(cause), _) => (Mark::Blocks, self.refusal(Refusal::Instruction(id, cause), at_line)),
                (_, Some(opcode)) => (Mark::Unknown, format!("The tables of LLVM {} lack {opcode}", function.release)),
                _ => (
                    if total > limit { Mark::Over } else { Mark::Passes },
                    format!("{} counts {cost}", instruction.opcode),
                ),
            };
            let test = Some(Test {
                numbers: format!("{total} {} {limit}", if total > limit { ">" } else { "≤" }),
                holds: total <= limit,
            });
            let text = function.spell(instruction).lines().next().unwrap_or_default().into();
            steps.push(Step {
                key: id as u32,
                line: instruction.line,
                text,
                note,
                cost: Some(cost),
                total,
                test,
                mark,
                ..Step::default()
            });
        }
        let is_late =
            |refusal: &&Refusal| matches!(refusal, Refusal::Fan | Refusal::Subregister(_) | Refusal::Incomplete(_));
        steps.extend(self.found.refusals.iter().filter(is_late).map(|refusal| refused(refusal, total)));
        let judged = steps.iter().position(|step| matches!(step.mark, Mark::Blocks | Mark::Over)).map(|at| at + 1);
        let treatment = if function.is_simple(self.block) { "goes straight to the target" } else { "takes a copy" };
        for (from, obstacle) in &self.found.predecessors {
            let label = self.label(*from);
            steps.push(match obstacle {
                Some(obstacle) => {
                    check(*from, label, total, format!("{label} is not served: it {obstacle}"), Mark::Blocks)
                }
                None => check(*from, label, total, format!("{label} {treatment}"), Mark::Passes),
            });
        }
        steps.iter_mut().skip(judged.unwrap_or(usize::MAX)).for_each(|step| step.beyond = true);
        steps
    }
}

impl Candidate for Site<'_, '_> {
    fn reason_with(&self, at_line: AtLine<'_>) -> String {
        let (served, all) = (self.found.served().count(), plural(self.found.predecessors.len(), "predecessor"));
        match (self.found.deciding_refusal(), self.found.unknown.and_then(|id| self.function.instructions[id].unknown))
        {
            (Some(refusal), _) => format!("{}, so it is not copied early", self.refusal(refusal, at_line)),
            (_, Some(opcode)) => format!("The tables of LLVM {} lack {opcode}", self.function.release),
            _ if self.function.is_simple(self.block) => {
                format!("It only jumps, so {served} of its {all} can go straight to its target")
            }
            _ => format!("{}, so it is copied into {served} of its {all}", self.size_against_limit("within")),
        }
    }

    fn flip(&self) -> Option<Flip> {
        let (tail, now) = (&self.function.blocks[self.block], self.found.verdict());
        let is_liftable = |refusal: &Refusal| {
            matches!(refusal, Refusal::Size(_) | Refusal::Fan) || refusal.cause() == &super::NOT_DUPLICABLE
        };
        if now == Verdict::Unknown || !self.found.refusals.iter().all(is_liftable) {
            return None;
        }
        let edge =
            |count: usize| u32::try_from(count).ok()?.checked_sub(u32::from(now == Verdict::Rewrite)).map(Value::Count);
        self.knobs().into_iter().find_map(|state| {
            let value = match state.value {
                Value::Switch(on) => Value::Switch(!on),
                _ if state.name == PREDECESSOR_LIMIT.name => edge(tail.predecessors.len())?,
                _ if state.name == SUCCESSOR_LIMIT.name => edge(tail.successors.len())?,
                _ => edge(self.found.size as usize)?,
            };
            let mut settings = self.rule.settings.clone();
            settings.knobs.insert(state.name.clone(), value);
            let verdict = Rule { settings: &settings, ..self.rule }.judge(self.function, self.block).verdict();
            if verdict == now { None } else { Some(Flip { value, ..state }) }
        })
    }

    fn forbidden_by_with(&self, at_line: AtLine<'_>) -> Option<String> {
        match self.found.refusals.iter().find(|refusal| !refusal.can_be_forced()) {
            Some(refusal) => Some(self.refusal(*refusal, at_line)),
            None if self.is_legal().is_none() => Some(self.reason_with(at_line)),
            None => None,
        }
    }

    fn walk_with(&self, beyond: usize, at_line: AtLine<'_>) -> Walk {
        let (mut steps, mut facts) = (self.steps(at_line), Vec::new());
        steps.truncate(steps.iter().filter(|step| !step.beyond).count().saturating_add(beyond));
        // Trying the rewrite copies the function, so it is done only for the whole walk.
        if beyond == usize::MAX
            && let Some(after) = self.after()
        {
            let ([a, b, c], [x, y, z]) = (self.function.code_counts(), after.code_counts());
            facts.push(format!(
                "What the rewrite adds: instructions {:+}, edges {:+}, PHI inputs {:+}.",
                x - a,
                y - b,
                z - c
            ));
        }
        if self.found.verdict() == Verdict::Keep {
            facts.push("A later pass may still copy it: tail duplication runs again after register allocation, and in block placement.".into());
        }
        let limit = Some(self.rule.size_limit(self.function, self.block).1.into());
        Walk {
            quantity: "Instructions",
            unit: "instruction",
            limit,
            sides: None,
            formula: "count ≤ limit",
            steps,
            facts,
            knobs: self.knobs(),
            lanes: None,
        }
    }

    fn scene(&self) -> Scene {
        let jump = |&from: &BlockId| {
            Some((*self.function.blocks[from].code.last()? as u32, self.label(self.block).to_string()))
        };
        Scene {
            before: self.function.listing().into(),
            arcs: self.function.blocks[self.block].predecessors.iter().filter_map(jump).take(3).collect(),
            marked: vec![self.label(self.block).into()],
        }
    }

    fn rewritten(&self) -> Option<Listing> {
        self.after().map(|function| function.listing())
    }
}
