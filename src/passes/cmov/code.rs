//! A machine function whose blocks can be split. Blocks and instructions of the input keep their positions.

use std::borrow::Cow;

use crate::model::{Listing, RowKind};
use crate::syntax::loops::Flow;
use crate::syntax::mir::operands::{mentions, names};
use crate::syntax::mir::{self, Body, Edges};
use crate::text::{Source, Span};

pub type BlockId = usize;
pub type InstructionId = usize;

pub const FLAGS: &str = "$eflags";

#[derive(Clone)]
pub struct Instruction<'a> {
    pub text: Cow<'a, str>,
    pub opcode: &'a str,
    pub line: u32,
    /// Where it stands in the input, if it does.
    pub span: Option<Span>,
}

#[derive(Clone)]
pub struct Block<'a> {
    pub label: Cow<'a, str>,
    pub header: Cow<'a, str>,
    pub line: u32,
    pub code: Vec<InstructionId>,
    pub edges: Edges,
    /// The block of the input that it is a part of.
    pub whole: BlockId,
    pub takes_flags: bool,
    /// Its place in `Code::loops`, if it is in an innermost loop.
    pub innermost_loop: Option<usize>,
    pub is_in_a_loop: bool,
}

#[derive(Clone)]
pub struct Code<'a> {
    pub instructions: Vec<Instruction<'a>>,
    pub blocks: Vec<Block<'a>>,
    pub layout: Vec<BlockId>,
    /// The blocks of each innermost loop, in the order in which LLVM goes through them.
    pub loops: Vec<Vec<BlockId>>,
    /// The highest numbers that a block and a virtual register have.
    pub last_block: u64,
    pub last_register: u64,
}

/// A register that an instruction names: `%3` or `$rax`.
pub struct Register<'t> {
    pub name: &'t str,
    pub is_definition: bool,
}

impl Instruction<'_> {
    pub fn is_debug(&self) -> bool {
        self.opcode.starts_with("DBG_")
    }

    /// What stands before the opcode, and what follows it up to the memory operands.
    fn halves(&self) -> (&str, &str) {
        let code = self.text.split(" :: ").next().unwrap_or("");
        code.split_once(self.opcode).unwrap_or((code, ""))
    }

    /// The explicit ones after the results, each without flags such as `killed`.
    pub fn operands(&self) -> Vec<&str> {
        let is_explicit = |operand: &&str| !operand.starts_with("implicit") && !operand.starts_with("debug-");
        let listed = self.halves().1.split(',').map(str::trim).take_while(is_explicit);
        listed.map(|operand| operand.trim_start_matches("killed ")).filter(|operand| !operand.is_empty()).collect()
    }

    /// The result as it is spelt where it is defined, with its class.
    pub fn definition(&self) -> &str {
        self.text.split_once(" = ").map_or("", |(result, _)| result)
    }

    pub fn result(&self) -> &str {
        self.registers().find(|register| register.is_definition).map_or("", |register| register.name)
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.halves().0.split(' ').any(|word| word == flag)
    }

    pub fn registers(&self) -> impl Iterator<Item = Register<'_>> {
        let text = &*self.text;
        let virtuals = mentions(text).map(|mention| Register {
            name: &text[mention.range.start..][..=mention.register.len()],
            is_definition: mention.is_definition,
        });
        let (results, operands) = self.halves();
        // The text of inline assembly has dollar signs of its own.
        let operands = if self.opcode.starts_with("INLINEASM") { operands.rsplit('"').next() } else { Some(operands) };
        let writes = |operand: &str| operand.split(' ').any(|word| word == "def" || word == "implicit-def");
        let results = results.split(',').map(|operand| (operand, true));
        let operands = operands.unwrap_or("").split(',').map(move |operand| (operand, writes(operand)));
        let physicals = results.chain(operands).filter_map(|(operand, is_definition)| {
            let name = operand.split([' ', '(']).find(|word| word.starts_with('$') && *word != "$noreg")?;
            Some(Register { name, is_definition })
        });
        virtuals.chain(physicals)
    }

    pub fn reads(&self, name: &str) -> bool {
        self.text.contains(name) && self.registers().any(|register| register.name == name && !register.is_definition)
    }

    pub fn writes(&self, name: &str) -> bool {
        self.text.contains(name) && self.registers().any(|register| register.name == name && register.is_definition)
    }

    /// Its debug info and what follows, from the comma on.
    pub fn location(&self) -> &str {
        let operands = self.halves().1;
        operands.find(", debug-location").map_or("", |at| &operands[at..])
    }
}

impl<'a> Code<'a> {
    /// `fields` are the function's, which may declare registers that no instruction names.
    pub fn new(source: &'a Source, body: &Body, fields: &str) -> Self {
        let instruction = |read: &mir::Instruction| Instruction {
            text: source.slice(read.span).into(),
            opcode: source.slice(read.opcode),
            line: read.line,
            span: Some(read.span),
        };
        let instructions: Vec<_> = body.instructions.iter().map(instruction).collect();
        let block = |(position, read): (usize, &mir::Block)| {
            let before_code = source.text()[read.header.end as usize..].lines().skip(1).map(str::trim);
            let is_preamble = |line: &&str| line.starts_with("successors:") || line.starts_with("liveins:");
            Block {
                label: source.slice(read.label).into(),
                header: source.slice(read.header).into(),
                line: read.line,
                code: (read.instructions.start as usize..read.instructions.end as usize).collect(),
                edges: body.edges(position, |last| ends_its_block(instructions[last].opcode)),
                whole: position,
                takes_flags: before_code.take_while(is_preamble).any(|line| line.contains(FLAGS)),
                innermost_loop: None,
                is_in_a_loop: false,
            }
        };
        let blocks: Vec<_> = body.blocks.iter().enumerate().map(block).collect();
        let named = instructions.iter().flat_map(|instruction| names(&instruction.text));
        let declared = fields.lines().filter_map(|line| line.trim().strip_prefix("- { id: ")?.split(',').next());
        let mut code = Self {
            last_block: highest(blocks.iter().map(|block| block.label.trim_start_matches("bb."))),
            last_register: highest(named.chain(declared)),
            layout: (0..blocks.len()).collect(),
            loops: Vec::new(),
            instructions,
            blocks,
        };
        code.find_loops();
        code
    }

    fn find_loops(&mut self) {
        let targets = |block: &Block<'_>| block.edges.iter().map(|(to, _)| *to).collect();
        let successors: Vec<_> = self.blocks.iter().map(targets).collect();
        for found in Flow::new(&successors).loops() {
            for &block in &found.blocks {
                self.blocks[block].is_in_a_loop = true;
                self.blocks[block].innermost_loop = if found.is_innermost { Some(self.loops.len()) } else { None };
            }
            if found.is_innermost {
                self.loops.push(found.blocks);
            }
        }
    }

    /// Without debug records.
    pub fn code_of(&self, block: BlockId) -> impl Iterator<Item = (InstructionId, &Instruction<'a>)> {
        let all = self.blocks[block].code.iter().map(|&id| (id, &self.instructions[id]));
        all.filter(|(_, instruction)| !instruction.is_debug())
    }

    pub fn successor_list(&self, block: BlockId) -> String {
        mir::successor_list(&self.blocks[block].edges, |to| &self.blocks[to].label)
    }

    /// A row's key is its instruction's id.
    pub fn listing(&self) -> Listing {
        let mut listing = Listing::new(mir::brief);
        for &position in &self.layout {
            let block = &self.blocks[position];
            let label = |block: BlockId| &*self.blocks[block].label;
            mir::list_block(&mut listing, position, &block.header, block.line, &block.edges, label);
            for &id in &block.code {
                let instruction = &self.instructions[id];
                let kind = if instruction.is_debug() { RowKind::Aside } else { RowKind::Instruction };
                listing.push(kind, id as u32, Some(instruction.line), &instruction.text);
            }
        }
        listing
    }
}

fn ends_its_block(opcode: &str) -> bool {
    ["JMP", "RET", "TCRETURN", "TRAP"].iter().any(|start| opcode.starts_with(start))
}

fn highest<'t>(names: impl Iterator<Item = &'t str>) -> u64 {
    names.filter_map(|name| name.parse::<u32>().ok()).max().map_or(0, u64::from)
}
