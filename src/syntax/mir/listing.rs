//! A machine function as rows to show. A row's key is its line.

use super::{Body, Edges, successor_list};
use crate::model::{Edge, Listing, RowKind};
use crate::text::Source;

/// The key of a block's label in a function that a pass has changed, where an instruction's key is its id.
pub fn block_key(block: usize) -> u32 {
    (1 << 31) + 2 * block as u32
}

/// Adds the label and the successors of a block of such a function. `label` names a block.
pub fn list_block<'l>(
    listing: &mut Listing,
    block: usize,
    header: &str,
    line: u32,
    edges: &Edges,
    label: impl Fn(usize) -> &'l str,
) {
    let edge = |&(to, odds): &(usize, _)| Edge { to: label(to).into(), probability: Some(odds) };
    listing.open_block(label(block), edges.iter().map(edge).collect());
    listing.push(RowKind::Label, block_key(block), Some(line), header);
    if !edges.is_empty() {
        listing.push(RowKind::Aside, block_key(block) + 1, None, &successor_list(edges, label));
    }
}

/// `edges` gives each block's edges by its position.
pub fn listing(source: &Source, body: &Body, brief: fn(&str) -> String, edges: impl Fn(usize) -> Edges) -> Listing {
    let mut listing = Listing::new(brief);
    for (position, block) in body.blocks.iter().enumerate() {
        let edge =
            |(to, odds): (usize, _)| Edge { to: source.slice(body.blocks[to].label).into(), probability: Some(odds) };
        listing.open_block(source.slice(block.label), edges(position).into_iter().map(edge).collect());
        listing.push(RowKind::Label, block.line, Some(block.line), source.slice(block.header));
        if let Some(first) = body.listed_successors(block).and_then(<[_]>::first) {
            let text = source.slice(first.span.whole_lines(source.text()));
            listing.push(RowKind::Aside, first.line, Some(first.line), text.trim());
        }
        for (instruction, at) in body.code(block).iter().zip(block.instructions.start as usize..) {
            let kind = match source.slice(instruction.opcode) {
                _ if body.is_member(at) => RowKind::Member,
                opcode if opcode.starts_with("DBG_") || opcode == "CFI_INSTRUCTION" => RowKind::Aside,
                _ => RowKind::Instruction,
            };
            listing.push(kind, instruction.line, Some(instruction.line), source.slice(instruction.span));
        }
    }
    listing
}
