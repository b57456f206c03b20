//! From a changed function back to text.

use std::borrow::Cow;

use compact_str::ToCompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::function::{BlockId, Function, Instruction};
use crate::model::{Listing, RowKind};
use crate::syntax::mir::operands::{Mention, mentions, respell};
use crate::syntax::mir::{self, Body, Module};
use crate::text::{Edit, Lines, Span, on_one_line};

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
            let label = |block: BlockId| self.blocks[block].label;
            mir::list_block(&mut listing, position, block.header, block.line, &block.successors, label);
            for (&id, instruction) in block.code.iter().zip(self.code(position)) {
                let kind = if instruction.is_debug() { RowKind::Aside } else { RowKind::Instruction };
                listing.push(kind, id as u32, Some(instruction.line), &on_one_line(self.spell(instruction)));
            }
        }
        listing
    }

    /// `before` is this function as it was read from `body`.
    pub fn edits(&self, before: &Self, module: &Module, index: usize, body: &Body) -> Vec<Edit> {
        let (text, newline) = (module.source.text(), module.source.newline());
        let narrowed: FxHashSet<_> = self.registers.narrowed.iter().map(|register| register.as_str()).collect();
        let mut edits = self.field_edits(module, index, &narrowed);
        let whole = |span: Span| span.whole_lines(text);
        for (position, (block, read)) in self.blocks.iter().zip(&body.blocks).enumerate() {
            let header = whole(read.header);
            let end =
                body.blocks.get(position + 1).map_or(module.body_span(index).0.end, |next| whole(next.header).start);
            if !block.is_live {
                edits.push(Edit::delete(Span { start: header.start, end }));
                continue;
            }
            let indent = format!("{}  ", &text[header.start as usize..read.header.start as usize]);
            let top = header.end.min(end);
            let lists: Vec<_> = Lines::within(text, Span { start: top, end }, 1)
                .filter(|line| line.text.starts_with("successors:") || line.text.starts_with("liveins:"))
                .collect();
            let mut place = lists.last().map_or(top, |line| line.whole.end);
            if block.has_new_edges {
                let old_lists = lists.iter().filter(|line| line.text.starts_with("successors:"));
                edits.extend(old_lists.map(|line| Edit::delete(line.whole)));
                edits.push(Edit::insert(top, format!("{indent}{}{newline}", self.successor_list(position))));
            }
            // What is kept stays where it is; each run of new lines goes after the last kept one.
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
            place = spans.values().map(|span| span.start).min().unwrap_or(place);
            for &id in &block.code {
                match spans.get(&id) {
                    Some(span) if is_kept(id) => place = span.end,
                    _ => {
                        let fresh_line = if text[..place as usize].ends_with('\n') { "" } else { newline };
                        let line = self.spell(&self.instructions[id]);
                        edits.push(Edit::insert(place, format!("{fresh_line}{indent}{line}{newline}")));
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
