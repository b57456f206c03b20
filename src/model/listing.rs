//! A function laid out for display. The code pane, the diff and the graph are all drawn from it.

use std::borrow::Borrow;
use std::sync::Arc;

use compact_str::CompactString;

use super::{Location, Probability};
use crate::text::Span;

/// The code around one decision.
#[derive(Clone, Debug)]
pub struct Scene {
    pub before: Arc<Listing>,
    /// Jumps to draw: the key of a branch's row, and the label of the block that it goes to.
    /// The first is the branch in question.
    pub arcs: Vec<(u32, String)>,
    /// The labels of the blocks in question, the decision's own block first.
    pub marked: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Listing {
    text: String,
    pub rows: Vec<Row>,
    pub blocks: Vec<Block>,
    /// Shortens a row to what a reader needs; called only for the rows on screen.
    pub brief: fn(&str) -> String,
}

#[derive(Clone, Copy, Debug)]
pub struct Row {
    span: Span,
    pub kind: RowKind,
    /// What steps and arcs call this row; unique in its listing.
    pub key: u32,
    /// Its input line, if it has one.
    pub line: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowKind {
    Label,
    Instruction,
    /// An instruction inside a bundle.
    Member,
    /// Shown quietly: a successor list, a debug record.
    Aside,
    /// A line of the user's source, above what it was compiled to.
    Source,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub label: CompactString,
    /// Its label's row. It runs to the next block's.
    pub row: usize,
    pub edges: Vec<Edge>,
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub to: CompactString,
    pub probability: Option<Probability>,
}

impl Listing {
    pub fn new(brief: fn(&str) -> String) -> Self {
        Self { text: String::new(), rows: Vec::new(), blocks: Vec::new(), brief }
    }

    /// Starts a block. Its label's row is the next to be pushed.
    pub fn open_block(&mut self, label: impl Into<CompactString>, edges: Vec<Edge>) {
        self.blocks.push(Block { label: label.into(), row: self.rows.len(), edges });
    }

    /// Adds a row; `text` has no indentation.
    pub fn push(&mut self, kind: RowKind, key: u32, line: Option<u32>, text: &str) {
        let span = Span::new(self.text.len(), self.text.len() + text.len());
        self.text.push_str(text);
        self.rows.push(Row { span, kind, key, line });
    }

    /// With a row of source above each run of instructions that come from one line. `place` is given an input line.
    /// Without `keeps_lines`, the other rows lose their input lines.
    pub fn with_source<P: Borrow<Location>, Q: AsRef<str>>(
        mut self,
        keeps_lines: bool,
        place: impl Fn(u32) -> Option<P>,
        quote: impl Fn(&Location) -> Option<Q>,
    ) -> Self {
        let rows = std::mem::take(&mut self.rows);
        let mut blocks = std::mem::take(&mut self.blocks).into_iter().peekable();
        let mut last_quoted = None::<P>;
        for (at, row) in rows.into_iter().enumerate() {
            while let Some(block) = blocks.next_if(|block| block.row == at) {
                self.open_block(block.label, block.edges);
            }
            let is_new = |place: &P| last_quoted.as_ref().is_none_or(|last| !last.borrow().has_line_of(place.borrow()));
            if row.kind == RowKind::Instruction
                && let Some(place) = row.line.and_then(&place).filter(is_new)
                && let Some(text) = quote(place.borrow())
            {
                self.push(RowKind::Source, u32::MAX, Some(place.borrow().line), text.as_ref().trim());
                last_quoted = Some(place);
            }
            self.rows.push(Row { line: if keeps_lines { row.line } else { None }, ..row });
        }
        self
    }

    pub fn text(&self, row: usize) -> &str {
        &self.text[self.rows[row].span.range()]
    }

    pub fn row_of(&self, key: u32) -> Option<usize> {
        self.rows.iter().position(|row| row.key == key)
    }

    pub fn block(&self, label: &str) -> Option<&Block> {
        self.blocks.iter().find(|block| block.label == label)
    }
}
