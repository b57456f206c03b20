//! Reading how a block ends, as each target's `analyzeBranch` does.

use super::function::{BlockId, Function, Instruction, InstructionId};
use crate::target::Flags;

/// The branches of a block whose ending LLVM can read and rebuild.
pub struct Ending {
    pub conditions: Vec<InstructionId>,
    pub jump: Option<InstructionId>,
}

/// x86 tests a float comparison with two jumps. LLVM reads a pair only if it is one of those.
fn is_parity_pair(first: &Instruction<'_>, second: &Instruction<'_>) -> bool {
    let code = |jump: &Instruction<'_>| jump.text.split(',').nth(1).and_then(|code| code.trim().parse::<u8>().ok());
    let (not_equal, parity, equal, no_parity) = (Some(5), Some(10), Some(4), Some(11));
    let codes = [code(first), code(second)];
    let either = first.target == second.target
        && (codes == [not_equal, parity] || codes == [parity, not_equal] || codes[0] == codes[1]);
    first.opcode == "JCC_1" && (either || codes == [not_equal, no_parity] || codes == [parity, equal])
}

impl Function<'_> {
    pub fn first_terminator(&self, block: BlockId) -> usize {
        let tail = self.code(block).rev().take_while(|at| at.flags.has(Flags::TERMINATOR) || at.is_debug());
        let trailing = tail.enumerate().filter(|(_, at)| !at.is_debug()).last().map_or(0, |(back, _)| back + 1);
        self.blocks[block].code.len() - trailing
    }

    /// None where LLVM cannot read it.
    pub fn ending(&self, block: BlockId) -> Option<Ending> {
        let terminators = self.blocks[block].code[self.first_terminator(block)..]
            .iter()
            .copied()
            .filter(|&id| !self.instructions[id].is_debug());
        let mut conditions: Vec<_> =
            terminators.skip_while(|&id| self.instructions[id].opcode.ends_with("_term")).collect();
        let jump = conditions.pop_if(|id| self.instructions[*id].opcode == self.machine.jump);
        let is_condition = |id: &InstructionId| {
            let instruction = &self.instructions[*id];
            instruction.target.is_some()
                && self.machine.conditions.iter().any(|start| instruction.opcode.starts_with(start))
                && !instruction.text.contains("undef $eflags")
        };
        let is_readable = conditions.iter().all(is_condition)
            && conditions.windows(2).all(|pair| {
                conditions.len() == 2 && is_parity_pair(&self.instructions[pair[0]], &self.instructions[pair[1]])
            });
        if is_readable { Some(Ending { conditions, jump }) } else { None }
    }

    pub fn falls_through(&self, block: BlockId) -> bool {
        let Some(next) = self.blocks[block].next.filter(|&next| self.blocks[block].leads_to(next)) else {
            return false;
        };
        let names_next = |id: &InstructionId| self.instructions[*id].target == Some(next);
        match self.ending(block) {
            Some(Ending { conditions, jump }) => jump.is_none() || conditions.iter().chain(&jump).any(names_next),
            None => self.code(block).next_back().is_none_or(|last| !last.flags.has(Flags::BARRIER)),
        }
    }

    pub fn is_indirect(&self, block: BlockId) -> bool {
        self.code(block).next_back().is_some_and(|last| last.flags.has(Flags::INDIRECT))
    }

    /// Whether the block only jumps.
    pub fn is_simple(&self, block: BlockId) -> bool {
        let first = self.code(block).find(|at| !at.is_debug() && at.opcode != "PSEUDO_PROBE");
        self.blocks[block].successors.len() == 1
            && !self.blocks[block].predecessors.is_empty()
            && first.is_none_or(|first| first.flags.is_jump())
    }
}
