//! The tests that work out a value and the test of that value decide the same jumps. Where one side is found, this gives the other.

use super::cases::constants_of;
use super::choice::{Choice, Shares};
use super::compares::rare_number_of;
use super::frames::Instance;
use super::function::OptimisedFunction;
use super::numbers::is_written_as;
use super::operands::as_written;
use super::predicates::is_behind;
use crate::compile::branch::Sharing;

/// For a test that is gone from a predicate: what its caller's test decides.
pub fn choices_of_its_caller(function: &OptimisedFunction<'_, '_>, test: Instance) -> Shares {
    let frames = &function.frames;
    // A check that was still made would have left its failing arm.
    if frames.is_a_check(test) {
        return Vec::new();
    }
    let mut shares = Shares::new();
    for (at, choice) in function.choices.iter().enumerate() {
        if choice.deciders.iter().any(|it| is_behind(frames, test, it.instance)) {
            shares.push((at, sharing_by_numbers(function, choice, test).unwrap_or(Sharing::Returned)));
        }
    }
    if shares.iter().any(|(_, sharing)| *sharing != Sharing::Returned) {
        shares.retain(|(_, sharing)| *sharing != Sharing::Returned);
    }
    shares
}

/// For a test that is gone, and whose arm sets a variable: what a later test of that variable decides, if that is still
/// computed from what this one tests.
pub fn choices_on_its_flag<'a>(function: &OptimisedFunction<'_, 'a>, test: Instance) -> Shares {
    let frames = &function.frames;
    let front = frames.function_of(test);
    let ways = &front.blocks.successors[frames.branch(test).block];
    let is_set_by_it = |variable: &str| {
        let has_one_way_in = |block: usize| front.paths().predecessors[block].len() == 1;
        front.stores_to(variable).iter().any(|(block, _)| ways.contains(block) && has_one_way_in(*block))
    };
    let tests_its_flag = |other: Instance| {
        let written = &frames.branch(other).written;
        other.frame == test.frame && written.has_one_operand() && written.tested_value.is_some_and(is_set_by_it)
    };
    let mut shares = Shares::new();
    for (at, choice) in function.choices.iter().enumerate() {
        let has_its_operand = |compare: &&'a str| as_written(frames, test).meets(&function.operands_of(compare));
        if choice.deciders.iter().any(|it| tests_its_flag(it.instance))
            && choice.conditional.compares.iter().any(has_its_operand)
        {
            shares.push((at, Sharing::Merged));
        }
    }
    shares
}

fn sharing_by_numbers<'a>(
    function: &OptimisedFunction<'_, 'a>,
    choice: &Choice<'a>,
    test: Instance,
) -> Option<Sharing> {
    let mut constants = constants_of(&function.frames, test);
    if choice.is_a_switch() {
        return constants.iter().any(|&constant| choice.has_case(constant)).then_some(Sharing::Case);
    }
    constants.extend(as_written(&function.frames, test).numbers());
    let mut numbers = choice.conditional.compares.iter().filter_map(|compare| rare_number_of(function, compare));
    numbers.any(|number| constants.iter().any(|&it| is_written_as(it, number))).then_some(Sharing::Merged)
}
