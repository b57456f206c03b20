//! When each value of a loop is ready, over two turns of it: as it is, and with jumps for its conditional moves.

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{BlockId, Code, FLAGS, InstructionId};
use super::latency::Latencies;

pub type VisitId = usize;

/// An instruction in one turn of the loop.
pub struct Visit {
    pub instruction: InstructionId,
    pub turn: usize,
    pub latency: u32,
    /// The cycle at which its result is ready.
    pub depth: u32,
    depth_with_jumps: u32,
    /// The operand that it waits for longest.
    pub waits_for: Option<VisitId>,
}

/// What a conditional move reads. None stands for a value from outside the loop, which is ready at once.
#[derive(Clone, Copy)]
pub struct Inputs {
    pub condition: Option<VisitId>,
    pub values: [Option<VisitId>; 2],
}

pub struct Depths {
    pub visits: Vec<Visit>,
    /// The critical path after one turn and after two.
    pub path: [u32; 2],
    pub path_with_jumps: [u32; 2],
    pub inputs: FxHashMap<InstructionId, Inputs>,
}

/// When a jump would have the value. LLVM guesses that the later one is wanted three times in four.
pub fn expected(depths: [u32; 2]) -> u32 {
    let [one, other] = depths;
    (3 * one.max(other) + one.min(other)).div_ceil(4)
}

impl Depths {
    /// The error is an instruction whose latency is not known.
    pub fn new(
        code: &Code<'_>,
        blocks: &[BlockId],
        cmovs: &FxHashSet<InstructionId>,
        latencies: Latencies<'_>,
    ) -> Result<Self, InstructionId> {
        let mut depths = Self { visits: Vec::new(), path: [0; 2], path_with_jumps: [0; 2], inputs: Default::default() };
        let mut writers = FxHashMap::<&str, VisitId>::default();
        let mut physical_writers = FxHashMap::<&str, VisitId>::default();
        for (turn, &block) in (0..2).flat_map(|turn| blocks.iter().map(move |block| (turn, block))) {
            physical_writers.clear();
            for (id, instruction) in code.code_of(block) {
                let writer = |name: &str| writers.get(name).or_else(|| physical_writers.get(name)).copied();
                let read = instruction.registers().filter(|register| !register.is_definition);
                let operands: Vec<_> = read.filter_map(|register| writer(register.name)).collect();
                let with_jumps = |visit: Option<VisitId>| visit.map_or(0, |at| depths.visits[at].depth_with_jumps);
                let mut start_with_jumps = operands.iter().map(|&at| with_jumps(Some(at))).max().unwrap_or(0);
                if cmovs.contains(&id) {
                    let spelt = instruction.operands();
                    let values = [spelt[0], spelt[1]].map(|value| writer(value.split(['.', ':']).next()?));
                    start_with_jumps = expected(values.map(with_jumps));
                    depths.inputs.insert(id, Inputs { condition: writer(FLAGS), values });
                }
                let waits_for = operands.into_iter().max_by_key(|&at| depths.visits[at].depth);
                let latency = latencies.of(instruction).ok_or(id)?;
                for register in instruction.registers().filter(|register| register.is_definition) {
                    let kind = if register.name.starts_with('%') { &mut writers } else { &mut physical_writers };
                    kind.insert(register.name, depths.visits.len());
                }
                let depth = depths.depth(waits_for) + latency;
                let depth_with_jumps = start_with_jumps + latency;
                depths.path[turn] = depths.path[turn].max(depth);
                depths.path_with_jumps[turn] = depths.path_with_jumps[turn].max(depth_with_jumps);
                depths.visits.push(Visit { instruction: id, turn, latency, depth, depth_with_jumps, waits_for });
            }
        }
        depths.look_up_values_again();
        Ok(depths)
    }

    /// LLVM weighs a `cmov` after both turns, by the last depth of each value. That is a turn late for a value from a
    /// block that the rule for loads has split off, since those come last.
    fn look_up_values_again(&mut self) {
        let turn_length = self.visits.len() / 2;
        for value in self.inputs.values_mut().flat_map(|inputs| &mut inputs.values).flatten() {
            *value = *value % turn_length + turn_length;
        }
    }

    pub fn depth(&self, visit: Option<VisitId>) -> u32 {
        visit.map_or(0, |at| self.visits[at].depth)
    }

    /// The cycles that jumps save, after one turn and after two.
    pub fn gain(&self) -> [u32; 2] {
        [0, 1].map(|turn| self.path[turn] - self.path_with_jumps[turn])
    }

    /// The instructions that `last` waits for, one after another, and then itself.
    pub fn chain(&self, last: Option<VisitId>) -> Vec<&Visit> {
        let backwards = std::iter::successors(last, |&at| self.visits[at].waits_for);
        let mut chain: Vec<_> = backwards.map(|at| &self.visits[at]).collect();
        chain.reverse();
        chain
    }
}
