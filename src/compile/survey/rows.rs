//! A row of tests for equality becomes a switch, and that may become one compare, which has the place of just one of them.

use rustc_hash::FxHashSet;

use super::arms::MOST_BLOCKS;
use super::choice::{Choice, Shares};
use super::equated::equated_number;
use super::frames::{Frames, Instance};
use super::function::OptimisedFunction;
use super::numbers::is_written_as;
use super::ranges::{Bound, bound_in};
use crate::compile::branch::Sharing;
use crate::compile::written::equated_constant;
use crate::syntax::ir::last_number;
use crate::syntax::ir::outline::opcode;

/// A range with more values is not taken to be tested for one by one.
const MOST_VALUES: i64 = 32;

/// For a test that is gone: the choices of its neighbours that single out its number.
pub fn compares_of_its_row<'a>(
    function: &OptimisedFunction<'_, 'a>,
    gone: &FxHashSet<Instance>,
    test: Instance,
) -> Shares {
    let frames = &function.frames;
    let equated = |it: Instance| equated_number(frames, it.frame, frames.branch(it).written.feeders.last()?);
    let Some(own_number) = equated(test) else { return Vec::new() };
    let own_row = row_before(frames, gone, test);
    let is_in_its_row = |other: &Instance| {
        other.frame == test.frame && (own_row.contains(other) || row_before(frames, gone, *other).contains(&test))
    };
    let holds_it = |choice: &Choice<'a>| {
        let deciders = || choice.deciders.iter().map(|it| it.instance);
        let neighbours: Vec<_> = deciders().filter(is_in_its_row).filter_map(equated).collect();
        if neighbours.is_empty() {
            return false;
        }
        let is_spare = !(-1..=1).contains(&own_number) && !deciders().any(|it| equated(it) == Some(own_number));
        let singles_it_out = |compare: &&'a str| {
            let picks = |number: i64| picks_among_few(function, compare, number);
            let is_its_own = equated_constant(compare).is_some_and(|it| is_written_as(own_number, it));
            is_its_own && is_spare || picks(own_number) && neighbours.iter().any(|&it| it != own_number && picks(it))
        };
        choice.conditional.compares.iter().any(singles_it_out)
    };
    let choices = function.choices.iter().enumerate();
    choices.filter(|(_, choice)| holds_it(choice)).map(|(at, _)| (at, Sharing::Merged)).collect()
}

/// The tests that are gone from straight before one, and the one before those.
fn row_before(frames: &Frames<'_, '_>, gone: &FxHashSet<Instance>, last: Instance) -> Vec<Instance> {
    let before = |&it: &Instance| if gone.contains(&it) { frames.test_before(it) } else { None };
    std::iter::successors(frames.test_before(last), before).take(MOST_BLOCKS).collect()
}

/// Whether a compare picks out several numbers by a mask or by a short range, and this is one of them. It may have been
/// narrowed to a byte.
fn picks_among_few<'a>(function: &OptimisedFunction<'_, 'a>, compare: &'a str, number: i64) -> bool {
    let operation = |name: &str| function.operands(compare).find(|it| opcode(it) == name).and_then(last_number);
    if let Some(wanted) = equated_constant(compare) {
        let masked = operation("and").map(|mask| number & mask).or(operation("or").map(|bits| number | bits));
        return masked.is_some_and(|masked| masked as u8 == wanted as u8);
    }
    let is_unsigned = compare.contains(" u");
    if !is_unsigned {
        return false;
    }
    let few = match bound_in(compare) {
        Some(Bound::Greatest(last)) if last >= 0 => 0..=last,
        Some(Bound::Least(first)) if first > 0 => 0..=first - 1,
        Some(Bound::Greatest(last)) => last + 1..=-1,
        Some(Bound::Least(first)) => first..=-1,
        None => return false,
    };
    let sum = number.wrapping_add(operation("add").unwrap_or(0));
    (1..MOST_VALUES).contains(&few.end().saturating_sub(*few.start())) && few.contains(&i64::from(sum as i8))
}
