//! Whether a condition has room for a test that is gone.

use rustc_hash::FxHashSet;

use super::cases::Cases;
use super::checks::may_hold;
use super::choice::Choice;
use super::compares::merged_or_in_doubt;
use super::frames::Instance;
use super::function::OptimisedFunction;
use super::predicates::is_behind;
use crate::compile::branch::Sharing;

/// How a test could be a part of a choice whose known deciders do not account for all of its condition.
pub fn room_in<'a>(
    function: &OptimisedFunction<'_, 'a>,
    gone: &FxHashSet<Instance>,
    choice: &Choice<'a>,
    test: Instance,
) -> Option<Sharing> {
    let frames = &function.frames;
    let written = &frames.branch(test).written;
    if !may_hold(function, choice, test) {
        return None;
    }
    if choice.is_a_switch() {
        return Cases { function, gone }.has_room_for(choice, test).then_some(Sharing::Case);
    }
    let tests_the_same = |other: Instance| frames.branch(other).written.tested_value == written.tested_value;
    // Of `0 <= x && x < n`, one unsigned compare is left.
    let is_signed = written.feeders.last().is_some_and(|compare| compare.contains("icmp s"));
    let has_unsigned = choice.conditional.compares.iter().any(|compare| compare.contains("icmp u"));
    let may_be_a_range = choice.has_joined_compare() || is_signed && has_unsigned;
    let is_a_range = may_be_a_range && choice.deciders.iter().any(|it| tests_the_same(it.instance));
    let sets_its_variable = |part: Instance| {
        let front = frames.function_of(test);
        let stores = written.tested_value.map_or(&[][..], |variable| front.stores_to(variable));
        let ways = || &front.blocks.successors[frames.branch(part).block];
        part.frame == test.frame && matches!(stores, [(block, _)] if ways().contains(block))
    };
    let has_its_value = choice.conditional.is_combined && choice.tests().any(sets_its_variable);
    // Only tests of one value become one compare, and another function's test is of that value only in a predicate.
    let may_test_its_value =
        |other: Instance| other.frame == test.frame || is_behind(frames, test, other) || is_behind(frames, other, test);
    let is_one_compare = choice.parts.len() == 1 && choice.has_joined_compare() && !choice.deciders.is_empty();
    let has_room = choice.unaccounted_parts() > 0
        && (!is_one_compare || choice.deciders.iter().any(|it| may_test_its_value(it.instance)));
    if is_a_range || has_its_value {
        return Some(Sharing::Merged);
    }
    has_room.then(|| merged_or_in_doubt(function, choice, test))
}
