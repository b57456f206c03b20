//! The parameters, blocks and instructions that a graph is made of.

use super::Op;
use super::lists::List;
use crate::text::Span;

/// A parameter, a block or an instruction.
pub type Id = u32;

/// The block of a node that has been deleted.
pub(super) const NOWHERE: Id = Id::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Val<'a> {
    Local(Id),
    /// A constant or a global, as it is spelt.
    Const(&'a str),
}

impl Val<'_> {
    pub fn local(self) -> Option<Id> {
        if let Self::Local(id) = self { Some(id) } else { None }
    }

    pub fn is_undefined(self) -> bool {
        matches!(self, Self::Const("undef" | "poison"))
    }
}

/// A value in 32 bits: a node's id, or `CONSTANT` plus a position in the graph's constants.
pub(super) type Slot = u32;

pub(super) const CONSTANT: Slot = 1 << 31;

/// The slot of a name that is no value: a type, or a block whose address is taken.
pub(super) const NO_VALUE: Slot = Slot::MAX - 1;

/// A node's name or text is not where its span says, but in the graph's maps.
pub(super) const ELSEWHERE: u8 = u8::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum State {
    AsRead,
    Changed,
    /// It counts as there, but is left out of the output.
    Hidden,
}

/// There is one for each line of a function, so it is kept small.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub op: Op,
    /// A block is its own.
    pub block: Id,
    pub line: u32,
    pub(super) state: State,
    /// Its name and text in the input; empty if they are not there.
    pub(super) span: Span,
    pub(super) name_length: u8,
    /// Where in `span` its text starts.
    pub(super) text_start: u8,
    /// A block's instructions; or a slot for each of an instruction's `slots::places`.
    pub(super) items: List,
    /// Once for each use. Those of a block are the terminators that lead to it, oldest first.
    pub(super) users: List,
}

impl Node {
    /// With no name and no text.
    pub(super) fn new(op: Op, block: Id, line: u32) -> Self {
        let (span, items, users) = Default::default();
        Self { op, block, line, state: State::AsRead, span, name_length: 0, text_start: 0, items, users }
    }
}
