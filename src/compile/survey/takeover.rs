//! Finding the jump or select that stands for a test which is gone from the optimised IR.
//!
//! A test is gone if its outcome was always the same, or if another took over its work. Each rule here looks for that other,
//! and the surer rules come first.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::arms::{Effects, MOST_BLOCKS};
use super::cases::{Cases, return_early_tests};
use super::checks::{is_only_a_check, may_hold};
use super::choice::{Choice, Decider, Part, Shares};
use super::compares::{match_by_operands, merged_or_in_doubt, name_compares};
use super::confirmation::{doubt_unlike_compares, is_in_the_condition};
use super::frames::{FrontSite, Instance};
use super::function::OptimisedFunction;
use super::guards::Guards;
use super::loop_jumps::picks_a_loop;
use super::minimums::{add_picking_callees, reclaim_intrinsics};
use super::operands::as_written;
use super::ranges::tests_of_a_range;
use super::results::{choices_of_its_caller, choices_on_its_flag};
use super::room::room_in;
use super::rows::compares_of_its_row;
use super::settling::{Bearing, Settling};
use super::threaded::{jumps_of_its_call, jumps_that_may_settle, settled_tests};
use crate::compile::branch::{Kind, Sharing};
use crate::compile::written::is_a_call;
use crate::model::Form;
use crate::syntax::ir::outline::split_result;
use crate::syntax::ir::split_metadata;

struct Takeover<'f, 's, 'a> {
    function: &'f mut OptimisedFunction<'s, 'a>,
    /// Those for which nothing has been found yet.
    gone: Vec<Instance>,
    /// With those that have been found, and the constant ones.
    all_gone: FxHashSet<Instance>,
    effects: Effects,
}

/// Adds to the deciders of the function's choices.
pub fn find_takeovers(function: &mut OptimisedFunction<'_, '_>) {
    if function.choices.is_empty() {
        return;
    }
    add_picking_callees(function);
    reclaim_intrinsics(function);
    return_early_tests(function);
    let deciders = function.choices.iter().flat_map(|choice| &choice.deciders);
    let present: FxHashSet<_> = deciders.map(|decider| decider.instance).collect();
    let frames = &function.frames;
    let gone: Vec<_> = frames.instances().filter(|it| !present.contains(it) && function.may_decide(*it)).collect();
    let kept: Vec<_> = frames.instances().filter(|it| present.contains(it)).collect();
    function.find_bearings();
    let all_gone = gone.iter().chain(function.identities.constant.difference(&present)).copied().collect();
    let mut takeover = Takeover { effects: Effects::new(function), function, all_gone, gone };
    takeover.reclaim_last_parts();
    name_compares(takeover.function, &mut takeover.gone);
    takeover.settle(|takeover, test| takeover.cases().unowned_switches(test));
    takeover.settle_by_likeness(|takeover, test| compares_of_its_row(takeover.function, &takeover.all_gone, test));
    takeover.join_rows();
    takeover.settle(Takeover::joined_to_the_test_after);
    takeover.match_ranges();
    takeover.settle(Takeover::users_of_its_call);
    let mut threaded = takeover.add_settled_tests();
    takeover.settle(|takeover, test| jumps_of_its_call(&takeover.guards(), test));
    takeover.settle(Takeover::users_of_its_variable);
    takeover.settle_by_likeness(|takeover, test| takeover.guards().of_its_arms(test));
    takeover.settle_by_likeness(|takeover, test| takeover.cases().switches_with_its_case(test));
    takeover.settle_by_likeness(|takeover, test| takeover.cases().switches_just_before(test));
    takeover.settle(Takeover::jumps_that_imply_it);
    takeover.settle(Takeover::same_test_elsewhere);
    takeover.settle(Takeover::joined_to_the_test_before);
    match_by_operands(takeover.function, &mut takeover.gone);
    takeover.settle(|takeover, test| choices_on_its_flag(takeover.function, test));
    takeover.settle(|takeover, test| choices_of_its_caller(takeover.function, test));
    threaded.append(&mut takeover.add_settled_tests());
    takeover.settle(|takeover, test| jumps_that_may_settle(takeover.function, test));
    kept.into_iter().chain(threaded).for_each(|test| takeover.add_threaded_ways(test));
    doubt_unlike_compares(function);
}

impl<'a> Takeover<'_, '_, 'a> {
    /// `find` gives the choices that stand for a test. Each test sees what those before it were given.
    fn settle(&mut self, find: impl Fn(&Self, Instance) -> Shares) {
        for test in std::mem::take(&mut self.gone) {
            let mut shares = find(self, test);
            shares.retain(|&(at, sharing)| self.may_share(&self.function.choices[at], test, sharing));
            if shares.is_empty() {
                self.gone.push(test);
            }
            for (choice, sharing) in shares {
                self.function.choices[choice].share_with(test, sharing);
            }
        }
    }

    /// For a rule that may take one test for another. What it finds is in doubt unless other evidence confirms it.
    fn settle_by_likeness(&mut self, find: impl Fn(&Self, Instance) -> Shares) {
        self.function.find_bearings();
        self.settle(|takeover, test| {
            let function = &*takeover.function;
            let judged = |(at, sharing): (usize, Sharing)| {
                let choice = &function.choices[at];
                if !takeover.may_share(choice, test, sharing) {
                    None
                } else if sharing.is_by_its_ways() || is_in_the_condition(function, choice, test) {
                    Some((at, sharing))
                } else {
                    (choice.is_a_switch() || choice.has_a_nameless_part()).then_some((at, Sharing::Unmatched))
                }
            };
            find(takeover, test).into_iter().filter_map(judged).collect()
        });
    }

    /// A test of a row is known to have the value of the one before only once a run has started from that.
    fn join_rows(&mut self) {
        let cases = |function: &OptimisedFunction<'_, '_>| -> usize {
            function.choices.iter().filter(|it| it.is_a_switch()).map(|it| it.deciders.len()).sum()
        };
        loop {
            let known = cases(self.function);
            self.function.find_bearings();
            self.settle(Self::joined_to_the_test_before);
            if cases(self.function) == known {
                return;
            }
        }
    }

    fn may_share(&self, choice: &Choice<'a>, test: Instance, sharing: Sharing) -> bool {
        let bearings: Vec<_> = self.function.bearings_on(choice, test).collect();
        let is_never = |holds: fn(&Bearing) -> bool| !bearings.is_empty() && !bearings.iter().any(holds);
        if choice.is_of_a_loop_pass() || is_never(|it| it.settling != Some(Settling::Constant)) {
            false
        } else if sharing.is_by_its_ways() {
            self.function.frames.is_a_check(test) || !is_only_a_check(self.function, choice)
        } else {
            may_hold(self.function, choice, test) && (sharing == Sharing::SameTest || !is_never(|it| it.is_open))
        }
    }

    /// The result has the tests that are given to a jump.
    fn add_settled_tests(&mut self) -> BTreeSet<Instance> {
        self.function.find_bearings();
        let settled = settled_tests(self.function);
        let tests: BTreeSet<_> = settled.iter().map(|&(_, test)| test).collect();
        self.gone.retain(|test| !tests.contains(test));
        for choice in &mut self.function.choices {
            choice.possible_deciders.retain(|decider| !tests.contains(&decider.instance));
        }
        for (at, test) in settled {
            self.function.choices[at].share_with(test, Sharing::Threaded);
        }
        tests
    }

    fn cases(&self) -> Cases<'_, '_, 'a> {
        Cases { function: self.function, gone: &self.all_gone }
    }

    fn guards(&self) -> Guards<'_, '_, 'a> {
        Guards { function: self.function, gone: &self.all_gone, effects: &self.effects }
    }

    /// For a test that some jump is known to stand for. Other ways out of the call that it tests may settle it too.
    fn add_threaded_ways(&mut self, test: Instance) {
        if !self.function.bearings.is_ever_settled(test) {
            return;
        }
        for (choice, sharing) in jumps_of_its_call(&self.guards(), test) {
            if sharing == Sharing::Threaded && self.may_share(&self.function.choices[choice], test, sharing) {
                self.function.choices[choice].share_with(test, sharing);
            }
        }
    }

    /// Once `a` of `a && b` is hoisted out of a loop, the jump that is left has the location of `a`. Its compare may have none.
    fn reclaim_last_parts(&mut self) {
        // Each copy of the loop has such a jump.
        let gone = self.gone.clone();
        for at in 0..self.function.choices.len() {
            let (function, choice) = (&*self.function, &self.function.choices[at]);
            let ([Decider { instance: owner, .. }], [Part::Unknown]) = (&choice.deciders[..], &choice.parts[..]) else {
                continue;
            };
            let tested = function.operands_of(choice.conditional.compares[0]);
            let has_its_number = |test: Instance| {
                let written = as_written(&function.frames, test);
                written.has_a_number_of(&tested) || written.numbers().is_empty() && tested.numbers().is_empty()
            };
            if has_its_number(*owner) || as_written(&function.frames, *owner).meets(&tested) {
                continue;
            }
            let is_next = |&test: &Instance| {
                function.frames.test_before(test) == Some(*owner)
                    && function.frames.tested_call(test).is_none()
                    && has_its_number(test)
                    && !function.frames.branch(test).written.feeders.is_empty()
            };
            if let Some(test) = gone.iter().copied().find(is_next) {
                self.function.choices[at].deciders = vec![Decider { instance: test, sharing: None }];
                self.gone.retain(|&other| other != test);
            }
        }
    }

    /// The test of a range becomes one compare, which may get any location of its condition. It still has the lower bound.
    fn match_ranges(&mut self) {
        for at in 0..self.function.choices.len() {
            for index in 0..self.function.choices[at].parts.len() {
                let Some((named, tests)) =
                    tests_of_a_range(self.function, &self.function.choices[at], index, &self.gone)
                else {
                    continue;
                };
                self.function.choices[at].parts[index] = Part::Test(named);
                for &test in &tests {
                    self.function.choices[at].share_with(test, Sharing::Merged);
                }
                self.gone.retain(|test| !tests.contains(test));
            }
        }
    }

    fn joined_to_the_test_before(&self, test: Instance) -> Shares {
        let frames = &self.function.frames;
        let is_a_gone_check = |it: &Instance| {
            self.all_gone.contains(it)
                && frames.is_a_check(*it)
                && !self.function.choices.iter().any(|choice| choice.is_decided_by(*it))
        };
        let mut earlier =
            std::iter::successors(frames.test_before(test), |&it| frames.test_before(it)).take(MOST_BLOCKS);
        let Some(before) = earlier.find(|it| !is_a_gone_check(it)) else { return Vec::new() };
        // What follows a loop is no part of that loop's condition.
        let ended = frames.function_of(before).loop_ended_by(before.branch);
        if ended.is_some_and(|it| !it.blocks.contains(&frames.branch(test).block))
            && frames.branch(test).written.tested_value != frames.branch(before).written.tested_value
        {
            return Vec::new();
        }
        let written = |instance| &self.function.frames.branch(instance).written;
        let call = |instance| written(instance).tested_call.map(|call| split_metadata(split_result(call).1).0);
        let tests_the_same = written(test).tested_value.is_some()
            && written(test).tested_value == written(before).tested_value
            || call(test).is_some() && call(test) == call(before)
            || self.function.bearings.of(before, test).is_some_and(|bearing| bearing.shares_a_value);
        let choices = self
            .function
            .choices
            .iter()
            .enumerate()
            .filter(|(_, it)| it.is_decided_by(before) && !it.only_borrows_from(before));
        // A switch that takes in the test before it gets that test's location.
        let is_a_switch = |instance| written(instance).kind == Kind::Switch;
        let may_be_its_own =
            |choice: &Choice<'_>| is_a_switch(test) && !choice.deciders.iter().any(|it| is_a_switch(it.instance));
        // A loop's test is gone if the loop was unrolled, wherever that stands.
        let ends_a_loop = self.function.frames.function_of(test).loop_ended_by(test.branch).is_some();
        let is_a_check = self.function.frames.is_a_check(test);
        let sharing_of = |choice: &Choice<'a>| {
            let may_borrow = !ends_a_loop && !is_a_check && choice.has_room_for_the_next_test();
            room_in(self.function, &self.all_gone, choice, test)
                .or_else(|| may_borrow.then(|| merged_or_in_doubt(self.function, choice, test)))
        };
        let share = |(at, choice): (usize, &Choice<'a>)| match sharing_of(choice)? {
            Sharing::Case if !tests_the_same && !may_be_its_own(choice) => None,
            sharing => Some((at, sharing)),
        };
        choices.filter_map(share).collect()
    }

    /// The value of `a || b` has the location of `b`, and `a` may have given way to an earlier test's compare.
    fn joined_to_the_test_after(&self, test: Instance) -> Shares {
        let frames = &self.function.frames;
        let takes_it_in = |choice: &Choice<'_>| {
            let Some(owner) = choice.deciders.first().map(|owner| owner.instance) else { return false };
            choice.parts.iter().any(|part| choice.is_lent(part))
                && frames.branch(owner).written.acts_on_a_value()
                && frames.test_before(owner) == Some(test)
        };
        let choices = self.function.choices.iter().enumerate().filter(|(_, choice)| takes_it_in(choice));
        choices.map(|(at, _)| (at, Sharing::Merged)).collect()
    }

    /// Of `n != 0 && n > 0`, a jump is left that has the location of the one and the compare of the other.
    fn jumps_that_imply_it(&self, test: Instance) -> Shares {
        let (function, frames) = (&*self.function, &self.function.frames);
        let implies_it = |choice: &Choice<'a>| {
            let has_its_place = choice.site.and_then(|site| frames.instance_at(site)) == Some(test);
            let tests_its_value = |compare: &&'a str| as_written(frames, test).meets(&function.operands_of(compare));
            choice.conditional.form == Form::Branch
                && has_its_place
                && choice.conditional.compares.iter().any(tests_its_value)
        };
        let jumps = function.choices.iter().enumerate().filter(|(_, choice)| implies_it(choice));
        jumps.map(|(at, _)| (at, Sharing::Merged)).collect()
    }

    /// The truth value that a call returns is tested with no compare, and so has only the call's location. Where the call was
    /// inlined, that is a compare which has a line of the callee.
    fn users_of_its_call(&self, test: Instance) -> Shares {
        let (module, frames) = (self.function.module, &self.function.frames);
        let Some(call) = frames.tested_call(test) else { return Vec::new() };
        let front_site = |value: &str| frames.front_site(module.site_of(value)?);
        let is_inside = |at: FrontSite| frames.is_in_the_call_of(at.frame, test);
        let is_its_result = |(value, part): (&&str, &Part)| match front_site(value) {
            Some(at) if is_a_call(value) => at == call,
            Some(at) => *part == Part::Placed && value.contains("cmp ") && is_inside(at),
            None => false,
        };
        let users = self.function.choices.iter().enumerate().filter(|(_, choice)| {
            // A jump that unswitching has hoisted has lost the line that would say so.
            let is_in_the_callee = front_site(choice.conditional.instruction).is_some_and(is_inside)
                || choice.site.is_none() && picks_a_loop(self.function, choice.block);
            !is_in_the_callee && choice.conditional.compares.iter().zip(&choice.parts).any(is_its_result)
        });
        users
            .map(|(at, it)| (at, if it.conditional.is_combined { Sharing::Merged } else { Sharing::SameTest }))
            .collect()
    }

    /// A choice may still test the variable that the test does, whose PHI has no line but is named after it.
    fn users_of_its_variable(&self, test: Instance) -> Shares {
        let Some(variable) = self.function.frames.branch(test).written.tested_value else { return Vec::new() };
        let is_the_variable = |compare: &str| {
            let (name, code) = split_result(compare);
            code.starts_with("phi ")
                && self.function.may_be_of(name, test.frame)
                && name.strip_prefix(variable).is_some_and(|rest| rest.starts_with('.'))
        };
        let frames = &self.function.frames;
        let tests_it = |other: &Instance| {
            other.frame == test.frame && frames.branch(*other).written.tested_value == Some(variable)
        };
        // Of the tests of one variable, a condition has the one that is written nearest to its owner.
        let is_anothers = |choice: &Choice<'_>| {
            let Some(owner) = choice.deciders.first() else { return false };
            let distance = |other: Instance| frames.lines_after(owner.instance, other).map_or(i64::MAX, i64::abs);
            let known = choice.deciders.iter().map(|decider| decider.instance);
            let mut others = known.chain(self.all_gone.iter().copied()).filter(tests_it);
            others.any(|other| distance(other) < distance(test))
        };
        let share = |(at, choice): (usize, &Choice<'_>)| {
            if !choice.conditional.compares.iter().any(|compare| is_the_variable(compare)) || is_anothers(choice) {
                None
            } else if choice.conditional.is_combined {
                Some((at, Sharing::Merged))
            } else {
                (choice.site.is_none() && choice.deciders.is_empty()).then_some((at, Sharing::SameTest))
            }
        };
        self.function.choices.iter().enumerate().filter_map(share).collect()
    }

    /// LLVM makes one of two equal compares, and then may thread or merge their jumps.
    fn same_test_elsewhere(&self, test: Instance) -> Shares {
        let frames = &self.function.frames;
        let Some(spelling) = &frames.branch(test).written.fixed_test else { return Vec::new() };
        let is_the_same = |other: Instance| {
            other.frame == test.frame
                && frames.branch(other).written.fixed_test.as_ref() == Some(spelling)
                && !frames.exclude_each_other(other, test)
        };
        let mut shares = Shares::new();
        for (at, choice) in self.function.choices.iter().enumerate() {
            for other in choice.deciders.iter().map(|decider| decider.instance).filter(|&other| is_the_same(other)) {
                if self.function.frames.stands_round(other, test) {
                    return Vec::new();
                }
                shares.push((at, Sharing::SameTest));
            }
        }
        shares
    }
}
