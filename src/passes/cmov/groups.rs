//! The conditional moves that read one test.

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{BlockId, Code, FLAGS, Instruction, InstructionId};
use crate::syntax::mir::operands::{mentions, names};

#[derive(Clone, Copy)]
pub struct Cmov {
    pub id: InstructionId,
    /// x86's condition code. Opposites differ in the lowest bit.
    pub condition: u8,
    pub loads: bool,
    pub is_unpredictable: bool,
}

/// Why one jump cannot stand for a group.
#[derive(Clone, Copy)]
pub enum Flaw {
    /// This instruction stands between two of its members.
    Interrupted(InstructionId),
    OtherCondition(InstructionId),
    /// This member loads on the other side than an earlier one.
    LoadsOnBothSides(InstructionId),
    /// Later code counts on this member to clear the upper half of its register.
    ZeroExtends(InstructionId),
}

#[derive(Clone)]
pub struct Group {
    pub members: Vec<Cmov>,
    pub flaw: Option<Flaw>,
}

/// The opcodes of the instructions that read each conditional move's result.
pub struct Readers<'a>(FxHashMap<InstructionId, Vec<&'a str>>);

impl Cmov {
    pub fn read(id: InstructionId, instruction: &Instruction<'_>) -> Option<Self> {
        let sized = instruction.opcode.strip_prefix("CMOV")?;
        let form = ["16", "32", "64"].iter().find_map(|width| sized.strip_prefix(width))?;
        let loads = form.starts_with("rm");
        let operands = instruction.operands();
        if operands.len() != if loads { 7 } else { 3 } || !instruction.result().starts_with('%') {
            return None;
        }
        let condition = operands.last()?.split(' ').next()?.parse().ok()?;
        Some(Self { id, condition, loads, is_unpredictable: instruction.has_flag("unpredictable") })
    }
}

impl Group {
    pub fn loads(&self) -> bool {
        self.members.iter().any(|member| member.loads)
    }

    pub fn first(&self) -> InstructionId {
        self.members[0].id
    }

    fn add(&mut self, cmov: Cmov, interruption: Option<InstructionId>, readers: &Readers<'_>) {
        self.members.push(cmov);
        let loads_otherwise = |other: &Cmov| other.loads && other.condition != cmov.condition;
        let flaw = if let Some(between) = interruption {
            Flaw::Interrupted(between)
        } else if cmov.condition | 1 != self.members[0].condition | 1 {
            Flaw::OtherCondition(cmov.id)
        } else if cmov.loads && self.members.iter().any(loads_otherwise) {
            Flaw::LoadsOnBothSides(cmov.id)
        } else if readers.of(cmov.id).contains(&"SUBREG_TO_REG") {
            Flaw::ZeroExtends(cmov.id)
        } else {
            return;
        };
        self.flaw.get_or_insert(flaw);
    }
}

impl<'a> Readers<'a> {
    pub fn new(code: &Code<'a>) -> Self {
        let live = || code.blocks.iter().flat_map(|block| &block.code).map(|&id| (id, &code.instructions[id]));
        let cmovs = live().filter(|(id, instruction)| Cmov::read(*id, instruction).is_some());
        let results: FxHashMap<_, _> =
            cmovs.map(|(id, instruction)| (instruction.result().trim_start_matches('%'), id)).collect();
        let mut readers = FxHashMap::<_, Vec<_>>::default();
        let may_read = |reader: &Instruction<'_>| names(&reader.text).any(|name| results.contains_key(name));
        for (_, reader) in live().filter(|(_, reader)| may_read(reader)) {
            let read = mentions(&reader.text).filter(|mention| !mention.is_definition);
            for &cmov in read.filter_map(|mention| results.get(mention.register)).collect::<FxHashSet<_>>() {
                readers.entry(cmov).or_default().push(reader.opcode);
            }
        }
        Self(readers)
    }

    pub fn of(&self, cmov: InstructionId) -> &[&'a str] {
        self.0.get(&cmov).map_or(&[], Vec::as_slice)
    }
}

/// The groups of a block. A conditional move that is not a `member` counts as any other instruction.
pub fn groups_in(code: &Code<'_>, block: BlockId, readers: &Readers<'_>, member: impl Fn(&Cmov) -> bool) -> Vec<Group> {
    let mut groups = Vec::new();
    let mut open = None::<Group>;
    let mut interruption = None;
    for (id, instruction) in code.code_of(block) {
        if let Some(cmov) = Cmov::read(id, instruction).filter(&member) {
            let group = open.get_or_insert(Group { members: Vec::new(), flaw: None });
            group.add(cmov, interruption, readers);
        } else if open.is_some() && instruction.writes(FLAGS) {
            groups.extend(open.take());
            interruption = None;
        } else if open.is_some() {
            interruption.get_or_insert(id);
        }
    }
    groups.extend(open);
    groups
}
