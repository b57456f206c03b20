//! A block's edges and their probabilities, read as LLVM's MIR parser reads them.

use compact_str::format_compact;
use smallvec::SmallVec;

use super::body::{Block, Body, Successor};
use crate::model::Probability;
use crate::text::{Edit, Span};

const UNKNOWN_WEIGHT: u32 = u32::MAX;

/// Each target's position, with its probability.
pub type Edges = SmallVec<[(usize, Probability); 4]>;

/// The line that states these edges. `label` names a block.
pub fn successor_list<'l>(edges: &Edges, label: impl Fn(usize) -> &'l str) -> String {
    let mut list = String::with_capacity(80);
    list += "successors:";
    for (at, (to, odds)) in edges.iter().enumerate() {
        let comma = if at == 0 { "" } else { "," };
        list.extend([comma, " %", label(*to), "(", &format_compact!("{:#010x}", odds.0), ")"]);
    }
    list
}

impl Body {
    pub fn listed_successors(&self, block: &Block) -> Option<&[Successor]> {
        block.successors.as_ref().map(|range| &self.successors[range.start as usize..range.end as usize])
    }

    /// The edges of the block at `position`. Where the input lists none, they are the blocks that
    /// its instructions name, and the next block unless `is_barrier` holds for its last instruction.
    pub fn edges(&self, position: usize, is_barrier: impl FnOnce(usize) -> bool) -> Edges {
        let block = &self.blocks[position];
        let mut weighted = SmallVec::<[_; 4]>::new();
        if let Some(listed) = self.listed_successors(block) {
            weighted.extend(listed.iter().map(|successor| (successor.block as usize, successor.weight)));
        } else {
            let falls = position + 1 < self.blocks.len() && !self.top_level(block).next_back().is_some_and(is_barrier);
            let named = self.code(block).iter().filter_map(|instruction| Some(instruction.target? as usize));
            let mut seen = rustc_hash::FxHashSet::default();
            let next = if falls { Some(position + 1) } else { None };
            let distinct = named.chain(next).filter(|&to| seen.insert(to));
            weighted.extend(distinct.map(|to| (to, UNKNOWN_WEIGHT)));
        }
        normalise(&weighted)
    }

    /// Takes the edge to `target` out of a block's list, if it is listed.
    pub fn remove_successor(&self, block: &Block, target: usize) -> Option<Edit> {
        let listed = self.listed_successors(block)?;
        let at = listed.iter().position(|successor| successor.block as usize == target)?;
        let neighbour = |at: usize| listed.get(at).copied();
        let beside = |other: &Successor| other.line == listed[at].line;
        let entry = listed[at].span;
        Some(Edit::delete(
            match (neighbour(at + 1).filter(beside), at.checked_sub(1).and_then(neighbour).filter(beside)) {
                (Some(next), _) => Span { start: entry.start, end: next.span.start },
                (None, Some(previous)) => Span { start: previous.span.end, end: entry.end },
                (None, None) => entry,
            },
        ))
    }
}

fn normalise(weighted: &[(usize, u32)]) -> Edges {
    const WHOLE: u64 = Probability::DENOMINATOR;
    let count = weighted.len() as u64;
    let unknown = weighted.iter().filter(|(_, weight)| *weight == UNKNOWN_WEIGHT).count() as u64;
    let known: u64 = weighted.iter().filter(|(_, w)| *w != UNKNOWN_WEIGHT).map(|(_, w)| u64::from(*w)).sum();
    let share = |weight: u32| {
        let weight = if weight == UNKNOWN_WEIGHT { WHOLE.saturating_sub(known) / unknown } else { weight.into() };
        match known {
            ..=WHOLE if unknown > 0 => Probability(weight as u32),
            0 => Probability::of(1, count),
            _ => Probability(((weight * WHOLE + known / 2) / known) as u32),
        }
    };
    weighted.iter().map(|&(to, weight)| (to, share(weight))).collect()
}
