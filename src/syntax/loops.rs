//! The loops of a function, at any stage. Blocks are known by their positions, and the first is the entry.

use petgraph::algo::dominators::{Dominators, simple_fast};
use petgraph::graph::{DiGraph, NodeIndex};

pub struct Loop {
    /// The header first, and the rest in reverse post-order, as LLVM lists them.
    pub blocks: Vec<usize>,
    pub is_innermost: bool,
}

pub struct Flow<'s> {
    successors: &'s [Vec<usize>],
    predecessors: Vec<Vec<usize>>,
    dominators: Dominators<NodeIndex>,
}

impl<'s> Flow<'s> {
    /// There must be a block.
    pub fn new(successors: &'s [Vec<usize>]) -> Self {
        let mut graph = DiGraph::<(), ()>::new();
        let nodes: Vec<_> = successors.iter().map(|_| graph.add_node(())).collect();
        let mut predecessors = vec![Vec::new(); successors.len()];
        for (from, targets) in successors.iter().enumerate() {
            for &to in targets {
                graph.add_edge(nodes[from], nodes[to], ());
                predecessors[to].push(from);
            }
        }
        Self { successors, predecessors, dominators: simple_fast(&graph, nodes[0]) }
    }

    /// Whether every way to `block` goes through `above`.
    pub fn dominates(&self, above: usize, block: usize) -> bool {
        let chain = self.dominators.dominators(NodeIndex::new(block));
        chain.is_some_and(|mut chain| chain.any(|node| node.index() == above))
    }

    /// An outer loop comes before those inside it.
    pub fn loops(&self) -> Vec<Loop> {
        let order = reverse_post_order(self.successors);
        let mut rank = vec![None; self.successors.len()];
        for (at, &block) in order.iter().enumerate() {
            rank[block] = Some(at);
        }
        let latches = |header: usize| {
            let rank = &rank;
            let goes_back = move |&from: &usize| rank[from] >= rank[header] && self.dominates(header, from);
            self.predecessors[header].iter().copied().filter(goes_back)
        };
        let is_header: Vec<_> = (0..rank.len()).map(|block| latches(block).next().is_some()).collect();
        let mut last_header = vec![None; rank.len()];
        let mut loops = Vec::new();
        for header in order.into_iter().filter(|&block| is_header[block]) {
            let mut blocks = vec![header];
            last_header[header] = Some(header);
            let mut waiting: Vec<_> = latches(header).collect();
            while let Some(block) = waiting.pop() {
                if rank[block].is_some() && last_header[block].replace(header) != Some(header) {
                    blocks.push(block);
                    waiting.extend(&self.predecessors[block]);
                }
            }
            blocks.sort_by_key(|&block| rank[block]);
            loops.push(Loop { is_innermost: blocks[1..].iter().all(|&block| !is_header[block]), blocks });
        }
        loops
    }

    /// How many loops each block is in.
    pub fn depths(&self) -> Vec<usize> {
        let mut depths = vec![0; self.successors.len()];
        for block in self.loops().into_iter().flat_map(|found| found.blocks) {
            depths[block] += 1;
        }
        depths
    }
}

/// Successors are visited in the order in which they are listed, which petgraph's walks do not promise.
pub fn reverse_post_order(successors: &[Vec<usize>]) -> Vec<usize> {
    let mut is_seen = vec![false; successors.len()];
    is_seen[0] = true;
    let mut order = Vec::new();
    let mut path = vec![(0, successors[0].iter())];
    while let Some((block, rest)) = path.last_mut() {
        if let Some(&next) = rest.find(|&&next| !is_seen[next]) {
            is_seen[next] = true;
            path.push((next, successors[next].iter()));
        } else {
            order.push(*block);
            path.pop();
        }
    }
    order.reverse();
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cycle_is_a_loop_only_if_it_has_one_way_in() {
        let loops = |successors: &[Vec<usize>]| -> Vec<_> {
            Flow::new(successors).loops().into_iter().map(|found| (found.blocks, found.is_innermost)).collect()
        };
        let nested = [vec![1], vec![2], vec![3, 4], vec![5], vec![5], vec![2, 6], vec![1, 7], vec![], vec![3]];
        assert_eq!(loops(&nested), [(vec![1, 2, 4, 3, 5, 6], false), (vec![2, 4, 3, 5], true)]);
        assert_eq!(loops(&[vec![1, 2], vec![2], vec![1]]), []);
    }
}
