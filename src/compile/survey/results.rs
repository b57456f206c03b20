//! A predicate's tests and the test of its result decide the same jumps. Where just one side is found, this gives the other.

use super::cases::constants_of;
use super::choice::{Choice, Shares};
use super::compares::rare_number_of;
use super::frames::Instance;
use super::function::OptimisedFunction;
use super::numbers::is_written_as;
use super::operands::as_written;
use super::predicates::{frames_behind, is_behind};
use crate::compile::branch::Sharing;
use crate::model::Form;

/// For a test that is gone: the jumps of its predicate, which then go straight to its arms.
pub fn jumps_of_its_predicate(function: &OptimisedFunction<'_, '_>, test: Instance) -> Shares {
    let behind = frames_behind(&function.frames, test, |_, _| true);
    if behind.is_empty() {
        return Vec::new();
    }
    let is_of_it = |choice: &Choice<'_>| {
        choice.conditional.form == Form::Branch
            && choice.deciders.iter().any(|it| it.is_certain() && behind.contains(&it.instance.frame))
    };
    let jumps = function.choices.iter().enumerate().filter(|(_, choice)| is_of_it(choice));
    jumps.map(|(at, _)| (at, Sharing::Threaded)).collect()
}

/// For a test that is gone from a predicate: what its caller's test decides.
pub fn choices_of_its_caller(function: &OptimisedFunction<'_, '_>, test: Instance) -> Shares {
    let frames = &function.frames;
    // A check that was still made would have left its failing arm.
    if frames.function_of(test).is_a_check(test.branch) {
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
