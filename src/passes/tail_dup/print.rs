//! From a changed function back to text.

use std::borrow::Cow;

use compact_str::ToCompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::function::{BlockId, Function, Instruction};
use crate::model::{Edge, Listing, RowKind};
use crate::syntax::mir::operands::{Mention, mentions, respell};
use crate::syntax::mir::{self, Body, Module};
use crate::text::{Edit, Lines, Span, on_one_line};

/// Keys of rows that are no instructions start here.
const BLOCK_KEYS: u32 = 1 << 31;

pub fn block_key(block: BlockId) -> u32 {
    BLOCK_KEYS + 2 * block as u32
}

/// A line of the `registers:` field: its register and its class.
pub fn declared_register(line: &str) -> Option<(&str, &str)> {
    let (register, rest) = line.strip_prefix("- { id: ")?.split_once(", class: ")?;
    Some((register, rest.split([',', ' ']).next()?))
}

impl Function<'_> {
    pub fn spell<'i>(&self, instruction: &'i Instruction<'_>) -> Cow<'i, str> {
        let is_stale = |register: &str, class: &str| {
            !class.is_empty() && self.registers.are_indexed() && self.registers.class(register) != class
        };
        let mut text = Cow::Borrowed(&*instruction.text);
        if instruction.span.is_none() || !self.registers.narrowed.is_empty() {
            let with_its_class = |at: &Mention<'_>| format!("{}:{}", at.value(), self.registers.class(at.register));
            text = respell(&text, |at| if is_stale(at.register, at.class) { Some(with_its_class(at)) } else { None })
                .into();
        }
        for (at, (value, from)) in instruction.inputs.iter().enumerate() {
            let comma = if at == 0 { "" } else { "," };
            text.to_mut().extend([comma, " ", &value.to_compact_string(), ", %", self.blocks[*from].label]);
        }
        text
    }

    fn successor_list(&self, block: BlockId) -> String {
        mir::successor_list(&self.blocks[block].successors, |to| self.blocks[to].label)
    }

    pub fn listing(&self) -> Listing {
        let mut listing = Listing::new(mir::brief);
        for (position, block) in self.blocks.iter().enumerate().filter(|(_, block)| block.is_live) {
            let edge = |(to, odds): &(BlockId, _)| Edge { to: self.blocks[*to].label.into(), probability: Some(*odds) };
            listing.open_block(block.label, block.successors.iter().map(edge).collect());
            listing.push(RowKind::Label, block_key(position), Some(block.line), block.header);
            if !block.successors.is_empty() {
                listing.push(RowKind::Aside, block_key(position) + 1, None, &self.successor_list(position));
            }
            for (&id, instruction) in block.code.iter().zip(self.code(position)) {
                let kind = if instruction.is_debug() { RowKind::Aside } else { RowKind::Instruction };
                listing.push(kind, id as u32, Some(instruction.line), &on_one_line(self.spell(instruction)));
            }
        }
        listing
    }

    /// `before` is this function as it was read from `body`.
    pub fn edits(&self, before: &Self, module: &Module, index: usize, body: &Body) -> Vec<Edit> {
        let (source, narrowed) = (
            &module.source,
            self.registers.narrowed.iter().map(|register| register.as_str()).collect::<FxHashSet<_>>(),
        );
        let (text, newline, mut edits) = (source.text(), source.newline(), self.field_edits(module, index, &narrowed));
        let line_start = |at: u32| text[..at as usize].rfind('\n').map_or(0, |at| at + 1);
        let line_end = |at: u32| text[at as usize..].find('\n').map_or(text.len(), |end| at as usize + end + 1);
        for (position, (block, read)) in self.blocks.iter().zip(&body.blocks).enumerate() {
            let start = line_start(read.header.start);
            if !block.is_live {
                let end = body
                    .blocks
                    .get(position + 1)
                    .map_or(module.body_span(index).0.end as usize, |next| line_start(next.header.start));
                edits.push(Edit::delete(Span::new(start, end)));
                continue;
            }
            let indent = format!("{}  ", &text[start..read.header.start as usize]);
            let end = body
                .blocks
                .get(position + 1)
                .map_or(module.body_span(index).0.end as usize, |next| line_start(next.header.start));
            let lines = Lines::within(text, Span::new(line_end(read.header.end).min(end), end), 1);
            let lists: Vec<_> = lines
                .filter(|line| line.text.starts_with("successors:") || line.text.starts_with("liveins:"))
                .collect();
            let top = line_end(read.header.end).min(end);
            let mut place = lists.last().map_or(top, |line| line.whole.end as usize);
            if block.has_new_edges {
                edits.extend(
                    lists.iter().filter(|line| line.text.starts_with('s')).map(|line| Edit::delete(line.whole)),
                );
                edits.push(Edit::replace(
                    Span::new(top, top),
                    format!("{indent}{}{newline}", self.successor_list(position)),
                ));
            }
            // What is kept stays where it is; each run of new lines goes after the last kept one.
            let whole = |span: Span| Span::new(line_start(span.start), line_end(span.end));
            let is_kept = |id: usize| {
                let now = &self.instructions[id];
                now.block.is_some()
                    && now.span.is_some()
                    && !mentions(&now.text).any(|at| narrowed.contains(at.register))
            };
            let spans: FxHashMap<_, _> = before.blocks[position]
                .code
                .iter()
                .filter_map(|&id| Some((id, whole(before.instructions[id].span?))))
                .collect();
            edits.extend(spans.iter().filter(|(id, _)| !is_kept(**id)).map(|(_, span)| Edit::delete(*span)));
            place = spans.values().map(|span| span.start as usize).min().unwrap_or(place);
            for &id in &block.code {
                match spans.get(&id) {
                    Some(span) if is_kept(id) => place = span.end as usize,
                    _ => {
                        let fresh_line = if text[..place].ends_with('\n') { "" } else { newline };
                        edits.push(Edit::replace(
                            Span::new(place, place),
                            format!("{fresh_line}{indent}{}{newline}", self.spell(&self.instructions[id])),
                        ));
                    }
                }
            }
        }
        edits
    }

    fn field_edits(&self, module: &Module, index: usize, narrowed: &FxHashSet<&str>) -> Vec<Edit> {
        let (text, mut edits, mut is_in_call_sites) = (module.source.text(), Vec::new(), false);
        for line in Lines::within(text, Span::of(text, module.fields(index)), 1) {
            // Call sites are listed by block and position, which no longer hold.
            is_in_call_sites = is_in_call_sites && !line.text.split(' ').next().is_some_and(|key| key.ends_with(':'))
                || line.text == "callSites:";
            if is_in_call_sites {
                edits.push(Edit::delete(line.whole));
            } else if let Some((register, class)) =
                declared_register(line.text).filter(|(register, _)| narrowed.contains(register))
            {
                edits.push(Edit::replace(Span::of(text, class), self.registers.class(register)));
            }
        }
        edits
    }
}
