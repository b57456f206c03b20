//! The ways through a function that go round no loop.

use super::Blocks;
use crate::syntax::loops::{Flow, reverse_post_order};

pub struct ForwardPaths {
    /// Without the edges that go back.
    pub successors: Vec<Vec<usize>>,
    pub predecessors: Vec<Vec<usize>>,
    /// Each block after all that lead to it.
    pub order: Vec<usize>,
    /// Every way from such a block ends in `unreachable`, as a panic does.
    pub is_dead_end: Vec<bool>,
    /// Its jump may leave the innermost loop that it is in.
    pub leaves_a_loop: Vec<bool>,
    pub depths: Vec<usize>,
}

impl ForwardPaths {
    pub fn new(blocks: &Blocks<'_>) -> Self {
        let count = blocks.successors.len();
        let flow = Flow::new(&blocks.successors);
        let order = reverse_post_order(&blocks.successors);
        let mut ranks = vec![0; count];
        for (rank, &block) in order.iter().enumerate() {
            ranks[block] = rank;
        }
        let mut successors = vec![Vec::new(); count];
        let mut predecessors = vec![Vec::new(); count];
        let mut is_dead_end = vec![false; count];
        for &block in order.iter().rev() {
            let all = &blocks.successors[block];
            for &next in all.iter().filter(|&&next| ranks[next] > ranks[block]) {
                successors[block].push(next);
                predecessors[next].push(block);
            }
            is_dead_end[block] = if all.is_empty() {
                blocks.code(block).last().is_some_and(|end| end.starts_with("unreachable"))
            } else {
                all.iter().all(|&next| is_dead_end[next])
            };
        }
        let depths = flow.depths();
        let leaves = |block: usize| blocks.successors[block].iter().any(|&next| depths[next] < depths[block]);
        let leaves_a_loop = (0..count).map(leaves).collect();
        Self { successors, predecessors, order, is_dead_end, leaves_a_loop, depths }
    }

    /// For each block, whether it is one of `starts` or can be reached from one.
    pub fn after(&self, starts: impl IntoIterator<Item = usize>) -> Vec<bool> {
        reached(&self.successors, starts)
    }

    /// For each block, whether it is one of `ends` or leads to one.
    pub fn before(&self, ends: impl IntoIterator<Item = usize>) -> Vec<bool> {
        reached(&self.predecessors, ends)
    }

    /// The blocks that only the way from `block` to `first` leads to, nearest first.
    pub fn arm(&self, block: usize, first: usize) -> Vec<usize> {
        if !self.successors[block].contains(&first) {
            return Vec::new();
        }
        let by_this_way = self.after([first]);
        let by_another = self.after(self.successors[block].iter().copied().filter(|&other| other != first));
        self.order.iter().copied().filter(|&it| by_this_way[it] && !by_another[it]).collect()
    }
}

fn reached(edges: &[Vec<usize>], starts: impl IntoIterator<Item = usize>) -> Vec<bool> {
    let mut is_reached = vec![false; edges.len()];
    let mut waiting: Vec<_> = starts.into_iter().collect();
    while let Some(block) = waiting.pop() {
        if !std::mem::replace(&mut is_reached[block], true) {
            waiting.extend(&edges[block]);
        }
    }
    is_reached
}
