//! The flags that are worth trying against a pass, or against what stands in the way.

use super::Aim;
use super::plan::{Experiment, PlanInputs};
use crate::compile::CopyStory;
use crate::compile::reasons::{Clue, Obstacle};
use crate::syntax::Language;
use crate::target::Architecture;

const NO_ERRNO: &str = "This relaxes the language: the functions of <math.h> no longer set errno";
const DEFINES: &str = "This gives a meaning to what the language leaves undefined, and the source is still at fault";
const NEEDS_AVX2: &str = "The program then needs a processor with AVX2";

/// For each of LLVM's passes, the options that keep it from making a jump.
const OFF_SWITCHES: [(&str, &str); 13] = [
    ("x86-cmov-conversion", "-x86-cmov-converter=false"),
    ("codegenprepare", "-disable-cgp-select2branch"),
    ("select-optimize", "-aarch64-select-opt=false"),
    ("select-optimize", "-disable-select-optimize"),
    ("simple-loop-unswitch", "-unswitch-threshold=0"),
    ("jump-threading", "-opt-disable=jump-threading"),
    ("jump-threading", "-jump-threading-threshold=0"),
    ("x86-isel", "-jump-is-expensive"),
    ("aarch64-isel", "-jump-is-expensive"),
    ("arm-isel", "-jump-is-expensive"),
    ("riscv-isel", "-jump-is-expensive"),
    ("partially-inline-libcalls", "-disable-partial-libcall-inlining"),
    ("expand-memcmp", "-max-loads-per-memcmp=0"),
];

/// `-opt-disable` came with this release.
const FIRST_THAT_DISABLES_ANY_PASS: u8 = 22;

impl PlanInputs<'_> {
    fn is_clang(&self) -> bool {
        !matches!(self.language, Language::Rust | Language::Ir)
    }

    /// Options for LLVM that keep the pass which decided from doing so.
    pub(super) fn off_switches(&self, told: &CopyStory, aim: Aim) -> Vec<Experiment> {
        let pass = told.decided_by.as_deref().unwrap_or("");
        let options: Vec<&str> = match (aim, pass) {
            (Aim::Jump, "early-ifcvt") => vec!["-disable-early-ifcvt"],
            (Aim::Jump, _) => Vec::new(),
            (Aim::FewerJumps, "loop-vectorize") => vec!["-force-vector-width=1 -force-vector-interleave=1"],
            (Aim::FewerJumps, _) => {
                vec!["-disable-early-taildup", "-disable-tail-duplicate -tail-dup-placement=false"]
            }
            _ => OFF_SWITCHES.iter().filter(|(name, _)| *name == pass).map(|(_, option)| *option).collect(),
        };
        let exists = |option: &&str| {
            (self.release >= FIRST_THAT_DISABLES_ANY_PASS || !option.starts_with("-opt-disable"))
                && (self.architecture() == Architecture::AArch64 || !option.starts_with("-aarch64"))
        };
        options.into_iter().filter(exists).map(|options| Experiment::options(aim, options)).collect()
    }

    /// Options that keep the back end from undoing what the optimiser did.
    pub(super) fn undoers(&self, aim: Aim) -> Vec<&'static str> {
        match (aim, self.architecture()) {
            (Aim::NoJump, Architecture::X86) => vec!["-x86-cmov-converter=false", "-disable-cgp-select2branch"],
            (Aim::NoJump, Architecture::AArch64) => vec!["-aarch64-select-opt=false", "-disable-cgp-select2branch"],
            (Aim::Jump, Architecture::AArch64) => vec!["-disable-early-ifcvt"],
            _ => Vec::new(),
        }
    }

    /// The compiler's own flags.
    pub(super) fn driver_flags(&self, told: &CopyStory, aim: Aim) -> Vec<Experiment> {
        let pass = told.decided_by.as_deref().unwrap_or("");
        let obstacle = told.standing.blocker.as_ref().map(|blocker| &blocker.obstacle);
        let is_x86 = self.architecture() == Architecture::X86;
        let flag = |flags: &str| Experiment::flags(aim, flags);
        let mut flags = Vec::new();
        if aim == Aim::FewerJumps && pass == "loop-vectorize" && is_x86 {
            match self.language {
                Language::Rust => flags.push(flag("-Ctarget-feature=+avx2").warning(NEEDS_AVX2)),
                Language::Ir => {}
                _ => flags.push(flag("-mavx2").warning(NEEDS_AVX2)),
            }
        }
        if aim == Aim::LeaveLoop && self.language != Language::Ir {
            flags.push(flag(if self.is_clang() { "-O3" } else { "-Copt-level=3" }));
        }
        if !self.is_clang() {
            return flags;
        }
        if aim == Aim::NoJump
            && (matches!(obstacle, Some(Obstacle::SetsErrno(_))) || pass == "partially-inline-libcalls")
        {
            flags.push(flag("-fno-math-errno").warning(NO_ERRNO));
        }
        if aim == Aim::NoJump && pass == "codegenprepare" && is_x86 && told.standing.is_for_a_division() {
            flags.push(flag("-Xclang -target-feature -Xclang -idivq-to-divl"));
        }
        let clue = told.history.iter().rev().find_map(|stop| stop.clue).filter(|_| aim == Aim::Jump);
        let definers: &[&str] = match clue {
            Some(Clue::Uninitialised) => &["-ftrivial-auto-var-init=zero"],
            Some(Clue::Null) => &["-fno-delete-null-pointer-checks"],
            Some(Clue::Constant) => &["-fwrapv", "-fno-delete-null-pointer-checks"],
            _ => &[],
        };
        flags.extend(definers.iter().map(|definer| flag(definer).warning(DEFINES)));
        flags
    }
}
