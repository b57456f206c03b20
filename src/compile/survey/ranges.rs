//! Which written tests of ranges a compare stands for, by the lower bounds that it still has.

use super::choice::{Choice, Part};
use super::frames::{Instance, MOST_LINES_APART};
use super::function::OptimisedFunction;
use super::operands::as_written;
use crate::compile::written::equated_constant;
use crate::syntax::ir::outline::opcode;
use crate::syntax::ir::{last_number, split_metadata};

/// Many tests compare with a small number or a character, and few with any one number above those.
const LAST_OF_ASCII: i64 = 127;

/// So many operations may join the lanes of a condition.
const MOST_OPERATIONS: usize = 24;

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
    let sum = function.operands(compare).find(|operand| opcode(operand) == "add").filter(|_| opcode(compare) == "icmp");
    let Some((sum, offset)) = sum.and_then(|sum| Some((sum, last_number(sum)?))) else { return Vec::new() };
    if offset >= -1 {
        return Vec::new();
    }
    let mask = function.operands(sum).find(|operand| opcode(operand) == "and").and_then(last_number);
    let least = offset.saturating_neg();
    if mask.is_some_and(|mask| mask & CASE_BIT == 0) { vec![least, least | CASE_BIT] } else { vec![least] }
}

/// The vectoriser tests several ranges at once, and then asks whether any lane holds.
fn tests_lanes<'a>(function: &OptimisedFunction<'_, 'a>, compare: &'a str) -> bool {
    function.operands(compare).any(|operand| operand.contains(" = bitcast <"))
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
