//! Changing a graph, with its uses kept in step.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::lex::{has_metadata, offset, split_metadata};
use super::lists::{List, Lists};
use super::names::is_numbered;
use super::node::{ELSEWHERE, NO_VALUE, NOWHERE, Node, Slot, State};
use super::slots::{HOLE, places};
use super::{Graph, Id, Op, Val, wide};

type Ids = SmallVec<[Id; 16]>;

impl<'a> Graph<'a> {
    fn node(&mut self, id: Id) -> &mut Node {
        self.version += 1;
        &mut self.nodes[id as usize]
    }

    /// Changes a block's instructions, or an instruction's slots.
    fn change_items(&mut self, id: Id, change: impl FnOnce(&mut Lists, &mut List)) {
        self.version += 1;
        self.wide.forget(id);
        change(&mut self.lists, &mut self.nodes[id as usize].items);
    }

    fn mark_changed(&mut self, id: Id) {
        self.node(id).state = self[id].state.max(State::Changed);
    }

    fn add_use(&mut self, user: Id, slot: Slot) {
        if let Some(used) = self.used_by(user, slot) {
            self.lists.push(&mut self.nodes[used as usize].users, user);
        }
    }

    fn drop_use(&mut self, user: Id, slot: Slot) {
        let Some(used) = self.used_by(user, slot) else { return };
        if let Some(at) = wide::last_position(self.users(used), user) {
            self.lists.remove(&mut self.nodes[used as usize].users, at);
        }
    }

    fn unlink(&mut self, id: Id) {
        self.each_use(id, |graph, used| graph.drop_use(id, used));
        self.change_items(id, |lists, slots| lists.truncate(slots, 0));
    }

    fn keep(&mut self, text: &str) -> &'a str {
        let kept = self.kept.get(text).copied().unwrap_or_else(|| self.arena.alloc_str(text));
        self.kept.insert(kept);
        kept
    }

    /// `stem`, with a number after it if it is taken.
    fn fresh_name(&self, stem: &str) -> &'a str {
        let stem = stem.replace('"', "");
        let plain = stem.bytes().all(super::lex::is_name_byte) && !stem.starts_with(|c: char| c.is_ascii_digit());
        let spelt = |suffix: &str| if plain { format!("{stem}{suffix}") } else { format!("\"{stem}{suffix}\"") };
        // Counting on from the number of nodes keeps the search short.
        let numbers = (1..4).chain(self.nodes.len()..).map(|number| number.to_string());
        let mut names = std::iter::once(String::new()).chain(numbers).map(|suffix| spelt(&suffix));
        self.arena.alloc_str(&names.find(|name| self.called(name).is_none()).unwrap_or_default())
    }

    /// A name for something made from `id`.
    pub fn derived_name(&self, id: Option<Id>, suffix: &str) -> String {
        format!("{}{suffix}", id.map(|id| self.name(id)).filter(|name| !is_numbered(name)).unwrap_or(""))
    }

    fn push(&mut self, op: Op, block: Id, line: u32, stem: &str) -> Id {
        let id = self.nodes.len() as Id;
        let name = if stem.is_empty() { None } else { Some(self.fresh_name(stem)) };
        self.nodes.push(Node { state: State::Changed, ..Node::new(op, block, line) });
        if let Some(name) = name {
            self.set_name(id, name);
            self.register(id, name);
        }
        id
    }

    /// Gives an instruction other text, in which each `%?` stands for the next of `values`.
    pub fn rewrite(&mut self, id: Id, text: &str, values: &[Val<'a>]) {
        self.unlink(id);
        let (text, mut values) = (self.keep(text), values.iter());
        self.node(id).op = Op::of(text.split(' ').next().unwrap_or(""), text);
        self.set_text(id, text);
        for place in places(self[id].op, text) {
            let value = if place == HOLE { values.next() } else { None };
            let slot = value.map_or(NO_VALUE, |&value| self.slot_for(value));
            self.change_items(id, |lists, slots| lists.push(slots, slot));
        }
        self.mark_changed(id);
        self.link(id);
    }

    /// A new instruction just before the terminator of `block`. An empty `stem` gives it no result.
    pub fn append(&mut self, block: Id, stem: &str, text: &str, values: &[Val<'a>]) -> Val<'a> {
        let id = self.push(Op::Other, block, self[self.terminator(block)].line, stem);
        self.place(id, block);
        self.rewrite(id, text, values);
        Val::Local(id)
    }

    fn place(&mut self, id: Id, block: Id) {
        self.change_items(block, |lists, code| lists.insert(code, code.len().saturating_sub(1), id));
        self.node(id).block = block;
    }

    /// A new block before `next`, or after it if that is the entry. It holds only this terminator.
    pub fn add_block(&mut self, stem: &str, next: Id, terminator: &str, values: &[Val<'a>]) -> Id {
        let block = self.push(Op::Block, self.nodes.len() as Id, self[next].line, stem);
        match next == self.entry() {
            true => self.layout.insert(1, block),
            false => self.inserted.entry(next).or_default().push(block),
        }
        self.append(block, "", terminator, values);
        block
    }

    pub fn add_phi(&mut self, block: Id, stem: &str, kind: &str, entries: &[(Val<'a>, Id)]) -> Id {
        let (id, text) = (self.push(Op::Phi, block, self[block].line, stem), self.keep(&format!("phi {kind} ")));
        self.set_text(id, text);
        self.change_items(block, |lists, code| lists.insert(code, 0, id));
        entries.iter().for_each(|&(value, from)| self.add_entry(id, value, from));
        id
    }

    /// A copy of `id` just before the terminator of `block`, with `map` applied to its values.
    pub fn copy_to(&mut self, id: Id, block: Id, map: impl Fn(Val<'a>) -> Val<'a>) -> Id {
        let stem = if self.name(id).is_empty() { String::new() } else { self.derived_name(Some(id), ".copy") };
        let copy = self.push(self[id].op, block, self[id].line, &stem);
        self.set_text(copy, self.text(id));
        if self[id].state == State::Hidden {
            self.hide(copy);
        }
        for slot in Ids::from(self.slots(id)) {
            let slot = self.value_in(slot).map_or(NO_VALUE, |value| self.slot_for(map(value)));
            self.change_items(copy, |lists, slots| lists.push(slots, slot));
        }
        self.place(copy, block);
        self.link(copy);
        copy
    }

    fn take_out(&mut self, id: Id) {
        let block = self[id].block;
        if let Some(at) = wide::last_position(self.code(block), id) {
            self.change_items(block, |lists, code| lists.remove(code, at));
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
        self.change_items(block, |lists, code| lists.insert(code, at, phi));
        self.node(phi).block = block;
    }

    /// Moves all of `block` but its terminator to the end of `head`, and drops its debug records.
    pub fn move_body(&mut self, block: Id, head: Id) -> Vec<Id> {
        self.delete_debug_records(block);
        let (body, terminator) = (self.body(block).collect::<Vec<_>>(), self.terminator(block));
        self.change_items(block, |lists, code| {
            lists.truncate(code, 0);
            lists.push(code, terminator);
        });
        body.iter().for_each(|&id| self.place(id, head));
        body
    }

    /// An instruction's text without its values and metadata, for comparing it with another.
    pub fn pattern(&self, id: Id) -> String {
        split_metadata(&self.with_holes(id)).0.into()
    }

    fn with_holes(&self, id: Id) -> String {
        self.respelt(id, |_| HOLE.into())
    }

    /// An instruction's text, with each of its values as `spell` has it.
    pub(super) fn respelt(&self, id: Id, spell: impl Fn(Val<'a>) -> Cow<'a, str>) -> String {
        let (text, mut copied) = (self.text(id), 0);
        let mut result = String::with_capacity(text.len());
        for (place, &slot) in places(self[id].op, text).into_iter().zip(self.slots(id)) {
            if let Some(value) = self.value_in(slot) {
                result.extend([&text[copied..offset(text, place)], &spell(value)]);
                copied = offset(text, place) + place.len();
            }
        }
        result + &text[copied..]
    }

    /// Makes one terminator a copy of another, whose branch it is from now on.
    pub fn take_over_ending(&mut self, id: Id, model: Id) {
        self.rewrite(id, &self.with_holes(model), &self.values(model).collect::<Vec<_>>());
        self.origins.insert(id, self.origin(model));
        self.node(id).line = self[model].line;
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
        if !has_metadata(self.text(id)) {
            return;
        }
        let kept = self.attachments(id, kinds);
        self.edit_text(id, |text| format!("{}{kept}", split_metadata(&text).0));
    }

    /// Makes `user` name `new` wherever it names `old`.
    pub fn replace_in(&mut self, user: Id, old: Id, new: Val<'a>) {
        for at in 0..self.slots(user).len() {
            if self.slots(user)[at] == old {
                self.set_slot(user, at, new);
            }
        }
    }

    fn set_slot(&mut self, user: Id, at: usize, new: Val<'a>) {
        let (old, new) = (self.slots(user)[at], self.slot_for(new));
        self.change_items(user, |lists, slots| lists[*slots][at] = new);
        self.mark_changed(user);
        self.drop_use(user, old);
        self.add_use(user, new);
    }

    /// Gives all the uses of an instruction to `replacement`, and deletes it.
    pub fn replace(&mut self, id: Id, replacement: Val<'a>) {
        let replacement = if replacement == Val::Local(id) { Val::Const("undef") } else { replacement };
        let users = Ids::from(self.users(id));
        self.lists.truncate(&mut self.nodes[id as usize].users, 0);
        users.into_iter().for_each(|user| self.replace_in(user, id, replacement));
        if !self.name(id).is_empty() {
            self.replacements.insert(id, replacement);
        }
        if self.is_live(id) {
            self.unlink(id);
            self.take_out(id);
            self.node(id).block = NOWHERE;
            if self[id].text_start == ELSEWHERE && self.name(id).is_empty() {
                self.other_texts.remove(&id);
            }
        }
    }

    pub fn delete(&mut self, id: Id) {
        self.replace(id, Val::Const("undef"));
    }

    /// Deletes a block with all that is in it. The PHIs of its successors are the caller's to mend.
    pub fn delete_block(&mut self, block: Id) {
        while let Some(&last) = self.code(block).last() {
            self.delete(last);
        }
        self.node(block).block = NOWHERE;
    }

    fn delete_debug_records(&mut self, block: Id) {
        let records: Vec<_> = self.code(block).iter().copied().filter(|&id| self[id].op == Op::Debug).collect();
        records.into_iter().rev().for_each(|id| self.delete(id));
    }

    /// Puts the code of `block`, which has no PHIs, in place of the jump that ends `into`.
    pub fn absorb(&mut self, into: Id, block: Id) {
        for next in self.successors(block).collect::<Vec<_>>() {
            for phi in self.phis(next).collect::<Vec<_>>() {
                self.replace_in(phi, block, Val::Local(into));
            }
        }
        self.delete(self.terminator(into));
        let moved = Ids::from(self.code(block));
        self.change_items(block, |lists, code| lists.truncate(code, 0));
        for id in moved {
            self.node(id).block = into;
            self.change_items(into, |lists, code| lists.push(code, id));
        }
        self.node(block).block = NOWHERE;
    }

    pub fn add_entry(&mut self, phi: Id, value: Val<'a>, from: Id) {
        let slot = self.slot_for(value);
        self.change_items(phi, |lists, slots| [slot, from].into_iter().for_each(|slot| lists.push(slots, slot)));
        self.mark_changed(phi);
        self.add_use(phi, slot);
    }

    /// Gives each PHI of `block` an entry for `new` like the one that it has for `model`.
    pub fn copy_entries(&mut self, block: Id, model: Id, new: Id) {
        for phi in self.phis(block).collect::<Vec<_>>() {
            self.add_entry(phi, self.incoming(phi, model), new);
        }
    }

    /// Removes one entry for `from`.
    pub fn remove_entry(&mut self, phi: Id, from: Id) {
        let Some(at) = wide::position(self.slots(phi).as_chunks::<2>().0, |entry| entry[1] == from) else { return };
        self.drop_use(phi, self.slots(phi)[2 * at]);
        self.change_items(phi, |lists, slots| (0..2).for_each(|_| lists.remove(slots, 2 * at)));
        self.mark_changed(phi);
    }

    pub fn set_incoming(&mut self, phi: Id, from: Id, value: Val<'a>) {
        let places: Vec<_> =
            self.entries(phi).enumerate().filter(|(_, entry)| entry.1 == from).map(|(at, _)| at).collect();
        places.into_iter().for_each(|at| self.set_slot(phi, 2 * at, value));
    }

    /// Ends `block` with a plain jump. The PHIs of its old successors are the caller's to mend.
    pub fn set_jump(&mut self, block: Id, target: Id) {
        let terminator = self.terminator(block);
        let kept = self.attachments(terminator, &["dbg", "llvm.loop"]);
        self.rewrite(terminator, &format!("br label %?{kept}"), &[Val::Local(target)]);
    }

    pub fn set_branch(&mut self, block: Id, condition: Val<'a>, [yes, no]: [Id; 2], attachments: &str) {
        let text = format!("br i1 %?, label %?, label %?{attachments}");
        self.rewrite(self.terminator(block), &text, &[condition, Val::Local(yes), Val::Local(no)]);
    }

    /// Counts an instruction as there, but leaves it out of the output.
    pub fn hide(&mut self, id: Id) {
        self.node(id).state = State::Hidden;
    }
}
