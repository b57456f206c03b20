//! Which written test a compare with no line of its own stands for, by the number that it compares with.

use super::cases::{constants_of, is_written_as};
use super::choice::{Choice, Part};
use super::frames::{Instance, MOST_LINES_APART};
use super::function::OptimisedFunction;
use crate::compile::branch::Kind;
use crate::compile::written::equated_constant;
use crate::syntax::ir::last_number;
use crate::syntax::ir::outline::opcode;

/// For one compare of a choice: the only test near its owner that has its number. That is a decider, or one of `gone`.
pub fn test_with_its_number<'a>(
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
    let has_it = |test: &Instance| {
        frames.branch(*test).written.kind != Kind::Switch
            && constants_of(frames, *test).into_iter().any(|constant| is_written_as(constant, number))
            && frames.lines_after(owner, *test).is_some_and(|lines| lines.abs() <= MOST_LINES_APART)
    };
    let deciders = choice.deciders.iter().map(|decider| decider.instance);
    let tests: Vec<_> = deciders.chain(gone.iter().copied()).filter(has_it).collect();
    match tests[..] {
        [test] if !choice.has_test(test) => Some(test),
        _ => None,
    }
}

/// What it tests for equality with, or else the least value of the range that it tests for. Too many tests have 0 or 1.
pub fn rare_number_of<'a>(function: &OptimisedFunction<'_, 'a>, compare: &'a str) -> Option<i64> {
    let sum = || function.operands(compare).find(|operand| opcode(operand) == "add" && opcode(compare) == "icmp");
    equated_constant(compare).or_else(|| last_number(sum()?)?.checked_neg()).filter(|number| !(-1..=1).contains(number))
}
