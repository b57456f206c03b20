//! The rule: for the block, and then for each predecessor.

use super::function::{BlockId, Function, Instruction, InstructionId};
use super::{INDIRECT_SIZE, MARKS, PREDECESSOR_LIMIT, SIZE, SUCCESSOR_LIMIT};
use crate::model::{Cause, Knob, Settings, Value, Verdict};
use crate::target::Flags;

/// What D118250 marked. `SI_WATERFALL_LOOP` inherits the mark.
const CONTROL_FLOW: [&str; 6] = ["SI_IF", "SI_ELSE", "SI_LOOP", "SI_WATERFALL_LOOP", "SI_END_CF", "SI_IF_BREAK"];

/// In the flags word of inline assembly.
const CONVERGENT_BIT: u32 = 32;

#[derive(Clone, Copy)]
pub struct Rule<'r> {
    pub settings: &'r Settings,
    pub is_optsize: bool,
    pub is_darwin: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Refusal {
    FallsThrough,
    SelfLoop,
    /// This instruction may not be copied, for this cause.
    Instruction(InstructionId, &'static Cause),
    /// The count goes over the limit at this instruction.
    Size(InstructionId),
    Fan,
    Subregister(InstructionId),
    /// Not every predecessor can take a copy, and this one is the first.
    Incomplete(BlockId),
    NobodyServed,
}

/// Why a predecessor is not served.
pub type Obstacle = &'static str;

pub struct Judgement {
    pub size: u64,
    /// In LLVM's order, so that the first is where it stops.
    pub refusals: Vec<Refusal>,
    pub unknown: Option<InstructionId>,
    /// Each predecessor, with what keeps it from being served.
    pub predecessors: Vec<(BlockId, Option<Obstacle>)>,
}

impl Refusal {
    pub fn cause(self) -> &'static Cause {
        match self {
            Self::FallsThrough => &super::FALLS_THROUGH,
            Self::SelfLoop => &super::SELF_LOOP,
            Self::Instruction(_, cause) => cause,
            Self::Size(_) => &super::COST,
            Self::Fan => &super::FAN,
            Self::Subregister(_) => &super::SUBREGISTER,
            Self::Incomplete(_) | Self::NobodyServed => &super::PREDECESSOR,
        }
    }

    /// Whether it is LLVM's policy, and no matter of correctness.
    pub fn can_be_forced(self) -> bool {
        matches!(self, Self::Size(_) | Self::Fan | Self::Incomplete(_))
            || [&super::CALL, &super::RETURN].contains(&self.cause())
    }
}

impl Judgement {
    /// The first refusal that no limit lifts, or else the first.
    pub fn deciding_refusal(&self) -> Option<Refusal> {
        let is_limit = |refusal: &&Refusal| matches!(refusal, Refusal::Size(_) | Refusal::Fan);
        self.refusals.iter().find(|refusal| !is_limit(refusal)).or(self.refusals.first()).copied()
    }

    pub fn verdict(&self) -> Verdict {
        match (self.refusals.is_empty(), self.unknown) {
            (false, _) => Verdict::Keep,
            (_, Some(_)) => Verdict::Unknown,
            _ => Verdict::Rewrite,
        }
    }

    pub fn served(&self) -> impl Iterator<Item = BlockId> {
        self.predecessors.iter().filter(|(_, obstacle)| obstacle.is_none()).map(|(from, _)| *from)
    }
}

impl Rule<'_> {
    pub fn limit(self, knob: &Knob) -> u32 {
        let default = match knob.name {
            name if name == SIZE.name => 2,
            name if name == INDIRECT_SIZE.name => 20,
            _ => 16,
        };
        self.settings.count(knob).unwrap_or(default)
    }

    /// The knob that limits this block's size, if one does, and the limit.
    pub fn size_limit(self, function: &Function<'_>, block: BlockId) -> (Option<&'static Knob>, u32) {
        match (function.is_indirect(block), self.is_optsize) {
            (true, _) => (Some(&INDIRECT_SIZE), self.limit(&INDIRECT_SIZE)),
            (_, true) => (None, 1),
            _ => (Some(&SIZE), self.limit(&SIZE)),
        }
    }

    pub fn has_marks(self, function: &Function<'_>) -> bool {
        self.settings.knobs.get(MARKS.name).map_or(function.release >= 17, |value| *value == Value::Switch(true))
    }

    pub fn blocker(self, function: &Function<'_>, instruction: &Instruction<'_>) -> Option<&'static Cause> {
        let Instruction { opcode, flags, text, .. } = instruction;
        let is_unique = match *opcode {
            _ if is_control_flow(opcode) => self.has_marks(function),
            "CFI_INSTRUCTION" => self.is_darwin,
            _ => flags.has(Flags::NOT_DUPLICABLE) || *opcode == "INLINEASM_BR" || text.contains("-instr-symbol <"),
        };
        let is_convergent = match *opcode {
            "INLINEASM" => {
                let word =
                    text.rsplit('"').next().and_then(|rest| rest.split([',', ' ']).find(|word| !word.is_empty()));
                word.and_then(|word| word.parse::<u32>().ok())
                    .map_or(text.contains("isconvergent"), |word| word & CONVERGENT_BIT != 0)
            }
            _ => flags.has(Flags::CONVERGENT) && !(function.release >= 18 && text.contains("noconvergent ")),
        };
        let causes = [
            (is_unique, &super::NOT_DUPLICABLE),
            (is_convergent, &super::CONVERGENT),
            (flags.has(Flags::RETURN), &super::RETURN),
            (flags.has(Flags::CALL), &super::CALL),
        ];
        causes.into_iter().find(|(holds, _)| *holds).map(|(_, cause)| cause)
    }

    pub fn is_too_wide(self, function: &Function<'_>, block: BlockId) -> bool {
        let tail = &function.blocks[block];
        let successors = || tail.successors.iter().map(|(to, _)| *to);
        let is_computed_goto = || {
            function.is_indirect(block)
                && successors().all(|to| function.blocks[to].header.contains("ir-block-address-taken"))
        };
        let has_phis = || function.has_phis(block) || successors().any(|to| function.has_phis(to));
        tail.predecessors.len() > self.limit(&PREDECESSOR_LIMIT) as usize
            && tail.successors.len() > self.limit(&SUCCESSOR_LIMIT) as usize
            && match function.release {
                ..=18 => false,
                19 => true,
                20 | 21 => has_phis() && !is_computed_goto(),
                _ => has_phis(),
            }
    }

    /// Enough to refuse it, and far quicker than `judge`.
    pub fn is_too_long(self, function: &Function<'_>, block: BlockId) -> bool {
        function.code(block).map(weight).sum::<u64>() > self.size_limit(function, block).1.into()
    }

    pub fn judge(self, function: &Function<'_>, block: BlockId) -> Judgement {
        let tail = &function.blocks[block];
        let (limit, mut size, mut refusals) = (self.size_limit(function, block).1.into(), 0, Vec::new());
        if function.falls_through(block) {
            refusals.push(Refusal::FallsThrough);
        }
        if tail.leads_to(block) {
            refusals.push(Refusal::SelfLoop);
        }
        for (&id, instruction) in tail.code.iter().zip(function.code(block)) {
            refusals.extend(self.blocker(function, instruction).map(|cause| Refusal::Instruction(id, cause)));
            if size <= limit && size + weight(instruction) > limit {
                refusals.push(Refusal::Size(id));
            }
            size += weight(instruction);
        }
        if self.is_too_wide(function, block) {
            refusals.push(Refusal::Fan);
        }
        let takes_part = |phi: &InstructionId| {
            function.instructions[*phi].inputs.iter().any(|(value, from)| *from == block && !value.part.is_empty())
        };
        // A block that is refused already would make this quadratic in a wide join.
        if refusals.iter().all(|refusal| refusal.can_be_forced() || refusal.cause() == &super::NOT_DUPLICABLE) {
            let mut phis = tail.successors.iter().flat_map(|(to, _)| function.phis(*to));
            refusals.extend(phis.find(takes_part).map(Refusal::Subregister));
        }
        let is_simple = function.is_simple(block);
        if !is_simple && !function.is_indirect(block) {
            let unfit = tail.predecessors.iter().copied().find(|&from| ending_obstacle(function, from).is_some());
            refusals.extend(unfit.map(Refusal::Incomplete));
        }
        let obstacle = if is_simple { bypass_obstacle } else { copy_obstacle };
        let mut predecessors: Vec<_> =
            tail.predecessors.iter().map(|&from| (from, obstacle(function, from, block))).collect();
        // The block before it takes the original, and only if no other predecessor is left.
        let others_remain = predecessors.iter().any(|(_, obstacle)| obstacle.is_some());
        if let Some((_, obstacle @ None)) =
            predecessors.iter_mut().find(|(from, _)| !is_simple && Some(*from) == tail.previous)
        {
            *obstacle = match (others_remain, tail.is_addressed()) {
                (true, _) => Some("falls into it, and another predecessor needs it too"),
                (_, true) => Some("falls into it, and its address is taken"),
                _ => None,
            };
        }
        if predecessors.iter().all(|(_, obstacle)| obstacle.is_some()) {
            refusals.push(Refusal::NobodyServed);
        }
        let unknown = tail.code.iter().copied().find(|&id| function.instructions[id].unknown.is_some());
        Judgement { size, refusals, unknown, predecessors }
    }
}

pub fn is_control_flow(opcode: &str) -> bool {
    CONTROL_FLOW.contains(&opcode)
}

pub fn weight(instruction: &Instruction<'_>) -> u64 {
    let is_free = instruction.is_phi() || instruction.opcode != "BUNDLE" && instruction.flags.has(Flags::META);
    if is_free { 0 } else { instruction.size.into() }
}

pub fn ending_obstacle(function: &Function<'_>, from: BlockId) -> Option<Obstacle> {
    match function.ending(from) {
        None => Some("ends in a way that LLVM cannot rebuild"),
        Some(ending) if !ending.conditions.is_empty() => Some("ends in a conditional branch"),
        _ if function.blocks[from].successors.len() > 1 => Some("has other successors"),
        _ => None,
    }
}

fn copy_obstacle(function: &Function<'_>, from: BlockId, block: BlockId) -> Option<Obstacle> {
    let is_asm_target = function.blocks[block].header.contains("inlineasm-br-indirect-target");
    if is_asm_target && function.blocks[block].previous != Some(from) {
        return ending_obstacle(function, from).or(Some("may reach it by asm goto"));
    }
    let mut terminators = function.code(from).skip(function.first_terminator(from));
    let keeps_one = terminators.any(|instruction| !instruction.is_debug() && instruction.target.is_none());
    match ending_obstacle(function, from) {
        None if keeps_one => Some("ends in an instruction that nothing may follow"),
        obstacle => obstacle,
    }
}

fn bypass_obstacle(function: &Function<'_>, from: BlockId, block: BlockId) -> Option<Obstacle> {
    let (predecessor, target) = (&function.blocks[from], function.blocks[block].successors[0].0);
    let is_special = |(to, _): &(BlockId, _)| {
        ["landing-pad", "inlineasm-br-indirect-target"].iter().any(|word| function.blocks[*to].header.contains(word))
    };
    match function.ending(from) {
        None => Some("ends in a way that LLVM cannot rebuild"),
        _ if predecessor.successors.iter().any(is_special) => Some("can also leave by an exception or asm goto"),
        _ if predecessor.leads_to(target) && function.has_phis(target) => {
            Some("leads to the same target already, whose PHIs tell the two ways apart")
        }
        _ => None,
    }
}
