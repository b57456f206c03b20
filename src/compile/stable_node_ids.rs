//! Making tags readable in the dump of one function, which names its locations without defining them.
//!
//! LLVM numbers the nodes that named metadata lists before any others, and in their order. So tags that are
//! listed there keep their numbers in every dump. The inliner would make new nodes of them, but it leaves
//! locations alone when the call has none. A compiler that prints locations in comments can keep those of calls, and
//! so tell the copies of a branch apart. It needs the numbers only for annotations.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::annotations::{annotated_location, reference_in};
use crate::model::{BranchId, Places, Symbol};
use crate::syntax::debug_info::{Nodes, attached_location, field, node_number, number};
use crate::syntax::ir::outline::{Outline, instructions, references};
use crate::text::{Edit, Span, apply_edits};

/// Each traced function points by this at the node that is listed just before the tags.
const ANCHOR: &str = "!branchwise.anchor ";

pub struct StableNodeIds {
    pub ir: String,
    /// The branch of each listed node, in order. A call that a branch was inlined through may have none.
    branches: Vec<Option<BranchId>>,
}

/// The nodes to list, in an order in which LLVM gives each the next number.
#[derive(Default)]
struct Pins<'a> {
    /// They come before the anchor, with all that they refer to.
    scopes: BTreeSet<&'a str>,
    nodes: Vec<&'a str>,
    branches: Vec<Option<BranchId>>,
    positions: FxHashMap<&'a str, usize>,
}

impl<'a> Pins<'a> {
    /// LLVM numbers a node once, where it first meets it. So the calls that a location refers to go in before it.
    fn add(&mut self, outline: &Outline<'a>, reference: &'a str, branch: BranchId) {
        let link = |reference: &str, name: &str| references(field(outline.node(reference)?, name)?).next();
        let mut new = Vec::new();
        let mut next = Some(reference);
        while let Some(node) = next.filter(|node| !self.positions.contains_key(node) && !new.contains(node)) {
            self.scopes.extend(link(node, "scope"));
            new.push(node);
            next = link(node, "inlinedAt");
        }
        for node in new.into_iter().rev() {
            self.positions.insert(node, self.nodes.len());
            self.nodes.push(node);
            self.branches.push(None);
        }
        self.branches[self.positions[reference]].get_or_insert(branch);
    }
}

impl StableNodeIds {
    pub fn new(tagged_ir: &str, places: &Places, traced: &BTreeSet<Symbol>, keeps_calls: bool) -> Self {
        let outline = Outline::new(tagged_ir);
        let anchor = outline.next_node_number();
        let mut edits = Vec::new();
        let mut pins = Pins::default();
        // LLVM makes one node of those that are spelt alike.
        let mut first_spelt_so = FxHashMap::default();
        for function in outline.functions() {
            let is_traced = traced.contains(function.symbol().as_str());
            if let Some(subprogram) = attached_location(function.head()) {
                let attachment = match (is_traced, keeps_calls) {
                    (true, true) => format!(" !dbg {subprogram} {ANCHOR}!{anchor}"),
                    (true, false) => format!(" {ANCHOR}!{anchor}"),
                    (false, _) => String::new(),
                };
                edits.push(Edit::replace(attachment_span(tagged_ir, subprogram), attachment));
            }
            for instruction in instructions(function.body()) {
                let born = annotated_location(&outline, instruction).and_then(|place| places.branch_at(&place));
                if let Some((reference, branch)) = reference_in(instruction).zip(born)
                    && is_traced
                {
                    pins.add(&outline, reference, branch);
                }
                let Some(reference) = attached_location(instruction) else { continue };
                let may_be_inlined = (instruction.contains("call ") || instruction.contains("invoke "))
                    && !instruction.contains("@llvm.");
                if is_traced && may_be_inlined && keeps_calls {
                    continue;
                }
                let node = if is_traced && !may_be_inlined { outline.node(reference) } else { None };
                let branch = node.and_then(|node| places.branch_at(&outline.location(node)?));
                let (Some(node), Some(branch)) = (node, branch) else {
                    edits.push(Edit::delete(attachment_span(tagged_ir, reference)));
                    continue;
                };
                let links =
                    ["scope", "inlinedAt"].map(|name| field(node, name).and_then(|link| references(link).next()));
                let spelling = (number(node, "line"), number(node, "column"), links);
                let first = *first_spelt_so.entry(spelling).or_insert_with(|| {
                    pins.add(&outline, reference, branch);
                    reference
                });
                edits.push(Edit::replace(Span::of(tagged_ir, reference), first));
            }
        }
        let anchor = format!("!{anchor}");
        let Pins { scopes, nodes, branches, .. } = pins;
        let order: Vec<_> = scopes.into_iter().chain([anchor.as_str()]).chain(nodes).collect();
        let mut ir = apply_edits(tagged_ir, Span::new(0, tagged_ir.len()), edits);
        ir += &format!("\n!branchwise.pins = !{{{}}}\n{anchor} = distinct !{{}}\n", order.join(", "));
        Self { ir, branches }
    }

    /// The number that a dump gives the anchor, from a function's first line.
    pub fn anchor_in(head: &str) -> Option<u32> {
        node_number(head.split_once(ANCHOR)?.1)
    }

    pub fn branch_of(&self, instruction: &str, anchor: u32) -> Option<BranchId> {
        let listed = |reference: &str| *self.branches.get(node_number(reference)?.checked_sub(anchor + 1)? as usize)?;
        reference_in(instruction).and_then(listed).or_else(|| listed(attached_location(instruction)?))
    }
}

/// From `!dbg`, or from the comma before it, to the end of `reference`. Handwritten IR may space them in any way.
fn attachment_span(text: &str, reference: &str) -> Span {
    let span = Span::of(text, reference).range();
    let before = &text[..span.start - "!dbg ".len()];
    let before = before.trim_end().strip_suffix(',').unwrap_or(before);
    Span::new(before.len(), span.end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_location_is_taken_off_however_it_is_spaced() {
        for comma in [", ", ",", " ,  "] {
            let ir = format!("define void @f() {{\n  ret void{comma}!dbg !0\n}}\n!0 = !DILocation(line: 1)\n");
            let stable = StableNodeIds::new(&ir, &Places::default(), &BTreeSet::new(), false);
            assert_eq!(stable.ir.lines().nth(1).map(str::trim), Some("ret void"));
        }
    }
}
