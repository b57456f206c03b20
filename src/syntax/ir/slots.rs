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
        Op::Phi => {
            let entries = fields(split_type(text).2).take_while(|field| !field.starts_with('!'));
            entries.flat_map(|entry| fields(inside(entry))).collect()
        }
        // A branch may have been told to pass for a switch.
        Op::Branch | Op::Jump | Op::Switch if text.starts_with("br") => {
            fields(split_metadata(text).0).map(|field| split_type(field).2).collect()
        }
        _ => names(text),
    }
}

fn names(text: &str) -> ValueTexts<'_> {
    let (bytes, mut at, mut found) = (text.as_bytes(), 0, ValueTexts::new());
    while let Some(start) = bytes[at..].iter().position(|byte| matches!(byte, b'%' | b'"' | b';')).map(|by| at + by) {
        at = match bytes[start] {
            b'"' => string_end(bytes, start),
            b';' => memchr::memchr(b'\n', &bytes[start..]).map_or(bytes.len(), |by| start + by),
            _ if text[start..].starts_with(HOLE) => start + HOLE.len(),
            _ => name_end(bytes, start + 1),
        };
        if bytes[start] == b'%' {
            found.push(&text[start..at]);
        }
    }
    found
}
