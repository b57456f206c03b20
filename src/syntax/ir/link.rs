//! Turning names into uses, once every name is known.

use super::lex::{name_end, split_atom};
use super::node::{CONSTANT, NO_VALUE, Slot};
use super::slots::{is_structured, places};
use super::{Graph, Id, Op, Val};
use crate::text::Diagnostic;

/// Until a function is linked, this plus an offset in the text stands for a name that was not known yet.
pub const UNLINKED: Slot = CONSTANT;

impl<'a> Graph<'a> {
    pub(super) fn error(&self, id: Id, cause: impl Into<String>) -> Diagnostic {
        self.module.source.error(self[id].line, cause)
    }

    pub(super) fn linked(mut self) -> Result<Self, Diagnostic> {
        let ids = 0..self.len() as Id;
        for id in ids.clone() {
            if is_structured(self[id].op) {
                self.fill_structured(id)?;
            } else {
                self.fill_unknown(id)?;
            }
            self.each_use(id, |graph, used| graph.nodes[used as usize].users.expect_one_more());
        }
        for (at, &block) in self.layout.iter().enumerate() {
            let end = self.layout.get(at + 1).copied().unwrap_or(ids.end);
            self.nodes[block as usize].items = self.lists.add(block + 1..end);
        }
        self.lists.make_room(self.nodes.iter_mut().map(|node| &mut node.users));
        ids.for_each(|id| self.link(id));
        self.check_phis()?;
        let addresses = self.module.block_addresses(self.function).iter();
        self.addressed = addresses.filter_map(|span| self.called(self.module.source.slice(*span))).collect();
        Ok(self)
    }

    /// The node in `slot`, unless naming it there is no use of it.
    #[inline]
    pub(super) fn used_by(&self, user: Id, slot: Slot) -> Option<Id> {
        let op = self[user].op;
        let is_use = slot < CONSTANT && op != Op::Debug && !(op == Op::Phi && self[slot].op == Op::Block);
        if is_use { Some(slot) } else { None }
    }

    #[inline]
    pub(super) fn each_use(&mut self, user: Id, mut act: impl FnMut(&mut Self, Id)) {
        for at in 0..self.slots(user).len() {
            if let Some(used) = self.used_by(user, self.slots(user)[at]) {
                act(self, used);
            }
        }
    }

    #[inline]
    pub(super) fn link(&mut self, user: Id) {
        self.each_use(user, |graph, used| graph.lists.push(&mut graph.nodes[used as usize].users, user));
    }

    #[inline]
    fn fill_unknown(&mut self, id: Id) -> Result<(), Diagnostic> {
        for at in 0..self.slots(id).len() {
            if let Some(start) = self.slots(id)[at].checked_sub(UNLINKED) {
                let (slots, slot) = (self[id].items, self.resolve(id, start as usize)?);
                self.lists[slots][at] = slot;
            }
        }
        Ok(())
    }

    fn resolve(&self, id: Id, start: usize) -> Result<Slot, Diagnostic> {
        let (text, end) = (self.text(id), name_end(self.text(id).as_bytes(), start + 1));
        let (before, name, after) = (text[..start].trim_ascii_end(), &text[start + 1..end], &text[end..]);
        let stands_as_type = || {
            let next = split_atom(after).0;
            let leads = ["(", "{", " x", " to", "alloca", "load", "getelementptr", "inbounds", "nuw", "volatile"];
            leads.iter().any(|lead| before.ends_with(lead))
                || !["", ",", ")", "]", "to", "unwind"].contains(&next) && !next.starts_with(['(', '['])
        };
        match self.called(name) {
            Some(found) if self[found].op == Op::Block && !before.ends_with("label") => Ok(NO_VALUE),
            Some(_) if self.module.named_type(name).is_some() && stands_as_type() => Ok(NO_VALUE),
            Some(found) => Ok(found),
            None if self.module.named_type(name).is_some() || stands_as_type() => Ok(NO_VALUE),
            None if before.rsplit_once("blockaddress(").is_some_and(|(_, rest)| !rest.contains(')')) => Ok(NO_VALUE),
            // A type that a paste has left without its definition.
            None if before.ends_with(',') && self[id].op == Op::Call && name.contains('.') => Ok(NO_VALUE),
            None => Err(self.error(id, format!("%{name} is not defined in this function"))),
        }
    }

    /// The operands of a PHI or a `br`, constants included.
    fn fill_structured(&mut self, id: Id) -> Result<(), Diagnostic> {
        let (op, mut items) = (self[id].op, self.lists.add([]));
        let parts = places(op, self.text(id));
        match (op, parts.len()) {
            (Op::Jump, 1) | (Op::Branch, 3) => {}
            (Op::Phi, count) if count % 2 == 0 => {}
            _ => return Err(self.error(id, format!("this `{}` has the wrong operands", self.word(id)))),
        }
        for (at, &part) in parts.iter().enumerate() {
            let is_block = if op == Op::Phi { at % 2 == 1 } else { op == Op::Jump || at > 0 };
            let slot = match part.strip_prefix('%').map(|name| self.called(name)) {
                Some(None) => return Err(self.error(id, format!("{part} is not defined in this function"))),
                Some(Some(found)) if is_block == (self[found].op == Op::Block) => found,
                None if !is_block && !part.is_empty() => self.slot_for(Val::Const(part)),
                _ => {
                    return Err(self.error(id, format!("expected a {} here", if is_block { "label" } else { "value" })));
                }
            };
            self.lists.push(&mut items, slot);
        }
        self.nodes[id as usize].items = items;
        Ok(())
    }

    fn check_phis(&self) -> Result<(), Diagnostic> {
        let sorted = |blocks: &mut dyn Iterator<Item = Id>| {
            let mut blocks: smallvec::SmallVec<[Id; 8]> = blocks.collect();
            blocks.sort_unstable();
            blocks
        };
        for block in self.blocks() {
            let mut phis = self.body(block).filter(|&id| self[id].op == Op::Phi).enumerate().peekable();
            let expected = phis.peek().map(|_| (self.phis(block).count(), sorted(&mut self.predecessors(block))));
            for ((at, phi), (leading, predecessors)) in phis.zip(expected.iter().cycle()) {
                if at >= *leading || sorted(&mut self.entries(phi).map(|entry| entry.1)) != *predecessors {
                    let cause = "a PHI must stand at the top of its block, with one entry for each edge into it";
                    return Err(self.error(phi, cause));
                }
            }
        }
        match self.users(self.entry()).first() {
            Some(&jump) => Err(self.error(jump, "nothing may branch to the entry block")),
            None => Ok(()),
        }
    }
}
