//! The virtual registers and blocks that an instruction's text names.

use std::ops::Range;

use compact_str::CompactString;
use memchr::{memchr_iter, memchr2_iter};
use smallvec::SmallVec;

/// What follows `%` in operands that are no registers.
const OTHER_KINDS: [&str; 8] =
    ["bb.", "ir.", "ir-block.", "stack.", "fixed-stack.", "const.", "jump-table.", "subreg."];

/// A register or a part of one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Value {
    pub register: CompactString,
    /// Empty for the whole.
    pub part: CompactString,
}

impl Value {
    pub fn whole(register: &str) -> Self {
        Self { register: register.into(), part: CompactString::default() }
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "%{}{}{}", self.register, if self.part.is_empty() { "" } else { "." }, self.part)
    }
}

pub struct Mention<'t> {
    /// From the `%` to the end of the class.
    pub range: Range<usize>,
    pub register: &'t str,
    pub part: &'t str,
    pub class: &'t str,
    pub is_definition: bool,
}

impl Mention<'_> {
    pub fn value(&self) -> Value {
        Value { register: self.register.into(), part: self.part.into() }
    }
}

fn word(text: &str) -> &str {
    &text[..text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()]
}

/// Where `sign` first stands between two spaces. This is far quicker on a short line than a search for all three.
fn spaced(line: &[u8], sign: &[u8]) -> Option<usize> {
    let is_spaced = |&at: &usize| {
        line[..at].ends_with(b" ") && line[at..].strip_prefix(sign).is_some_and(|rest| rest.starts_with(b" "))
    };
    memchr_iter(sign[0], line).find(is_spaced)
}

/// Each `%` outside strings and memory operands, and whether it stands before its line's `=`.
fn sigils(text: &str) -> SmallVec<[(usize, bool); 8]> {
    let (text, mut found, mut base) = (text.as_bytes(), SmallVec::new(), 0);
    for end in memchr_iter(b'\n', text).chain([text.len()]) {
        let line = &text[base..end];
        let operands = &line[..spaced(line, b"::").unwrap_or(line.len())];
        let equals = spaced(operands, b"=").filter(|&at| !operands[..at].contains(&b'"')).unwrap_or(0);
        let mut is_quoted = false;
        for at in memchr2_iter(b'%', b'"', operands) {
            is_quoted ^= operands[at] == b'"';
            if !is_quoted && operands[at] == b'%' {
                found.push((base + at, at < equals));
            }
        }
        base = end;
    }
    found
}

/// The name after each `%`, whatever it stands for. It has every register of `mentions`, and is far quicker.
pub fn names(text: &str) -> impl Iterator<Item = &str> {
    memchr_iter(b'%', text.as_bytes()).map(|at| word(&text[at + 1..]))
}

pub fn mentions(text: &str) -> impl Iterator<Item = Mention<'_>> {
    sigils(text).into_iter().filter_map(move |(start, is_result)| {
        let rest = &text[start + 1..];
        let register = word(rest);
        let is_numbered = register.bytes().next()?.is_ascii_digit();
        if !is_numbered && OTHER_KINDS.iter().any(|kind| rest.starts_with(kind)) {
            return None;
        }
        let mut end = start + 1 + register.len();
        let mut after = |sign: char| {
            text[end..].strip_prefix(sign).map(word).inspect(|suffix| end += 1 + suffix.len()).unwrap_or("")
        };
        let (part, class) = (after('.'), after(':'));
        let flags = text.as_bytes()[..start].rsplit(|byte| matches!(byte, b',' | b'\n')).next().unwrap_or_default();
        let defines = |flag: &[u8]| matches!(flag, b"def" | b"implicit-def");
        let is_definition = is_result || flags.split(|&byte| byte == b' ').any(defines);
        Some(Mention { range: start..end, register, part, class, is_definition })
    })
}

/// `text` with each mention for which `change` gives one spelt anew. A changed use is no longer the last.
pub fn respell(text: &str, mut change: impl FnMut(&Mention<'_>) -> Option<String>) -> String {
    let (mut result, mut copied) = (String::new(), 0);
    for mention in mentions(text) {
        if let Some(new) = change(&mention) {
            let before = &text[copied..mention.range.start];
            result.extend([before.strip_suffix("killed ").unwrap_or(before), &new]);
            copied = mention.range.end;
        }
    }
    result + &text[copied..]
}

/// `text` with its references to the block `old` turned to `new`. Both are labels such as `bb.3`.
pub fn retarget(text: &str, old: &str, new: &str) -> String {
    let mend = |(at, part): (usize, &str)| match part
        .strip_prefix(old)
        .filter(|rest| at > 0 && !rest.starts_with(|c: char| c.is_ascii_digit()))
    {
        Some(rest) => format!("{new}{}", &rest[rest.find([',', ' ']).unwrap_or(rest.len())..]),
        None => part.into(),
    };
    text.split('%').enumerate().map(mend).collect::<Vec<_>>().join("%")
}
