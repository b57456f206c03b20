//! One function as blocks, instructions and uses.

use bumpalo::Bump;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lex::{fields, has_metadata, split_atom, split_metadata};
use super::lists::Lists;
use super::names::Names;
use super::node::{CONSTANT, ELSEWHERE, Id, NOWHERE, Node, Slot, Val};
use super::wide::WidePhis;
use super::{Module, Op};
use crate::text::Span;

#[derive(Clone)]
pub struct Graph<'a> {
    pub module: &'a Module,
    pub function: usize,
    pub(super) input: &'a str,
    pub(super) arena: &'a Bump,
    /// Those that were read come first, in the input's order.
    pub(super) nodes: Vec<Node>,
    pub(super) lists: Lists,
    pub(super) constants: Vec<&'a str>,
    /// In order, with the deleted blocks and without those in `inserted`.
    pub(super) layout: Vec<Id>,
    /// The blocks that have been put just before a block, in order.
    pub(super) inserted: FxHashMap<Id, Vec<Id>>,
    pub(super) names: Names,
    /// Blocks whose address is taken.
    pub(super) addressed: FxHashSet<Id>,
    pub(super) other_names: FxHashMap<Id, &'a str>,
    pub(super) other_texts: FxHashMap<Id, &'a str>,
    /// The texts in the arena. Most are wanted many times.
    pub(super) kept: FxHashSet<&'a str>,
    /// For a terminator that has taken over from another: the block that the other was read in.
    pub(super) origins: FxHashMap<Id, Id>,
    /// What has taken over the uses of a deleted node; debug records are sent on through this.
    pub(super) replacements: FxHashMap<Id, Val<'a>>,
    pub(super) wide: WidePhis,
    pub(super) version: u64,
}

impl std::ops::Index<Id> for Graph<'_> {
    type Output = Node;

    #[inline]
    fn index(&self, id: Id) -> &Node {
        &self.nodes[id as usize]
    }
}

impl<'a> Graph<'a> {
    /// With no nodes yet, and room for about `lines` of them.
    pub(super) fn new(module: &'a Module, function: usize, arena: &'a Bump, lines: usize) -> Self {
        let (constants, layout, addressed, other_names, other_texts, kept, origins, replacements) = Default::default();
        Self {
            module,
            function,
            input: module.source.text(),
            arena,
            nodes: Vec::with_capacity(lines),
            lists: Lists::with_capacity(4 * lines),
            constants,
            layout,
            inserted: FxHashMap::default(),
            names: Names::new(lines),
            addressed,
            other_names,
            other_texts,
            kept,
            origins,
            replacements,
            wide: WidePhis::default(),
            version: 0,
        }
    }

    /// As it is spelt, less its `%`; empty for none.
    #[inline]
    pub fn name(&self, id: Id) -> &'a str {
        let start = self[id].span.start as usize + usize::from(self[id].op != Op::Block);
        match self[id].name_length {
            0 => "",
            ELSEWHERE => self.other_names.get(&id).unwrap_or(&""),
            length => &self.input[start..start + usize::from(length)],
        }
    }

    /// What follows `%name =`. For a parameter, its type and attributes.
    #[inline]
    pub fn text(&self, id: Id) -> &'a str {
        match self[id] {
            Node { op: Op::Block, .. } => "",
            Node { text_start: ELSEWHERE, .. } => self.other_texts.get(&id).unwrap_or(&""),
            Node { span, text_start, .. } => {
                &self.input[span.start as usize + usize::from(text_start)..span.end as usize]
            }
        }
    }

    #[inline]
    pub fn called(&self, name: &str) -> Option<Id> {
        self.names.find(name, |id| self.name(id))
    }

    /// Makes a node known by its name. False if that is taken.
    #[inline]
    pub(super) fn register(&mut self, id: Id, name: &str) -> bool {
        let mut names = std::mem::take(&mut self.names);
        let is_new = names.insert(id, name, |id| self.name(id));
        self.names = names;
        is_new
    }

    pub(super) fn set_name(&mut self, id: Id, name: &'a str) {
        self.nodes[id as usize].name_length = ELSEWHERE;
        self.other_names.insert(id, name);
    }

    pub(super) fn set_text(&mut self, id: Id, text: &'a str) {
        self.nodes[id as usize].text_start = ELSEWHERE;
        self.other_texts.insert(id, text);
    }

    /// The instruction's first word.
    pub fn word(&self, id: Id) -> &'a str {
        if self[id].op == Op::Call { "call" } else { split_atom(self.text(id)).0 }
    }

    /// The value of the attachment `!kind`.
    pub fn attachment(&self, id: Id, kind: &str) -> Option<&'a str> {
        let value =
            |field: &'a str| Some(field.strip_prefix('!')?.strip_prefix(kind)?.strip_prefix([' ', '\t'])?.trim_ascii());
        let text = self.text(id);
        if !has_metadata(text) || !text.contains(kind) {
            return None;
        }
        fields(split_metadata(text).1).find_map(value)
    }

    /// These attachments, as they would end another instruction.
    pub fn attachments(&self, id: Id, kinds: &[&str]) -> String {
        kinds.iter().filter_map(|kind| Some(format!(", !{kind} {}", self.attachment(id, kind)?))).collect()
    }

    /// The block that an instruction was read in, which names it in ids wherever it has moved.
    pub fn origin(&self, id: Id) -> Id {
        let nearest = || (0..=id).rev().find(|&before| self[before].op == Op::Block);
        self.origins.get(&id).copied().or_else(nearest).unwrap_or(id)
    }

    #[inline]
    pub(super) fn slots(&self, id: Id) -> &[Slot] {
        if self[id].op == Op::Block { &[] } else { &self.lists[self[id].items] }
    }

    #[inline]
    pub(super) fn value_in(&self, slot: Slot) -> Option<Val<'a>> {
        match slot.checked_sub(CONSTANT) {
            None => Some(Val::Local(slot)),
            Some(at) => self.constants.get(at as usize).copied().map(Val::Const),
        }
    }

    pub(super) fn slot_for(&mut self, value: Val<'a>) -> Slot {
        match value {
            Val::Local(id) => id,
            Val::Const(text) => {
                self.constants.push(text);
                CONSTANT + self.constants.len() as Slot - 1
            }
        }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Grows with every change.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Whether a rewrite has made it, so that the input does not have it.
    pub fn is_new(&self, instruction: Id) -> bool {
        self[instruction].span == Span::default()
    }

    pub fn is_live(&self, id: Id) -> bool {
        self[id].block != NOWHERE
    }

    pub fn entry(&self) -> Id {
        self.layout[0]
    }

    pub fn blocks(&self) -> impl Iterator<Item = Id> {
        let (mut read, mut waiting) = (self.layout.iter().copied(), Vec::new());
        let all = std::iter::from_fn(move || {
            loop {
                let (block, is_next) = waiting.pop().or_else(|| Some((read.next()?, false)))?;
                if is_next {
                    return Some(block);
                }
                let Some(before) = self.inserted.get(&block) else { return Some(block) };
                waiting
                    .extend(std::iter::once((block, true)).chain(before.iter().rev().map(|&earlier| (earlier, false))));
            }
        });
        all.filter(|&block| self.is_live(block))
    }

    pub fn is_addressed(&self, block: Id) -> bool {
        self.addressed.contains(&block)
    }

    pub fn terminator(&self, block: Id) -> Id {
        self.code(block).last().copied().unwrap_or(block)
    }

    pub fn code(&self, block: Id) -> &[Id] {
        &self.lists[self[block].items]
    }

    /// A block's instructions but for its terminator and debug records.
    pub fn body(&self, block: Id) -> impl DoubleEndedIterator<Item = Id> + Clone {
        let code = self.code(block).split_last().map_or(&[][..], |(_, code)| code);
        code.iter().copied().filter(|&id| self[id].op != Op::Debug)
    }

    pub fn phis(&self, block: Id) -> impl Iterator<Item = Id> + Clone {
        self.body(block).take_while(|&id| self[id].op == Op::Phi)
    }

    /// The values that an instruction names, blocks included. Most constants are left out.
    pub fn values(&self, id: Id) -> impl Iterator<Item = Val<'a>> {
        self.slots(id).iter().filter_map(|&slot| self.value_in(slot))
    }

    pub fn users(&self, id: Id) -> &[Id] {
        &self.lists[self[id].users]
    }

    /// Once for each edge.
    pub fn successors(&self, block: Id) -> impl Iterator<Item = Id> {
        self.slots(self.terminator(block)).iter().copied().filter(|&slot| self.is_block(slot))
    }

    /// `successors`, for a search that keeps its place in many blocks. `place` starts at 0.
    pub fn next_successor(&self, block: Id, place: &mut u32) -> Option<Id> {
        let rest = self.slots(self.terminator(block))[*place as usize..].iter().copied();
        rest.inspect(|_| *place += 1).find(|&slot| self.is_block(slot))
    }

    fn is_block(&self, slot: Slot) -> bool {
        slot < CONSTANT && self[slot].op == Op::Block
    }

    /// Once for each edge, in LLVM's order: the newest edge first.
    pub fn predecessors(&self, block: Id) -> impl ExactSizeIterator<Item = Id> + Clone {
        self.users(block).iter().rev().map(|&terminator| self[terminator].block)
    }

    pub fn single_predecessor(&self, block: Id) -> Option<Id> {
        if let &[only] = self.users(block) { Some(self[only].block) } else { None }
    }

    /// Where the block goes, if it ends in a plain jump.
    pub fn jump_target(&self, block: Id) -> Option<Id> {
        if self[self.terminator(block)].op == Op::Jump { self.successors(block).next() } else { None }
    }

    /// The condition and the two targets, if the block ends in a conditional branch.
    #[inline]
    pub fn branch(&self, block: Id) -> Option<(Val<'a>, [Id; 2])> {
        let terminator = self.terminator(block);
        let (Op::Branch, &[condition, yes, no]) = (self[terminator].op, self.slots(terminator)) else { return None };
        Some((self.value_in(condition)?, [yes, no]))
    }

    /// A PHI's values, each with its block.
    pub fn entries(&self, phi: Id) -> impl ExactSizeIterator<Item = (Val<'a>, Id)> + Clone {
        let entry = |&[value, from]: &[Slot; 2]| (self.value_in(value).unwrap_or(Val::Const("undef")), from);
        self.slots(phi).as_chunks().0.iter().map(entry)
    }

    pub fn incoming(&self, phi: Id, from: Id) -> Val<'a> {
        let slot = self.wide.value(phi, self.slots(phi).as_chunks().0, from);
        slot.and_then(|slot| self.value_in(slot)).unwrap_or(Val::Const("undef"))
    }

    /// The instruction that makes `value`, if one does.
    pub fn instruction(&self, value: Val<'_>) -> Option<Id> {
        value.local().filter(|&id| !matches!(self[id].op, Op::Parameter | Op::Block))
    }

    /// The instruction that makes `value`, if it is in `block`.
    pub fn made_in(&self, value: Val<'_>, block: Id) -> Option<Id> {
        self.instruction(value).filter(|&id| self[id].block == block)
    }

    /// What ids call the branch that ends `block`.
    pub fn branch_name(&self, block: Id) -> &'a str {
        self.label(self.origin(self.terminator(block)))
    }

    pub fn label(&self, block: Id) -> &'a str {
        self.name(block).trim_matches('"')
    }

    /// An instruction in a sentence: "%x (udiv)".
    pub fn describe(&self, id: Id) -> String {
        let what = if self[id].op == Op::Call { &format!("call to {}", self.callee(id)) } else { self.word(id) };
        match self.name(id) {
            "" => format!("the {what}"),
            name => format!("%{name} ({what})"),
        }
    }
}
