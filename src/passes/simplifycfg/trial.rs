//! Running the real pass, to see which branches it leaves and what takes the place of the others.
//!
//! Each conditional branch gets metadata that holds its line. No rule reads it, and it goes with the branch. What
//! became of one that has gone shows in the users of its condition, which keeps its name.

use std::collections::BTreeSet;

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::corrections::{self, Replacement};
use super::driver::Driver;
use super::{causes, probes};
use crate::model::{Decision, FollowVerdicts, Pass, Probe, ProbeOutput, RealOutcome, Settings, Verdict};
use crate::syntax::debug_info::leading_number;
use crate::syntax::ir::{Graph, Id, Module, Op, Val};
use crate::text::{Edit, Source, Span, apply_edits};

const TAG: &str = "branchwise";

/// The pass's run, and then, if some condition has only a number, one that names it as the first does.
pub fn probes(module: &Module, passes: &[&Pass], functions: &[usize], settings: &Settings) -> Vec<Probe> {
    let text = module.source.text();
    let mut tags = Vec::new();
    let mut needs_names = false;
    for &function in functions {
        let arena = Bump::new();
        // Its fault has been reported by the run that gave its decisions.
        let Ok(graph) = module.graph(function, &arena) else { continue };
        for (branch, condition) in branches(&graph) {
            let end = Span::of(text, graph.text(branch)).end;
            tags.push(Edit::insert(end, format!(", !{TAG} !{{i32 {}}}", graph[branch].line)));
            needs_names |= condition.local().is_some_and(|id| leading_number(graph.name(id)).is_some());
        }
    }
    let (target, input) = probes::for_opt(module, settings, &apply_edits(text, Span::new(0, text.len()), tags));
    let flags: BTreeSet<_> = passes.iter().flat_map(|pass| settings.flags(pass)).collect();
    let probe = |pipeline: &[&str]| {
        let mut arguments = [target.clone(), vec!["-S".into()], Vec::from_iter(flags.clone())].concat();
        if settings.release >= 13 {
            arguments.push(format!("-passes={}", pipeline.join(",")));
        } else {
            arguments.extend(pipeline.iter().map(|pass| format!("-{pass}")));
        }
        Probe { tool: "opt", arguments, input: input.clone() }
    };
    let pass = settings.run_options.as_ref().map_or("simplifycfg".into(), |options| format!("simplifycfg<{options}>"));
    if needs_names { vec![probe(&["instnamer", &pass]), probe(&["instnamer"])] } else { vec![probe(&[&pass])] }
}

/// Each conditional branch, with its condition.
fn branches<'a>(graph: &Graph<'a>) -> impl Iterator<Item = (Id, Val<'a>)> {
    graph.blocks().filter_map(|block| Some((graph.terminator(block), graph.branch(block)?.0)))
}

fn cases(graph: &Graph<'_>) -> usize {
    let switches = graph.blocks().filter(|&block| graph[graph.terminator(block)].op == Op::Switch);
    switches.map(|block| graph.successors(block).count()).sum()
}

/// The conditions of the tagged branches, by the line in their tags.
fn tagged<'a>(graph: &Graph<'a>) -> FxHashMap<u32, Val<'a>> {
    let line = |branch: Id| leading_number(graph.module.node(graph.attachment(branch, TAG)?)?.split_once("i32 ")?.1);
    branches(graph).filter_map(|(branch, condition)| Some((line(branch)?, condition))).collect()
}

/// What goes by a condition or by its opposite.
#[derive(Clone, Copy, Default)]
struct Dependants {
    selects: usize,
    /// `and` and `or`, in either spelling.
    logic: usize,
}

impl Dependants {
    fn of(graph: &Graph<'_>, condition: Option<Id>) -> Self {
        let mut found = Self::default();
        let mut waiting = Vec::from_iter(condition.filter(|&id| graph.is_live(id)));
        let mut seen = BTreeSet::new();
        while let Some(value) = waiting.pop() {
            for &user in graph.users(value).iter().filter(|&&user| seen.insert(user)) {
                match (graph[user].op, graph.word(user)) {
                    (_, "xor" | "freeze") => waiting.push(user),
                    (_, "and" | "or") => found.logic += 1,
                    (Op::Select, _) => {
                        found.selects += 1;
                        found.logic += usize::from(graph.operands(user).last().is_some_and(|last| last.kind == "i1"));
                    }
                    _ => {}
                }
            }
        }
        found
    }

    fn has_gained(self, before: Self, replacement: Replacement) -> bool {
        if replacement == Replacement::Select { self.selects > before.selects } else { self.logic > before.logic }
    }
}

/// One branch, before the pass and after it, and after our model.
struct BranchChange {
    stays: bool,
    stays_in_model: bool,
    /// Its test has gone where there is a new switch, which is what LLVM goes on to make of some merged tests.
    may_be_a_case: bool,
    before: Dependants,
    after: Dependants,
    after_model: Dependants,
}

impl BranchChange {
    fn outcome(&self, decision: &Decision) -> Option<RealOutcome> {
        let is_rewrite = decision.verdict == Verdict::Rewrite;
        // A branch that is merged into one of its predecessors stays for the others.
        let would_not_show = is_rewrite && self.stays && self.stays_in_model;
        if would_not_show || [&causes::CONSTANT, &causes::SWITCH].contains(&decision.cause) {
            return None;
        }
        if self.stays {
            return Some(RealOutcome::Kept);
        }
        let expected = Replacement::made_by(decision.pass);
        if is_rewrite && self.may_be_a_case && expected == Replacement::Merged {
            return Some(RealOutcome::Rewritten);
        }
        // A rewrite may need no select, or a later one may take it away again.
        let expects_nothing = is_rewrite && !self.after_model.has_gained(self.before, expected);
        Some(if expects_nothing || self.after.has_gained(self.before, expected) {
            RealOutcome::Rewritten
        } else {
            RealOutcome::Otherwise
        })
    }

    fn replacement(&self) -> Replacement {
        if self.stays {
            return Replacement::Itself;
        }
        let gains = [Replacement::Select, Replacement::Merged].into_iter();
        gains.rev().find(|&replacement| self.after.has_gained(self.before, replacement)).unwrap_or(Replacement::Nothing)
    }
}

/// The outputs of `probes`, read.
pub struct RealRun<'m> {
    module: &'m Module,
    settings: &'m Settings,
    /// After the pass, and then with the names that it was given. Each has its functions' places.
    outputs: Vec<(Module, FxHashMap<String, usize>)>,
}

impl<'m> RealRun<'m> {
    /// An output that cannot be read shows nothing.
    pub fn read(module: &'m Module, settings: &'m Settings, outputs: &[ProbeOutput]) -> Self {
        let read = |output: &ProbeOutput| {
            let Ok(module) = Module::parse(Source::new("opt", &output.stdout).into()) else { return None };
            let places = module.functions.iter().map(|function| function.name.to_string()).zip(0..).collect();
            Some((module, places))
        };
        Self { module, settings, outputs: outputs.iter().map(read).collect::<Option<_>>().unwrap_or_default() }
    }

    /// By the branch's line.
    fn changes(&self, function: usize) -> Option<FxHashMap<u32, BranchChange>> {
        let arena = Bump::new();
        let name = self.module.functions[function].name.as_str();
        let output = |at: usize| {
            let (module, places) = self.outputs.get(at)?;
            module.graph(*places.get(name)?, &arena).ok()
        };
        let input = self.module.graph(function, &arena).ok()?;
        let after = output(0)?;
        let named = output(1);
        let names = named.as_ref().map(tagged);
        let survivors = tagged(&after);
        let has_new_cases = cases(&after) > cases(&input);
        let mut observer = FollowVerdicts(drop);
        let mut driver = Driver::new(input.clone(), self.settings, &mut observer);
        driver.run().ok()?;
        let ours = &driver.graph;
        let left: BTreeSet<_> = branches(ours).map(|(branch, _)| ours[branch].line).collect();
        let change_of = |(branch, condition): (Id, Val<'_>)| {
            let line = input[branch].line;
            let name = match named.as_ref().zip(names.as_ref()) {
                Some((named, names)) => names.get(&line).and_then(|value| value.local()).map(|id| named.name(id)),
                None => condition.local().map(|id| input.name(id)),
            };
            let test = name.and_then(|name| after.called(name));
            let change = BranchChange {
                may_be_a_case: test.is_none() && has_new_cases,
                stays: survivors.contains_key(&line),
                stays_in_model: left.contains(&line),
                before: Dependants::of(&input, condition.local()),
                after: Dependants::of(&after, test),
                after_model: Dependants::of(ours, condition.local()),
            };
            (line, change)
        };
        Some(branches(&input).map(change_of).collect())
    }

    pub fn outcomes(&self, function: usize, decisions: &[Decision]) -> Vec<Option<RealOutcome>> {
        let changes = self.changes(function).unwrap_or_default();
        decisions.iter().map(|decision| changes.get(&decision.line)?.outcome(decision)).collect()
    }

    /// For each branch of which no decision says what the real pass did.
    pub fn corrections(&self, function: usize, decisions: &[Decision]) -> Vec<(String, i64)> {
        let mut changes = self.changes(function).unwrap_or_default();
        let mut unexplained = BTreeSet::new();
        for decision in decisions {
            let outcome = changes.get(&decision.line).and_then(|change| change.outcome(decision));
            if outcome.is_none_or(|outcome| outcome.bears_out(decision.verdict)) && decision.verdict != Verdict::Keep {
                changes.remove(&decision.line);
            } else if outcome.is_some_and(|outcome| !outcome.bears_out(decision.verdict)) {
                unexplained.insert(decision.line);
            }
        }
        let found = unexplained.into_iter().filter_map(|line| Some((line, changes.get(&line)?.replacement())));
        corrections::entries(self.module, function, self.settings, found)
    }
}
