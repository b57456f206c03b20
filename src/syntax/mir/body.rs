//! A machine function's blocks and instructions.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::syntax::debug_info::leading_number;
use crate::text::{Diagnostic, Line, Lines, Source, Span};

/// Blocks are known by their position in the layout; their numbers are only names.
#[derive(Clone, Debug, Default)]
pub struct Body {
    pub blocks: Vec<Block>,
    pub instructions: Vec<Instruction>,
    pub successors: Vec<Successor>,
    /// See `is_member`. They stand apart, so that a walk need not load each instruction.
    members: Vec<bool>,
}

#[derive(Clone, Debug)]
pub struct Block {
    /// `bb.3`
    pub label: Span,
    /// The label's whole line, less its indentation.
    pub header: Span,
    pub line: u32,
    pub instructions: Range<u32>,
    /// None where the input does not list them.
    pub successors: Option<Range<u32>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    /// Without indentation or comment.
    pub span: Span,
    pub opcode: Span,
    pub line: u32,
    /// The first block among its operands.
    pub target: Option<u32>,
}

/// One entry of a `successors:` line.
#[derive(Clone, Copy, Debug)]
pub struct Successor {
    pub block: u32,
    pub weight: u32,
    pub span: Span,
    pub line: u32,
}

struct Parser<'a> {
    source: &'a Source,
    body: Body,
    positions: FxHashMap<u32, u32>,
    open_bundle: Option<u32>,
}

impl Body {
    /// Parses `span` of `source`, which starts on line `first_line`.
    pub fn parse(source: &Source, span: Span, first_line: u32) -> Result<Self, Diagnostic> {
        let mut parser = Parser { source, body: Self::default(), positions: FxHashMap::default(), open_bundle: None };
        for line in Lines::within(source.text(), span, first_line) {
            parser.take(Line { text: without_comment(line.text), ..line })?;
        }
        parser.finish()
    }

    pub fn code(&self, block: &Block) -> &[Instruction] {
        &self.instructions[block.instructions.start as usize..block.instructions.end as usize]
    }

    /// Whether the instruction is inside a bundle, whose head is the nearest earlier instruction that is not.
    #[inline]
    pub fn is_member(&self, at: usize) -> bool {
        self.members.get(at) == Some(&true)
    }

    /// The instruction at `head` with the members of its bundle, as positions in `instructions`.
    #[inline]
    pub fn bundle(&self, head: usize) -> Range<usize> {
        head..head + 1 + (head + 1..).take_while(|&next| self.is_member(next)).count()
    }

    /// The positions of a block's instructions, less the members of bundles.
    pub fn top_level(&self, block: &Block) -> impl DoubleEndedIterator<Item = usize> + Clone + use<'_> {
        self.heads(block.instructions.clone())
    }

    /// These positions, less the members of bundles.
    pub fn heads(&self, range: Range<u32>) -> impl DoubleEndedIterator<Item = usize> + Clone + use<'_> {
        range.map(|at| at as usize).filter(|&at| !self.is_member(at))
    }
}

impl Parser<'_> {
    fn take(&mut self, line: Line<'_>) -> Result<(), Diagnostic> {
        let text = line.text;
        if text.is_empty() || text.starts_with('#') {
            return Ok(());
        }
        if let Some(number) = text.strip_prefix("bb.") {
            return self.open_block(line, number);
        }
        let Some(block) = self.body.blocks.last_mut() else {
            return Err(self.source.error(line.number, "expected a block label such as `bb.0:`"));
        };
        if let Some(list) = text.strip_prefix("successors:") {
            let start = block.successors.as_ref().map_or(self.body.successors.len() as u32, |range| range.start);
            parse_successors(self.source, line.number, list, &mut self.body.successors)?;
            block.successors = Some(start..self.body.successors.len() as u32);
        } else if text == "}" {
            self.open_bundle.take().ok_or_else(|| self.source.error(line.number, "this `}` closes no bundle"))?;
        } else if !text.starts_with("liveins:") {
            let opcode = find_opcode(text).ok_or_else(|| {
                self.source.error(line.number, "expected an instruction, and found no opcode in capitals")
            })?;
            self.body.instructions.push(Instruction {
                span: line.span(),
                opcode: Span::of(self.source.text(), opcode),
                line: line.number,
                target: if ["INLINEASM", "PHI", "G_PHI"].contains(&opcode) { None } else { first_block(text) },
            });
            block.instructions.end += 1;
            if self.open_bundle.is_some() {
                self.body.members.resize(self.body.instructions.len() - 1, false);
                self.body.members.push(true);
            }
            if text.ends_with('{') && self.open_bundle.replace(line.number).is_some() {
                return Err(self.source.error(line.number, "a bundle cannot hold another"));
            }
        }
        Ok(())
    }

    fn open_block(&mut self, line: Line<'_>, after_prefix: &str) -> Result<(), Diagnostic> {
        self.require_closed_bundle()?;
        let number = match leading_number(after_prefix) {
            Some(number) if line.text.ends_with(':') => number,
            _ => return Err(self.source.error(line.number, "a block's label is written `bb.NUMBER:`")),
        };
        if self.positions.insert(number, self.body.blocks.len() as u32).is_some() {
            return Err(self.source.error(line.number, format!("bb.{number} is defined twice")));
        }
        let length = "bb.".len() + after_prefix.bytes().take_while(u8::is_ascii_digit).count();
        let next = self.body.instructions.len() as u32;
        self.body.blocks.push(Block {
            label: Span::of(self.source.text(), &line.text[..length]),
            header: line.span(),
            line: line.number,
            instructions: next..next,
            successors: None,
        });
        Ok(())
    }

    fn require_closed_bundle(&self) -> Result<(), Diagnostic> {
        self.open_bundle.map_or(Ok(()), |line| Err(self.source.error(line, "this bundle has no closing `}`")))
    }

    /// Turns block numbers into positions.
    fn finish(mut self) -> Result<Body, Diagnostic> {
        self.require_closed_bundle()?;
        let listed = self.body.successors.iter_mut().map(|successor| (successor.line, &mut successor.block));
        let named = self.body.instructions.iter_mut().filter_map(|at| Some((at.line, at.target.as_mut()?)));
        for (line, block) in listed.chain(named) {
            *block = *self.positions.get(block).ok_or_else(|| {
                self.source
                    .error(line, format!("there is no bb.{block} in this function"))
                    .hint("Is the function cut short?")
            })?;
        }
        self.body.instructions.shrink_to_fit();
        self.body.blocks.shrink_to_fit();
        Ok(self.body)
    }
}

fn without_comment(line: &str) -> &str {
    let mut is_quoted = false;
    for at in memchr::memchr2_iter(b';', b'"', line.as_bytes()) {
        if line.as_bytes()[at] == b'"' {
            is_quoted = !is_quoted;
        } else if !is_quoted {
            return line[..at].trim_ascii_end();
        }
    }
    line
}

/// The number of the first block that an instruction names.
fn first_block(instruction: &str) -> Option<u32> {
    let mut names = memchr::memchr_iter(b'%', instruction.as_bytes()).map(|at| &instruction[at..]);
    leading_number(names.find_map(|name| name.strip_prefix("%bb."))?)
}

/// Results and flags come first and are in lower case; an opcode starts with a capital.
fn find_opcode(instruction: &str) -> Option<&str> {
    let bytes = instruction.as_bytes();
    let starts_word = |at: usize| at == 0 || matches!(bytes[at - 1], b' ' | b'\t' | b'=');
    let start = (0..bytes.len()).find(|&at| bytes[at].is_ascii_uppercase() && starts_word(at))?;
    let length = bytes[start..].iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
    Some(&instruction[start..start + length])
}

fn parse_successors(source: &Source, line: u32, list: &str, into: &mut Vec<Successor>) -> Result<(), Diagnostic> {
    for entry in list.split(',').map(str::trim).filter(|entry| !entry.is_empty()) {
        let block = entry.strip_prefix("%bb.").and_then(leading_number);
        let weight =
            entry.split_once(['(']).map_or(Some(0), |(_, weight)| parse_weight(weight.strip_suffix(')')?.trim()));
        let (Some(block), Some(weight)) = (block, weight) else {
            return Err(source.error(line, "a successor is written `%bb.1` or `%bb.1(0x40000000)`"));
        };
        into.push(Successor { block, weight, span: Span::of(source.text(), entry), line });
    }
    Ok(())
}

fn parse_weight(text: &str) -> Option<u32> {
    text.strip_prefix("0x").map_or_else(|| text.parse().ok(), |digits| u32::from_str_radix(digits, 16).ok())
}
