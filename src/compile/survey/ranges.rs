//! Which written tests of ranges a compare stands for, by the lower bounds that it still has.

use super::checks::may_hold;
use super::choice::{Choice, Part};
use super::frames::{Instance, MOST_LINES_APART};
use super::front::FrontFunction;
use super::function::OptimisedFunction;
use super::operands::as_written;
use crate::compile::written::equated_constant;
use crate::syntax::ir::outline::{opcode, split_result};
use crate::syntax::ir::{fields, last_number, split_metadata};

/// Many tests compare with a small number or a character, and few with any one number above those.
const LAST_OF_ASCII: i64 = 127;

/// So many operations may join the lanes of a condition.
const MOST_OPERATIONS: usize = 24;

/// SimplifyCFG makes cases of a range that has at most so many values.
const MOST_CASES: i64 = 8;

/// The value at one end of a range.
pub enum Bound {
    Least(i64),
    Greatest(i64),
}

pub fn bound_in(compare: &str) -> Option<Bound> {
    let code = split_metadata(split_result(compare).1).0;
    let predicate =
        code.strip_prefix("icmp ")?.split(' ').find(|word| *word != "samesign")?.strip_prefix(['s', 'u'])?;
    let [left, right] = fields(code).map(last_number).collect::<Vec<_>>()[..] else { return None };
    match (predicate, left, right) {
        ("ge", None, Some(number)) | ("le", Some(number), None) => Some(Bound::Least(number)),
        ("gt", None, Some(number)) | ("lt", Some(number), None) => number.checked_add(1).map(Bound::Least),
        ("le", None, Some(number)) | ("ge", Some(number), None) => Some(Bound::Greatest(number)),
        ("lt", None, Some(number)) | ("gt", Some(number), None) => number.checked_sub(1).map(Bound::Greatest),
        _ => None,
    }
}

/// The value at which a compare ends a range, if the test next to it leaves so few that they could be cases of a switch.
pub fn end_of_a_short_range(function: &FrontFunction<'_>, compare: &str) -> Option<i64> {
    let bound = bound_in(compare)?;
    let (block, paths) = (function.blocks.holding(compare), function.paths());
    let neighbours = paths.successors[block].iter().chain(&paths.predecessors[block]);
    let mut others = neighbours.flat_map(|&block| function.blocks.code(block)).filter_map(bound_in);
    let is_short = |least: i64, greatest: i64| (1..MOST_CASES).contains(&greatest.saturating_sub(least));
    others.find_map(|other| match (&bound, other) {
        (&Bound::Least(least), Bound::Greatest(greatest)) if is_short(least, greatest) => Some(least),
        (&Bound::Greatest(greatest), Bound::Least(least)) if is_short(least, greatest) => Some(greatest),
        _ => None,
    })
}

/// For one compare of a choice: the test to name it by, and those of `gone` that it stands for.
pub fn tests_of_a_range<'a>(
    function: &OptimisedFunction<'_, 'a>,
    choice: &Choice<'a>,
    index: usize,
    gone: &[Instance],
) -> Option<(Instance, Vec<Instance>)> {
    let frames = &function.frames;
    let (compare, part) = (choice.conditional.compares[index], &choice.parts[index]);
    let mut bounds = lower_bounds(function, compare);
    if *part == Part::Unknown {
        bounds.extend(equated_constant(compare).filter(|number| *number > LAST_OF_ASCII));
    }
    if bounds.is_empty() {
        return None;
    }
    let bound_of = |test: Instance| as_written(frames, test).numbers().iter().copied().find(|it| bounds.contains(it));
    let call_of = |test: Instance| (test.frame, frames.sites.call_of(frames.branch(test).site));
    let deciders = || choice.deciders.iter().map(|decider| decider.instance);
    let distance = |test: Instance| {
        let lines = deciders().filter(|it| it.frame == test.frame).filter_map(|it| frames.lines_after(it, test));
        lines.map(i64::abs).min().filter(|lines| *lines <= MOST_LINES_APART)
    };
    let mut fitting = gone.to_vec();
    fitting.retain(|&test| deciders().any(|it| it.frame == test.frame) && bound_of(test).is_some());
    fitting.retain(|&test| may_hold(function, choice, test));
    let has_room = *part == Part::Unknown || tests_lanes(function, compare);
    let mut tests = fitting.clone();
    tests.retain(|&test| {
        let is_rare = has_room && bound_of(test).is_some_and(|bound| bound > LAST_OF_ASCII);
        deciders().any(|it| call_of(it) == call_of(test)) && (is_rare || distance(test).is_some())
    });
    // The front end may have inlined a helper for each part of the condition.
    if tests.is_empty() && *part == Part::Unknown {
        fitting.retain(|&test| distance(test).is_some());
        tests.extend(fitting.into_iter().min_by_key(|&test| distance(test)));
    }
    let first = *tests.first()?;
    match *part {
        Part::Test(test) if bound_of(test).is_some() => Some((test, tests)),
        _ => Some((first, tests)),
    }
}

/// Those of the ranges that a compare tests for, as `x - 48 < 10` does. With a mask it tests for letters of both cases.
fn lower_bounds<'a>(function: &OptimisedFunction<'_, 'a>, compare: &'a str) -> Vec<i64> {
    const CASE_BIT: i64 = 32;
    if tests_lanes(function, compare) {
        return bounds_of_lanes(function, compare);
    }
    let Some((sum, offset)) = compared_sum(function, compare) else { return Vec::new() };
    if offset >= -1 {
        return Vec::new();
    }
    let mask = function.operands(sum).find(|operand| opcode(operand) == "and").and_then(last_number);
    let least = offset.saturating_neg();
    if mask.is_some_and(|mask| mask & CASE_BIT == 0) { vec![least, least | CASE_BIT] } else { vec![least] }
}

/// The sum that a compare tests, with the number that it adds.
pub fn compared_sum<'a>(function: &OptimisedFunction<'_, 'a>, compare: &'a str) -> Option<(&'a str, i64)> {
    if opcode(compare) != "icmp" {
        return None;
    }
    let sum = function.operands(compare).find(|operand| opcode(operand) == "add")?;
    Some((sum, last_number(sum)?))
}

/// The vectoriser tests several ranges at once, and then asks whether any lane holds.
pub fn tests_lanes<'a>(function: &OptimisedFunction<'_, 'a>, compare: &'a str) -> bool {
    function.mask_of_lanes(compare).is_some()
}

fn bounds_of_lanes<'a>(function: &OptimisedFunction<'_, 'a>, value: &'a str) -> Vec<i64> {
    let mut bounds = Vec::new();
    let mut waiting = vec![value];
    for _ in 0..MOST_OPERATIONS {
        let Some(value) = waiting.pop() else { break };
        if opcode(value) == "add" {
            let lanes = split_metadata(value).0.rsplit('<').next().unwrap_or("").trim_end_matches('>');
            bounds.extend(lanes.split(", ").filter_map(last_number).map(i64::saturating_neg));
        } else {
            waiting.extend(function.operands(value).filter(|operand| operand.contains(" x i")));
        }
    }
    bounds
}
