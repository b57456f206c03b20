//! The jumps that stand for a test which is gone, by what is left of its arms.
//!
//! Some jump guards code that just one arm has, and it is either this test's or that of a branch around it.

use rustc_hash::FxHashSet;

use super::arms::{Effects, guards_of, only_delays};
use super::choice::{Choice, Decider, Shares};
use super::frames::{FrameId, FrontSite, Instance};
use super::function::OptimisedFunction;
use super::room::room_in;
use crate::compile::branch::{Kind, Sharing};

pub struct Guards<'f, 's, 'a> {
    pub function: &'f OptimisedFunction<'s, 'a>,
    pub gone: &'f FxHashSet<Instance>,
    pub effects: &'f Effects,
}

impl<'a> Guards<'_, '_, 'a> {
    pub fn of_its_arms(&self, test: Instance) -> Shares {
        let sharing_with = |choice: &Choice<'a>| {
            let room = || room_in(self.function, self.gone, choice, test);
            if self.is_nested_with(choice, test) {
                room()
            } else if choice.deciders.is_empty() && self.is_anothers(choice, test) {
                None
            } else if self.is_outside_the_loop_of(choice, test) {
                room()
            } else {
                Some(room().unwrap_or(Sharing::Guarded))
            }
        };
        let guards = self.guards(test, false).into_iter();
        guards.filter_map(|guard| Some((guard, sharing_with(&self.function.choices[guard])?))).collect()
    }

    /// Just those that come from the call whose result it tests.
    pub fn within_its_call(&self, test: Instance) -> Vec<usize> {
        if self.function.frames.tested_call(test).is_none() {
            return Vec::new();
        }
        let mut guards = self.guards(test, true);
        guards.retain(|&guard| self.comes_from_the_call_of(&self.function.choices[guard], test));
        guards
    }

    /// Those of the first code that is left of each arm, or with `of_whole_arms` of all of it.
    fn guards(&self, test: Instance, of_whole_arms: bool) -> Vec<usize> {
        let frames = &self.function.frames;
        let (front, branch) = (frames.function_of(test), frames.branch(test));
        if branch.written.kind == Kind::Select {
            return Vec::new();
        }
        let mut ways = front.blocks.successors[branch.block].clone();
        // All that follows a check is in its other arm, which is guarded by much else.
        let is_a_check = ways.iter().any(|&way| front.paths().is_dead_end[way] && front.has_code(way));
        ways.retain(|&way| front.paths().is_dead_end[way] || !is_a_check);
        let mut guards = Vec::new();
        for way in ways {
            let arm = front.paths().arm(branch.block, way);
            let first = self.effects.of_arm(self.function, test, &arm);
            let left = if of_whole_arms && !is_a_check {
                self.effects.of_whole_arm(self.function, test, &arm)
            } else {
                first.clone()
            };
            let decides = |&guard: &usize| {
                front.paths().leaves_a_loop[branch.block]
                    || !only_delays(self.function, &self.function.choices[guard], &first)
            };
            guards.extend(guards_of(self.function, &left, is_a_check).into_iter().filter(decides));
        }
        guards
    }

    /// Whether a test that is known to decide a choice stands round this one, or within it.
    fn is_nested_with(&self, choice: &Choice<'_>, test: Instance) -> bool {
        let frames = &self.function.frames;
        let earlier_part = if frames.branch(test).written.acts_on_a_value() { frames.test_before(test) } else { None };
        let mut known = choice.deciders.iter().map(|it| it.instance);
        known.any(|other| {
            Some(other) == earlier_part
                || self.function.frames.stands_round(other, test)
                || self.function.frames.stands_round(test, other)
        })
    }

    /// For a jump that no written branch decides. It may test what is written after the test that is gone. And a pass gives
    /// a new jump and its new compare one location, such as that of a loop.
    fn is_anothers(&self, choice: &Choice<'a>, test: Instance) -> bool {
        let frames = &self.function.frames;
        let origins = choice.conditional.compares.iter().filter_map(|compare| self.function.origin_of(compare, choice));
        let mut sites = origins.filter_map(|origin| frames.front_site(origin.site?));
        let comes_after = |at: FrontSite| {
            let common = frames.calls_of(test.frame).find(|call| call.frame == at.frame);
            let start = common.and_then(|call| Some(frames.code_at(call).first()?.0));
            let start = start.or((at.frame == test.frame).then(|| frames.branch(test).block));
            start.zip(frames.code_at(at).first()).is_some_and(|(start, (block, _))| {
                let paths = frames.frame(at.frame).function.map(|function| function.paths());
                *block != start && paths.is_some_and(|paths| paths.after([start])[*block])
            })
        };
        if sites.any(comes_after) {
            return true;
        }
        let site_of = |compare: &&str| self.function.module.site_of(compare);
        choice.site.is_some() && choice.conditional.compares.iter().any(|compare| site_of(compare) == choice.site)
    }

    /// A loop's test is asked in each turn, so a jump before the loop cannot settle it. It is gone if the loop was unrolled.
    fn is_outside_the_loop_of(&self, choice: &Choice<'_>, test: Instance) -> bool {
        let Some(ended) = self.function.frames.function_of(test).loop_ended_by(test.branch) else { return false };
        let is_inside = |decider: &Decider| {
            self.function
                .frames
                .blocks_in(test.frame, decider.instance)
                .iter()
                .any(|block| ended.blocks.contains(block))
        };
        !choice.deciders.is_empty() && !choice.deciders.iter().any(is_inside)
    }

    fn comes_from_the_call_of(&self, choice: &Choice<'_>, test: Instance) -> bool {
        let frames = &self.function.frames;
        let is_inside = |frame: FrameId| frames.is_in_the_call_of(frame, test);
        if choice.deciders.is_empty() {
            return choice.site.and_then(|site| frames.front_site(site)).is_some_and(|at| is_inside(at.frame));
        }
        choice.deciders.iter().any(|decider| is_inside(decider.instance.frame))
    }
}
