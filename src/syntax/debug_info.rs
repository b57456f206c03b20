//! From an instruction of IR or MIR to its place in the user's source.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::model::Location;
use crate::text::{Lines, Source, Span};

/// Scopes nest this deep at most; a cycle in broken input ends here too.
const DEEPEST_SCOPE: usize = 256;

/// Metadata nodes, found by their references. Each is given from its `!N =` or its `!DI` on.
pub trait Nodes<'a>: Copy {
    fn node(self, reference: &str) -> Option<&'a str>;

    fn linked(self, node: &str, name: &str) -> Option<&'a str> {
        self.node(field(node, name)?)
    }

    /// The node and the scopes that it lies in, innermost first.
    fn scopes(self, node: &'a str) -> impl Iterator<Item = &'a str> {
        std::iter::successors(Some(node), move |inner| self.linked(inner, "scope")).take(DEEPEST_SCOPE)
    }

    fn file_of(self, node: &'a str) -> Option<&'a str> {
        self.scopes(node).find_map(|scope| self.linked(scope, "file"))
    }

    /// None for line 0, which is debug info's word for no line.
    fn location(self, node: &'a str) -> Option<Location> {
        let line = number(node, "line").filter(|&line| line > 0)?;
        let path = string(self.file_of(node)?, "filename")?;
        Some(Location { path, line, column: number(node, "column").unwrap_or(0) })
    }
}

/// The numbered metadata nodes of one module, indexed on first use.
#[derive(Debug)]
pub struct DebugInfo {
    module: Span,
    nodes: OnceLock<FxHashMap<u32, Span>>,
}

impl DebugInfo {
    pub fn new(module: Span) -> Self {
        Self { module, nodes: OnceLock::new() }
    }

    fn node_of<'a>(&self, source: &'a Source, instruction: &'a str) -> Option<&'a str> {
        let (_, reference) = instruction.rsplit_once("debug-location ").or_else(|| instruction.rsplit_once("!dbg "))?;
        if reference.starts_with("!DILocation") { Some(reference) } else { self.node(source, reference) }
    }

    pub fn locate(&self, source: &Source, instruction: &str) -> Option<Location> {
        (self, source).location(self.node_of(source, instruction)?)
    }

    /// An instruction's place, and then the calls that it was inlined through.
    pub fn chain(&self, source: &Source, instruction: &str) -> Vec<Location> {
        let nodes = (self, source);
        let chain = std::iter::successors(self.node_of(source, instruction), |inner| nodes.linked(inner, "inlinedAt"));
        chain.take(DEEPEST_SCOPE).map_while(|node| nodes.location(node)).collect()
    }

    pub fn node<'a>(&self, source: &'a Source, reference: &str) -> Option<&'a str> {
        let nodes = self.nodes.get_or_init(|| {
            Lines::within(source.text(), self.module, 1)
                .filter_map(|line| Some((node_number(line.text)?, line.span())))
                .collect()
        });
        Some(source.slice(*nodes.get(&node_number(reference)?)?))
    }
}

impl<'a> Nodes<'a> for (&DebugInfo, &'a Source) {
    fn node(self, reference: &str) -> Option<&'a str> {
        self.0.node(self.1, reference)
    }
}

/// The N of a text that starts with `!N`.
pub fn node_number(reference: &str) -> Option<u32> {
    leading_number(reference.strip_prefix('!')?)
}

/// The reference, `!N`, in an instruction's `!dbg` attachment.
pub fn attached_location(instruction: &str) -> Option<&str> {
    let mut attachments = memchr::memrchr_iter(b'!', instruction.as_bytes());
    let rest = attachments.find_map(|at| instruction[at..].strip_prefix("!dbg "))?;
    let digits = rest.strip_prefix('!')?.bytes().take_while(u8::is_ascii_digit).count();
    Some(&rest[..=digits])
}

/// The text from a field's value onwards.
pub fn field<'a>(node: &'a str, name: &str) -> Option<&'a str> {
    let is_named = |&colon: &usize| node[..colon].strip_suffix(name).is_some_and(|before| before.ends_with(['(', ' ']));
    memchr::memchr_iter(b':', node.as_bytes()).filter(is_named).find_map(|colon| node[colon..].strip_prefix(": "))
}

pub fn number(node: &str, name: &str) -> Option<u32> {
    leading_number(field(node, name)?)
}

pub fn string(node: &str, name: &str) -> Option<String> {
    let quoted = field(node, name)?.strip_prefix('"')?;
    Some(unescape(quoted.split('"').next()?))
}

pub fn unescape(spelt: &str) -> String {
    String::from_utf8_lossy(&unescape_bytes(spelt)).into_owned()
}

/// IR spells a byte of a string as a backslash and two hexadecimal digits.
pub fn unescape_bytes(spelt: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(spelt.len());
    let mut rest = spelt;
    while let Some((plain, escaped)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        if let Some(Ok(byte)) = escaped.get(..2).map(|digits| u8::from_str_radix(digits, 16)) {
            bytes.push(byte);
            rest = &escaped[2..];
        } else {
            bytes.push(b'\\');
            rest = escaped.strip_prefix('\\').unwrap_or(escaped);
        }
    }
    bytes.extend(rest.bytes());
    bytes
}

/// The symbol behind a function's name, in which IR spells an odd byte as `\01` and MIR as `\x01`.
pub fn symbol_behind(name: &str) -> String {
    unescape(&name.replace("\\x", "\\"))
}

/// The contents of an IR string that holds `text`.
pub fn escape(text: &str) -> String {
    let spell = |byte: u8| match byte {
        b' '..=b'~' if byte != b'"' && byte != b'\\' => char::from(byte).to_string(),
        _ => format!("\\{byte:02X}"),
    };
    text.bytes().map(spell).collect()
}

#[inline]
pub fn leading_number(text: &str) -> Option<u32> {
    let mut digits = text.bytes().take_while(u8::is_ascii_digit).map(|digit| u32::from(digit - b'0'));
    let first = digits.next()?;
    digits.try_fold(first, |number, digit| number.checked_mul(10)?.checked_add(digit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_path_survives_being_spelt_in_ir() {
        for path in ["plain.c", "a \"b\".c", "c:\\41\\x.c", "grün\n.c"] {
            assert!(!escape(path).contains(['"', '\n']));
            assert_eq!(unescape(&escape(path)), path);
        }
    }
}
