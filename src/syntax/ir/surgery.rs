//! Changing a graph, with its uses kept in step.

use super::graph::{NOWHERE, Node, Slot};
use super::lex::split_metadata;
use super::parse::is_numbered;
use super::{Graph, Id, Op, Val};

/// Stands for the next value in the text of a new instruction.
const HOLE: &str = "%?";

impl<'a> Graph<'a> {
    fn node(&mut self, id: Id) -> &mut Node<'a> {
        self.version += 1;
        &mut self.nodes[id as usize]
    }

    fn counts_as_use(&self, user: Id, value: Val<'_>) -> Option<Id> {
        let op = self[user].op;
        value.local().filter(|&used| op != Op::Debug && !(op == Op::Phi && self[used].op == Op::Block))
    }

    fn add_use(&mut self, user: Id, value: Val<'_>) {
        if let Some(used) = self.counts_as_use(user, value) {
            self.node(used).users.push(user);
        }
    }

    fn drop_use(&mut self, user: Id, value: Val<'_>) {
        let Some(used) = self.counts_as_use(user, value) else { return };
        if let Some(at) = self[used].users.iter().rposition(|&other| other == user) {
            self.node(used).users.remove(at);
        }
    }

    pub(super) fn link(&mut self, id: Id) {
        (0..self[id].slots.len()).for_each(|at| self.add_use(id, self[id].slots[at].value));
    }

    fn unlink(&mut self, id: Id) {
        std::mem::take(&mut self.node(id).slots).into_iter().for_each(|slot| self.drop_use(id, slot.value));
    }

    fn keep(&self, text: &str) -> &'a str {
        self.arena.alloc_str(text)
    }

    /// `stem`, with a number after it if it is taken.
    fn fresh_name(&mut self, stem: &str, id: Id) -> &'a str {
        let stem = stem.replace('"', "");
        let plain = stem.bytes().all(super::lex::is_name_byte) && !stem.starts_with(|c: char| c.is_ascii_digit());
        let spelt = |suffix: &str| if plain { format!("{stem}{suffix}") } else { format!("\"{stem}{suffix}\"") };
        // Counting on from the number of nodes keeps the search short.
        let numbers = (1..4).chain(self.nodes.len()..).map(|number| number.to_string());
        let mut names = std::iter::once(String::new()).chain(numbers).map(|suffix| spelt(&suffix));
        let name = self.keep(&names.find(|name| !self.names.contains_key(name.as_str())).unwrap_or_default());
        self.names.insert(name, id);
        name
    }

    /// A name for something made from `id`.
    pub fn derived_name(&self, id: Option<Id>, suffix: &str) -> String {
        format!("{}{suffix}", id.map(|id| self[id].name).filter(|name| !is_numbered(name)).unwrap_or(""))
    }

    fn push(&mut self, node: Node<'a>, stem: &str) -> Id {
        let id = self.nodes.len() as Id;
        let name = if stem.is_empty() { "" } else { self.fresh_name(stem, id) };
        self.nodes.push(Node { name, is_changed: true, ..node });
        id
    }

    /// Gives an instruction other text, in which each `%?` stands for the next of `values`.
    pub fn rewrite(&mut self, id: Id, text: &str, values: &[Val<'a>]) {
        self.unlink(id);
        let text = self.keep(text);
        let slot = |((at, _), value): ((usize, _), &Val<'a>)| Slot {
            start: at as u32,
            end: (at + HOLE.len()) as u32,
            value: *value,
        };
        let node = self.node(id);
        node.slots = text.match_indices(HOLE).zip(values).map(slot).collect();
        (node.op, node.text, node.is_changed) = (Op::of(text.split(' ').next().unwrap_or(""), text), text, true);
        self.link(id);
    }

    /// A new instruction just before the terminator of `block`. An empty `stem` gives it no result.
    pub fn append(&mut self, block: Id, stem: &str, text: &str, values: &[Val<'a>]) -> Val<'a> {
        let id = self.push(Node::new(Op::Other, "", "", block, self[self.terminator(block)].line), stem);
        self.place(id, block);
        self.rewrite(id, text, values);
        Val::Local(id)
    }

    fn place(&mut self, id: Id, block: Id) {
        let code = &mut self.node(block).code;
        code.insert(code.len().saturating_sub(1), id);
        self.node(id).block = block;
    }

    /// A new block before `next`, that holds only this terminator.
    pub fn add_block(&mut self, stem: &str, next: Id, terminator: &str, values: &[Val<'a>]) -> Id {
        let block = self.push(Node::new(Op::Block, "", "", self.nodes.len() as Id, self[next].line), stem);
        let at = self.layout.iter().position(|&other| other == next).unwrap_or(0).max(1);
        self.layout.insert(at, block);
        self.append(block, "", terminator, values);
        block
    }

    pub fn add_phi(&mut self, block: Id, stem: &str, kind: &str, entries: &[(Val<'a>, Id)]) -> Id {
        let id = self.push(Node::new(Op::Phi, "", self.keep(&format!("phi {kind} ")), block, self[block].line), stem);
        self.node(block).code.insert(0, id);
        entries.iter().for_each(|&(value, from)| self.add_entry(id, value, from));
        id
    }

    /// A copy of `id` just before the terminator of `block`, with `map` applied to its values.
    pub fn copy_to(&mut self, id: Id, block: Id, map: impl Fn(Val<'a>) -> Val<'a>) -> Id {
        let mut copy = Node { users: Default::default(), whole: "", own: (0, 0), ..self[id].clone() };
        copy.slots.iter_mut().for_each(|slot| slot.value = map(slot.value));
        let stem = if copy.name.is_empty() { String::new() } else { self.derived_name(Some(id), ".copy") };
        let copy = self.push(copy, &stem);
        self.place(copy, block);
        self.link(copy);
        copy
    }

    fn take_out(&mut self, id: Id) {
        let block = self[id].block;
        if let Some(at) = self[block].code.iter().rposition(|&other| other == id) {
            self.node(block).code.remove(at);
        }
    }

    /// Moves an instruction to just before the terminator of `block`.
    pub fn move_to(&mut self, id: Id, block: Id) {
        self.take_out(id);
        self.place(id, block);
    }

    pub fn move_phi_to(&mut self, phi: Id, block: Id) {
        self.take_out(phi);
        let at = self.phis(block).count();
        self.node(block).code.insert(at, phi);
        self.node(phi).block = block;
    }

    /// Moves all of `block` but its terminator to the end of `head`, and drops its debug records.
    pub fn move_body(&mut self, block: Id, head: Id) -> Vec<Id> {
        self.delete_debug_records(block);
        let code = &mut self.node(block).code;
        let body: Vec<_> = code.drain(..code.len() - 1).collect();
        body.iter().for_each(|&id| self.place(id, head));
        body
    }

    /// An instruction's text without its values and metadata, for comparing it with another.
    pub fn pattern(&self, id: Id) -> String {
        split_metadata(&self.with_holes(id)).0.into()
    }

    fn with_holes(&self, id: Id) -> String {
        let (node, mut copied) = (&self[id], 0);
        let mut text = String::new();
        for slot in &node.slots {
            text.extend([&node.text[copied..slot.start as usize], HOLE]);
            copied = slot.end as usize;
        }
        text + &node.text[copied..]
    }

    /// Makes one terminator a copy of another, whose branch it is from now on.
    pub fn take_over_ending(&mut self, id: Id, model: Id) {
        self.rewrite(id, &self.with_holes(model), &self.values(model).collect::<Vec<_>>());
        (self.node(id).origin, self.node(id).line) = (self[model].origin, self[model].line);
    }

    /// Keeps every rule from taking the branch that ends `block` for one.
    pub fn treat_as_switch(&mut self, block: Id) {
        self.node(self.terminator(block)).op = Op::Switch;
    }

    /// Changes an instruction's text, and keeps its values. `edit` must leave their holes alone.
    pub fn edit_text(&mut self, id: Id, edit: impl FnOnce(String) -> String) {
        let text = self.with_holes(id);
        let edited = edit(text.clone());
        if edited != text {
            self.rewrite(id, &edited, &self.values(id).collect::<Vec<_>>());
        }
    }

    /// Drops every attachment but those of these kinds.
    pub fn keep_attachments(&mut self, id: Id, kinds: &[&str]) {
        let kept = self[id].attachments(kinds);
        self.edit_text(id, |text| format!("{}{kept}", split_metadata(&text).0));
    }

    /// Makes `user` name `new` wherever it names `old`.
    pub fn replace_in(&mut self, user: Id, old: Id, new: Val<'a>) {
        for at in 0..self[user].slots.len() {
            if self[user].slots[at].value == Val::Local(old) {
                self.set_slot(user, at, new);
            }
        }
    }

    fn set_slot(&mut self, user: Id, at: usize, new: Val<'a>) {
        let old = std::mem::replace(&mut self.node(user).slots[at].value, new);
        self.node(user).is_changed = true;
        self.drop_use(user, old);
        self.add_use(user, new);
    }

    /// Gives all the uses of an instruction to `heir`, and deletes it.
    pub fn replace(&mut self, id: Id, heir: Val<'a>) {
        let heir = if heir == Val::Local(id) { Val::Const("undef") } else { heir };
        for user in std::mem::take(&mut self.node(id).users) {
            self.replace_in(user, id, heir);
        }
        self.node(id).heir = Some(heir);
        if self.is_live(id) {
            self.unlink(id);
            self.take_out(id);
            self.node(id).block = NOWHERE;
        }
    }

    pub fn delete(&mut self, id: Id) {
        self.replace(id, Val::Const("undef"));
    }

    /// Deletes a block with all that is in it. The PHIs of its successors are the caller's to mend.
    pub fn delete_block(&mut self, block: Id) {
        while let Some(&last) = self[block].code.last() {
            self.delete(last);
        }
        self.node(block).block = NOWHERE;
    }

    fn delete_debug_records(&mut self, block: Id) {
        let records: Vec<_> = self[block].code.iter().copied().filter(|&id| self[id].op == Op::Debug).collect();
        records.into_iter().rev().for_each(|id| self.delete(id));
    }

    /// Puts the code of `block`, which has no PHIs, in place of the jump that ends `into`.
    pub fn absorb(&mut self, into: Id, block: Id) {
        for next in self.successors(block).collect::<Vec<_>>() {
            self.phis(next)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|phi| self.replace_in(phi, block, Val::Local(into)));
        }
        self.delete(self.terminator(into));
        let code = std::mem::take(&mut self.node(block).code);
        code.iter().for_each(|&id| self.node(id).block = into);
        self.node(into).code.extend(code);
        self.node(block).block = NOWHERE;
    }

    pub fn add_entry(&mut self, phi: Id, value: Val<'a>, from: Id) {
        let node = self.node(phi);
        node.slots.extend([value, Val::Local(from)].map(|value| Slot { start: 0, end: 0, value }));
        node.is_changed = true;
        self.add_use(phi, value);
    }

    /// Removes one entry for `from`.
    pub fn remove_entry(&mut self, phi: Id, from: Id) {
        let Some(at) = self.entries(phi).position(|entry| entry.1 == from) else { return };
        self.drop_use(phi, self[phi].slots[2 * at].value);
        self.node(phi).slots.drain(2 * at..2 * at + 2);
        self.node(phi).is_changed = true;
    }

    pub fn set_incoming(&mut self, phi: Id, from: Id, value: Val<'a>) {
        let places: Vec<_> =
            self.entries(phi).enumerate().filter(|(_, entry)| entry.1 == from).map(|(at, _)| at).collect();
        places.into_iter().for_each(|at| self.set_slot(phi, 2 * at, value));
    }

    /// Ends `block` with a plain jump. The PHIs of its old successors are the caller's to mend.
    pub fn set_jump(&mut self, block: Id, target: Id) {
        let terminator = self.terminator(block);
        let kept = self[terminator].attachments(&["dbg", "llvm.loop"]);
        self.rewrite(terminator, &format!("br label %?{kept}"), &[Val::Local(target)]);
    }

    pub fn set_branch(&mut self, block: Id, condition: Val<'a>, [yes, no]: [Id; 2], attachments: &str) {
        let text = format!("br i1 %?, label %?, label %?{attachments}");
        self.rewrite(self.terminator(block), &text, &[condition, Val::Local(yes), Val::Local(no)]);
    }

    /// Counts an instruction as there, but leaves it out of the output.
    pub fn hide(&mut self, id: Id) {
        self.node(id).heir = Some(Val::Const(""));
    }
}
