//! The inlined calls that each instruction of an assembly lies in, by the DWARF 4 tables at its end.
//!
//! The tables are not yet assembled, so no DWARF library can read them. LLVM writes one directive for each value.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::final_code::Position;
use crate::text::Span;

/// Parts of the text, each with the call that it comes from.
type Stretches = Vec<(Span, usize)>;

const INLINED_SUBROUTINE: u64 = 0x1d;

const LOW_PC: u64 = 0x11;
const HIGH_PC: u64 = 0x12;
const RANGES: u64 = 0x55;
const CALL_COLUMN: u64 = 0x57;
const CALL_FILE: u64 = 0x58;
const CALL_LINE: u64 = 0x59;

const FLAG_PRESENT: u64 = 0x19;
/// `exprloc` and the blocks: a length, and then so many bytes.
const FORMS_WITH_A_LENGTH: [u64; 5] = [0x18, 0x03, 0x04, 0x09, 0x0a];

/// The length, the version, the abbreviations and the size of an address.
const VALUES_IN_A_HEADER: usize = 4;

#[derive(Default)]
pub struct InlinedCalls {
    /// A call comes after the one that it lies in.
    pub calls: Vec<InlinedCall>,
    /// From each address in the assembly's text on, the innermost call.
    innermost: Vec<(usize, Option<usize>)>,
}

pub struct InlinedCall {
    pub position: Position,
    pub caller: Option<usize>,
}

struct Abbreviation {
    tag: u64,
    has_children: bool,
    /// Each with its form.
    attributes: Vec<(u64, u64)>,
}

/// The operands of the directives in each section of debug info, and where each label stands.
#[derive(Default)]
struct Tables<'a> {
    abbreviations: Vec<&'a str>,
    entries: Vec<&'a str>,
    ranges: Vec<&'a str>,
    range_lists: FxHashMap<&'a str, usize>,
    labels: FxHashMap<&'a str, usize>,
    /// Mach-O gives each difference of two labels a name.
    differences: FxHashMap<&'a str, &'a str>,
}

impl InlinedCalls {
    /// Has no calls where the tables are of another kind.
    pub fn read(assembly: &str) -> Self {
        let Some((calls, mut ranges)) = Tables::read(assembly).calls() else { return Self::default() };
        ranges.sort_by_key(|&(span, call)| (span.start, Reverse(span.end), call));
        let start = assembly.as_ptr() as usize;
        let mut innermost = Vec::new();
        let mut open = Vec::<(Span, usize)>::new();
        for next in ranges.into_iter().map(Some).chain([None]) {
            while let Some((ended, _)) = open.pop_if(|(it, _)| next.is_none_or(|(next, _)| it.end <= next.start)) {
                innermost.push((start + ended.end as usize, open.last().map(|&(_, call)| call)));
            }
            innermost.extend(next.map(|(span, call)| (start + span.start as usize, Some(call))));
            open.extend(next);
        }
        Self { calls, innermost }
    }

    /// `instruction` must be a slice of the assembly.
    pub fn innermost(&self, instruction: &str) -> Option<usize> {
        let after = self.innermost.partition_point(|&(start, _)| start <= instruction.as_ptr() as usize);
        self.innermost[..after].last()?.1
    }
}

impl<'a> Tables<'a> {
    fn read(assembly: &'a str) -> Self {
        let mut tables = Self::default();
        let mut section = "";
        for line in assembly.lines() {
            let mut words = line.split_whitespace();
            let Some(first) = words.next() else { continue };
            if let Some(label) = first.strip_suffix(':') {
                tables.labels.insert(label, Span::of(assembly, line).start as usize);
                tables.range_lists.extend(section.contains("debug_ranges").then_some((label, tables.ranges.len())));
                continue;
            }
            match (first, words.next()) {
                (".section", Some(name)) => section = name,
                (".set", Some(name)) => tables.differences.extend(Some(name.trim_end_matches(',')).zip(words.next())),
                (name, Some("=")) => tables.differences.extend(Some(name).zip(words.next())),
                (directive, Some(value)) if directive.starts_with('.') => tables.add(section, value),
                _ => {}
            }
        }
        tables
    }

    fn add(&mut self, section: &str, value: &'a str) {
        if section.contains("debug_abbrev") {
            self.abbreviations.push(value);
        } else if section.contains("debug_info") {
            self.entries.push(value);
        } else if section.contains("debug_ranges") {
            self.ranges.push(value);
        }
    }

    /// They are numbered from 1, in order.
    fn abbreviations(&self) -> Option<Vec<Abbreviation>> {
        let mut numbers = self.abbreviations.iter().map(|value| number(value));
        let mut next = || numbers.next().flatten();
        let mut abbreviations = Vec::new();
        while next()? != 0 {
            let mut abbreviation = Abbreviation { tag: next()?, has_children: next()? != 0, attributes: Vec::new() };
            while let attribute @ (1.., _) = (next()?, next()?) {
                abbreviation.attributes.push(attribute);
            }
            abbreviations.push(abbreviation);
        }
        Some(abbreviations)
    }

    /// With the stretches of text that each covers.
    fn calls(&self) -> Option<(Vec<InlinedCall>, Stretches)> {
        let abbreviations = self.abbreviations()?;
        let mut values = self.entries.iter().copied().peekable();
        let mut calls = Vec::new();
        let mut ranges = Vec::new();
        // For each entry that is open, the innermost call.
        let mut open = Vec::<Option<usize>>::new();
        while values.peek().is_some() {
            if open.is_empty() {
                values.nth(VALUES_IN_A_HEADER - 1)?;
            }
            let Some(code) = number(values.next()?)?.checked_sub(1) else {
                open.pop();
                continue;
            };
            let abbreviation = abbreviations.get(code as usize)?;
            let mut attributes = Vec::new();
            for &(attribute, form) in abbreviation.attributes.iter().filter(|(_, form)| *form != FLAG_PRESENT) {
                let value = values.next()?;
                attributes.push((attribute, value));
                if FORMS_WITH_A_LENGTH.contains(&form) {
                    values.nth((number(value)? as usize).checked_sub(1)?)?;
                }
            }
            let mut innermost = open.last().copied().flatten();
            if abbreviation.tag == INLINED_SUBROUTINE {
                let get = |wanted: u64| attributes.iter().find(|(name, _)| *name == wanted).map(|(_, value)| *value);
                let [file, line, column] =
                    [CALL_FILE, CALL_LINE, CALL_COLUMN].map(|name| get(name).and_then(number).unwrap_or(0) as u32);
                let bounds = match get(RANGES) {
                    Some(list) => self.ranges.get(*self.range_lists.get(self.label_in(list))?..)?,
                    None => &[get(LOW_PC)?, get(HIGH_PC)?],
                };
                ranges.extend(self.spans(bounds).map(|span| (span, calls.len())));
                calls.push(InlinedCall { position: Position { file, line, column }, caller: innermost });
                innermost = Some(calls.len() - 1);
            }
            if abbreviation.has_children {
                open.push(innermost);
            }
        }
        Some((calls, ranges))
    }

    /// A list of pairs, which two zeros end.
    fn spans(&self, bounds: &[&'a str]) -> impl Iterator<Item = Span> {
        let place = |value: &'a str| self.labels.get(self.label_in(value)).copied();
        let pairs = bounds.as_chunks::<2>().0.iter().take_while(|pair| **pair != ["0", "0"]);
        pairs.filter_map(move |pair| Some(Span::new(place(pair[0])?, place(pair[1])?))).filter(|it| it.start < it.end)
    }

    /// Of `LABEL` or `LABEL-BASE`.
    fn label_in(&self, value: &'a str) -> &'a str {
        let value = self.differences.get(value).copied().unwrap_or(value);
        value.split('-').next().unwrap_or(value).trim_matches(['(', ')'])
    }
}

/// A byte, or the string that holds a LEB128 number of several.
fn number(value: &str) -> Option<u64> {
    if !value.starts_with('"') {
        return value.parse().ok();
    }
    // Only vendors' attributes and forms are so large, and none of them is read here.
    Some(u64::MAX)
}
