//! What the optimiser has left of a written test's arms, and which jumps guard that.

use rustc_hash::{FxHashMap, FxHashSet};

use super::choice::Choice;
use super::frames::{FrameId, FrontSite, Instance};
use super::front::callee_name;
use super::function::OptimisedFunction;
use crate::compile::written::has_effect;

/// An arm's code is looked for in this many of its first blocks.
pub const MOST_BLOCKS: usize = 24;

/// So many blocks may lie between a test and its arm.
const LONGEST_WAY: usize = 64;

/// The blocks that hold what each site has left of calls, stores and jumps. Those stay behind their guards.
pub struct Effects(FxHashMap<FrontSite, Vec<usize>>);

impl Effects {
    pub fn new(function: &OptimisedFunction<'_, '_>) -> Self {
        let mut effects = FxHashMap::<_, Vec<_>>::default();
        for (&site, code) in &function.code_at {
            let Some(at) = function.frames.front_site(site) else { continue };
            for &(block, _) in code.iter().filter(|(_, instruction)| stays_behind_its_guard(instruction)) {
                for at in std::iter::once(at).chain(function.frames.calls_of(at.frame)) {
                    let blocks = effects.entry(at).or_default();
                    if blocks.last() == Some(&block) {
                        break;
                    }
                    blocks.push(block);
                }
            }
        }
        Self(effects)
    }

    /// The blocks that hold the first code which is left of an arm, and which no other part of its function has.
    pub fn of_arm(&self, function: &OptimisedFunction<'_, '_>, test: Instance, arm: &[usize]) -> Vec<usize> {
        self.pieces(function, test, arm).next().unwrap_or_default()
    }

    /// Those of its later code too, which a jump within the arm does not guard.
    pub fn of_whole_arm(&self, function: &OptimisedFunction<'_, '_>, test: Instance, arm: &[usize]) -> Vec<usize> {
        let mut blocks: Vec<_> = self.pieces(function, test, arm).flatten().collect();
        blocks.sort_unstable();
        blocks.dedup();
        blocks
    }

    /// For each effect of an arm that is left, the blocks that hold it.
    fn pieces(
        &self,
        function: &OptimisedFunction<'_, '_>,
        test: Instance,
        arm: &[usize],
    ) -> impl Iterator<Item = Vec<usize>> {
        let frames = &function.frames;
        let front = frames.function_of(test);
        let code = arm.iter().take(MOST_BLOCKS).flat_map(|&block| front.blocks.code(block));
        let effects: Vec<_> = code.filter(|it| stays_behind_its_guard(it)).collect();
        let by_site = move |effect: &str| {
            let site = frames.front.module.site_of(effect)?;
            let blocks = self.0.get(&FrontSite { frame: test.frame, site })?;
            front.code_at(site).iter().all(|(block, _)| arm.contains(block)).then(|| blocks.clone())
        };
        let by_callee = move |effect: &str| self.of_call(function, effect, test.frame, arm);
        effects.clone().into_iter().filter_map(by_site).chain(effects.into_iter().filter_map(by_callee))
    }

    /// All the code of a macro has one site, but it may call a function in just this arm.
    fn of_call(
        &self,
        function: &OptimisedFunction<'_, '_>,
        call: &str,
        frame: FrameId,
        arm: &[usize],
    ) -> Option<Vec<usize>> {
        let frames = &function.frames;
        let at = FrontSite { frame, site: frames.front.module.site_of(call)? };
        let callee = Some(callee_name(call)?);
        let calls_it = |(_, instruction): &&(usize, &str)| callee_name(instruction) == callee;
        if !frames.code_at(at).iter().filter(calls_it).all(|(block, _)| arm.contains(block)) {
            return None;
        }
        let is_its = |instruction: &str| {
            let site = function.module.site_of(instruction);
            callee_name(instruction) == callee && site.and_then(|site| frames.front_site(site)) == Some(at)
        };
        let mut blocks = self.0.get(&at)?.clone();
        blocks.retain(|&block| function.blocks.code(block).any(is_its));
        if blocks.is_empty() { None } else { Some(blocks) }
    }
}

fn stays_behind_its_guard(instruction: &str) -> bool {
    has_effect(instruction) || instruction.starts_with("br i1 %") || instruction.starts_with("switch ")
}

/// On each way to these blocks, the last jump that has another way, which leads to none of them.
pub fn guards_of(function: &OptimisedFunction<'_, '_>, targets: &[usize], counts_dead_ends: bool) -> Vec<usize> {
    if targets.is_empty() {
        return Vec::new();
    }
    let OptimisedFunction { paths, blocks, jump_of, .. } = function;
    let leads_there = paths.before(targets.iter().copied());
    // What lies between two of them is a part of the same code.
    let is_within = paths.after(targets.iter().flat_map(|&target| &paths.successors[target]).copied());
    let mut guards = Vec::new();
    let mut seen: FxHashSet<_> = targets.iter().copied().collect();
    let mut waiting: Vec<_> = targets.iter().copied().filter(|&target| !is_within[target]).collect();
    while let Some(block) = waiting.pop()
        && seen.len() < targets.len() + LONGEST_WAY
    {
        for &before in paths.predecessors[block].iter().filter(|&&before| seen.insert(before)) {
            let misses_them = |next: &usize| {
                (!leads_there[*next] || !paths.successors[before].contains(next))
                    && (counts_dead_ends || !paths.is_dead_end[*next])
            };
            match jump_of[before] {
                Some(jump) if blocks.successors[before].iter().any(misses_them) => guards.push(jump),
                _ => waiting.push(before),
            }
        }
    }
    guards
}

/// Whether a jump ends a loop that has one way on, or whose every way comes to one of these blocks in the end.
pub fn only_delays(function: &OptimisedFunction<'_, '_>, jump: &Choice<'_>, targets: &[usize]) -> bool {
    let OptimisedFunction { paths, blocks, .. } = function;
    if !paths.leaves_a_loop[jump.block] {
        return false;
    }
    let ends = |is_passed: &dyn Fn(usize) -> bool| {
        let mut seen = FxHashSet::default();
        let mut waiting = vec![jump.block];
        while let Some(block) = waiting.pop() {
            waiting.extend(blocks.successors[block].iter().filter(|&&next| seen.insert(next) && is_passed(next)));
        }
        seen.retain(|&block| !is_passed(block) || blocks.successors[block].is_empty());
        seen.retain(|block| targets.contains(block) || !paths.is_dead_end[*block]);
        seen
    };
    let is_in_the_loop = |block: usize| paths.depths[block] >= paths.depths[jump.block];
    !targets.iter().any(|&target| is_in_the_loop(target)) && ends(&is_in_the_loop).len() == 1
        || !targets.iter().any(|&target| paths.is_dead_end[target])
            && ends(&|block| !targets.contains(&block)).iter().all(|end| targets.contains(end))
}
