//! Which written test a compare with no line of its own stands for, by what it compares.

use super::cases::constants_of;
use super::checks::may_hold;
use super::choice::{Choice, Decider, Part};
use super::frames::{Instance, MOST_LINES_APART};
use super::function::OptimisedFunction;
use super::numbers::is_written_as;
use super::operands::{Operands, as_written, is_a_parameter};
use super::predicates::is_behind;
use super::ranges::{compared_sum, tests_lanes};
use crate::compile::branch::{Kind, Sharing};
use crate::compile::written::equated_constant;
use crate::syntax::ir::outline::opcode;

/// Names the parts of conditions, and takes the tests that are found out of `gone`.
pub fn name_compares(function: &mut OptimisedFunction<'_, '_>, gone: &mut Vec<Instance>) {
    if !function.choices.iter().any(|choice| choice.conditional.is_combined && choice.has_a_nameless_part()) {
        return;
    }
    let written: Vec<_> = gone.iter().map(|&test| (test, as_written(&function.frames, test))).collect();
    for at in 0..function.choices.len() {
        for index in 0..function.choices[at].parts.len() {
            let choice = &function.choices[at];
            let by_number = || test_with_its_number(function, choice, index, gone);
            let by_kind = || test_of_a_flag(function, choice, index, &written);
            let Some(test) =
                test_with_its_operands(function, choice, index, &written).or_else(by_number).or_else(by_kind)
            else {
                continue;
            };
            let choice = &mut function.choices[at];
            // The compare that a flag guards gets the flag's location when it is hoisted.
            if is_a_parameter(choice.conditional.compares[index]) {
                choice.parts.iter_mut().filter(|part| **part == Part::Test(test)).for_each(|part| *part = Part::Placed);
            }
            choice.parts[index] = Part::Test(test);
            choice.share_with(test, Sharing::Merged);
            gone.retain(|&other| other != test);
        }
    }
}

/// Gives a nameless part of a condition to the one decider that has no part, and that is computed from the same value.
pub fn name_parts_of_deciders<'a>(function: &mut OptimisedFunction<'_, 'a>) {
    for at in 0..function.choices.len() {
        let choice = &function.choices[at];
        let spare: Vec<_> = choice.tests_with_a_claim().filter(|&test| !choice.has_test(test)).collect();
        if spare.len() < 2 {
            continue;
        }
        let is_nameless = |index: &usize| matches!(choice.parts[*index], Part::Unknown | Part::Placed);
        let mut pairs = Vec::new();
        for index in (0..choice.parts.len()).filter(is_nameless) {
            let found = function.operands_of(choice.conditional.compares[index]);
            let alike = spare.iter().filter(|&&test| as_written(&function.frames, test).meets(&found));
            pairs.extend(alike.map(|&test| (index, test)));
        }
        for &(index, test) in &pairs {
            if pairs.iter().filter(|other| other.0 == index || other.1 == test).count() == 1 {
                function.choices[at].parts[index] = Part::Test(test);
            }
        }
    }
}

/// A compare that a pass has rewritten and hoisted has no line, no annotation and no name. What it is computed from
/// may still be what a test that is gone was computed from.
pub fn match_by_operands(function: &mut OptimisedFunction<'_, '_>, gone: &mut Vec<Instance>) {
    let mut gone_operands = None;
    let mut matched = Vec::new();
    for at in 0..function.choices.len() {
        let choice = &function.choices[at];
        let unknown = choice.conditional.compares.iter().zip(&choice.parts).filter(|(_, part)| **part == Part::Unknown);
        let mut matches = Vec::new();
        for (compare, _) in unknown.take(choice.unaccounted_parts()) {
            let operands = function.operands_of(compare);
            let all = gone_operands.get_or_insert_with(|| {
                gone.iter().map(|&test| (test, as_written(&function.frames, test))).collect::<Vec<_>>()
            });
            let mut tests: Vec<_> = all.iter().filter(|(_, written)| written.meets(&operands)).collect();
            tests.retain(|(test, _)| may_hold(function, choice, *test));
            if tests.len() > 1 {
                tests.retain(|(_, written)| written.has_a_number_of(&operands));
            }
            matches.extend(tests.into_iter().map(|(test, _)| *test));
        }
        let sharing = if choice.conditional.is_combined { Sharing::Merged } else { Sharing::SameTest };
        for test in matches {
            function.choices[at].share_with(test, sharing);
            matched.push(test);
        }
    }
    gone.retain(|test| !matched.contains(test));
}

/// For one compare of a choice: the nearest test to its owner that has its number. That is a decider, or one of `gone`.
fn test_with_its_number<'a>(
    function: &OptimisedFunction<'_, 'a>,
    choice: &Choice<'a>,
    index: usize,
    gone: &[Instance],
) -> Option<Instance> {
    if !matches!(choice.parts[index], Part::Unknown | Part::Placed) || !choice.conditional.is_combined {
        return None;
    }
    let frames = &function.frames;
    let number = rare_number_of(function, choice.conditional.compares[index])?;
    let owner = choice.deciders.first()?.instance;
    let located = function.site_with_line(choice.conditional.compares[index]).and_then(|site| frames.front_site(site));
    // The compare may have a line of the call that the owner tests.
    let is_of_the_owners_call = located.is_some_and(|at| frames.is_in_the_call_of(at.frame, owner));
    let has_it = |test: &Instance| {
        frames.branch(*test).written.kind != Kind::Switch
            && (!is_of_the_owners_call || *test == owner || frames.is_in_the_call_of(test.frame, owner))
            && constants_of(frames, *test).into_iter().any(|constant| is_written_as(constant, number))
    };
    let with_its_distance = |test: Instance| {
        let lines = frames.lines_after(owner, test)?.abs();
        (lines <= MOST_LINES_APART).then_some((lines, test))
    };
    let deciders = choice.deciders.iter().map(|decider| decider.instance);
    let mut tests: Vec<_> = deciders.chain(gone.iter().copied()).filter(has_it).filter_map(with_its_distance).collect();
    tests.sort();
    match tests[..] {
        [(nearest, _), (next, _), ..] if nearest == next => None,
        [(_, test), ..] if !choice.has_test(test) => Some(test),
        _ => None,
    }
}

/// For one compare of a choice: the only test of `gone` that compares the same value with its number.
fn test_with_its_operands<'a>(
    function: &OptimisedFunction<'_, 'a>,
    choice: &Choice<'a>,
    index: usize,
    gone: &[(Instance, Operands<'a>)],
) -> Option<Instance> {
    if !matches!(choice.parts[index], Part::Unknown | Part::Hoisted(_)) || !choice.conditional.is_combined {
        return None;
    }
    let compare = choice.conditional.compares[index];
    let operands = function.operands_of(compare);
    // One compare may stand for both tests of a range.
    let is_one_test = equated_constant(compare).is_some();
    let may_be_its = |decider: &Decider| {
        !(is_one_test && choice.has_test(decider.instance))
            && as_written(&function.frames, decider.instance).meets(&operands)
    };
    let has_its_number = |written: &Operands<'_>| written.has_a_number_of(&operands);
    let mut fitting = gone.iter().filter(|(_, it)| it.meets(&operands) && (has_its_number(it) || !is_one_test));
    match (fitting.next(), fitting.next()) {
        (Some((test, written)), None) if has_its_number(written) && !choice.deciders.iter().any(may_be_its) => {
            Some(*test)
        }
        _ => None,
    }
}

/// For a part of a choice that is a truth value which the function is given: the only test round it that needs no compare.
fn test_of_a_flag(
    function: &OptimisedFunction<'_, '_>,
    choice: &Choice<'_>,
    index: usize,
    gone: &[(Instance, Operands<'_>)],
) -> Option<Instance> {
    let is_a_flag = |compare: &&&str| is_a_parameter(compare);
    let compares = &choice.conditional.compares;
    if choice.parts[index] != Part::Unknown
        || compares.iter().filter(is_a_flag).ne([&compares[index]])
        || compares.len() < 2
    {
        return None;
    }
    let frames = &function.frames;
    let deciders = || choice.deciders.iter().map(|decider| decider.instance);
    let tests_a_flag = |test: &Instance| {
        let written = &frames.branch(*test).written;
        written.kind != Kind::Switch
            && written.tested_call.is_none()
            && written.feeders.last().is_none_or(|it| opcode(it) == "trunc")
    };
    let is_related = |test: Instance, decider: Instance| {
        is_behind(frames, test, decider) || frames.test_before(decider) == Some(test)
    };
    let related = gone.iter().map(|(test, _)| *test).filter(|&test| deciders().any(|it| is_related(test, it)));
    let mut tests: Vec<_> = deciders().chain(related).filter(tests_a_flag).collect();
    tests.sort();
    tests.dedup();
    if let [test] = tests[..] { Some(test) } else { None }
}

/// For a test that is gone, and a condition that has room for one. The test may as well have been proved to go one way, if the
/// condition shows neither its value nor its number. One with no number to show is taken in only next to a known part.
pub fn merged_or_in_doubt<'a>(function: &OptimisedFunction<'_, 'a>, choice: &Choice<'a>, test: Instance) -> Sharing {
    let written = as_written(&function.frames, test);
    let has_a_rare_number = written.numbers().iter().any(|number| !(-1..=1).contains(number));
    let shows_it = |compare: &&'a str| {
        let operands = function.operands_of(compare);
        operands.meets(&written)
            || has_a_rare_number && operands.may_have_a_bound_of(&written)
            || tests_lanes(function, compare)
    };
    let is_a_neighbour = |other: Instance| {
        let follows = |first: Instance, second: Instance| function.frames.test_before(second) == Some(first);
        follows(other, test) || follows(test, other) || is_behind(&function.frames, test, other)
    };
    let is_next_to_a_part = choice.deciders.iter().any(|it| it.is_in_the_condition() && is_a_neighbour(it.instance));
    if choice.conditional.compares.iter().any(shows_it) || is_next_to_a_part && !has_a_rare_number {
        Sharing::Merged
    } else {
        Sharing::Unmatched
    }
}

/// What it tests for equality with, or else the least value of the range that it tests for. Too many tests have 0 or 1.
pub fn rare_number_of<'a>(function: &OptimisedFunction<'_, 'a>, compare: &'a str) -> Option<i64> {
    let least = || compared_sum(function, compare)?.1.checked_neg();
    equated_constant(compare).or_else(least).filter(|number| !(-1..=1).contains(number))
}
