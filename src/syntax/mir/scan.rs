//! Finding the documents of a MIR file.

use super::embedded_ir::EmbeddedIr;
use crate::model::Function;
use crate::text::{Line, Lines, Span};

#[derive(Default)]
pub struct Contents {
    pub functions: Vec<Function>,
    pub documents: Vec<FunctionSpans>,
    pub ir: EmbeddedIr,
    /// The first line that defines a virtual register.
    pub first_virtual_register: Option<u32>,
    pub lines: u32,
    /// The last document has no closing `...`.
    pub is_unclosed: bool,
}

/// One function's YAML document.
#[derive(Clone, Copy, Default)]
pub struct FunctionSpans {
    pub fields: Span,
    pub body: Span,
    pub body_line: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum ScanState {
    Outside,
    Ir,
    Fields,
    Body,
}

struct Scanner<'a> {
    text: &'a str,
    state: ScanState,
    /// The indentation of the document's own lines, which is not zero in a paste.
    margin: u32,
    /// Where the next function's text starts, and its line.
    opening: Option<(u32, u32)>,
    found: Contents,
}

impl<'a> Scanner<'a> {
    fn take(&mut self, line: Line<'a>) {
        if line.indent > self.margin || line.text.is_empty() {
            match self.state {
                ScanState::Ir => return self.found.ir.take(self.text, line),
                ScanState::Body => return self.take_code(line),
                ScanState::Fields => return,
                ScanState::Outside => {}
            }
        }
        if line.text == "..." {
            self.close(line.whole.end);
        } else if let Some(rest) = line.text.strip_prefix("---") {
            self.close(line.whole.start);
            self.margin = line.indent;
            self.opening = Some((line.whole.start, line.number));
            if rest.trim_start().starts_with('|') {
                (self.state, self.opening) = (ScanState::Ir, None);
                self.found.ir.span = Span { start: line.whole.end, end: line.whole.end };
            }
        } else if let Some(name) = line.text.strip_prefix("name:") {
            self.open(line, unquote(name));
        } else if self.state == ScanState::Fields && line.text.starts_with("body:") {
            self.start_body(line);
        } else if self.state == ScanState::Body && !line.text.starts_with('#') && !is_field(line.text) {
            // A paste may have lost its indentation.
            self.take_code(line);
        } else if self.state == ScanState::Body && !line.text.starts_with('#') {
            self.state = ScanState::Fields;
        }
    }

    fn open(&mut self, line: Line<'_>, name: &str) {
        let (start, number) = self.opening.take().unwrap_or((line.whole.start, line.number));
        self.close(start);
        (self.state, self.margin) = (ScanState::Fields, line.indent);
        self.found.functions.push(Function { name: name.into(), span: Span { start, end: start }, line: number });
        self.found.documents.push(FunctionSpans { fields: line.whole, ..FunctionSpans::default() });
    }

    fn start_body(&mut self, line: Line<'_>) {
        if let Some(document) = self.found.documents.last_mut() {
            document.fields.end = line.whole.start;
            document.body = Span { start: line.whole.end, end: line.whole.end };
            document.body_line = line.number + 1;
            self.state = ScanState::Body;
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
        if let (ScanState::Fields | ScanState::Body, Some(function)) = (self.state, self.found.functions.last_mut()) {
            function.span.end = end;
        }
        self.state = ScanState::Outside;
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
        let mut scanner = Scanner { text, state: ScanState::Outside, margin: 0, opening: None, found: Self::default() };
        for line in Lines::new(text) {
            scanner.take(line);
            scanner.found.lines = line.number;
        }
        scanner.found.is_unclosed = scanner.state != ScanState::Outside;
        scanner.close(text.len() as u32);
        scanner.found
    }
}
