//! A verdict in words.

use super::causes::{BACKWARD, INNER_BRANCH, JUMP, MALFORMED, MEMORY, TERMINATORS, WAIT};
use super::fork::Refusal;
use super::judge::Branch;
use super::rule::Measure;
use super::waits;
use crate::model::{AtLine, Cause, NEWEST_RELEASE, Verdict};
use crate::target::{AMDGPU, Flags};
use crate::text::{nearest_word, plural};

impl Branch<'_> {
    pub fn reason_text(&self, at_line: AtLine<'_>) -> String {
        let found = self.found;
        match (self.rule.measure, self.region, found.blocker, found.unknown) {
            (Measure::UnknownProcessor, ..) => self.unknown_processor(),
            (_, Err(refusal), ..) => self.refusal(refusal, at_line),
            (Measure::NoSchedulingModel, ..) => format!(
                "{} has no scheduling model, and without one LLVM removes no branch",
                self.rule.processor_name.unwrap_or_default()
            ),
            (.., Some((cause, at)), _) => self.blocker(cause, at, at_line),
            (.., Some(at)) if !self.is_over() => self.unknown_opcode(at, at_line),
            (Measure::NoProcessor, ..) => {
                "The cost depends on the processor, and nothing names one: pass --mcpu".into()
            }
            _ => self.cost(),
        }
    }

    fn cost(&self) -> String {
        let (total, removed) = (self.found.total, self.verdict().0 == Verdict::Rewrite);
        let at_least = if self.found.unknown.is_some() { "at least " } else { "" };
        match (self.rule.measure, self.rule.measure.budget(self.probability())) {
            _ if self.items().all(|(_, item)| item.cost.is_none()) => "The branch skips no instruction".into(),
            (Measure::Count { threshold }, _) => format!(
                "The region has {at_least}{}, {} the threshold of {threshold}",
                plural(total, "instruction"),
                if removed { "under" } else { "which reaches" }
            ),
            (_, Some(budget)) if removed => format!("ThenCycles {total} is within the budget of {budget}"),
            (_, Some(budget)) => format!("ThenCycles {at_least}{total} is over the budget of {budget}"),
            (_, None) => format!("The region always runs, so skipping its {} saves nothing", plural(total, "cycle")),
        }
    }

    pub fn refusal(&self, (cause, at): Refusal, at_line: AtLine<'_>) -> String {
        let code = self.code;
        if cause == &BACKWARD {
            // The pass numbers the blocks anew, so the target's name would be another block's in the assembly.
            "The branch jumps backward, and only a forward branch skips a region".into()
        } else if cause == &TERMINATORS {
            let other = code.cite(at, at_line);
            format!("{other} shares the block's ending with the branch, so LLVM does not look at the region")
        } else if cause == &MALFORMED {
            format!("The block's successors do not match {}, so the code is not valid", code.cite(at, at_line))
        } else {
            self.unknown_opcode(at, at_line)
        }
    }

    pub fn blocker(&self, cause: &Cause, at: usize, at_line: AtLine<'_>) -> String {
        let (code, blocker) = (self.code, self.code.cite(at, at_line));
        if cause == &WAIT {
            let awaited = waits::awaited(code, at, self.rule.processor_name).map(|load| code.cite(load, at_line));
            let awaited = awaited.unwrap_or_else(|| "earlier memory operations".into());
            format!("{blocker} waits for {awaited}, and would stall a wave that could have skipped it")
        } else if cause == &MEMORY {
            format!("{blocker} accesses memory, which this model never runs with EXEC empty")
        } else if cause == &INNER_BRANCH {
            format!(
                "{blocker} is a branch inside the region, which LLVM must assume could loop for ever with EXEC empty"
            )
        } else if cause == &JUMP {
            format!("{blocker} jumps out of line, so LLVM cannot tell what the region holds")
        } else {
            format!("{blocker} {}", self.effect(at))
        }
    }

    /// Completes a sentence about an instruction that must not run with EXEC empty.
    pub fn effect(&self, at: usize) -> &'static str {
        let (flags, name) = (self.code.latest_flags(at), self.code.name(at).to_ascii_uppercase());
        let named = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
        match () {
            () if flags.is_conditional_branch() => "is a branch, which could loop for ever with EXEC empty",
            () if flags.is_jump() => "jumps to code outside the walk",
            () if flags.has(Flags::CALL) => "is a call, and the callee could do anything with EXEC empty",
            () if flags.has(Flags::RETURN) => "would end the wave's work while other lanes still have some",
            () if named(&["INLINEASM", "ASMSTART"]) => "is inline assembly, which could do anything with EXEC empty",
            () if named(&["LANE", "_VGPR"]) && !named(&["MSB"]) => {
                "moves one lane's value, even when no lane is active"
            }
            () if named(&["BARRIER"]) => "is a barrier, which a wave with no active lane should not join",
            () if named(&["SETREG", "_MODE", "GPR_IDX", "MSB"]) => {
                "changes the whole wave's mode, even with EXEC empty"
            }
            () if name.starts_with("S_") && flags.has(Flags::STORE) => "is scalar, so it acts even with EXEC empty",
            () => "acts even with EXEC empty",
        }
    }

    pub fn unknown_opcode(&self, at: usize, at_line: AtLine<'_>) -> String {
        format!("The tables of LLVM {} have no opcode {}", self.rule.release, self.code.cite(at, at_line))
    }

    fn unknown_processor(&self) -> String {
        let (name, release) = (self.rule.processor_name.unwrap_or_default(), self.rule.release);
        let advice = match (release..=NEWEST_RELEASE).find(|&later| AMDGPU.processor(name, later).is_some()) {
            Some(later) => format!("it arrives in LLVM {later}"),
            None => format!(
                "the nearest name is {}",
                nearest_word(name, AMDGPU.processor_names(release)).unwrap_or_default()
            ),
        };
        format!("The tables of LLVM {release} have no processor {name}; {advice}")
    }
}
