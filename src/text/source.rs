//! A named text, with enough memory of its bytes to write them back.

use std::borrow::Cow;
use std::sync::OnceLock;

use bytes::Bytes;
use bytestring::ByteString;

use super::{Diagnostic, Span};

/// Offsets are 32 bits wide, and the whole file is held in memory.
pub const MAX_FILE_BYTES: u64 = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Encoding {
    Utf8,
    Utf8WithMark,
    Utf16Little,
    Utf16Big,
    Latin1,
}

/// A file's bytes.
pub enum Contents {
    /// Known to be ASCII with no NUL.
    Plain(ByteString),
    Unchecked(Bytes),
}

impl From<Vec<u8>> for Contents {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Unchecked(bytes.into())
    }
}

impl std::ops::Deref for Contents {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Plain(text) => text.as_bytes(),
            Self::Unchecked(bytes) => bytes,
        }
    }
}

#[derive(Debug)]
pub struct Source {
    name: String,
    text: ByteString,
    encoding: Encoding,
    /// Its lines end in a carriage return alone, which `text` has as a line feed.
    has_bare_returns: bool,
    line_starts: OnceLock<Vec<u32>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self::sharing(name.into(), text.into().into())
    }

    fn sharing(name: String, text: ByteString) -> Self {
        Self { name, text, encoding: Encoding::Utf8, has_bare_returns: false, line_starts: OnceLock::new() }
    }

    /// `span` of this text as a source of its own, with no copy made.
    pub fn part(&self, name: impl Into<String>, span: Span) -> Self {
        Self::sharing(name.into(), self.text.slice_ref(self.slice(span)))
    }

    /// Reads UTF-8, UTF-16 with a byte order mark, or else Latin-1. Line ends stay as they are, if any is a line feed.
    pub fn decode(name: &str, contents: Contents) -> Result<Self, Diagnostic> {
        let (is_plain, (text, encoding)) = match contents {
            Contents::Plain(text) => (true, (text, Encoding::Utf8)),
            Contents::Unchecked(bytes) => (false, to_text(name, &bytes)?),
        };
        let has_bare_returns = !text.contains('\n') && text.contains('\r');
        let text = if has_bare_returns { text.replace('\r', "\n").into() } else { text };
        let source = Self { encoding, has_bare_returns, ..Self::sharing(name.into(), text) };
        match if is_plain { None } else { memchr::memchr(0, source.text.as_bytes()) } {
            None => Ok(source),
            Some(offset) => {
                Err(Diagnostic::new(name, "this is a binary file: it holds a NUL byte").on_line(source.line_of(offset)))
            }
        }
    }

    /// `text` in the encoding that this source was read from.
    pub fn encode<'a>(&self, text: &'a str) -> Cow<'a, [u8]> {
        if self.has_bare_returns && text.contains('\n') {
            return self.encode(&text.replace('\n', "\r")).into_owned().into();
        }
        let units = || std::iter::once(0xfeff).chain(text.encode_utf16());
        match self.encoding {
            Encoding::Utf8 => text.as_bytes().into(),
            Encoding::Utf8WithMark => [b"\xef\xbb\xbf", text.as_bytes()].concat().into(),
            Encoding::Utf16Little => units().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Big => units().flat_map(u16::to_be_bytes).collect(),
            // An edit may have added a character that Latin-1 lacks: keep it, in UTF-8.
            Encoding::Latin1 => match text.chars().map(u8::try_from).collect::<Result<Vec<u8>, _>>() {
                Ok(bytes) => bytes.into(),
                Err(_) => text.as_bytes().into(),
            },
        }
    }

    /// The same file with other contents.
    pub fn with_text(&self, text: String) -> Self {
        Self { encoding: self.encoding, has_bare_returns: self.has_bare_returns, ..Self::new(self.name.clone(), text) }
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

fn to_text(name: &str, bytes: &Bytes) -> Result<(ByteString, Encoding), Diagnostic> {
    let as_utf8 = |bytes: Bytes, encoding| ByteString::try_from(bytes).ok().map(|text| (text, encoding));
    let as_latin1 = || (bytes.iter().map(|&byte| char::from(byte)).collect::<String>().into(), Encoding::Latin1);
    Ok(match &bytes[..] {
        [0xff, 0xfe, rest @ ..] => (utf16(name, rest, u16::from_le_bytes)?.into(), Encoding::Utf16Little),
        [0xfe, 0xff, rest @ ..] => (utf16(name, rest, u16::from_be_bytes)?.into(), Encoding::Utf16Big),
        [0xef, 0xbb, 0xbf, ..] => as_utf8(bytes.slice(3..), Encoding::Utf8WithMark).unwrap_or_else(as_latin1),
        _ => as_utf8(bytes.clone(), Encoding::Utf8).unwrap_or_else(as_latin1),
    })
}

fn utf16(name: &str, bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Diagnostic> {
    let (pairs, odd) = bytes.as_chunks::<2>();
    let mut text = String::with_capacity(pairs.len());
    let whole = char::decode_utf16(pairs.iter().copied().map(unit)).all(|next| next.map(|c| text.push(c)).is_ok());
    if whole && odd.is_empty() {
        return Ok(text);
    }
    let line = text.matches('\n').count() as u32 + 1;
    Err(Diagnostic::new(name, "the file starts as UTF-16, and breaks off here").on_line(line))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_reads_alike_and_writes_the_same_bytes_back() {
        let text = "caf\u{e9}\r\nb\n";
        let wide = |unit: fn(u16) -> [u8; 2]| "\u{feff}caf\u{e9}\r\nb\n".encode_utf16().flat_map(unit).collect();
        let files: [Vec<u8>; 5] = [
            text.into(),
            format!("\u{feff}{text}").into(),
            wide(u16::to_le_bytes),
            wide(u16::to_be_bytes),
            b"caf\xe9\r\nb\n".into(),
        ];
        for bytes in files {
            let source = Source::decode("a", bytes.clone().into()).unwrap();
            assert_eq!(source.text(), text);
            assert_eq!(source.encode(source.text()), bytes);
            assert_eq!((source.line(1), source.line(2), source.line(9)), ("caf\u{e9}", "b", ""));
        }
    }

    #[test]
    fn a_nul_byte_is_reported_with_its_line() {
        assert_eq!(Source::decode("a", b"x\ny\0".to_vec().into()).unwrap_err().line(), Some(2));
    }
}
