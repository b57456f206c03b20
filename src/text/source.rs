//! A named text, with enough memory of its bytes to write them back.

use std::sync::OnceLock;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::bytes::{from_bytes, to_bytes};
use super::{Diagnostic, Span};

/// Offsets are 32 bits wide, and the whole file is held in memory.
pub const MAX_FILE_BYTES: u64 = 1 << 30;

/// How a text was stored.
#[derive(Clone, Debug)]
struct Storage {
    encoding: &'static Encoding,
    has_mark: bool,
    /// Its lines end in a carriage return alone, which the text has as a line feed.
    has_bare_returns: bool,
}

#[derive(Debug)]
pub struct Source {
    name: String,
    text: String,
    storage: Storage,
    line_starts: OnceLock<Vec<u32>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let storage = Storage { encoding: UTF_8, has_mark: false, has_bare_returns: false };
        Self { name: name.into(), text: text.into(), storage, line_starts: OnceLock::new() }
    }

    /// Reads UTF-8, or what a byte order mark names. Line ends stay as they are, if any is a line feed.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
        let (mut text, is_broken) = if encoding == UTF_8 {
            (from_bytes(&bytes[mark_length..]), false)
        } else {
            let (text, is_broken) = encoding.decode_without_bom_handling(&bytes[mark_length..]);
            (text.into_owned(), is_broken)
        };
        let has_bare_returns = !text.contains('\n') && text.contains('\r');
        if has_bare_returns {
            text = text.replace('\r', "\n");
        }
        let storage = Storage { encoding, has_mark: mark_length > 0, has_bare_returns };
        let source = Self { storage, ..Self::new(name, text) };
        let refuse = |offset: usize, cause: &str| Err(Diagnostic::new(name, cause).on_line(source.line_of(offset)));
        if let Some(offset) = source.text.find('\0') {
            return refuse(offset, "this is a binary file: it holds a NUL byte");
        }
        if is_broken {
            let offset = source.text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            return refuse(offset, "the file starts as UTF-16, and breaks off here");
        }
        Ok(source)
    }

    /// `text` as this source was stored.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let storage = &self.storage;
        let line_end = if storage.has_bare_returns { '\r' } else { '\n' };
        let mut text = text.replace('\n', &line_end.to_string());
        if storage.has_mark {
            text.insert(0, '\u{feff}');
        }
        if storage.encoding == UTF_16LE {
            return text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        }
        if storage.encoding == UTF_16BE {
            return text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        }
        to_bytes(&text).into_owned()
    }

    /// Its own text, as it is stored.
    pub fn bytes(&self) -> Vec<u8> {
        self.encode(&self.text)
    }

    /// Whether `text` would be stored as its own is. An edit can join two stray bytes into one character.
    pub fn has_text(&self, text: &str) -> bool {
        to_bytes(&self.text) == to_bytes(text)
    }

    /// The same file with other contents.
    pub fn with_text(&self, text: String) -> Self {
        Self { storage: self.storage.clone(), ..Self::new(self.name.clone(), text) }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    /// The line end to use in new lines.
    pub fn newline(&self) -> &'static str {
        match self.text.find('\n') {
            Some(at) if self.text[..at].ends_with('\r') => "\r\n",
            _ => "\n",
        }
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let after_breaks = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at as u32 + 1);
            std::iter::once(0).chain(after_breaks).collect()
        })
    }

    /// Lines count from 1.
    pub fn line_of(&self, offset: usize) -> u32 {
        self.line_starts().partition_point(|&start| start as usize <= offset) as u32
    }

    /// An empty text has one line.
    pub fn line_count(&self) -> u32 {
        self.line_of(self.text.len().saturating_sub(1))
    }

    /// Where a line starts; the end of the text for one past it.
    pub fn offset_of(&self, line: u32) -> usize {
        self.line_starts().get((line as usize).saturating_sub(1)).map_or(self.text.len(), |&start| start as usize)
    }

    /// A line without its line end; empty past the end of the text.
    pub fn line(&self, number: u32) -> &str {
        let start = (number as usize).checked_sub(1).and_then(|index| self.line_starts().get(index));
        start.and_then(|&start| self.text[start as usize..].lines().next()).unwrap_or("")
    }

    /// An error that quotes a line.
    pub fn error(&self, line: u32, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(&self.name, message).on_line(line).quoting(self.line(line))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_reads_alike_and_writes_the_same_bytes_back() {
        let text = "caf\u{e9}\r\nb\n";
        let wide = |unit: fn(u16) -> [u8; 2]| "\u{feff}caf\u{e9}\r\nb\n".encode_utf16().flat_map(unit).collect();
        let files: [Vec<u8>; 4] =
            [text.into(), format!("\u{feff}{text}").into(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)];
        for bytes in files {
            let source = Source::decode("a", &bytes).unwrap();
            assert_eq!(source.text(), text);
            assert_eq!(source.encode(source.text()), bytes);
            assert_eq!((source.line(1), source.line(2), source.line(9)), ("caf\u{e9}", "b", ""));
        }
    }

    #[test]
    fn bytes_that_are_no_utf8_survive_an_edit_of_their_own_line() {
        let source = Source::decode("a", b"; caf\xe9\nold \xe7\n; caf\xe8\n").unwrap();
        let edited = source.text().replace("old", "new\n\u{3bb}");
        assert_eq!(source.encode(&edited), b"; caf\xe9\nnew\n\xce\xbb \xe7\n; caf\xe8\n");
    }

    #[test]
    fn a_nul_byte_is_reported_with_its_line() {
        assert_eq!(Source::decode("a", b"x\ny\0").unwrap_err().line(), Some(2));
    }
}
