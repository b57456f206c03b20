//! Whether a condition can hold a check, which is a test with a way that fails.

use super::choice::{Choice, Decider};
use super::frames::Instance;
use super::front::callee_name;
use super::function::OptimisedFunction;

/// A check that is still made has a way to its failure. Any other test may be in any condition.
pub fn may_hold(function: &OptimisedFunction<'_, '_>, choice: &Choice<'_>, test: Instance) -> bool {
    if !function.frames.is_a_check(test) {
        return true;
    }
    let OptimisedFunction { paths, blocks, .. } = function;
    let mut failing = blocks.successors[choice.block].iter().copied().filter(|&way| paths.is_dead_end[way]).peekable();
    if failing.peek().is_none() {
        return false;
    }
    let Some(failure) = failure_of(function, test) else { return true };
    let is_on_the_way = paths.after(failing);
    let mut code = (0..is_on_the_way.len()).filter(|&block| is_on_the_way[block]).flat_map(|block| blocks.code(block));
    code.any(|instruction| callee_name(instruction) == Some(failure))
}

/// Whether a jump only fails or goes on. It settles no test but one that fails in turn.
pub fn is_only_a_check(function: &OptimisedFunction<'_, '_>, choice: &Choice<'_>) -> bool {
    let is_a_check = |it: &Decider| function.frames.is_a_check(it.instance);
    !choice.is_a_switch() && !choice.deciders.is_empty() && choice.deciders.iter().all(is_a_check)
}

/// The function that a check calls when it fails. None if LLVM may have inlined that.
fn failure_of<'a>(function: &OptimisedFunction<'_, 'a>, check: Instance) -> Option<&'a str> {
    let frames = &function.frames;
    let front = frames.function_of(check);
    let ways = &front.blocks.successors[frames.branch(check).block];
    let failing = *ways.iter().find(|&&way| front.paths().is_dead_end[way])?;
    let call = front.blocks.code(failing).filter(|it| callee_name(it).is_some()).last()?;
    let is_an_intrinsic = call.contains(" @llvm.");
    if is_an_intrinsic || frames.front.callee_of(call).is_some() { None } else { callee_name(call) }
}
