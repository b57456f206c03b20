//! Which jump of the structured IR each one of a GPU's assembly comes from.
//!
//! Half of them have no line. The assembly names most of its blocks, though, so it can be walked beside the IR.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::FinalFlow;
use super::sites::Site;
use super::structured::{Cause, Causes, Fork, StructuredFunction};
use crate::compile::branch::Note;
use crate::model::Form;
use crate::target::{ends_lanes_loop, restores_exec, saves_exec, tests_exec, turns_to_the_other_lanes};

/// What is known of a jump.
pub struct Lead {
    pub source: Source,
    /// For one that is not the plain jump of its test.
    pub note: Option<Note>,
}

pub enum Source {
    Choices(Vec<usize>),
    /// Code at this site, which the back end has given a jump.
    Site(Option<Site>),
}

/// Where the IR may be when an instruction runs.
#[derive(Clone, Default)]
struct Progress {
    /// One of these comes next.
    forks: BTreeSet<Fork>,
    /// Its lanes are masked already, and its jump may have been removed.
    is_masked: bool,
}

/// By the positions of the jumps that anything is known of.
pub fn leads<'a>(
    function: Option<&StructuredFunction<'_, '_, 'a>>,
    code: &FinalFlow<'_, 'a>,
) -> FxHashMap<usize, Lead> {
    let mut leads = FxHashMap::default();
    let mut jumps = Vec::new();
    for &(jump, _) in code.conditionals.iter().filter(|(_, it)| it.form == Form::Branch && !it.instruction.is_inline) {
        if ends_a_waterfall_loop(code, jump) {
            let mut loop_code = std::iter::once(jump).chain(code.straight_before(jump));
            leads.insert(jump, Lead { source: Source::Site(loop_code.find_map(|at| code.site_at(at))), note: None });
        } else {
            jumps.push(jump);
        }
    }
    let Some(function) = function else { return leads };
    let walk = Walk { function, code, jumps: &jumps };
    let forks = walk.forks();
    let causes: Vec<_> =
        forks.iter().filter_map(|(jump, forks)| Some((*jump, forks.first()?.block, walk.causes(forks)?))).collect();
    // Of the jumps that one added test has, only the first may have its line.
    let mut added_at = FxHashMap::default();
    for (jump, _, causes) in causes.iter().filter(|(.., causes)| !causes.tests_a_mask) {
        added_at.extend(causes.all.first().and_then(|cause| Some((*cause, site_of(code, *jump)?))));
    }
    for (jump, block, Causes { all, tests_a_mask }) in causes {
        let source = if let Some(choices) = all.iter().copied().map(Cause::choice).collect() {
            Source::Choices(choices)
        } else if all.iter().all(|cause| matches!(cause, Cause::Added(_))) {
            Source::Site(all.iter().find_map(|cause| added_at.get(cause).copied()))
        } else {
            continue;
        };
        // Where a copy of a uniform jump has a constant condition, LLVM makes it one on EXEC.
        let is_settled = tests_exec(code.instructions[jump].text) && function.is_uniform(block);
        let note = if is_settled { Some(Note::OutcomeIsKnown) } else { tests_a_mask.then_some(Note::TestsAMask) };
        leads.insert(jump, Lead { source, note });
    }
    leads
}

/// A jump may lose its location, which stays on the instruction that masks the lanes of its first arm.
pub fn site_of(code: &FinalFlow<'_, '_>, jump: usize) -> Option<Site> {
    let site = code.site_at(jump);
    if site.is_some() || !tests_exec(code.instructions[jump].text) {
        return site;
    }
    let mask = last_mask(code, jump)?;
    if turns_to_the_other_lanes(code.instructions[mask].mnemonic()) { None } else { code.site_at(mask) }
}

pub fn ends_a_masked_loop(code: &FinalFlow<'_, '_>, jump: usize) -> bool {
    let mut before = code.straight_before(jump).take_while(|&at| !masks_lanes(code, at));
    tests_exec(code.instructions[jump].text) && before.any(|at| ends_lanes_loop(code.instructions[at].text))
}

/// The instruction that has masked lanes for the code straight before a jump.
fn last_mask(code: &FinalFlow<'_, '_>, jump: usize) -> Option<usize> {
    let mut before = code.straight_before(jump).take_while(|&at| !restores_exec(code.instructions[at].text));
    before.find(|&at| masks_lanes(code, at))
}

/// With -1, it lets all lanes run for a moment.
fn masks_lanes(code: &FinalFlow<'_, '_>, at: usize) -> bool {
    saves_exec(code.instructions[at].mnemonic()) && !code.instructions[at].operands().ends_with("-1")
}

/// Such a loop masks the lanes that have one value, runs its instruction, and takes those lanes out.
fn ends_a_waterfall_loop(code: &FinalFlow<'_, '_>, jump: usize) -> bool {
    let Some(mask) = last_mask(code, jump) else { return false };
    let takes_lanes_out = |at: usize| {
        let instruction = &code.instructions[at];
        instruction.mnemonic().starts_with("s_xor_") && instruction.operands().starts_with("exec")
    };
    tests_exec(code.instructions[jump].text)
        && !turns_to_the_other_lanes(code.instructions[mask].mnemonic())
        && (mask..jump).any(takes_lanes_out)
}

struct Walk<'w, 'f, 's, 'a> {
    function: &'w StructuredFunction<'f, 's, 'a>,
    code: &'w FinalFlow<'w, 'a>,
    /// The positions of those that the IR has too, in order.
    jumps: &'w [usize],
}

impl Walk<'_, '_, '_, '_> {
    /// Those that each jump may come from.
    fn forks(&self) -> Vec<(usize, Vec<Fork>)> {
        let code = self.code;
        let mut order: Vec<_> = (0..code.instructions.len()).filter(|&at| code.ranks[at] != usize::MAX).collect();
        order.sort_by_key(|&at| code.ranks[at]);
        let mut arrived = FxHashMap::<_, Progress>::default();
        let mut found = Vec::new();
        for at in order {
            let mut progress = arrived.remove(&at).unwrap_or_default();
            if let Some(block) = self.block_started_by(at) {
                let by_name = self.function.fork_after(block, None);
                // Where the other ways have their own copies of it, this one is for just the way that is left.
                let is_by_its_only_way =
                    |fork: &Fork| code.predecessors[at].len() == 1 && by_name.is_some_and(|it| it.block == fork.block);
                progress.forks.retain(is_by_its_only_way);
                if progress.forks.is_empty() {
                    progress.forks.extend(by_name);
                }
                progress.is_masked = false;
            }
            if self.jumps.binary_search(&at).is_ok() {
                let forks = self.likeliest(&progress.forks, at);
                for &next in &code.successors[at] {
                    arrived.entry(next).or_default().forks.extend(self.forks_on_the_way(&forks, at, next));
                }
                found.push((at, forks));
                continue;
            }
            self.pass(at, &mut progress);
            for &next in &code.successors[at] {
                let there = arrived.entry(next).or_default();
                there.forks.extend(&progress.forks);
                there.is_masked |= progress.is_masked;
            }
        }
        found
    }

    /// For an instruction that is no jump of the IR.
    fn pass(&self, at: usize, progress: &mut Progress) {
        let text = self.code.instructions[at].text;
        let masks = masks_lanes(self.code, at);
        if progress.is_masked && (masks || restores_exec(text)) {
            let after_its_arm = |fork: &Fork| {
                self.function.fork_after(self.function.blocks.successors[fork.block][0], Some(fork.block))
            };
            progress.forks = progress.forks.iter().filter_map(after_its_arm).collect();
        }
        if masks || restores_exec(text) || tests_exec(text) {
            progress.is_masked = masks;
        }
    }

    /// The block of the IR, where an instruction is the first under its name.
    fn block_started_by(&self, at: usize) -> Option<usize> {
        let name = |at: usize| self.code.instructions[at].ir_block;
        let is_the_first = at == 0 || name(at).map(str::as_ptr) != name(at - 1).map(str::as_ptr);
        if is_the_first { self.function.block_named(name(at)?) } else { None }
    }

    fn leads_to(&self, way: usize, block: usize) -> bool {
        self.function.straight_from(way).any(|next| next == block)
    }

    /// Those whose ways lead to the blocks that the jump's do. The back end may have merged such a block with another.
    fn likeliest(&self, forks: &BTreeSet<Fork>, jump: usize) -> Vec<Fork> {
        let targets: Vec<_> = self.code.successors[jump].iter().filter_map(|&at| self.block_started_by(at)).collect();
        let misses = |fork: &Fork| {
            let ways = &self.function.blocks.successors[fork.block];
            targets.iter().filter(|&&target| !ways.iter().any(|&way| self.leads_to(way, target))).count()
        };
        let least = forks.iter().map(misses).min();
        forks.iter().filter(|fork| Some(misses(fork)) == least).copied().collect()
    }

    /// What comes next where a jump goes to `next`. The name of its other way's block rules one way out.
    fn forks_on_the_way(&self, forks: &[Fork], jump: usize, next: usize) -> Vec<Fork> {
        let other = self.code.successors[jump].iter().find(|&&other| other != next);
        let other = other.and_then(|&other| self.block_started_by(other));
        let mut found = Vec::new();
        for fork in forks {
            let ways = &self.function.blocks.successors[fork.block];
            let distance = |way: usize| self.function.straight_from(way).position(|block| Some(block) == other);
            let the_others = ways.iter().filter_map(|&way| Some((distance(way)?, way))).min().map(|(_, way)| way);
            let open = ways.iter().filter(|&&way| Some(way) != the_others);
            found.extend(open.filter_map(|&way| self.function.fork_after(way, Some(fork.block))));
        }
        found
    }

    /// None unless it is known which block the jump ends.
    fn causes(&self, forks: &[Fork]) -> Option<Causes> {
        if forks.iter().any(|fork| fork.block != forks[0].block) {
            return None;
        }
        let mut causes = Causes::default();
        for &fork in forks {
            self.function.add_causes(fork, &mut causes);
        }
        if causes.all.is_empty() { None } else { Some(causes) }
    }
}

/// For a jump over a second arm: the position of the one over the first, as the saved mask shows it.
pub fn over_the_first_arm(code: &FinalFlow<'_, '_>, jump: usize) -> Option<usize> {
    let instructions = code.instructions;
    let swap = code.straight_before(jump).find(|&at| saves_exec(instructions[at].mnemonic()))?;
    if !tests_exec(instructions[jump].text) || !turns_to_the_other_lanes(instructions[swap].mnemonic()) {
        return None;
    }
    // The first arm's jump follows the instruction that leaves the other lanes in that register.
    let mask = instructions[swap].operands().rsplit(", ").next()?;
    let mut seen = FxHashSet::default();
    let mut waiting = VecDeque::from([swap]);
    while let Some(here) = waiting.pop_front() {
        let (mnemonic, operands) = (instructions[here].mnemonic(), instructions[here].operands());
        if mnemonic.starts_with("s_xor_") && operands.starts_with(&format!("{mask}, exec")) {
            let (first, _) = code.conditionals.iter().find(|(at, it)| *at > here && it.form == Form::Branch)?;
            let is_next = *first != jump && code.straight_before(*first).any(|at| at == here);
            return if is_next { Some(*first) } else { None };
        }
        waiting.extend(code.predecessors[here].iter().filter(|&&before| seen.insert(before)));
    }
    None
}
