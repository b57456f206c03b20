//! The front end's functions that make up one optimised function: itself, and each call that LLVM inlined there.

use rustc_hash::FxHashMap;

use super::front::{FrontBranch, FrontFunction, FrontModule, callee_name};
use super::sites::{Site, SitedModule, Sites};
use crate::compile::written::is_a_call;
use crate::model::{BranchId, Location, Symbol};
use crate::syntax::ir::{call_arguments, fields, inside};

/// So many blocks may lie between two tests of one condition.
const LONGEST_GAP: usize = 64;

/// So far may the tests of one condition, or of one `match`, stand from each other.
pub const MOST_LINES_APART: i64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FrameId(usize);

pub struct Frame<'s, 'a> {
    /// None for code that the front end has no function for.
    pub function: Option<&'s FrontFunction<'a>>,
    /// None for the function itself.
    pub call: Option<FrontSite>,
    /// Some instruction of the optimised function has one of its lines.
    pub has_code: bool,
}

/// A site of a front end's function, in one of the frames of that function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FrontSite {
    pub frame: FrameId,
    pub site: Site,
}

/// A written branch, as one call brings it in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Instance {
    pub frame: FrameId,
    /// Its position among the branches of the frame's function.
    pub branch: usize,
}

pub struct Frames<'s, 'a> {
    pub front: &'s FrontModule<'a>,
    pub optimised: &'s SitedModule<'a>,
    pub sites: &'s Sites,
    frames: Vec<Frame<'s, 'a>>,
    /// A macro has all its calls at one site, so the callee is a part of the key.
    by_call: FxHashMap<(Option<FrontSite>, Option<&'a str>), FrameId>,
    callees: FxHashMap<FrontSite, Vec<FrameId>>,
    front_sites: FxHashMap<Site, FrontSite>,
    /// As the IR refers to the optimised function.
    name: &'a str,
}

impl<'s, 'a> Frames<'s, 'a> {
    pub fn new(front: &'s FrontModule<'a>, optimised: &'s SitedModule<'a>, sites: &'s Sites, name: &'a str) -> Self {
        let (by_call, callees, front_sites) = Default::default();
        Self { front, optimised, sites, frames: Vec::new(), by_call, callees, front_sites, name }
    }

    /// Makes the frames that a site of the optimised function lies in.
    pub fn add(&mut self, site: Site) {
        let unknown: Vec<_> = self.sites.chain(site).take_while(|it| !self.front_sites.contains_key(it)).collect();
        for site in unknown.into_iter().rev() {
            let place = self.sites.place_of(site);
            let call = self.sites.call_of(site).map(|call| self.front_sites[&call]);
            let front_site = match call {
                Some(call) if self.is_inlined_by_the_front_end(call, site) => {
                    FrontSite { frame: call.frame, site: self.sites.site(place, Some(call.site)) }
                }
                _ => FrontSite { frame: self.frame_for(call, site), site: self.sites.site(place, None) },
            };
            self.front_sites.insert(site, front_site);
        }
    }

    fn is_inlined_by_the_front_end(&self, call: FrontSite, inner: Site) -> bool {
        let Some(function) = self.frame(call.frame).function else { return false };
        !function.inlined_calls.is_empty()
            && function.inlined_calls.contains(&(call.site, self.optimised.start_of_function_at(inner)))
    }

    fn frame_for(&mut self, call: Option<FrontSite>, inner: Site) -> FrameId {
        let subprogram = self.optimised.subprogram_at(inner);
        if let Some(&known) = self.by_call.get(&(call, subprogram)) {
            return known;
        }
        let calls = call.map_or(&[][..], |call| self.code_at(call));
        let described = || self.front.described_by(&self.optimised.location(subprogram?)?, subprogram?, calls);
        let by_name = if call.is_none() { self.front.named(self.name) } else { None };
        let frame = self.push(Frame { function: by_name.or_else(described), call, has_code: true });
        self.by_call.insert((call, subprogram), frame);
        frame
    }

    fn push(&mut self, frame: Frame<'s, 'a>) -> FrameId {
        let id = FrameId(self.frames.len());
        if let Some(call) = frame.call {
            self.callees.entry(call).or_default().push(id);
        }
        self.frames.push(frame);
        id
    }

    /// The frame of a call, if there is one yet.
    pub fn known_for(&self, call: FrontSite, callee: &FrontFunction<'a>) -> Option<FrameId> {
        let is_it = |id: &FrameId| self.frame(*id).function.is_some_and(|it| it.symbol == callee.symbol);
        self.callees.get(&call)?.iter().copied().find(is_it)
    }

    /// The frame of a call, even if no instruction is left that has its lines.
    pub fn of_call(&mut self, call: FrontSite, callee: &'s FrontFunction<'a>) -> FrameId {
        let frame = Frame { function: Some(callee), call: Some(call), has_code: false };
        self.known_for(call, callee).unwrap_or_else(|| self.push(frame))
    }

    /// The front end's function of the same name.
    pub fn own_function(&self) -> Option<&'s FrontFunction<'a>> {
        self.front.named(self.name)
    }

    pub fn frame(&self, id: FrameId) -> &Frame<'s, 'a> {
        &self.frames[id.0]
    }

    /// None for a site that no instruction of the optimised function has.
    pub fn front_site(&self, site: Site) -> Option<FrontSite> {
        self.front_sites.get(&site).copied()
    }

    pub fn code_at(&self, at: FrontSite) -> &'s [(usize, &'a str)] {
        self.frame(at.frame).function.map_or(&[], |function| function.code_at(at.site))
    }

    /// The calls that a frame lies in, innermost first.
    pub fn calls_of(&self, frame: FrameId) -> impl Iterator<Item = FrontSite> {
        std::iter::successors(self.frame(frame).call, |call| self.frame(call.frame).call)
    }

    pub fn function_of(&self, instance: Instance) -> &'s FrontFunction<'a> {
        self.frame(instance.frame).function.expect("a branch is written in a function")
    }

    pub fn branch(&self, instance: Instance) -> &'s FrontBranch<'a> {
        &self.function_of(instance).branches[instance.branch]
    }

    pub fn instance_at(&self, site: Site) -> Option<Instance> {
        let FrontSite { frame, site } = self.front_site(site)?;
        Some(Instance { frame, branch: *self.frame(frame).function?.branch_at.get(&site)? })
    }

    /// A caller's come before its callees'.
    pub fn instances(&self) -> impl Iterator<Item = Instance> {
        self.frames.iter().enumerate().flat_map(|(at, frame)| {
            let count = frame.function.map_or(0, |function| function.branches.len());
            (0..count).map(move |branch| Instance { frame: FrameId(at), branch })
        })
    }

    /// Where LLVM merges the code of two calls, it makes up a call that has no column.
    pub fn is_made_up(&self, frame: FrameId) -> bool {
        self.calls_of(frame).any(|call| self.sites.location(call.site).is_none_or(|place| place.column == 0))
    }

    /// How many calls and returns lie between two frames.
    pub fn distance(&self, mut one: FrameId, mut other: FrameId) -> usize {
        let mut steps = 0;
        while one != other {
            // A frame is made after the one that it lies in.
            let later = if one > other { &mut one } else { &mut other };
            let Some(call) = self.frame(*later).call else { break };
            *later = call.frame;
            steps += 1;
        }
        steps
    }

    /// The blocks of a frame's function that hold a test, or the call that brings it in.
    pub fn blocks_in(&self, frame: FrameId, test: Instance) -> Vec<usize> {
        match self.calls_of(test.frame).find(|call| call.frame == frame) {
            Some(call) => self.code_at(call).iter().map(|(block, _)| *block).collect(),
            None if test.frame == frame => vec![self.branch(test).block],
            None => Vec::new(),
        }
    }

    /// Whether `inner` is written in the innermost loop round `outer`, or in a call that this loop makes.
    pub fn is_in_loop_of(&self, inner: Instance, outer: Instance) -> bool {
        let mut frames = std::iter::once(outer.frame).chain(self.calls_of(outer.frame).map(|call| call.frame));
        let loop_in = |frame: FrameId| {
            let block = *self.blocks_in(frame, outer).first()?;
            Some((frame, self.frame(frame).function?.loop_round(block)?))
        };
        frames
            .find_map(loop_in)
            .is_some_and(|(frame, found)| self.blocks_in(frame, inner).iter().any(|block| found.blocks.contains(block)))
    }

    /// Whether `inner` lies in just some of the arms of `outer`.
    pub fn stands_round(&self, outer: Instance, inner: Instance) -> bool {
        let blocks = self.blocks_in(outer.frame, inner);
        if blocks.is_empty() {
            return false;
        }
        let front = self.function_of(outer);
        let block = self.branch(outer).block;
        let leads_there = front.paths().before(blocks.iter().copied());
        let mut leading = front.paths().successors[block].iter().filter(|&&way| leads_there[way]).count();
        // What follows a loop is reached from its body only by way of its head.
        if leading == 0
            && let Some(round) = front.loop_ended_by(outer.branch)
        {
            let is_after_it = !blocks.iter().any(|block| round.blocks.contains(block));
            let follows = is_after_it && leads_there[round.blocks[0]];
            leading = front.blocks.successors[block].iter().filter(|way| follows && round.blocks.contains(way)).count();
        }
        leading > 0 && leading < front.blocks.successors[block].len()
    }

    /// For two tests of one frame: whether neither leads to the other.
    pub fn exclude_each_other(&self, one: Instance, other: Instance) -> bool {
        let (front, [one, other]) = (self.function_of(one), [one, other].map(|test| self.branch(test).block));
        !front.leads_to(one, other) && !front.leads_to(other, one)
    }

    /// The branch from which only code with no effect leads to this one, as `a` does to `b` in `a && b`.
    pub fn test_before(&self, test: Instance) -> Option<Instance> {
        let front = self.function_of(test);
        // The last test of a condition that gives a value stands before the block that acts on that value.
        let branch = &front.branches[test.branch];
        let compare = if branch.written.acts_on_a_value() { branch.written.feeders.last() } else { None };
        let mut block = compare.map_or(branch.block, |compare| front.blocks.holding(compare));
        for _ in 0..LONGEST_GAP {
            let [before] = front.paths().predecessors[block][..] else { return None };
            if front.blocks.successors[before].len() > 1 {
                let branch = front.branches.iter().rposition(|branch| branch.block == before)?;
                return Some(Instance { branch, ..test });
            }
            block = before;
        }
        None
    }

    pub fn is_a_check(&self, test: Instance) -> bool {
        self.function_of(test).is_a_check(test.branch)
    }

    pub fn is_a_check_by_compare(&self, test: Instance) -> bool {
        let compare = self.branch(test).written.feeders.last();
        compare.is_some_and(|it| it.contains(" = icmp ult ")) && self.is_a_check(test)
    }

    /// The call whose result a branch tests.
    pub fn tested_call(&self, test: Instance) -> Option<FrontSite> {
        let site = self.front.module.site_of(self.branch(test).written.tested_call?)?;
        Some(FrontSite { frame: test.frame, site })
    }

    /// The calling frame, and what it passes for a parameter.
    pub fn argument_for(&self, frame: FrameId, parameter: &str) -> Option<(FrameId, &'a str)> {
        let (function, call) = (self.frame(frame).function?, self.frame(frame).call?);
        let position = fields(inside(function.parameters)).position(|it| it.rsplit(' ').next() == Some(parameter))?;
        Some((call.frame, call_arguments(self.call_instruction(frame)?)?.nth(position)?))
    }

    /// None also where a macro makes several such calls at one site.
    pub fn call_instruction(&self, frame: FrameId) -> Option<&'a str> {
        let (function, call) = (self.frame(frame).function?, self.frame(frame).call?);
        let is_its_call = |(_, code): &&(usize, &str)| match callee_name(code) {
            Some(name) => self.front.named(name).is_some_and(|callee| callee.symbol == function.symbol),
            None => is_a_call(code),
        };
        let mut calls = self.code_at(call).iter().filter(is_its_call);
        if let (Some((_, only)), None) = (calls.next(), calls.next()) { Some(only) } else { None }
    }

    /// Whether a frame lies in the call whose result a branch tests.
    pub fn is_in_the_call_of(&self, frame: FrameId, test: Instance) -> bool {
        self.tested_call(test).is_some_and(|tested| self.calls_of(frame).any(|call| call == tested))
    }

    /// How many lines after `first` another test is written, in the innermost function that holds or calls both. None where
    /// they part in different files.
    pub fn lines_after(&self, first: Instance, test: Instance) -> Option<i64> {
        let outermost_first =
            |it: Instance| self.inlined_at(it).into_iter().rev().chain(self.sites.location(self.branch(it).site));
        match outermost_first(first).zip(outermost_first(test)).find(|(one, other)| one != other) {
            Some((one, other)) => (one.path == other.path).then(|| i64::from(other.line) - i64::from(one.line)),
            None => Some(0),
        }
    }

    pub fn id_of(&self, instance: Instance) -> BranchId {
        self.branch(instance).id
    }

    /// The calls that bring it in, innermost first.
    pub fn inlined_at(&self, instance: Instance) -> Vec<Location> {
        let outer = self.calls_of(instance.frame).flat_map(|call| self.sites.chain(call.site));
        self.sites.locations(self.sites.chain(self.branch(instance).site).skip(1).chain(outer))
    }

    /// The frame's function, and then those that LLVM inlined it through.
    pub fn functions_through(&self, frame: FrameId) -> Vec<Symbol> {
        let frames = std::iter::once(frame).chain(self.calls_of(frame).map(|call| call.frame));
        frames.filter_map(|frame| Some(self.frame(frame).function?.symbol.clone())).collect()
    }
}
