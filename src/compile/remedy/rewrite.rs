//! A patch, as lines to write and as a diff.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::text::bytes::{from_bytes, raw_byte};
use crate::text::{Edit, Source, Span, apply_edits};

const CONTEXT_LINES: usize = 3;

/// A file, as a diff names it.
#[derive(Clone)]
pub struct PatchPath {
    /// Where the diff applies, if not in the working folder.
    pub folder: Option<String>,
    pub name: Vec<u8>,
}

/// A file, written anew.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rewrite {
    pub path: String,
    pub is_in_header: bool,
    /// Those that change, by number.
    pub lines: Vec<(u32, String)>,
    /// A unified diff for `patch -p1` and `git apply`.
    pub patch: String,
    /// Where the diff applies, if the file is outside the working folder.
    #[serde(default)]
    pub folder: Option<String>,
}

impl Rewrite {
    /// `new` has as many lines as `old`.
    pub fn new(old: &Source, new: &Source, place: PatchPath, is_in_header: bool) -> Self {
        let changed = old.text().lines().zip(new.text().lines()).zip(1..).filter(|((old, new), _)| old != new);
        let lines = changed.map(|((_, line), number)| (number, line.into())).collect();
        let diffs = (1..=CONTEXT_LINES).rev().map(|context| diff(&old.bytes(), &new.bytes(), &place.name, context));
        // With less context, a diff may do without the bytes that are no UTF-8.
        let patch = diffs.min_by_key(|diff| diff.chars().any(|c| raw_byte(c).is_some())).unwrap_or_default();
        Self { path: old.name().into(), is_in_header, lines, patch, folder: place.folder }
    }

    pub fn made_on(&self, source: &Source) -> Source {
        let edit = |(number, text): &(u32, String)| {
            let old = Some(source.line(*number)).filter(|line| !line.is_empty())?;
            Some(Edit::replace(Span::of(source.text(), old), text))
        };
        let edits: BTreeMap<_, _> = self.lines.iter().filter_map(|line| Some((line.0, edit(line)?))).collect();
        edited(source, &edits.into_values().collect::<Vec<_>>())
    }
}

pub fn edited(source: &Source, edits: &[Edit]) -> Source {
    source.with_text(apply_edits(source.text(), Span::new(0, source.text().len()), edits.into()))
}

fn diff(old: &[u8], new: &[u8], name: &[u8], context: usize) -> String {
    let patch = from_bytes(&diffy::DiffOptions::new().set_context_len(context).create_patch_bytes(old, new).to_bytes());
    let hunks = patch.find("\n@@").map_or("", |start| &patch[start..]);
    format!("--- {}\n+++ {}{hunks}", file_name("a", name), file_name("b", name))
}

/// Both tools read a name in quotes as C would.
fn file_name(side: &str, name: &[u8]) -> String {
    let is_plain = |byte: &u8| byte.is_ascii_graphic() && !b"\"\\".contains(byte);
    if name.iter().all(is_plain) {
        return format!("{side}/{}", String::from_utf8_lossy(name));
    }
    let spelt = |byte: &u8| {
        if is_plain(byte) || *byte == b' ' { char::from(*byte).to_string() } else { format!("\\{byte:03o}") }
    };
    format!("\"{side}/{}\"", name.iter().map(spelt).collect::<String>())
}
