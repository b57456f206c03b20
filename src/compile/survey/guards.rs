//! The jumps that stand for a test which is gone, by what is left of its arms.
//!
//! Some jump guards code that just one arm has, and it is either this test's or that of a branch around it.

use rustc_hash::FxHashSet;

use super::arms::{Effects, MOST_BLOCKS, guards_of, only_delays};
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
    /// With `is_of_its_call`, only jumps that come from the call whose result it tests.
    pub fn of_its_arms(&self, test: Instance, is_of_its_call: bool) -> Shares {
        let frames = &self.function.frames;
        let branch = frames.branch(test);
        let tested_call = self.function.frames.tested_call(test);
        if branch.written.kind == Kind::Select || is_of_its_call && tested_call.is_none() {
            return Vec::new();
        }
        let front = frames.function_of(test);
        let mut ways = front.blocks.successors[branch.block].clone();
        // All that follows a check is in its other arm, which is guarded by much else.
        let is_a_check = ways.iter().any(|&way| front.paths().is_dead_end[way] && front.has_code(way));
        ways.retain(|&way| front.paths().is_dead_end[way] || !is_a_check);
        let mut shares = Shares::new();
        for way in ways {
            let arm = front.paths().arm(branch.block, way);
            let first = self.effects.of_arm(self.function, test, &arm);
            let left = if is_of_its_call && !is_a_check {
                self.effects.of_whole_arm(self.function, test, &arm)
            } else {
                first.clone()
            };
            for guard in guards_of(self.function, &left, is_a_check) {
                let choice = &self.function.choices[guard];
                if !front.paths().leaves_a_loop[branch.block] && only_delays(self.function, choice, &first) {
                    continue;
                }
                let sharing = if is_of_its_call {
                    // The call gives a loop's counter only its first value.
                    let is_a_loops_bound = front.paths().leaves_a_loop[branch.block]
                        && !branch.written.has_one_operand()
                        && branch.written.tested_value.is_some_and(|it| front.stores_to(it).len() > 1);
                    let is_certain = || !is_a_loops_bound && !self.has_an_inner_test(test, &arm, &left);
                    self.comes_from(choice, tested_call)
                        .then(|| if is_certain() { Sharing::Threaded } else { Sharing::Guarded })
                } else if self.is_nested_with(choice, test) {
                    room_in(self.function, self.gone, choice, test)
                } else if choice.deciders.is_empty() && self.is_anothers(choice, test) {
                    None
                } else if self.is_outside_the_loop_of(choice, test) {
                    room_in(self.function, self.gone, choice, test)
                } else {
                    Some(room_in(self.function, self.gone, choice, test).unwrap_or(Sharing::Guarded))
                };
                shares.extend(sharing.map(|sharing| (guard, sharing)));
            }
        }
        shares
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

    /// Whether what is left of an arm stands under another test that is gone, whose guard the jump may be as well.
    fn has_an_inner_test(&self, test: Instance, arm: &[usize], left: &[usize]) -> bool {
        let front = self.function.frames.function_of(test);
        let first_blocks = &arm[..arm.len().min(MOST_BLOCKS)];
        let mut inner = front.branches.iter().enumerate().filter(|(branch, other)| {
            first_blocks.contains(&other.block) && self.gone.contains(&Instance { branch: *branch, ..test })
        });
        inner.any(|(_, other)| {
            let mut arms = front.blocks.successors[other.block].iter().map(|&way| front.paths().arm(other.block, way));
            arms.any(|arm| self.effects.of_whole_arm(self.function, test, &arm) == left)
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

    fn comes_from(&self, choice: &Choice<'_>, call: Option<FrontSite>) -> bool {
        let frames = &self.function.frames;
        let is_inside = |frame: FrameId| frames.calls_of(frame).any(|it| Some(it) == call);
        if choice.deciders.is_empty() {
            return choice.site.and_then(|site| frames.front_site(site)).is_some_and(|at| is_inside(at.frame));
        }
        choice.deciders.iter().any(|decider| is_inside(decider.instance.frame))
    }
}
