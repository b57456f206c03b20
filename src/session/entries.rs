//! Every decision in scope. They stay in one piece for each function, so that a large file's are never copied.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::Entry;
use crate::text::Diagnostic;

/// One function's entries.
#[derive(Clone, PartialEq)]
pub struct FunctionDecisions {
    function: usize,
    entries: Arc<Vec<Entry>>,
    flipped: usize,
}

#[derive(Clone, Default, PartialEq)]
pub struct DecisionList {
    /// For each function in scope.
    pieces: Vec<FunctionDecisions>,
    /// For each piece, the index after its last entry.
    ends: Vec<usize>,
}

impl FunctionDecisions {
    pub fn new(function: usize, entries: Vec<Entry>) -> Self {
        Self { function, flipped: count_flipped(&entries), entries: entries.into() }
    }

    /// The old entries' memory is in the cache by now, and fresh memory would not be.
    fn refill(&mut self, mut entries: Vec<Entry>) {
        self.flipped = count_flipped(&entries);
        match Arc::get_mut(&mut self.entries).filter(|own| own.len() == entries.len()) {
            Some(own) => {
                own.clear();
                own.append(&mut entries);
            }
            None => self.entries = entries.into(),
        }
    }
}

fn count_flipped(entries: &[Entry]) -> usize {
    entries.iter().filter(|own| own.flipped).count()
}

impl std::ops::Index<usize> for DecisionList {
    type Output = Entry;

    fn index(&self, at: usize) -> &Entry {
        let piece = self.ends.partition_point(|&end| end <= at);
        &self.pieces[piece].entries[at - self.start(piece)]
    }
}

impl DecisionList {
    pub fn new(pieces: Vec<FunctionDecisions>) -> Self {
        let add = |end: &mut usize, piece: &FunctionDecisions| {
            *end += piece.entries.len();
            Some(*end)
        };
        Self { ends: pieces.iter().scan(0, add).collect(), pieces }
    }

    fn start(&self, piece: usize) -> usize {
        piece.checked_sub(1).map_or(0, |before| self.ends[before])
    }

    pub fn len(&self) -> usize {
        self.start(self.pieces.len())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Entry> {
        self.pieces.iter().flat_map(|piece| piece.entries.iter())
    }

    /// Each function's entries, after the index of the first. A thread takes many functions at a time.
    pub fn par_functions(&self) -> impl ParallelIterator<Item = (usize, &[Entry])> {
        let pieces = self.pieces.par_iter().enumerate().with_min_len(self.pieces.len() / 8);
        pieces.map(|(at, piece)| (self.start(at), &piece.entries[..]))
    }

    pub fn flipped(&self) -> usize {
        self.pieces.iter().map(|piece| piece.flipped).sum()
    }

    /// Each function that has entries, with their indices.
    pub fn by_function(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        let all = self.pieces.iter().enumerate().map(|(at, piece)| (piece.function, self.start(at)..self.ends[at]));
        all.filter(|(_, indices)| !indices.is_empty())
    }

    fn find(&self, function: usize) -> Option<usize> {
        self.pieces.binary_search_by_key(&function, |piece| piece.function).ok()
    }

    /// A function's entries, after the index of the first.
    pub fn of(&self, function: usize) -> (usize, &[Entry]) {
        self.find(function).map_or((0, &[]), |at| (self.start(at), &self.pieces[at].entries))
    }

    pub fn replace(&mut self, function: usize, entries: Vec<Entry>) {
        if let Some(at) = self.find(function) {
            self.pieces[at].refill(entries);
            *self = Self::new(std::mem::take(&mut self.pieces));
        }
    }

    /// Gives each function what `decide` makes of it and its present entries. After an error, only some have it.
    pub fn renew(
        &mut self,
        decide: impl Fn(usize, &[Entry]) -> Result<Vec<Entry>, Diagnostic> + Sync,
    ) -> Result<(), Diagnostic> {
        let one =
            |piece: &mut FunctionDecisions| decide(piece.function, &piece.entries).map(|entries| piece.refill(entries));
        let done = self.pieces.par_iter_mut().with_max_len(8).try_for_each(one);
        *self = Self::new(std::mem::take(&mut self.pieces));
        done
    }
}
