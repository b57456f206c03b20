//! From an instruction of IR or MIR to its line in the user's source.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::model::SourceLine;
use crate::text::{Lines, Source, Span};

/// Scopes nest this deep at most; a cycle in broken input ends here too.
const DEEPEST_SCOPE: usize = 256;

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

    pub fn locate(&self, source: &Source, instruction: &str) -> Option<SourceLine> {
        let (_, reference) = instruction.rsplit_once("debug-location ").or_else(|| instruction.rsplit_once("!dbg "))?;
        let inline = reference.starts_with("!DILocation");
        let mut node = if inline { reference } else { self.node(source, reference)? };
        let line = leading_number(field(node, "line")?).filter(|&line| line > 0)?;
        for _ in 0..DEEPEST_SCOPE {
            if let Some(file) = field(node, "file") {
                let file = self.node(source, file)?;
                let (name, folder) = (quoted(field(file, "filename")?)?, field(file, "directory").and_then(quoted));
                return Some(SourceLine { path: name.into(), folder: folder.unwrap_or_default().into(), line });
            }
            node = self.node(source, field(node, "scope")?)?;
        }
        None
    }

    pub fn node<'a>(&self, source: &'a Source, reference: &str) -> Option<&'a str> {
        let nodes = self.nodes.get_or_init(|| {
            Lines::within(source.text(), self.module, 1)
                .filter_map(|line| Some((leading_number(line.text.strip_prefix('!')?)?, line.span())))
                .collect()
        });
        Some(source.slice(*nodes.get(&leading_number(reference.strip_prefix('!')?)?)?))
    }
}

/// The text from a field's value onwards.
fn field<'a>(node: &'a str, name: &str) -> Option<&'a str> {
    node.match_indices(name)
        .filter(|(at, _)| node[..*at].ends_with(['(', ' ']))
        .find_map(|(at, _)| node[at + name.len()..].strip_prefix(": "))
}

fn quoted(text: &str) -> Option<&str> {
    text.strip_prefix('"')?.split('"').next()
}

#[inline]
pub fn leading_number(text: &str) -> Option<u32> {
    let mut digits = text.bytes().take_while(u8::is_ascii_digit).map(|digit| u32::from(digit - b'0'));
    let first = digits.next()?;
    digits.try_fold(first, |number, digit| number.checked_mul(10)?.checked_add(digit))
}
