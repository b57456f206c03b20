//! The flags that are worth trying against a pass, or against what stands in the way.

use super::plan::PlanInputs;
use super::{Aim, Caveat, Experiment};
use crate::compile::CopyStory;
use crate::compile::known_passes::{Clue, Motive, NO_TAIL_DUPLICATION, OffSwitch, Trait, switches_together};
use crate::compile::reasons::{Obstacle, Reason};
use crate::syntax::Language;
use crate::target::Architecture;

impl PlanInputs<'_> {
    /// Options for LLVM that keep the pass which decided from doing so.
    pub(super) fn off_switches(&self, story: &CopyStory, aim: Aim) -> Vec<Experiment> {
        let mut switches = story.deciding_pass().off_switches;
        // Whichever pass copied it, tail duplication may have made more.
        if aim == Aim::FewerJumps && switches.iter().all(|switch| switch.aim != aim) {
            switches = NO_TAIL_DUPLICATION;
        }
        let applies = |switch: &&OffSwitch| {
            switch.aim == aim
                && self.release >= switch.first_release
                && switch.architecture.is_none_or(|only| only == self.architecture())
        };
        switches.iter().filter(applies).map(|switch| Experiment::options(aim, switch.options)).collect()
    }

    /// Options that are no one pass's off switch.
    pub(super) fn further_options(&self, story: &CopyStory, aim: Aim) -> Vec<Experiment> {
        let mut experiments = Vec::new();
        if story.reasons.contains(&Reason::NotThreaded) {
            experiments.push(Experiment::options(aim, "-enable-dfa-jump-thread"));
        }
        let jumps = self.stories.iter().flat_map(|story| &story.copies).map(|story| story.copy.jumps.len());
        if story.has_motive(Motive::EarlyTailCopy) && aim == Aim::NoJump {
            experiments
                .extend(NO_TAIL_DUPLICATION.iter().map(|switch| Experiment::options(Aim::FewerJumps, switch.options)));
        } else if aim == Aim::NoJump && jumps.sum::<usize>() > 1 && story.has_motive(Motive::JumpsAreCheap) {
            // Kept whole, the condition may give a select, which the back end then undoes.
            experiments.extend(switches_together(self.architecture()).map(|options| Experiment::options(aim, options)));
        }
        experiments
    }

    /// Flags for clang or rustc itself.
    pub(super) fn driver_flags(&self, story: &CopyStory, aim: Aim) -> Vec<Experiment> {
        let flag = |flags: &str| Experiment::flags(aim, flags);
        match self.language {
            Language::Rust if aim == Aim::LeaveLoop => return vec![flag("-Copt-level=3")],
            Language::Rust | Language::Ir => return Vec::new(),
            _ => {}
        }
        let is_x86 = self.architecture() == Architecture::X86;
        let sets_errno = matches!(story.ir_facts.obstacle(), Some(Obstacle::SetsErrno(_)))
            || story.was_decided_for(Motive::SquareRoot);
        match aim {
            Aim::LeaveLoop => vec![flag("-O3")],
            Aim::FewerJumps if is_x86 && story.deciding_pass().has(Trait::Vectorises) => {
                vec![flag("-mavx2").with_caveat(Caveat::NeedsAvx2)]
            }
            Aim::NoJump if sets_errno => vec![flag("-fno-math-errno").with_caveat(Caveat::NoErrno)],
            Aim::NoJump if is_x86 && story.was_decided_for(Motive::WideDivision) => {
                vec![flag("-Xclang -target-feature -Xclang -idivq-to-divl")]
            }
            Aim::Jump => {
                let defining_flags: &[&str] = match story.history.iter().rev().find_map(|stop| stop.clue) {
                    Some(Clue::Uninitialised) => &["-ftrivial-auto-var-init=zero"],
                    Some(Clue::Null) => &["-fno-delete-null-pointer-checks"],
                    Some(Clue::Constant) => &["-fwrapv", "-fno-delete-null-pointer-checks"],
                    _ => &[],
                };
                defining_flags.iter().map(|text| flag(text).with_caveat(Caveat::DefinesBehaviour)).collect()
            }
            _ => Vec::new(),
        }
    }
}
