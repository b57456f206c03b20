//! Finding the documents of a MIR file.

use memchr::memmem;
use rayon::prelude::*;

use super::embedded_ir::EmbeddedIr;
use crate::model::Function;
use crate::text::{Line, Lines, Span};

/// About how much one thread reads at a time.
const PART_BYTES: usize = 1 << 17;

#[derive(Default)]
pub struct Contents {
    pub functions: Vec<Function>,
    pub documents: Vec<Document>,
    pub ir: EmbeddedIr,
    /// The first line that defines a virtual register.
    pub first_virtual_register: Option<u32>,
    pub lines: u32,
    /// The last document has no closing `...`.
    pub is_unclosed: bool,
}

/// One function's YAML document.
#[derive(Clone, Copy, Default)]
pub struct Document {
    pub fields: Span,
    pub body: Span,
    pub body_line: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Outside,
    Ir,
    Fields,
    Body,
}

struct Scanner<'a> {
    text: &'a str,
    place: Place,
    /// The indentation of the document's own lines, which is not zero in a paste.
    margin: u32,
    /// Where the next function's text starts, and its line.
    opening: Option<(u32, u32)>,
    found: Contents,
}

impl<'a> Scanner<'a> {
    /// Passes over lines of which `take` would note only where they end.
    fn skip(&mut self, lines: &mut Lines<'a>) {
        match (self.place, self.margin, self.found.documents.last_mut()) {
            (Place::Fields, ..) => lines.skip_until([b'.', b'-', b'n', b'b']),
            (Place::Ir, 0, _) => self.found.ir.skip(lines),
            (Place::Body, 0, Some(document)) => {
                let start = lines.place().0;
                if self.found.first_virtual_register.is_none() {
                    lines.skip_indented([b'%'])
                } else {
                    lines.skip_indented([])
                }
                if lines.place().0 > start {
                    document.body.end = lines.place().0;
                }
            }
            _ => {}
        }
    }

    fn take(&mut self, line: Line<'a>) {
        if line.indent > self.margin || line.text.is_empty() {
            match self.place {
                Place::Ir => return self.found.ir.take(self.text, line),
                Place::Body => return self.take_code(line),
                Place::Fields => return,
                Place::Outside => {}
            }
        }
        if line.text == "..." {
            self.close(line.whole.end);
        } else if let Some(rest) = line.text.strip_prefix("---") {
            self.close(line.whole.start);
            self.margin = line.indent;
            self.opening = Some((line.whole.start, line.number));
            if rest.trim_start().starts_with('|') {
                (self.place, self.opening) = (Place::Ir, None);
                self.found.ir.span = Span { start: line.whole.end, end: line.whole.end };
            }
        } else if let Some(name) = line.text.strip_prefix("name:") {
            self.open(line, unquote(name));
        } else if self.place == Place::Fields && line.text.starts_with("body:") {
            self.start_body(line);
        } else if self.place == Place::Body && !line.text.starts_with('#') && !is_field(line.text) {
            // A paste may have lost its indentation.
            self.take_code(line);
        } else if self.place == Place::Body && !line.text.starts_with('#') {
            self.place = Place::Fields;
        }
    }

    fn open(&mut self, line: Line<'_>, name: &str) {
        let (start, number) = self.opening.take().unwrap_or((line.whole.start, line.number));
        self.close(start);
        (self.place, self.margin) = (Place::Fields, line.indent);
        self.found.functions.push(Function { name: name.into(), span: Span { start, end: start }, line: number });
        self.found.documents.push(Document { fields: line.whole, ..Document::default() });
    }

    fn start_body(&mut self, line: Line<'_>) {
        if let Some(document) = self.found.documents.last_mut() {
            document.fields.end = line.whole.start;
            document.body = Span { start: line.whole.end, end: line.whole.end };
            document.body_line = line.number + 1;
            self.place = Place::Body;
        }
    }

    fn take_code(&mut self, line: Line<'_>) {
        if let Some(document) = self.found.documents.last_mut() {
            document.body.end = line.whole.end;
        }
        if line.text.starts_with('%') {
            self.found.first_virtual_register.get_or_insert(line.number);
        }
    }

    fn close(&mut self, end: u32) {
        if let (Place::Fields | Place::Body, Some(function)) = (self.place, self.found.functions.last_mut()) {
            function.span.end = end;
        }
        self.place = Place::Outside;
    }
}

fn is_field(text: &str) -> bool {
    text.split_once(':').is_some_and(|(key, _)| {
        key.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_') && !matches!(key, "successors" | "liveins")
    })
}

fn unquote(value: &str) -> &str {
    let value = value.trim();
    match value.chars().next() {
        Some(quote @ ('\'' | '"')) => value[1..].rsplit_once(quote).map_or(value, |(name, _)| name),
        _ => value.split(" #").next().unwrap_or(value).trim_end(),
    }
}

impl Contents {
    pub fn of(text: &str) -> Self {
        Self::in_parts(text, PART_BYTES)
    }

    /// What comes before a `---` at the margin has no bearing on what comes after it.
    fn in_parts(text: &str, size: usize) -> Self {
        let next = |&start: &usize| {
            let rest = text.as_bytes().get(start + size..).unwrap_or_default();
            (start < text.len()).then(|| memmem::find(rest, b"\n---").map_or(text.len(), |at| start + size + at + 1))
        };
        let starts: Vec<_> = std::iter::successors(Some(0), next).collect();
        let parts: Vec<_> =
            starts.par_windows(2).map(|ends| Self::of_part(text, Span::new(ends[0], ends[1]))).collect();
        if parts.iter().skip(1).any(|part| part.ir.span != Span::default()) {
            return Self::of_part(text, Span::new(0, text.len()));
        }
        parts.into_iter().reduce(Self::followed_by).unwrap_or_default()
    }

    /// Its lines count from the part's start.
    fn of_part(text: &str, part: Span) -> Self {
        let mut scanner = Scanner { text, place: Place::Outside, margin: 0, opening: None, found: Self::default() };
        let mut lines = Lines::within(text, part, 1);
        while let Some(line) = lines.next() {
            scanner.take(line);
            scanner.skip(&mut lines);
        }
        let is_unclosed = scanner.place != Place::Outside;
        scanner.close(part.end);
        Self { lines: lines.place().1 - 1, is_unclosed, ..scanner.found }
    }

    fn followed_by(mut self, next: Self) -> Self {
        let before = self.lines;
        self.functions.extend(next.functions.into_iter().map(|own| Function { line: before + own.line, ..own }));
        self.documents.extend(next.documents.iter().map(|&own| Document { body_line: before + own.body_line, ..own }));
        let first_virtual_register =
            self.first_virtual_register.or(next.first_virtual_register.map(|own| before + own));
        Self { first_virtual_register, lines: before + next.lines, is_unclosed: next.is_unclosed, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cutting_a_file_into_parts_changes_nothing() {
        let mut random = fastrand::Rng::with_seed(1);
        let lines =
            ["---", "  ---", "--- |", "...", "name: f", "name: f", "body: |", "body: |", "  %0 = COPY", "  S_NOP", ""];
        let told = |found: Contents| {
            let Contents { functions, documents, ir, first_virtual_register, lines, is_unclosed } = found;
            let bodies =
                documents.iter().map(|own| (own.fields, own.body, (own.body.end > 0).then_some(own.body_line)));
            format!(
                "{:?}",
                (functions, bodies.collect::<Vec<_>>(), ir.span, first_virtual_register, lines, is_unclosed)
            )
        };
        for _ in 0..2000 {
            let text = (0..random.usize(..20)).filter_map(|_| random.choice(lines)).collect::<Vec<_>>().join("\n");
            assert_eq!(told(Contents::in_parts(&text, random.usize(1..30))), told(Contents::of(&text)), "{text}");
        }
    }
}
