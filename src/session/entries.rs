//! Every decision in scope. They stay in one piece for each function, so that a large file's are never copied.

use std::ops::Range;
use std::sync::Arc;

use super::Entry;

/// One function's entries.
#[derive(Clone, PartialEq)]
pub struct Piece {
    function: usize,
    entries: Arc<Vec<Entry>>,
    flipped: usize,
}

#[derive(Clone, Default, PartialEq)]
pub struct Entries {
    /// By function. None is empty.
    pieces: Vec<Piece>,
    /// For each piece, the index after its last entry.
    ends: Vec<usize>,
}

impl Piece {
    /// None if there are no entries.
    pub fn new(entries: Vec<Entry>) -> Option<Self> {
        let (function, flipped) = (entries.first()?.ruling.function, entries.iter().filter(|own| own.flipped).count());
        Some(Self { function, entries: entries.into(), flipped })
    }
}

impl std::ops::Index<usize> for Entries {
    type Output = Entry;

    fn index(&self, at: usize) -> &Entry {
        let piece = self.ends.partition_point(|&end| end <= at);
        &self.pieces[piece].entries[at - self.start(piece)]
    }
}

impl Entries {
    pub fn new(pieces: Vec<Piece>) -> Self {
        let add = |end: &mut usize, piece: &Piece| {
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

    pub fn flipped(&self) -> usize {
        self.pieces.iter().map(|piece| piece.flipped).sum()
    }

    /// Each function that has entries, with their indices.
    pub fn by_function(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        self.pieces.iter().enumerate().map(|(at, piece)| (piece.function, self.start(at)..self.ends[at]))
    }

    /// A function's entries, after the index of the first.
    pub fn of(&self, function: usize) -> (usize, &[Entry]) {
        let found = self.pieces.binary_search_by_key(&function, |piece| piece.function);
        found.map_or((0, &[]), |at| (self.start(at), &self.pieces[at].entries))
    }

    pub fn replace(&mut self, function: usize, entries: Vec<Entry>) {
        let mut pieces = std::mem::take(&mut self.pieces);
        let before = |function: usize| pieces.partition_point(|piece| piece.function < function);
        pieces.splice(before(function)..before(function + 1), Piece::new(entries));
        *self = Self::new(pieces);
    }
}
