//! The blocks of a function as LLVM prints it, and where each leads.

use rustc_hash::FxHashMap;

use super::lex::offset;
use super::outline::{instructions, references};
use crate::text::lines_of;

pub struct Blocks<'a> {
    body: &'a str,
    /// Where each starts in the body.
    starts: Vec<usize>,
    /// Without the `%` and any quotes. The entry's may be empty.
    pub labels: Vec<&'a str>,
    /// The ways that exceptions take are left out.
    pub successors: Vec<Vec<usize>>,
}

/// The label of each block that has one, without its quotes.
pub fn labels(body: &str) -> impl Iterator<Item = &str> {
    label_lines(body).map(label_of)
}

fn label_lines(body: &str) -> impl Iterator<Item = &str> {
    lines_of(body).filter(|line| !line.is_empty() && !line.starts_with([';', ' ']))
}

fn label_of(line: &str) -> &str {
    match line.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next().unwrap_or(quoted),
        None => line.split(':').next().unwrap_or(line),
    }
}

/// The blocks that an instruction leads to, but for the one that an exception does.
pub fn labels_in(instruction: &str) -> impl Iterator<Item = &str> {
    let labelled = instruction.split("unwind label").next().unwrap_or(instruction).split("label ").skip(1);
    labelled.filter_map(|rest| references(rest).next().map(label_named))
}

/// Each value that a PHI gets, with the label of the block that gives it.
pub fn phi_entries(phi: &str) -> impl Iterator<Item = (&str, &str)> {
    let entries = phi.split("[ ").skip(1).filter_map(|entry| entry.split(" ]").next()?.split_once(", %"));
    entries.map(|(value, label)| (value, label_named(label)))
}

/// From a name such as `%"a b"`, with or without its `%`.
pub fn label_named(name: &str) -> &str {
    name.trim_start_matches('%').trim_matches('"')
}

impl<'a> Blocks<'a> {
    pub fn new(body: &'a str) -> Self {
        let (starts, labels) = label_lines(body).map(|line| (offset(body, line), label_of(line))).unzip();
        let mut blocks = Self { body, starts, labels, successors: Vec::new() };
        let first_line = body.lines().find(|line| !line.is_empty() && !line.starts_with(';'));
        if first_line.is_none_or(|line| line.starts_with(' ')) {
            blocks.starts.insert(0, 0);
            blocks.labels.insert(0, "");
        }
        let numbers: FxHashMap<_, _> = blocks.labels.iter().copied().zip(0..).collect();
        let targets = |block: usize| {
            let end = blocks.code(block).last().unwrap_or("");
            labels_in(end).filter_map(|label| numbers.get(label).copied()).collect()
        };
        blocks.successors = (0..blocks.starts.len()).map(targets).collect();
        blocks
    }

    pub fn code(&self, block: usize) -> impl Iterator<Item = &'a str> + use<'a> {
        let end = self.starts.get(block + 1).copied().unwrap_or(self.body.len());
        instructions(&self.body[self.starts[block]..end])
    }

    /// The block of an instruction, which must be a slice of the body.
    pub fn holding(&self, instruction: &str) -> usize {
        let at = offset(self.body, instruction);
        self.starts.partition_point(|&start| start <= at).saturating_sub(1)
    }
}
