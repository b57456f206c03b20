//! A module as LLVM prints it, as a list of its top-level items and what each refers to.
//!
//! This is for moving whole functions between modules. It trusts the compiler's layout: an item
//! starts in the first column, and a function ends with a line that is `}`.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::lex::{atoms, group_end, name_end, offset, string_end};
use crate::syntax::debug_info::{Nodes, node_number, unescape};
use crate::text::lines_of;

const LOCAL_LINKAGES: [&str; 2] = ["internal", "private"];
const DISCARDABLE_LINKAGES: [&str; 3] = ["linkonce", "linkonce_odr", "available_externally"];
const OTHER_DEFINING_LINKAGES: [&str; 2] = ["weak", "weak_odr"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The triple, the data layout, the source's name, or module assembly.
    Header,
    Type,
    Comdat,
    Global,
    Declaration,
    Function,
    Attributes,
    NamedMetadata,
    Metadata,
}

#[derive(Clone, Copy, Debug)]
pub struct Item<'a> {
    pub kind: Kind,
    /// As references spell it: `@f`, `%struct.s`, `#1`, `!7`.
    pub name: &'a str,
    /// Its whole lines.
    pub text: &'a str,
}

pub struct Outline<'a> {
    pub text: &'a str,
    pub items: Vec<Item<'a>>,
    by_name: FxHashMap<&'a str, usize>,
    /// Numbered metadata is most of a module, and its numbers are dense.
    by_number: Vec<Option<usize>>,
}

impl<'a> Outline<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut outline = Self { text, items: Vec::new(), by_name: FxHashMap::default(), by_number: Vec::new() };
        let mut rest = text;
        while !rest.is_empty() {
            let length = if rest.starts_with("define ") {
                memchr::memmem::find(rest.as_bytes(), b"\n}\n").map(|at| at + 3)
            } else {
                memchr::memchr(b'\n', rest.as_bytes()).map(|at| at + 1)
            };
            let (lines, after) = rest.split_at(length.unwrap_or(rest.len()));
            if let Some(item) = Item::read(lines) {
                outline.add(item);
            }
            rest = after;
        }
        outline
    }

    fn add(&mut self, item: Item<'a>) {
        // No printed module has more nodes than bytes.
        match node_number(item.name).map(|number| number as usize).filter(|&number| number < self.text.len() << 8) {
            Some(number) => {
                if self.by_number.len() <= number {
                    self.by_number.resize(number + 1, None);
                }
                self.by_number[number] = Some(self.items.len());
            }
            None => drop(self.by_name.insert(item.name, self.items.len())),
        }
        self.items.push(item);
    }

    /// The place in `items` of what `reference` names.
    pub fn position(&self, reference: &str) -> Option<usize> {
        match node_number(reference) {
            Some(number) => *self.by_number.get(number as usize)?,
            None => self.by_name.get(reference).copied(),
        }
    }

    pub fn get(&self, reference: &str) -> Option<&Item<'a>> {
        Some(&self.items[self.position(reference)?])
    }

    pub fn functions(&self) -> impl Iterator<Item = &Item<'a>> {
        self.items.iter().filter(|item| item.kind == Kind::Function)
    }

    /// The function that is defined under this symbol.
    pub fn function(&self, symbol: &str) -> Option<&Item<'a>> {
        let plain = self.get(&format!("@{symbol}")).filter(|item| item.kind == Kind::Function);
        plain.or_else(|| self.functions().find(|item| item.symbol() == symbol))
    }

    pub fn next_node_number(&self) -> u32 {
        self.by_number.len() as u32
    }

    pub fn triple(&self) -> Option<&'a str> {
        let line = self.items.iter().find(|item| item.text.starts_with("target triple"))?;
        line.text.split('"').nth(1)
    }
}

impl<'a> Nodes<'a> for &Outline<'a> {
    fn node(self, reference: &str) -> Option<&'a str> {
        node_number(reference)?;
        Some(self.get(reference)?.text)
    }
}

impl<'a> Item<'a> {
    fn read(text: &'a str) -> Option<Self> {
        let first_name = || &text[..name_end(text.as_bytes(), 1)];
        let function_name = || atoms(first_line(text)).find(|atom| atom.starts_with('@'));
        let (kind, name) = match text.as_bytes() {
            [b'!', b'0'..=b'9', ..] => (Kind::Metadata, first_name()),
            [b'!', ..] => (Kind::NamedMetadata, first_name()),
            [b'%', ..] => (Kind::Type, first_name()),
            [b'$', ..] => (Kind::Comdat, first_name()),
            [b'@', ..] => (Kind::Global, first_name()),
            _ if text.starts_with("define ") => (Kind::Function, function_name()?),
            _ if text.starts_with("declare ") => (Kind::Declaration, function_name()?),
            _ if text.starts_with("attributes #") => (Kind::Attributes, text.split(' ').nth(1)?),
            _ if ["target ", "source_filename", "module asm"].iter().any(|start| text.starts_with(start)) => {
                (Kind::Header, "")
            }
            _ => return None,
        };
        Some(Self { kind, name, text })
    }

    /// The name as the linker sees it.
    pub fn symbol(&self) -> String {
        symbol_of(self.name)
    }

    pub fn head(&self) -> &'a str {
        first_line(self.text)
    }

    /// A function's lines between its braces.
    pub fn body(&self) -> &'a str {
        self.text[self.head().len()..].trim_start_matches('\n').trim_end_matches(['}', '\n'])
    }

    fn has_linkage(&self, linkages: &[&str]) -> bool {
        let position = if self.kind == Kind::Global { 2 } else { 1 };
        atoms(self.head()).nth(position).is_some_and(|word| linkages.contains(&word))
    }

    /// Whether the optimiser may assume that it sees every use.
    pub fn is_local(&self) -> bool {
        self.has_linkage(&LOCAL_LINKAGES)
    }

    pub fn is_a_constant(&self) -> bool {
        self.kind == Kind::Global && self.head().contains(" constant ")
    }

    /// Whether the optimiser deletes it when nothing uses it.
    pub fn is_discardable(&self) -> bool {
        self.is_local() || self.has_linkage(&DISCARDABLE_LINKAGES)
    }

    /// A function's first line in three parts: up to its name, its parameters in their brackets, and the rest.
    pub fn signature(&self) -> [&'a str; 3] {
        let head = self.head();
        let name_start = offset(head, self.name);
        let after_name = &head[name_start + self.name.len()..];
        let (parameters, rest) = after_name.split_at(group_end(after_name.as_bytes(), 0));
        [&head[..name_start], parameters, rest]
    }

    /// What stands before a function's name, without its first word and its linkage.
    pub fn result(&self) -> &'a str {
        let [start, ..] = self.signature();
        let has_linkage = self.is_discardable() || self.has_linkage(&OTHER_DEFINING_LINKAGES);
        start.splitn(2 + usize::from(has_linkage), ' ').last().unwrap_or("")
    }

    /// A line that declares this function.
    pub fn declaration(&self) -> String {
        let [_, parameters, rest] = self.signature();
        let mut kept = String::new();
        let mut words = atoms(rest);
        while let Some(word) = words.next() {
            if word.starts_with('#') || word.ends_with("unnamed_addr") {
                kept += &format!(" {word}");
            } else if word == "addrspace" {
                kept += &format!(" addrspace{}", words.next().unwrap_or(""));
            }
        }
        let locality = if self.is_local() { "dso_local " } else { "" };
        format!("declare {locality}{}{}{parameters}{kept}\n", self.result(), self.name)
    }

    /// The comdat of its own name, which it joins by a bare `comdat`.
    pub fn implied_comdat(&self) -> Option<String> {
        let is_symbol = matches!(self.kind, Kind::Function | Kind::Global);
        if !is_symbol || !self.head().contains(" comdat") {
            return None;
        }
        Some(format!("${}", &self.name[1..]))
    }
}

/// The symbol that `@name` stands for.
pub fn symbol_of(reference: &str) -> String {
    unescape(reference[1..].trim_matches('"'))
}

fn first_line(text: &str) -> &str {
    &text[..memchr::memchr(b'\n', text.as_bytes()).unwrap_or(text.len())]
}

/// Each name with a sigil, outside strings and comments.
pub fn references(text: &str) -> impl Iterator<Item = &str> {
    let bytes = text.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at;
            match bytes.get(start)? {
                b'"' => at = string_end(bytes, start),
                b';' => at += first_line(&text[start..]).len(),
                b'@' | b'%' | b'$' | b'#' | b'!' => {
                    at = name_end(bytes, start + 1);
                    return Some(&text[start..at]);
                }
                _ => at += 1,
            }
        }
    })
}

/// Types and values are spelt alike. `reference` is a part of `text`.
pub fn names_a_type(text: &str, reference: &str) -> bool {
    const BEFORE: [&str; 11] =
        ["getelementptr", "inbounds", "nusw", "alloca", "load", "volatile", "atomic", "phi", "x", "global", "constant"];
    const AFTER: [&str; 9] = ["*", " addrspace", " = type ", " %", " @", " {", " undef", " poison", " zeroinitializer"];
    let (before, after) = text.split_at(offset(text, reference));
    let line = before.rsplit('\n').next().unwrap_or("");
    let word = line.trim_end().rsplit(' ').next().unwrap_or("");
    line.contains(" = type ")
        || BEFORE.contains(&word)
        || word == "nuw" && line.contains("getelementptr")
        || word.ends_with('(') && !word.contains(['@', '%'])
        || AFTER.iter().any(|start| after[reference.len()..].starts_with(start))
}

/// `text` with each reference for which `rename` has another spelling.
pub fn rename_references<'t>(text: &'t str, mut rename: impl FnMut(&str) -> Option<String>) -> Cow<'t, str> {
    let mut renamed = String::new();
    let mut copied = 0;
    for reference in references(text) {
        if let Some(spelling) = rename(reference) {
            let start = offset(text, reference);
            renamed.extend([&text[copied..start], &spelling]);
            copied = start + reference.len();
        }
    }
    if copied == 0 { text.into() } else { (renamed + &text[copied..]).into() }
}

/// A function's instructions. One that LLVM prints on several lines is one piece.
pub fn instructions(body: &str) -> impl Iterator<Item = &str> {
    let continues = |line: &str| line.starts_with("    ") && !line.starts_with("    #dbg") || line.starts_with("  ]");
    let mut lines = lines_of(body).peekable();
    std::iter::from_fn(move || {
        let first = lines.find(|line| line.starts_with("  ") && !line.trim_start().starts_with([';', '#']))?;
        let mut last = first;
        while let Some(line) = lines.next_if(|line| continues(line)) {
            last = line;
        }
        Some(body[offset(body, first)..offset(body, last) + last.len()].trim())
    })
}

/// An instruction's result, with its `%`, and the text from its opcode on.
pub fn split_result(instruction: &str) -> (&str, &str) {
    if !instruction.starts_with('%') {
        return ("", instruction);
    }
    let (result, rest) = instruction.split_at(name_end(instruction.as_bytes(), 1));
    (result, rest.trim_start_matches([' ', '=']))
}

/// That of a tail call is `call`.
pub fn opcode(instruction: &str) -> &str {
    let mut words = split_result(instruction).1.split(' ');
    words.find(|word| !word.ends_with("tail")).unwrap_or("")
}
