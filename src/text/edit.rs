//! Changes to a text. Code is never printed from its parse, so what no edit touches keeps its bytes.

use std::ops::Range;

/// A range of bytes in a source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// Where `part`, which must be a slice of `text`, lies in it.
    pub fn of(text: &str, part: &str) -> Self {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        Self::new(start, start + part.len())
    }

    /// Widened to the lines of `text` that it lies on, with the last one's line end.
    pub fn whole_lines(self, text: &str) -> Self {
        let Range { start, end } = self.range();
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        Self::new(line_start, text[end..].find('\n').map_or(text.len(), |at| end + at + 1))
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(at: u32, text: impl Into<String>) -> Self {
        Self::replace(Span { start: at, end: at }, text)
    }

    pub fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }
}

/// The part `within` of `text` after `edits`, which must not overlap. Edits outside it are left out.
pub fn apply_edits(text: &str, within: Span, mut edits: Vec<Edit>) -> String {
    edits.retain(|edit| within.start <= edit.span.start && edit.span.end <= within.end);
    edits.sort_by_key(|edit| edit.span);
    let mut result = String::with_capacity(within.range().len());
    let mut copied = within.start as usize;
    for edit in &edits {
        result.push_str(&text[copied..edit.span.start as usize]);
        result.push_str(&edit.text);
        copied = edit.span.end as usize;
    }
    result.push_str(&text[copied..within.end as usize]);
    result
}
