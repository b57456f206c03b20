//! Whether more than the code round it speaks for a test that is listed with a jump or a select.
//!
//! Some rules go by likeness and nearness, and LLVM moves the locations of compares about. What is not confirmed is put in doubt.

use std::ops::RangeInclusive;

use super::cases::constants_of;
use super::choice::{Choice, Decider, Part};
use super::frames::Instance;
use super::front::callee_name;
use super::function::{OptimisedFunction, has_the_name_of};
use super::operands::as_written;
use super::ranges::tests_lanes;
use super::settling::{Bearing, Settling};
use crate::compile::branch::Sharing;

/// Many tests have one of these numbers, as those of an enum do.
const COMMON_NUMBERS: RangeInclusive<i64> = -16..=16;

/// What the runs between a test and the others in a choice's condition show, in both directions.
fn bearings_between<'a>(
    function: &OptimisedFunction<'_, 'a>,
    choice: &Choice<'a>,
    test: Instance,
) -> impl Iterator<Item = Bearing> {
    let from_it = choice.tests_in_its_condition().filter_map(move |other| function.bearings.of(test, other));
    function.bearings_on(choice, test).chain(from_it)
}

/// For a test that is gone, and that may be a case of a switch or a part of a condition.
pub fn is_in_the_condition<'a>(function: &OptimisedFunction<'_, 'a>, choice: &Choice<'a>, test: Instance) -> bool {
    let (frames, conditional) = (&function.frames, &choice.conditional);
    let tested = if choice.is_a_switch() { &[conditional.instruction][..] } else { &conditional.compares };
    let written = as_written(frames, test);
    let callee = |it: Instance| frames.branch(it).written.tested_call.and_then(callee_name);
    let is_next_to =
        |other: Instance| frames.test_before(test) == Some(other) || frames.test_before(other) == Some(test);
    let has_room = conditional.is_combined && choice.has_a_nameless_part();
    let goes_with =
        |other: Instance| is_next_to(other) && (has_room || callee(test).is_some() && callee(test) == callee(other));
    bearings_between(function, choice, test).any(|bearing| bearing.shares_a_value)
        || tested.iter().any(|code| written.meets(&function.operands_of(code)))
        || choice.tests_in_its_condition().any(goes_with)
        || constants_of(frames, test).iter().any(|number| !COMMON_NUMBERS.contains(number) && choice.has_case(*number))
}

/// A compare that LLVM makes of a whole condition gets the location of its first test, even where that is folded away.
pub fn doubt_unlike_compares<'a>(function: &mut OptimisedFunction<'_, 'a>) {
    for at in 0..function.choices.len() {
        let choice = &function.choices[at];
        let is_unlike = |decider: &&Decider| {
            let test = decider.instance;
            let is_like_it =
                |(part, compare): (&Part, &&'a str)| *part == Part::Test(test) && is_like(function, test, compare);
            let is_the_same = |bearing: Bearing| bearing.shares_a_value || bearing.settling == Some(Settling::Shown);
            let tests_its_call = |other: Instance| function.frames.is_in_the_call_of(test.frame, other);
            decider.sharing == Some(Sharing::SameTest)
                && !choice.tests_in_its_condition().any(tests_its_call)
                && choice.has_test(test)
                && !choice.parts.iter().zip(&choice.conditional.compares).any(is_like_it)
                && !bearings_between(function, choice, test).any(is_the_same)
        };
        for decider in Vec::from_iter(choice.deciders.iter().filter(is_unlike).copied()) {
            function.choices[at].deciders.retain(|other| *other != decider);
            function.choices[at].share_with(decider.instance, Sharing::Doubted);
        }
    }
}

fn is_like<'a>(function: &OptimisedFunction<'_, 'a>, test: Instance, compare: &'a str) -> bool {
    let (written, found) = (as_written(&function.frames, test), function.operands_of(compare));
    function.frames.branch(test).written.names().any(|name| has_the_name_of(compare, name))
        || written.meets(&found)
        || written.has_a_number_of(&found)
        || tests_lanes(function, compare)
}
