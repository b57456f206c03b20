//! The places in an instruction's text that hold its values.

use smallvec::SmallVec;

use super::Op;
use super::lex::{fields, inside, name_end, split_metadata, split_type, string_end};

/// Stands for a value in the text of a new instruction.
pub const HOLE: &str = "%?";

pub type ValueTexts<'a> = SmallVec<[&'a str; 6]>;

/// Whether its constants have places too.
pub fn is_structured(op: Op) -> bool {
    matches!(op, Op::Phi | Op::Branch | Op::Jump)
}

/// For a PHI, each entry's value and block; for a `br`, its operands; for the rest, each name with a `%`.
pub fn places(op: Op, text: &str) -> ValueTexts<'_> {
    match op {
        Op::Phi => entries(split_type(text).2),
        // A branch may have been told to pass for a switch.
        Op::Branch | Op::Jump | Op::Switch if text.starts_with("br") => as_printed(text)
            .unwrap_or_else(|| fields(split_metadata(text).0).map(|field| split_type(field).2).collect()),
        _ => names(text),
    }
}

fn entries(mut text: &str) -> ValueTexts<'_> {
    let mut found = ValueTexts::new();
    while let Some((value, block, rest)) = entry_as_printed(text) {
        found.push(value);
        found.push(block);
        text = rest;
    }
    fields(text).take_while(|field| !field.starts_with('!')).for_each(|entry| found.extend(fields(inside(entry))));
    found
}

/// The first entry and what follows it, if it is spelt as LLVM prints it and its value is one word.
fn entry_as_printed(text: &str) -> Option<(&str, &str, &str)> {
    fn word(text: &str) -> (&str, &str) {
        text.split_at(name_end(text.as_bytes(), usize::from(text.starts_with('%'))))
    }
    let (value, rest) = word(text.strip_prefix("[ ")?);
    let (block, rest) = word(rest.strip_prefix(", ")?);
    let rest = rest.strip_prefix(" ]")?;
    Some((value, block, if rest.is_empty() { rest } else { rest.strip_prefix(", ")? }))
}

/// The operands of a `br` that is spelt as LLVM prints it, with names alone.
fn as_printed(mut text: &str) -> Option<ValueTexts<'_>> {
    let leads: &[&str] = if text.starts_with("br l") { &["br label "] } else { &["br i1 ", ", label ", ", label "] };
    let mut found = ValueTexts::new();
    for lead in leads {
        let rest = text.strip_prefix(lead).filter(|rest| rest.starts_with('%'))?;
        let name;
        (name, text) = rest.split_at(place_end(rest, 0));
        found.push(name);
    }
    if text.is_empty() || text.starts_with(", !") { Some(found) } else { None }
}

fn names(text: &str) -> ValueTexts<'_> {
    let (bytes, mut at, mut found) = (text.as_bytes(), 0, ValueTexts::new());
    while let Some(start) = bytes[at..].iter().position(|byte| matches!(byte, b'%' | b'"' | b';')).map(|by| at + by) {
        at = match bytes[start] {
            b'"' => string_end(bytes, start),
            b';' => memchr::memchr(b'\n', &bytes[start..]).map_or(bytes.len(), |by| start + by),
            _ => place_end(text, start),
        };
        if bytes[start] == b'%' {
            found.push(&text[start..at]);
        }
    }
    found
}

fn place_end(text: &str, start: usize) -> usize {
    if text[start..].starts_with(HOLE) { start + HOLE.len() } else { name_end(text.as_bytes(), start + 1) }
}
