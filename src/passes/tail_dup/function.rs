//! A machine function that can be changed. Blocks are known by their position in the input.

use std::borrow::Cow;

use compact_str::{CompactString, ToCompactString};
use rustc_hash::FxHashMap;

use super::program::Machine;
use crate::model::{Probability, Release};
use crate::syntax::debug_info::leading_number;
use crate::syntax::mir::Body;
use crate::syntax::mir::operands::{Value, mentions, respell};
use crate::target::Flags;
use crate::text::{Diagnostic, Source, Span};

pub type BlockId = usize;
pub type InstructionId = usize;

/// An instruction, or a whole bundle.
#[derive(Clone)]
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
    pub successors: Vec<(BlockId, Probability)>,
    /// The oldest edge first.
    pub predecessors: Vec<BlockId>,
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

/// A use: by an instruction, and if that is a PHI, for the edge from this block.
pub type Use = (InstructionId, Option<BlockId>);

#[derive(Clone, Default)]
pub struct Registers {
    pub classes: FxHashMap<CompactString, CompactString>,
    /// Those of the input whose class has been narrowed.
    pub narrowed: Vec<CompactString>,
    /// The oldest first. Some may have gone since.
    uses: FxHashMap<CompactString, Vec<Use>>,
    next_number: u64,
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
        let flags_at = |at: usize| machine.flags(source.slice(body.instructions[at].opcode), release);
        for (position, block) in body.blocks.iter().enumerate() {
            let first = function.instructions.len();
            for head in body.top_level(block) {
                let (own, bundle) = (&body.instructions[head], body.bundle(head));
                let mut span = own.span;
                if source.slice(span).ends_with('{') {
                    let last = body.instructions[bundle.end - 1].span.end;
                    span.end = last + source.text()[last as usize..].find('}').map_or(0, |at| at as u32 + 1);
                }
                let mut instruction = Instruction {
                    text: source.slice(span).into(),
                    opcode: source.slice(own.opcode),
                    flags: bundle.clone().filter_map(flags_at).fold(Flags::default(), |all, one| all | one),
                    unknown: bundle
                        .clone()
                        .find(|&at| flags_at(at).is_none())
                        .map(|at| source.slice(body.instructions[at].opcode)),
                    size: if source.slice(own.opcode) == "BUNDLE" { bundle.len() as u32 - 1 } else { 1 },
                    target: own.target.map(|target| target as usize),
                    inputs: Vec::new(),
                    block: Some(position),
                    line: own.line,
                    span: Some(span),
                };
                if instruction.is_phi() {
                    let list = source.slice(Span { start: own.opcode.end, end: span.end });
                    let from = |reference: &str| positions.get(&leading_number(reference)).copied();
                    let blocks: Option<Vec<_>> = list.split("%bb.").skip(1).map(from).collect();
                    let blocks = blocks.filter(|blocks| blocks.len() == mentions(list).count());
                    let blocks = blocks.ok_or_else(|| {
                        source.error(own.line, "a PHI takes a register and a block of this function for each input")
                    })?;
                    instruction.inputs = mentions(list).map(|mention| mention.value()).zip(blocks).collect();
                    instruction.text = source.slice(Span { start: span.start, end: own.opcode.end }).into();
                }
                function.instructions.push(instruction);
            }
            function.blocks.push(Block {
                label: source.slice(block.label),
                header: source.slice(block.header),
                line: block.line,
                code: (first..function.instructions.len()).collect(),
                successors: body
                    .edges(position, |last| flags_at(last).is_some_and(|flags| flags.has(Flags::BARRIER)))
                    .into_vec(),
                predecessors: Vec::new(),
                previous: position.checked_sub(1),
                next: Some(position + 1).filter(|&next| next < body.blocks.len()),
                is_live: true,
                has_new_edges: false,
            });
        }
        for from in 0..function.blocks.len() {
            function.blocks[from]
                .successors
                .clone()
                .into_iter()
                .for_each(|(to, _)| function.blocks[to].predecessors.push(from));
        }
        Ok(function)
    }

    /// Lists the registers' classes and uses. `declared` is the classes that the function's fields give.
    pub fn index_registers<'d>(&mut self, declared: impl Iterator<Item = (&'d str, &'d str)>) {
        let registers = &mut self.registers;
        registers.classes.extend(declared.map(|(register, class)| (register.into(), class.into())));
        for instruction in &self.instructions {
            let stated = mentions(&instruction.text).filter(|mention| !mention.class.is_empty());
            registers.classes.extend(stated.map(|mention| (mention.register.into(), mention.class.into())));
        }
        let highest = registers.classes.keys().filter_map(|register| register.parse::<u32>().ok()).max();
        registers.next_number = highest.map_or(1, |highest| u64::from(highest) + 1);
        (0..self.instructions.len()).for_each(|id| self.note_uses(id));
    }

    pub fn has_registers(&self) -> bool {
        self.registers.next_number > 0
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

    pub fn class(&self, register: &str) -> CompactString {
        self.registers.classes.get(register).cloned().unwrap_or_default()
    }

    pub fn narrow(&mut self, register: &str, class: &str) {
        if self.registers.classes.insert(register.into(), class.into()).is_some_and(|old| old != class) {
            self.registers.narrowed.push(register.into());
        }
    }

    /// A new register of the same class as `model`.
    pub fn register_like(&mut self, model: &str) -> CompactString {
        let register = self.registers.next_number.to_compact_string();
        self.registers.next_number += 1;
        self.registers.classes.insert(register.clone(), self.class(model));
        register
    }

    /// How a register is spelt where it is defined.
    pub fn definition(&self, register: &str) -> String {
        format!("%{register}:{}", self.class(register))
    }

    fn note_use(&mut self, register: &str, own: Use) {
        self.registers.uses.entry(register.into()).or_default().push(own);
    }

    fn note_uses(&mut self, id: InstructionId) {
        let instruction = &self.instructions[id];
        let named = mentions(&instruction.text)
            .filter(|mention| !mention.is_definition)
            .map(|mention| (mention.register.into(), None));
        let all: Vec<(CompactString, _)> =
            named.chain(instruction.inputs.iter().map(|(value, from)| (value.register.clone(), Some(*from)))).collect();
        all.into_iter().for_each(|(register, from)| self.note_use(&register, (id, from)));
    }

    /// How many operands of this use name the register now.
    pub fn operands_of(&self, register: &str, (id, from): Use) -> usize {
        let instruction = &self.instructions[id];
        match (instruction.block, from) {
            (None, _) => 0,
            (_, Some(from)) => {
                instruction.inputs.iter().filter(|(value, own)| *own == from && value.register == register).count()
            }
            _ => mentions(&instruction.text)
                .filter(|mention| !mention.is_definition && mention.register == register)
                .count(),
        }
    }

    /// The oldest first; some may be there twice.
    pub fn uses(&self, register: &str) -> impl Iterator<Item = Use> {
        let noted = self.registers.uses.get(register).into_iter().flatten().copied();
        noted.filter(move |&own| self.operands_of(register, own) > 0)
    }

    /// Makes one use of `old` read `new`; None is `$noreg`.
    pub fn rename_use(&mut self, (id, from): Use, old: &str, new: Option<&str>) {
        let instruction = &mut self.instructions[id];
        let Some(from) = from else {
            let spelt = |part: &str| {
                new.map_or("$noreg".into(), |new| Value { register: new.into(), part: part.into() }.to_string())
            };
            let text = respell(&instruction.text, |mention| {
                (!mention.is_definition && mention.register == old).then(|| spelt(mention.part))
            });
            (instruction.text, instruction.span) = (text.into(), None);
            return new.into_iter().for_each(|new| self.note_use(new, (id, None)));
        };
        let new = new.unwrap_or(old);
        instruction
            .inputs
            .iter_mut()
            .filter(|(value, own)| *own == from && value.register == old)
            .for_each(|input| input.0.register = new.into());
        instruction.span = None;
        self.note_use(new, (id, Some(from)));
    }

    pub fn inputs_mut(&mut self, phi: InstructionId) -> &mut Vec<(Value, BlockId)> {
        self.instructions[phi].span = None;
        &mut self.instructions[phi].inputs
    }

    pub fn insert_input(&mut self, phi: InstructionId, at: usize, value: Value, from: BlockId) {
        self.note_use(&value.register, (phi, Some(from)));
        self.inputs_mut(phi).insert(at, (value, from));
    }

    pub fn insert(&mut self, block: BlockId, at: usize, instruction: Instruction<'a>) -> InstructionId {
        let id = self.instructions.len();
        self.instructions.push(Instruction { block: Some(block), span: None, ..instruction });
        self.blocks[block].code.insert(at, id);
        self.note_uses(id);
        id
    }

    /// `text` is all of the instruction.
    pub fn make(&mut self, block: BlockId, at: usize, opcode: &'static str, text: String) -> InstructionId {
        let (flags, line) = (self.machine.flags(opcode, self.release).unwrap_or_default(), self.blocks[block].line);
        let (text, inputs) = (text.into(), Vec::new());
        self.insert(
            block,
            at,
            Instruction {
                text,
                opcode,
                flags,
                unknown: None,
                size: 1,
                target: None,
                inputs,
                block: None,
                line,
                span: None,
            },
        )
    }

    pub fn delete(&mut self, id: InstructionId) {
        if let Some(block) = self.instructions[id].block.take() {
            self.blocks[block].code.retain(|&other| other != id);
        }
    }

    pub fn set_successors(&mut self, block: BlockId, successors: Vec<(BlockId, Probability)>) {
        let old = std::mem::replace(&mut self.blocks[block].successors, successors.clone());
        let is_in = |list: &[(BlockId, Probability)], wanted| list.iter().any(|(to, _)| *to == wanted);
        for &(gone, _) in old.iter().filter(|(to, _)| !is_in(&successors, *to)) {
            self.blocks[gone].predecessors.retain(|&from| from != block);
        }
        for &(new, _) in successors.iter().filter(|(to, _)| !is_in(&old, *to)) {
            self.blocks[new].predecessors.push(block);
        }
        self.blocks[block].has_new_edges = true;
    }

    pub fn delete_block(&mut self, block: BlockId) {
        self.set_successors(block, Vec::new());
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
    pub fn census(&self) -> [i64; 3] {
        let live = || self.instructions.iter().filter(|instruction| instruction.block.is_some());
        let edges = self.blocks.iter().map(|block| block.successors.len()).sum();
        [live().filter(|at| !at.is_phi() && !at.is_debug()).count(), edges, live().map(|at| at.inputs.len()).sum()]
            .map(|count| count as i64)
    }
}
