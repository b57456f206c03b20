//! Walking a text line by line, keeping each line's place.

use fearless_simd::{Level, Simd, dispatch};

use super::Span;
use super::window::{WINDOW, Window, positions};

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
    #[inline(always)]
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

    /// Where the next line starts, and its number.
    pub fn place(&self) -> (u32, u32) {
        (self.at as u32, self.number)
    }

    /// Passes over whole lines, up to one whose text starts with any of `initials`.
    pub fn skip_until<const N: usize>(&mut self, initials: [u8; N]) {
        dispatch!(Level::new(), simd => self.skip(simd, initials, 0));
    }

    /// `skip_until`, which also stops at a line that has no indentation.
    pub fn skip_indented<const N: usize>(&mut self, initials: [u8; N]) {
        dispatch!(Level::new(), simd => self.skip(simd, initials, u64::MAX));
    }

    #[inline(always)]
    fn skip<const N: usize>(&mut self, simd: impl Simd, initials: [u8; N], stops_at_margin: u64) {
        let (bytes, mut starts_a_line, mut is_in_indent) = (self.text.as_bytes(), 1, false);
        for at in (self.at..bytes.len()).step_by(WINDOW) {
            let window = Window::at(simd, bytes, at);
            let (breaks, blanks) = (window.any_of([b'\n']), window.any_of([b' ', b'\t']));
            let starts = breaks << 1 | starts_a_line;
            // Adding one to a run of blanks carries into the byte after it.
            let (after_indents, carries) = blanks.overflowing_add(starts | u64::from(is_in_indent));
            let stops = (after_indents & window.any_of(initials) | starts & stops_at_margin) & !blanks;
            let passed = breaks & stops.wrapping_sub(1) & !stops;
            self.number += passed.count_ones();
            self.at = if passed == 0 { self.at } else { at + WINDOW - passed.leading_zeros() as usize };
            if stops != 0 {
                return;
            }
            (starts_a_line, is_in_indent) = (breaks >> 63, carries);
        }
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Line<'a>> {
        let rest = &self.text[self.at..];
        if rest.is_empty() {
            return None;
        }
        let length = positions(rest.as_bytes(), 0..rest.len(), [b'\n']).next().map_or(rest.len(), |at| at + 1);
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
    fn skipping_stops_where_reading_each_line_would() {
        let mut random = fastrand::Rng::with_seed(1);
        let (deep, long) = (" ".repeat(61), "y".repeat(59));
        let parts = ["\n", "\n ", "\n ", "\r\n\t", " ", "x", "yx", "é", &deep, &long];
        for round in 0..4000 {
            let text: String = (0..random.usize(..40)).filter_map(|_| random.choice(parts)).collect();
            let (text, at_margin) = (text + "\n", round % 2 == 0);
            let (mut lines, mut found) = (Lines::new(&text), Vec::new());
            while {
                if at_margin {
                    lines.skip_indented([b'x'])
                } else {
                    lines.skip_until([b'x'])
                }
                lines.next().map(|line| found.push((line.number, line.whole))).is_some()
            } {}
            let expected = Lines::new(&text).filter(|line| line.text.starts_with('x') || at_margin && line.indent == 0);
            assert_eq!(found, expected.map(|line| (line.number, line.whole)).collect::<Vec<_>>(), "{text:?}");
        }
    }
}
