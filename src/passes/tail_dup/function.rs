//! A machine function that can be changed. Blocks are known by their position in the input.

use std::borrow::Cow;

use compact_str::CompactString;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::program::Machine;
use super::registers::{Registers, Use};
use crate::model::{Probability, Release};
use crate::syntax::debug_info::leading_number;
use crate::syntax::mir::operands::{Value, mentions, respell};
use crate::syntax::mir::{self, Body, Edges};
use crate::target::Flags;
use crate::text::{Diagnostic, Source, Span};

pub type BlockId = usize;
pub type InstructionId = usize;

/// An instruction, or a whole bundle.
#[derive(Clone, Default)]
pub struct Instruction<'a> {
    pub text: Cow<'a, str>,
    pub opcode: &'a str,
    /// With those of a bundle's members.
    pub flags: Flags,
    /// An opcode that the tables lack.
    pub unknown: Option<&'a str>,
    /// 1, or a bundle's number of members.
    pub size: u32,
    /// A branch's block.
    pub target: Option<BlockId>,
    /// A PHI's inputs; its text is then only its result and opcode.
    pub inputs: Vec<(Value, BlockId)>,
    /// None once it is deleted.
    pub block: Option<BlockId>,
    pub line: u32,
    /// Where it stands in the input, for as long as it is as it was read.
    pub span: Option<Span>,
}

#[derive(Clone)]
pub struct Block<'a> {
    pub label: &'a str,
    pub header: &'a str,
    pub line: u32,
    pub code: Vec<InstructionId>,
    pub successors: Edges,
    /// The oldest edge first.
    pub predecessors: SmallVec<[BlockId; 4]>,
    pub previous: Option<BlockId>,
    pub next: Option<BlockId>,
    pub is_live: bool,
    pub has_new_edges: bool,
}

#[derive(Clone)]
pub struct Function<'a> {
    pub machine: &'static Machine,
    pub release: Release,
    pub blocks: Vec<Block<'a>>,
    pub instructions: Vec<Instruction<'a>>,
    /// Built by the first rewrite, as most functions need none.
    pub registers: Registers,
}

impl Instruction<'_> {
    pub fn is_phi(&self) -> bool {
        self.opcode == "PHI"
    }

    pub fn is_debug(&self) -> bool {
        self.flags.has(Flags::DEBUG)
    }

    pub fn result(&self) -> CompactString {
        mentions(&self.text).next().map(|mention| mention.register.into()).unwrap_or_default()
    }
}

impl Block<'_> {
    pub fn is_addressed(&self) -> bool {
        self.header.contains("address-taken")
    }

    pub fn leads_to(&self, block: BlockId) -> bool {
        self.successors.iter().any(|(to, _)| *to == block)
    }
}

impl<'a> Function<'a> {
    pub fn new(
        source: &'a Source,
        body: &Body,
        machine: &'static Machine,
        release: Release,
    ) -> Result<Self, Diagnostic> {
        let mut function =
            Self { machine, release, blocks: Vec::new(), instructions: Vec::new(), registers: Registers::default() };
        let labels =
            body.blocks.iter().enumerate().map(|(at, block)| (leading_number(&source.slice(block.label)[3..]), at));
        let positions: FxHashMap<_, _> = labels.collect();
        let flags_of = |instruction: &mir::Instruction| machine.flags(source.slice(instruction.opcode), release);
        let flags: Vec<_> = body.instructions.iter().map(flags_of).collect();
        let flags_at = |at: usize| flags[at];
        function.instructions.reserve(body.instructions.len());
        function.blocks.reserve(body.blocks.len());
        for (position, block) in body.blocks.iter().enumerate() {
            let first = function.instructions.len();
            for head in body.top_level(block) {
                let (parsed, bundle) = (&body.instructions[head], body.bundle(head));
                let mut span = parsed.span;
                if source.slice(span).ends_with('{') {
                    let last = body.instructions[bundle.end - 1].span.end;
                    span.end = last + source.text()[last as usize..].find('}').map_or(0, |at| at as u32 + 1);
                }
                let mut instruction = Instruction {
                    text: source.slice(span).into(),
                    opcode: source.slice(parsed.opcode),
                    flags: bundle.clone().filter_map(flags_at).fold(Flags::default(), |all, one| all | one),
                    unknown: bundle
                        .clone()
                        .find(|&at| flags_at(at).is_none())
                        .map(|at| source.slice(body.instructions[at].opcode)),
                    size: if source.slice(parsed.opcode) == "BUNDLE" { bundle.len() as u32 - 1 } else { 1 },
                    target: parsed.target.map(|target| target as usize),
                    inputs: Vec::new(),
                    block: Some(position),
                    line: parsed.line,
                    span: Some(span),
                };
                if instruction.is_phi() {
                    let list = source.slice(Span { start: parsed.opcode.end, end: span.end });
                    let from = |reference: &str| positions.get(&leading_number(reference)).copied();
                    let blocks: Option<Vec<_>> = list.split("%bb.").skip(1).map(from).collect();
                    let values: Vec<_> = mentions(list).map(|mention| mention.value()).collect();
                    let blocks = blocks.filter(|blocks| blocks.len() == values.len());
                    let blocks = blocks.ok_or_else(|| {
                        source.error(parsed.line, "a PHI takes a register and a block of this function for each input")
                    })?;
                    instruction.inputs = values.into_iter().zip(blocks).collect();
                    instruction.text = source.slice(Span { start: span.start, end: parsed.opcode.end }).into();
                }
                function.instructions.push(instruction);
            }
            function.blocks.push(Block {
                label: source.slice(block.label),
                header: source.slice(block.header),
                line: block.line,
                code: (first..function.instructions.len()).collect(),
                successors: body.edges(position, |last| flags_at(last).is_some_and(|flags| flags.has(Flags::BARRIER))),
                predecessors: SmallVec::new(),
                previous: position.checked_sub(1),
                next: Some(position + 1).filter(|&next| next < body.blocks.len()),
                is_live: true,
                has_new_edges: false,
            });
        }
        for from in 0..function.blocks.len() {
            for (to, _) in function.blocks[from].successors.clone() {
                function.blocks[to].predecessors.push(from);
            }
        }
        Ok(function)
    }

    pub fn code(&self, block: BlockId) -> impl DoubleEndedIterator<Item = &Instruction<'a>> + Clone {
        self.blocks[block].code.iter().map(|&id| &self.instructions[id])
    }

    pub fn phis(&self, block: BlockId) -> Vec<InstructionId> {
        self.blocks[block].code.iter().copied().take_while(|&id| self.instructions[id].is_phi()).collect()
    }

    pub fn has_phis(&self, block: BlockId) -> bool {
        self.code(block).next().is_some_and(Instruction::is_phi)
    }

    /// How many operands of this use name the register now.
    pub fn operands_of(&self, register: &str, (id, from): Use) -> usize {
        let instruction = &self.instructions[id];
        match (instruction.block, from) {
            (None, _) => 0,
            (_, Some(from)) => instruction
                .inputs
                .iter()
                .filter(|(value, source)| *source == from && value.register == register)
                .count(),
            _ => mentions(&instruction.text)
                .filter(|mention| !mention.is_definition && mention.register == register)
                .count(),
        }
    }

    /// The oldest first; some may be there twice.
    pub fn uses(&self, register: &str) -> impl Iterator<Item = Use> {
        self.registers.noted_uses(register).filter(move |&usage| self.operands_of(register, usage) > 0)
    }

    /// Makes one use of `old` read `new`; None is `$noreg`.
    pub fn rename_use(&mut self, (id, from): Use, old: &str, new: Option<&str>) {
        let instruction = &mut self.instructions[id];
        let Some(from) = from else {
            let spelt = |part: &str| {
                new.map_or("$noreg".into(), |new| Value { register: new.into(), part: part.into() }.to_string())
            };
            let text = respell(&instruction.text, |mention| {
                if !mention.is_definition && mention.register == old { Some(spelt(mention.part)) } else { None }
            });
            (instruction.text, instruction.span) = (text.into(), None);
            return new.into_iter().for_each(|new| self.registers.note_use(new, (id, None)));
        };
        let new = new.unwrap_or(old);
        for (value, source) in &mut instruction.inputs {
            if *source == from && value.register == old {
                value.register = new.into();
            }
        }
        instruction.span = None;
        self.registers.note_use(new, (id, Some(from)));
    }

    pub fn inputs_mut(&mut self, phi: InstructionId) -> &mut Vec<(Value, BlockId)> {
        self.instructions[phi].span = None;
        &mut self.instructions[phi].inputs
    }

    pub fn insert_input(&mut self, phi: InstructionId, at: usize, value: Value, from: BlockId) {
        self.registers.note_use(&value.register, (phi, Some(from)));
        self.inputs_mut(phi).insert(at, (value, from));
    }

    pub fn insert(&mut self, block: BlockId, at: usize, instruction: Instruction<'a>) -> InstructionId {
        let id = self.instructions.len();
        self.instructions.push(Instruction { block: Some(block), span: None, ..instruction });
        self.blocks[block].code.insert(at, id);
        self.registers.note_uses(id, &self.instructions[id]);
        id
    }

    /// `text` is all of the instruction.
    pub fn make(&mut self, block: BlockId, at: usize, opcode: &'static str, text: String) -> InstructionId {
        let flags = self.machine.flags(opcode, self.release).unwrap_or_default();
        let line = self.blocks[block].line;
        self.insert(
            block,
            at,
            Instruction { text: text.into(), opcode, flags, size: 1, line, ..Instruction::default() },
        )
    }

    pub fn delete(&mut self, id: InstructionId) {
        if let Some(block) = self.instructions[id].block.take() {
            self.blocks[block].code.retain(|&other| other != id);
        }
    }

    pub fn set_successors(&mut self, block: BlockId, successors: Edges) {
        let old = std::mem::replace(&mut self.blocks[block].successors, successors.clone());
        let is_in = |list: &[(BlockId, Probability)], wanted| list.iter().any(|(to, _)| *to == wanted);
        for &(gone, _) in old.iter().filter(|(to, _)| !is_in(&successors, *to)) {
            self.blocks[gone].predecessors.retain(|from| *from != block);
        }
        for &(new, _) in successors.iter().filter(|(to, _)| !is_in(&old, *to)) {
            self.blocks[new].predecessors.push(block);
        }
        self.blocks[block].has_new_edges = true;
    }

    pub fn delete_block(&mut self, block: BlockId) {
        self.set_successors(block, Edges::new());
        std::mem::take(&mut self.blocks[block].code).into_iter().for_each(|id| self.instructions[id].block = None);
        let Block { previous, next, .. } = self.blocks[block];
        previous.into_iter().for_each(|previous| self.blocks[previous].next = next);
        next.into_iter().for_each(|next| self.blocks[next].previous = previous);
        self.blocks[block].is_live = false;
    }

    /// Each block's opcodes and successors, with blocks known by their order.
    pub fn shape(&self) -> Vec<(Vec<&'a str>, Vec<usize>)> {
        let live: Vec<_> = (0..self.blocks.len()).filter(|&block| self.blocks[block].is_live).collect();
        let shape = |&block: &BlockId| {
            let mut successors: Vec<_> =
                self.blocks[block].successors.iter().filter_map(|(to, _)| live.binary_search(to).ok()).collect();
            successors.sort_unstable();
            (self.code(block).map(|instruction| instruction.opcode).collect(), successors)
        };
        live.iter().map(shape).collect()
    }

    /// Instructions, edges and PHI inputs.
    pub fn code_counts(&self) -> [i64; 3] {
        let live = || self.instructions.iter().filter(|instruction| instruction.block.is_some());
        let edges = self.blocks.iter().map(|block| block.successors.len()).sum();
        [live().filter(|at| !at.is_phi() && !at.is_debug()).count(), edges, live().map(|at| at.inputs.len()).sum()]
            .map(|count| count as i64)
    }
}
