//! What LLVM's scheduling data says of an x86 processor.

use super::code::Instruction;
use crate::model::Release;
use crate::target::{Processor, X86_64};

#[derive(Clone, Copy)]
pub struct Latencies<'n> {
    /// The processor that the code is tuned for.
    pub name: &'n str,
    pub release: Release,
    processor: Option<Processor>,
}

impl<'n> Latencies<'n> {
    pub fn new(name: &'n str, release: Release) -> Self {
        Self { name, release, processor: X86_64.processor(name, release) }
    }

    /// The processor's name, for use in a sentence.
    pub fn phrase(&self) -> &'n str {
        if self.name == "generic" { "a generic processor" } else { self.name }
    }

    /// None for a processor that the tables lack.
    pub fn penalty(&self) -> Option<u32> {
        self.row("JCC_1/mispredicted")
    }

    pub fn of(&self, instruction: &Instruction<'_>) -> Option<u32> {
        let variant = variant(instruction).and_then(|variant| self.row(&format!("{}/{variant}", instruction.opcode)));
        variant.or_else(|| self.row(instruction.opcode))
    }

    fn row(&self, name: &str) -> Option<u32> {
        X86_64.facts_of(name, self.release)?.latency(self.processor?)
    }
}

/// The shape of its operands, as the tables name those that have a latency of their own.
fn variant(instruction: &Instruction<'_>) -> Option<String> {
    if instruction.opcode.starts_with("INLINEASM") {
        let may_load = instruction.text.rsplit('"').next()?.contains("mayload");
        return if may_load { Some("load".into()) } else { None };
    }
    let is_register = |operand: &str| operand.starts_with(['%', '$']) && operand != "$noreg";
    match instruction.operands()[..] {
        [base, scale, index, offset, _] if instruction.opcode.starts_with("LEA") => {
            let parts = [
                ('b', is_register(base) && !base.contains("stack.")),
                ('s', scale != "1"),
                ('i', is_register(index)),
                ('o', offset.contains('@') || offset.parse::<i64>().is_ok_and(|number| number != 0)),
            ];
            let letters = parts.into_iter().filter(|(_, is_there)| *is_there).map(|(letter, _)| letter);
            Some(format!("address-{}", String::from_iter(letters)))
        }
        [one, other, ..] if one == other && is_register(one) && !instruction.opcode.starts_with("CMOV") => {
            Some("same".into())
        }
        ref operands => operands.iter().rev().find_map(|operand| operand.parse::<i64>().ok()).map(|n| format!("={n}")),
    }
}
