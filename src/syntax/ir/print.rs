//! From a graph back to text.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::lex::{split_metadata, split_type};
use super::names::is_numbered;
use super::node::State;
use super::{Graph, Id, Op, Val};
use crate::model::{Edge, Listing, RowKind};
use crate::text::{Edit, Span, on_one_line};

/// The new numbers of those unnamed values whose number has changed.
type Numbers = FxHashMap<Id, String>;

impl<'a> Graph<'a> {
    fn in_order(&self) -> impl Iterator<Item = Id> {
        let shown = |id: &Id| self[*id].state != State::Hidden;
        self.blocks().flat_map(|block| std::iter::once(block).chain(self.code(block).iter().copied())).filter(shown)
    }

    fn new_name<'n>(&'n self, id: Id, numbers: &'n Numbers) -> &'n str {
        numbers.get(&id).map_or(self.name(id), String::as_str)
    }

    fn spell(&self, mut value: Val<'a>, numbers: &Numbers) -> String {
        while let Some(replacement) = value.local().and_then(|id| self.replacements.get(&id).copied()) {
            value = replacement;
        }
        match value {
            Val::Local(id) => format!("%{}", self.new_name(id, numbers)),
            Val::Const(text) => text.into(),
        }
    }

    fn is_as_read(&self, id: Id, numbers: &Numbers) -> bool {
        let stands = |id: Id| !numbers.contains_key(&id) && !self.replacements.contains_key(&id);
        self[id].state == State::AsRead && stands(id) && self.values(id).filter_map(Val::local).all(stands)
    }

    fn spell_node(&self, id: Id, numbers: &Numbers) -> Cow<'a, str> {
        let node = &self[id];
        if self.is_as_read(id, numbers) && self.is_in_input(id) {
            return self.input[node.span.range()].into();
        }
        let mut text = match (node.op, self.new_name(id, numbers)) {
            (Op::Block, name) => return format!("{name}:").into(),
            (_, "") => String::new(),
            (_, name) => format!("%{name} = "),
        };
        if node.op == Op::Phi {
            let (flags, kind, _) = split_type(self.text(id));
            let entry =
                |(value, from)| format!("[ {}, %{} ]", self.spell(value, numbers), self.new_name(from, numbers));
            text += &format!(
                "{flags}{kind} {}{}",
                self.entries(id).map(entry).collect::<Vec<_>>().join(", "),
                split_metadata(self.text(id)).1
            );
            return text.into();
        }
        (text + &self.respelt(id, |value| self.spell(value, numbers).into())).into()
    }

    fn is_in_input(&self, id: Id) -> bool {
        self[id].op != Op::Parameter && self[id].span != Span::default()
    }

    /// Where the input's text for the nodes before `id` ends, with the comment and the end of its last line.
    fn end_before(&self, id: Id) -> usize {
        let body = self.module.definitions[self.function].body.range();
        let Some(last) = (0..id).rfind(|&before| self.is_in_input(before)) else { return body.start };
        let end = self[last].span.end as usize;
        let rest = self.input[end..body.end].split_inclusive('\n').next().unwrap_or("");
        let shares_its_line = !matches!(rest.trim_ascii().bytes().next(), None | Some(b';'));
        if shares_its_line { end } else { end + rest.len() }
    }

    /// What the input has before and after a node, that belongs to no other.
    fn surroundings(&self, id: Id) -> Option<(&'a str, &'a str)> {
        if !self.is_in_input(id) {
            return None;
        }
        let span = self[id].span.range();
        Some((&self.input[self.end_before(id)..span.start], &self.input[span.end..self.end_before(id + 1)]))
    }

    /// An instruction on one line.
    pub fn line_of(&self, id: Id) -> Cow<'a, str> {
        on_one_line(self.spell_node(id, &Numbers::default()))
    }

    /// The edits that turn the input into this graph. Unnamed values are numbered anew, as LLVM demands.
    pub fn edits(&self) -> Vec<Edit> {
        let parameters = (0..self.len() as Id).take_while(|&id| self[id].op == Op::Parameter);
        let first = parameters
            .filter_map(|id| self.name(id).parse::<u64>().ok())
            .last()
            .map_or(0, |last| last.saturating_add(1));
        let unnamed = self.in_order().filter(|&id| is_numbered(self.name(id))).zip(first..=u64::MAX);
        let numbers: Numbers =
            unnamed.map(|(id, number)| (id, number.to_string())).filter(|(id, new)| new != self.name(*id)).collect();
        let (source, body) = (&self.module.source, self.module.definitions[self.function].body);
        let (newline, mut text) = (source.newline(), String::new());
        let before_model = self.surroundings(self.terminator(self.entry())).unwrap_or_default().0;
        let indent = before_model.rsplit('\n').next().filter(|indent| !indent.is_empty()).unwrap_or("  ");
        for id in self.in_order() {
            let (node, spelt) = (&self[id], self.spell_node(id, &numbers));
            let fresh_line = if text.ends_with('\n') { "" } else { newline };
            match (node.op, self.surroundings(id)) {
                (Op::Block, None) if id == self.entry() => {}
                (Op::Block, None) => text.extend([fresh_line, newline, &spelt, newline]),
                (Op::Block, Some((before, after))) => {
                    text.extend([before, &spelt, &self.label_comment(id, after, &numbers)])
                }
                (_, None) => text.extend([fresh_line, indent, &spelt, newline]),
                (_, Some((before, after))) if text.is_empty() && !before.contains('\n') => {
                    text.extend([newline, before, &spelt, after])
                }
                (_, Some((before, after))) => text.extend([before, &spelt, after]),
            }
            if node.op != Op::Block && !text.ends_with('\n') {
                text += newline;
            }
        }
        let mut edits = vec![Edit::replace(Span::new(body.start as usize, self.end_before(self.len() as Id)), text)];
        self.renumber_addresses(&numbers, &mut edits);
        edits
    }

    /// What follows a label, with its list of predecessors brought up to date.
    fn label_comment(&self, block: Id, after: &'a str, numbers: &Numbers) -> Cow<'a, str> {
        let Some((start, old)) = after.split_once("; preds = ") else { return after.into() };
        let now: Vec<_> = self.predecessors(block).map(|from| format!("%{}", self.new_name(from, numbers))).collect();
        let (mut was, mut is): (Vec<_>, Vec<_>) =
            (old.trim_end().split(", ").collect(), now.iter().map(String::as_str).collect());
        was.sort_unstable();
        is.sort_unstable();
        if was == is {
            after.into()
        } else {
            format!("{start}; preds = {}{}", now.join(", "), &old[old.trim_end().len()..]).into()
        }
    }

    /// `edits` holds the new body. A `blockaddress` in it, or outside any function, follows its block's number.
    fn renumber_addresses(&self, numbers: &Numbers, edits: &mut Vec<Edit>) {
        let (module, mut inside) = (self.module, FxHashMap::default());
        for &span in module.block_addresses(self.function) {
            let old = module.source.slice(span);
            let Some(new) = self.called(old).and_then(|block| numbers.get(&block)) else { continue };
            let after = module.functions.partition_point(|function| function.span.end <= span.start);
            if module.functions.get(after).is_none_or(|function| span.start < function.span.start) {
                edits.push(Edit::replace(span, new));
            }
            inside.insert(old, new);
        }
        if !inside.is_empty() {
            let renumbered = |address: &str| {
                let (operands, rest) = address.split_once(')')?;
                let (function, old) = operands.rsplit_once('%')?;
                Some(format!("{function}%{}){rest}", inside.get(old)?))
            };
            let mut parts: Vec<_> = edits[0].text.split("blockaddress(").map(String::from).collect();
            for address in &mut parts[1..] {
                if let Some(new) = renumbered(address) {
                    *address = new;
                }
            }
            edits[0].text = parts.join("blockaddress(");
        }
    }

    /// Values keep their numbers here, so that a diff shows only what has changed.
    pub fn listing(&self, edges: impl Fn(Id) -> Vec<Edge>) -> Listing {
        let mut listing = Listing::new(brief);
        for id in self.in_order() {
            let kind = match self[id].op {
                Op::Block => RowKind::Label,
                Op::Debug => continue,
                _ => RowKind::Instruction,
            };
            if kind == RowKind::Label {
                listing.open_block(self.label(id), edges(id));
            }
            listing.push(kind, id, Some(self[id].line), &self.line_of(id));
        }
        listing
    }
}

/// A line without the metadata and attributes that no rule here reads.
fn brief(line: &str) -> String {
    let (code, metadata) = split_metadata(line);
    let hints =
        super::lex::fields(metadata).filter(|field| field.starts_with("!prof") || field.starts_with("!unpredictable"));
    let code = code.replace(" noundef", "").replace("label %", "%").replace("getelementptr", "gep");
    hints.fold(code, |line, hint| format!("{line}, {}", hint.replace("!\"branch_weights\", ", "")))
}
