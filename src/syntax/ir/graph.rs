//! One function as blocks, instructions and uses.

use bumpalo::Bump;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::lex::{fields, split_atom, split_metadata};
use super::{Module, Op};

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

/// A place in a node's text, and the value that now stands there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot<'a> {
    pub start: u32,
    pub end: u32,
    pub value: Val<'a>,
}

#[derive(Clone, Debug)]
pub struct Node<'a> {
    pub op: Op,
    /// As it is spelt, less its `%`; empty for none.
    pub name: &'a str,
    /// What follows `%name =`. For a parameter, its type and attributes.
    pub text: &'a str,
    /// A block is its own.
    pub block: Id,
    /// The block that it was read in, which names it in ids wherever it has moved.
    pub origin: Id,
    pub line: u32,
    /// A PHI has a value and a block for each entry; a `Branch` its condition and both targets.
    pub(super) slots: SmallVec<[Slot<'a>; 2]>,
    /// Once for each use. Those of a block are the terminators that lead to it, oldest first.
    pub(super) users: SmallVec<[Id; 4]>,
    /// A block's instructions.
    pub(super) code: Vec<Id>,
    /// The input from the end of the node before to the end of this one, or empty for a new node.
    pub(super) whole: &'a str,
    /// Where its name and text lie in `whole`.
    pub(super) own: (u32, u32),
    pub(super) is_changed: bool,
    /// What has taken over its uses; debug records are sent on through this.
    pub(super) heir: Option<Val<'a>>,
}

#[derive(Clone)]
pub struct Graph<'a> {
    pub module: &'a Module,
    pub function: usize,
    pub(super) arena: &'a Bump,
    pub(super) nodes: Vec<Node<'a>>,
    /// In order, the deleted ones included.
    pub(super) layout: Vec<Id>,
    pub(super) names: FxHashMap<&'a str, Id>,
    /// Blocks whose address is taken.
    pub(super) addressed: Vec<Id>,
    pub(super) version: u64,
}

impl<'a> std::ops::Index<Id> for Graph<'a> {
    type Output = Node<'a>;

    fn index(&self, id: Id) -> &Node<'a> {
        &self.nodes[id as usize]
    }
}

impl<'a> Node<'a> {
    pub(super) fn new(op: Op, name: &'a str, text: &'a str, block: Id, line: u32) -> Self {
        let (slots, users, code) = Default::default();
        Self {
            op,
            name,
            text,
            block,
            origin: block,
            line,
            slots,
            users,
            code,
            whole: "",
            own: (0, 0),
            is_changed: false,
            heir: None,
        }
    }

    /// The instruction's first word.
    pub fn word(&self) -> &'a str {
        if self.op == Op::Call { "call" } else { split_atom(self.text).0 }
    }

    /// The value of the attachment `!kind`.
    pub fn attachment(&self, kind: &str) -> Option<&'a str> {
        let value =
            |field: &'a str| Some(field.strip_prefix('!')?.strip_prefix(kind)?.strip_prefix([' ', '\t'])?.trim_ascii());
        self.text.contains(kind).then(|| fields(split_metadata(self.text).1).find_map(value))?
    }

    /// These attachments, as they would end another instruction.
    pub fn attachments(&self, kinds: &[&str]) -> String {
        kinds.iter().filter_map(|kind| Some(format!(", !{kind} {}", self.attachment(kind)?))).collect()
    }
}

impl<'a> Graph<'a> {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Grows with every change.
    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn is_live(&self, id: Id) -> bool {
        self[id].block != NOWHERE
    }

    pub fn entry(&self) -> Id {
        self.layout[0]
    }

    pub fn blocks(&self) -> impl Iterator<Item = Id> {
        self.layout.iter().copied().filter(|&block| self.is_live(block))
    }

    pub fn is_addressed(&self, block: Id) -> bool {
        self.addressed.contains(&block)
    }

    pub fn terminator(&self, block: Id) -> Id {
        self[block].code.last().copied().unwrap_or(block)
    }

    pub fn code(&self, block: Id) -> &[Id] {
        &self[block].code
    }

    /// A block's instructions but for its terminator and debug records.
    pub fn body(&self, block: Id) -> impl DoubleEndedIterator<Item = Id> + Clone {
        let code = self[block].code.split_last().map_or(&[][..], |(_, code)| code);
        code.iter().copied().filter(|&id| self[id].op != Op::Debug)
    }

    pub fn phis(&self, block: Id) -> impl Iterator<Item = Id> + Clone {
        self.body(block).take_while(|&id| self[id].op == Op::Phi)
    }

    /// The values that an instruction names, blocks included. Most constants are left out.
    pub fn values(&self, id: Id) -> impl Iterator<Item = Val<'a>> {
        self[id].slots.iter().map(|slot| slot.value)
    }

    pub fn users(&self, id: Id) -> &[Id] {
        &self[id].users
    }

    /// Once for each edge.
    pub fn successors(&self, block: Id) -> impl Iterator<Item = Id> {
        self.values(self.terminator(block)).filter_map(Val::local).filter(|&id| self[id].op == Op::Block)
    }

    /// Once for each edge, in LLVM's order: the newest edge first.
    pub fn predecessors(&self, block: Id) -> impl ExactSizeIterator<Item = Id> + Clone {
        self[block].users.iter().rev().map(|&terminator| self[terminator].block)
    }

    pub fn single_predecessor(&self, block: Id) -> Option<Id> {
        if let [only] = self[block].users[..] { Some(self[only].block) } else { None }
    }

    /// Where the block goes, if it ends in a plain jump.
    pub fn jump_target(&self, block: Id) -> Option<Id> {
        (self[self.terminator(block)].op == Op::Jump).then(|| self.successors(block).next())?
    }

    /// The condition and the two targets, if the block ends in a conditional branch.
    pub fn branch(&self, block: Id) -> Option<(Val<'a>, [Id; 2])> {
        let terminator = &self[self.terminator(block)];
        let (Op::Branch, [condition, yes, no]) = (terminator.op, &terminator.slots[..]) else { return None };
        Some((condition.value, [yes.value.local()?, no.value.local()?]))
    }

    /// A PHI's values, each with its block.
    pub fn entries(&self, phi: Id) -> impl ExactSizeIterator<Item = (Val<'a>, Id)> + Clone {
        self[phi].slots.chunks_exact(2).map(|entry| (entry[0].value, entry[1].value.local().unwrap_or(NOWHERE)))
    }

    pub fn incoming(&self, phi: Id, from: Id) -> Val<'a> {
        self.entries(phi).find(|entry| entry.1 == from).map_or(Val::Const("undef"), |entry| entry.0)
    }

    /// The instruction that makes `value`, if one does.
    pub fn instruction(&self, value: Val<'_>) -> Option<Id> {
        value.local().filter(|&id| !matches!(self[id].op, Op::Parameter | Op::Block))
    }

    /// The instruction that makes `value`, if it is in `block`.
    pub fn made_in(&self, value: Val<'_>, block: Id) -> Option<Id> {
        self.instruction(value).filter(|&id| self[id].block == block)
    }

    pub fn label(&self, block: Id) -> &'a str {
        self[block].name.trim_matches('"')
    }

    /// "`udiv` at line 12"
    pub fn cite(&self, id: Id) -> String {
        let what = if self[id].op == Op::Call { &format!("call to {}", self.callee(id)) } else { self[id].word() };
        match self[id].name {
            "" => format!("the {what} at line {}", self[id].line),
            name => format!("%{name} ({what}) at line {}", self[id].line),
        }
    }
}
