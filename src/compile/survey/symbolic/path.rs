//! One path through the front end's code, in and out of the calls that were inlined.

use rustc_hash::FxHashMap;

use super::facts::Facts;
use super::memory::Memory;
use super::numbers::Numbers;
use super::values::Value;
use crate::compile::survey::frames::{FrameId, Instance};
use crate::compile::survey::front::FrontFunction;

#[derive(Clone)]
pub struct Path<'s, 'a> {
    /// The innermost last.
    pub(super) calls: Vec<Call<'s, 'a>>,
    /// By frame and name.
    pub(super) values: FxHashMap<(FrameId, &'a str), Value<'a>>,
    pub(super) memory: Memory<'a>,
    pub(super) facts: Facts,
    pub(super) length: usize,
    /// Since its last fork, it has gone past the rest of a condition, as it does past `b` of `a && b`.
    pub(super) has_short_circuited: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Call<'s, 'a> {
    pub(super) frame: FrameId,
    pub(super) function: &'s FrontFunction<'a>,
    pub(super) block: usize,
    /// The position in that block of the next instruction.
    pub(super) next: usize,
    pub(super) came_from: Option<usize>,
    /// The instruction at which the path came into the middle of it. None if it has run from its start.
    pub(super) joined_at: Option<&'a str>,
}

/// A jump or a select that a path has come to.
pub struct Fork<'a> {
    /// None for one that the front end needs for itself.
    pub test: Option<Instance>,
    pub is_a_select: bool,
    /// Those that the path can take.
    pub ways: Vec<Way>,
    pub(super) tested: Value<'a>,
}

pub struct Way {
    /// It is the same for all that lead to one block.
    pub position: usize,
    /// It ends in a panic or the like.
    pub fails: bool,
    /// None for a select's.
    pub(super) block: Option<usize>,
    pub(super) numbers: Numbers,
}

impl Call<'_, '_> {
    pub fn go_to(&mut self, block: usize) {
        (self.came_from, self.block, self.next) = (Some(self.block), block, 0);
    }
}
