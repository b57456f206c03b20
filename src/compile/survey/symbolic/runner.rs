//! Starting a path at a written test, and running it from one fork to the next.

use rustc_hash::FxHashSet;

use super::evaluator::{Evaluator, Shared};
use super::path::{Call, Fork, Path, Way};
use super::values::{TermId, Terms};
use crate::compile::survey::frames::{Frames, Instance};
use crate::syntax::ir::steps::Operation;

/// A path is given up after so many instructions.
const LONGEST_PATH: usize = 600;

/// A path starts up to so many instructions before its test.
const LONGEST_LEAD: usize = 32;

pub struct Runner<'r, 's, 'a>(Shared<'r, 's, 'a>);

pub enum Stop<'a> {
    Fork(Fork<'a>),
    /// It has come to code that does not return.
    Failure,
    /// It has left the function, or is followed no further.
    End,
}

impl<'r, 's, 'a> Runner<'r, 's, 'a> {
    pub fn new(frames: &'r mut Frames<'s, 'a>, callees: &'r FxHashSet<&'a str>) -> Self {
        Self(Shared { frames, callees, terms: Terms::default() })
    }

    pub fn frames(&self) -> &Frames<'s, 'a> {
        self.0.frames
    }

    /// A path that has come to one of a test's instructions, and knows what the code just before that has done.
    pub fn start_at(&mut self, test: Instance, instruction: &str) -> Option<(Path<'s, 'a>, Fork<'a>)> {
        let function = self.0.frames.function_of(test);
        let (block, end) = function.position_of(instruction, self.0.frames.front);
        let steps = function.steps(block, self.0.frames.front);
        let is_a_call = |&at: &usize| matches!(steps[at].operation, Operation::Call { .. });
        let earliest = end.saturating_sub(LONGEST_LEAD);
        let start = (earliest..end).rfind(is_a_call).map_or(earliest, |call| call + 1);
        let joined_at = Some(steps[start].instruction);
        let first = Call { frame: test.frame, function, block, next: start, came_from: None, joined_at };
        let mut calls: Vec<_> = std::iter::successors(Some(first), |inner| self.caller_of(inner)).collect();
        calls.reverse();
        let (values, memory, facts) = Default::default();
        let mut path = Path { calls, values, memory, facts, length: 0, has_short_circuited: false };
        loop {
            let Stop::Fork(fork) = self.run(&mut path) else { return None };
            if !fork.is_a_select || path.calls.last()?.next > end {
                return Some((path, fork));
            }
        }
    }

    fn caller_of(&self, inner: &Call<'s, 'a>) -> Option<Call<'s, 'a>> {
        let frames = self.frames();
        let (call, instruction) = (frames.frame(inner.frame).call?, frames.call_instruction(inner.frame)?);
        let function = frames.frame(call.frame).function?;
        let (block, at) = function.position_of(instruction, frames.front);
        Some(Call { frame: call.frame, function, block, next: at + 1, came_from: None, joined_at: Some(instruction) })
    }

    pub fn take(&mut self, path: &mut Path<'s, 'a>, fork: &Fork<'a>, way: &Way) {
        path.facts.assume(&self.0.terms, &fork.tested, &way.numbers);
        if let Some((call, block)) = path.calls.last_mut().zip(way.block) {
            call.go_to(block);
        }
    }

    pub fn identity_of(&self, fork: &Fork<'a>) -> Option<TermId> {
        self.0.terms.identity_of(&fork.tested)
    }

    /// The values that a fork's test is computed from.
    pub fn inputs_of(&self, fork: &Fork<'a>) -> Vec<TermId> {
        self.0.terms.inputs_of(&fork.tested)
    }

    /// Up to the next fork. A path goes on past a select whether or not one of its ways is taken.
    pub fn run(&mut self, path: &mut Path<'s, 'a>) -> Stop<'a> {
        while let Some(call) = path.calls.last_mut()
            && path.length < LONGEST_PATH
        {
            let steps = call.function.steps(call.block, self.0.frames.front);
            let Some(step) = steps.get(call.next) else {
                match call.function.blocks.successors[call.block][..] {
                    [next] => call.go_to(next),
                    [] if call.function.paths().is_dead_end[call.block] => return Stop::Failure,
                    _ => return Stop::End,
                }
                continue;
            };
            call.next += 1;
            path.length += 1;
            if let Some(fork) = Evaluator::new(&mut self.0, path).carry_out(step) {
                return Stop::Fork(fork);
            }
        }
        Stop::End
    }
}
