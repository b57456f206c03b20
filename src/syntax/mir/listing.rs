//! A machine function as rows to show. A row's key is its line.

use super::Body;
use crate::model::{Edge, Listing, RowKind};
use crate::text::Source;

/// `edges` gives each block's edges by its position.
pub fn listing(
    source: &Source,
    body: &Body,
    brief: fn(&str) -> String,
    edges: impl Fn(usize) -> super::Edges,
) -> Listing {
    let mut listing = Listing::new(brief);
    for (position, block) in body.blocks.iter().enumerate() {
        let edge =
            |(to, odds): (usize, _)| Edge { to: source.slice(body.blocks[to].label).into(), probability: Some(odds) };
        listing.open_block(source.slice(block.label), edges(position).into_iter().map(edge).collect());
        listing.push(RowKind::Label, block.line, Some(block.line), source.slice(block.header));
        if let Some(first) = body.listed_successors(block).and_then(<[_]>::first) {
            let start = source.text()[..first.span.start as usize].rfind('\n').map_or(0, |at| at + 1);
            let text = source.text()[start..].lines().next().unwrap_or_default();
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
