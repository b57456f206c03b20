//! The blocks of a function as LLVM prints it, and where each leads.

use rustc_hash::FxHashMap;

use super::lex::offset;
use super::outline::{instructions, references};

pub struct Blocks<'a> {
    body: &'a str,
    /// Where each starts in the body.
    starts: Vec<usize>,
    /// Without the `%`. The entry's may be empty.
    pub labels: Vec<&'a str>,
    /// The ways that exceptions take are left out.
    pub successors: Vec<Vec<usize>>,
}

impl<'a> Blocks<'a> {
    pub fn new(body: &'a str) -> Self {
        let mut blocks = Self { body, starts: Vec::new(), labels: Vec::new(), successors: Vec::new() };
        for line in body.lines().filter(|line| !line.is_empty() && !line.starts_with(';')) {
            let is_label = !line.starts_with(' ');
            if is_label || blocks.starts.is_empty() {
                blocks.starts.push(offset(body, line));
                blocks.labels.push(if is_label { line.split(':').next().unwrap_or(line) } else { "" });
            }
        }
        if blocks.starts.is_empty() {
            blocks.starts.push(0);
            blocks.labels.push("");
        }
        let numbers: FxHashMap<_, _> = blocks.labels.iter().copied().zip(0..).collect();
        let targets = |block: usize| {
            let end = blocks.code(block).last().unwrap_or("");
            let labelled = end.split("unwind label").next().unwrap_or(end).split("label ").skip(1);
            labelled.filter_map(|rest| numbers.get(&references(rest).next()?[1..]).copied()).collect()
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
