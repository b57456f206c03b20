//! Walking a text line by line, keeping each line's place.

use super::Span;

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Counts from 1.
    pub number: u32,
    /// The whole line, with its line end.
    pub whole: Span,
    /// Bytes of leading white space.
    pub indent: u32,
    /// The line without white space at either end.
    pub text: &'a str,
}

impl<'a> Line<'a> {
    /// `whole` of `text`, as line `number`.
    pub fn new(text: &'a str, whole: Span, number: u32) -> Self {
        let line = &text[whole.range()];
        let indent = line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        Self { number, whole, indent: indent as u32, text: line[indent..].trim_ascii_end() }
    }

    /// Where `text` lies.
    pub fn span(&self) -> Span {
        let start = (self.whole.start + self.indent) as usize;
        Span::new(start, start + self.text.len())
    }
}

#[derive(Clone)]
pub struct Lines<'a> {
    text: &'a str,
    at: usize,
    number: u32,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, number: 1 }
    }

    /// The lines of `span`, the first of which is line `number` of `text`.
    pub fn within(text: &'a str, span: Span, number: u32) -> Self {
        Self { text: &text[..span.end as usize], at: span.start as usize, number }
    }
}

/// As `str::lines`, which is slow on a compiler's long lines.
pub fn lines_of(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let Some(end) = memchr::memchr(b'\n', rest.as_bytes()) else {
            return Some(std::mem::take(&mut rest)).filter(|last| !last.is_empty());
        };
        let line = &rest[..end];
        rest = &rest[end + 1..];
        Some(line.strip_suffix('\r').unwrap_or(line))
    })
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        let rest = &self.text[self.at..];
        if rest.is_empty() {
            return None;
        }
        let length = memchr::memchr(b'\n', rest.as_bytes()).map_or(rest.len(), |at| at + 1);
        let line = Line::new(self.text, Span::new(self.at, self.at + length), self.number);
        self.at += length;
        self.number += 1;
        Some(line)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_of_agrees_with_the_standard_library() {
        for text in ["", "\n", "a", "a\n", "a\r\n\r\né\rb\n\nc\r"] {
            assert_eq!(Vec::from_iter(lines_of(text)), Vec::from_iter(text.lines()), "{text:?}");
        }
    }
}
