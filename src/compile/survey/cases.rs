//! Which tests of the source have become cases of a switch.

use rustc_hash::FxHashSet;

use super::choice::{Choice, Decider, Shares};
use super::equated::equated_number;
use super::frames::{Frames, FrontSite, Instance, MOST_LINES_APART};
use super::function::OptimisedFunction;
use super::numbers::is_written_as;
use super::operands::as_written;
use super::predicates::returned_compares;
use super::ranges::end_of_a_short_range;
use crate::compile::branch::{Kind, Sharing};
use crate::compile::written::equated_constant;
use crate::syntax::ir::outline::opcode;

/// SimplifyCFG's name for the block of a switch that it has split a test off.
const AFTER_AN_EARLY_TEST: &str = "switch.early.test";

pub struct Cases<'f, 's, 'a> {
    pub function: &'f OptimisedFunction<'s, 'a>,
    /// The tests that no instruction of the optimised function has the location of.
    pub gone: &'f FxHashSet<Instance>,
}

/// The cases of a switch, or those that a test for equality or for a short range could be.
pub fn constants_of(frames: &Frames<'_, '_>, test: Instance) -> Vec<i64> {
    let written = &frames.branch(test).written;
    if written.kind == Kind::Switch {
        let cases = written.instruction.lines().skip(1);
        return cases.filter_map(|case| case.split(',').next()?.rsplit(' ').next()?.parse().ok()).collect();
    }
    let written_compare = written.feeders.last().map(|compare| (test.frame, *compare));
    let compares = written_compare.into_iter().chain(returned_compares(frames, test));
    let constant = |(frame, compare)| {
        equated_number(frames, frame, compare).or_else(|| end_of_a_short_range(frames.frame(frame).function?, compare))
    };
    compares.filter_map(constant).collect()
}

/// Most of Rust's switches have the cases 0 and 1, so those say little.
fn has_a_rare_case(constants: &[i64]) -> bool {
    constants.iter().any(|constant| ![0, 1].contains(constant))
}

/// Of `is_letter(c) || c == '_' || c == '-'`, SimplifyCFG makes a jump and then a switch, which gets the location of the whole.
pub fn return_early_tests(function: &mut OptimisedFunction<'_, '_>) {
    for at in 0..function.choices.len() {
        let switch = &function.choices[at];
        let (&[Decider { instance: test, .. }], &[before]) =
            (&switch.deciders[..], &function.paths.predecessors[switch.block][..])
        else {
            continue;
        };
        if !switch.conditional.is_multiway || !function.blocks.labels[switch.block].starts_with(AFTER_AN_EARLY_TEST) {
            continue;
        }
        let written = &function.frames.branch(test).written;
        // The whole condition may be what a call returns.
        if written.tested_call.is_some() {
            continue;
        }
        let equates = written.feeders.last().and_then(|compare| equated_constant(compare)).is_some();
        let has_a_case = as_written(&function.frames, test).numbers().iter().any(|&number| switch.has_case(number));
        if let Some(early) =
            function.jump_of[before].filter(|_| written.kind != Kind::Switch && !equates && !has_a_case)
        {
            function.choices[at].deciders.clear();
            function.choices[early].share_with(test, Sharing::Merged);
        }
    }
}

impl Cases<'_, '_, '_> {
    /// Whether a test could be a case of a switch that its known tests do not account for.
    pub fn has_room_for(&self, switch: &Choice<'_>, test: Instance) -> bool {
        let constants = constants_of(&self.function.frames, test);
        let is_a_case = if self.is_a_switch(test) {
            let follows = |decider: &Decider| self.comes_straight_after(decider.instance, test);
            has_a_rare_case(&constants) || switch.deciders.is_empty() || switch.deciders.iter().any(follows)
        } else {
            constants.iter().any(|&constant| switch.has_case(constant))
        };
        is_a_case && constants.iter().any(|&constant| !self.has_a_test_for(switch, constant))
    }

    /// A switch may have a case which none of its known tests gave it. That is of a test within it, or of another switch.
    pub fn switches_with_its_case(&self, test: Instance) -> Shares {
        let constants = constants_of(&self.function.frames, test);
        let has_a_rare_case = has_a_rare_case(&constants);
        let stands_round_it = |decider: &Decider| {
            if has_a_rare_case {
                self.function.frames.stands_round(decider.instance, test)
            } else {
                self.comes_straight_after(decider.instance, test)
            }
        };
        self.switches(|switch| {
            let mut spare = constants.clone();
            spare.retain(|&it| switch.has_case(it) && !self.has_a_test_for(switch, it));
            self.is_a_switch(test) && spare.len() > 1 && self::has_a_rare_case(&spare)
                || !spare.is_empty()
                    && switch.deciders.iter().any(stands_round_it)
                    && !self.tests_another_variable(switch, test)
        })
    }

    /// A switch in a helper takes in what its caller then asks of the same value, and one in a caller what a callback asks.
    /// Of several tests for one number, that is the nearest.
    pub fn switches_just_before(&self, test: Instance) -> Shares {
        let frames = &self.function.frames;
        let constants = constants_of(frames, test);
        // rustc reads each `Option` of a reference by a select on 0.
        if frames.branch(test).written.kind != Kind::Jump && !has_a_rare_case(&constants) {
            return Vec::new();
        }
        let is_its = |switch: &Choice<'_>, constant: i64| {
            if !switch.has_case(constant) || self.has_a_test_for(switch, constant) {
                return false;
            }
            let distance = |other: Instance| {
                let lines = switch.deciders.iter().filter_map(|decider| frames.lines_after(decider.instance, other));
                lines.filter(|lines| (0..=MOST_LINES_APART).contains(lines)).min()
            };
            let rivals = self.gone.iter().filter(|&&other| constants_of(frames, other).contains(&constant));
            distance(test).is_some() && distance(test) == rivals.filter_map(|&other| distance(other)).min()
        };
        self.switches(|switch| {
            !self.tests_another_variable(switch, test) && constants.iter().any(|&constant| is_its(switch, constant))
        })
    }

    /// A switch that has no owner has a location in the function of its first case's test, or in a call that this makes.
    pub fn unowned_switches(&self, test: Instance) -> Shares {
        let frames = &self.function.frames;
        let constants = constants_of(&self.function.frames, test);
        let is_near =
            |at: FrontSite| at.frame == test.frame || frames.calls_of(at.frame).any(|it| it.frame == test.frame);
        self.switches(|switch| {
            switch.deciders.is_empty()
                && constants.iter().any(|&constant| switch.has_case(constant))
                && switch.site.and_then(|site| frames.front_site(site)).is_some_and(is_near)
        })
    }

    fn switches(&self, is_its: impl Fn(&Choice<'_>) -> bool) -> Shares {
        let choices = self.function.choices.iter().enumerate();
        choices
            .filter(|(_, choice)| choice.is_a_switch() && is_its(choice))
            .map(|(at, _)| (at, Sharing::Case))
            .collect()
    }

    fn is_a_switch(&self, test: Instance) -> bool {
        self.function.frames.branch(test).written.kind == Kind::Switch
    }

    /// Whether it and all the known tests of a switch stand in one function, and it alone reads its variable.
    fn tests_another_variable(&self, switch: &Choice<'_>, test: Instance) -> bool {
        let frames = &self.function.frames;
        // Each use of a member computes its address anew.
        let is_a_variable =
            |name: &&str| frames.function_of(test).definitions().get(name).is_some_and(|code| opcode(code) == "alloca");
        let variable = |it: Instance| {
            frames.branch(it).written.tested_value.filter(|name| it.frame == test.frame && is_a_variable(name))
        };
        let is_apart = |decider: &Decider| {
            variable(decider.instance).zip(variable(test)).is_some_and(|(theirs, its)| theirs != its)
                && !as_written(frames, decider.instance).meets(&as_written(frames, test))
        };
        !switch.deciders.is_empty() && switch.deciders.iter().all(is_apart)
    }

    fn has_a_test_for(&self, switch: &Choice<'_>, constant: i64) -> bool {
        let mut known = switch.deciders.iter().flat_map(|it| constants_of(&self.function.frames, it.instance));
        known.any(|other| is_written_as(other, constant) || is_written_as(constant, other))
    }

    /// Whether only tests that are gone lie between two.
    fn comes_straight_after(&self, first: Instance, test: Instance) -> bool {
        let before = |&it: &Instance| if self.gone.contains(&it) { self.function.frames.test_before(it) } else { None };
        std::iter::successors(Some(test), before).any(|it| it == first)
    }
}
