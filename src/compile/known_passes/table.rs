//! A record for each pass. One that says only how its pass is logged needs no fixture.

use super::Clue;
use super::record::Motive::*;
use super::record::Situation::*;
use super::record::Trait::*;
use super::record::{KnownPass, Motive, OffSwitch, Remarks};
use crate::compile::remedy::Aim::{self, FewerJumps, Jump, NoJump};
use crate::model::Form;
use crate::target::Architecture;

const UNKNOWN: KnownPass = KnownPass {
    names: &[],
    class: None,
    traits: &[],
    acts_on: &[],
    remarks: None,
    clues: &[],
    motives: &[],
    off_switches: &[],
    fixtures: &[],
};

const OTHER_SELECTOR: KnownPass = KnownPass { traits: &[SelectsInstructions], clues: &[Clue::JumpTable], ..UNKNOWN };

const fn off(aim: Aim, options: &'static str) -> OffSwitch {
    OffSwitch { aim, options, first_release: 0, architecture: None }
}

const NO_CMOV_CONVERSION: OffSwitch = off(NoJump, "-x86-cmov-converter=false");
const NO_SELECT_TO_BRANCH: OffSwitch = off(NoJump, "-disable-cgp-select2branch");
const NO_IF_CONVERSION: OffSwitch = off(Jump, "-disable-early-ifcvt");
const NO_AARCH64_SELECT_OPT: OffSwitch =
    OffSwitch { architecture: Some(Architecture::AArch64), ..off(NoJump, "-aarch64-select-opt=false") };

/// What the early pass leaves, the late ones may copy, so either is tried against both.
pub const NO_TAIL_DUPLICATION: &[OffSwitch] =
    &[off(FewerJumps, "-disable-early-taildup"), off(FewerJumps, "-disable-tail-duplicate -tail-dup-placement=false")];

pub const KNOWN_PASSES: &[KnownPass] = &[
    // Machine code.
    KnownPass {
        names: &["x86-isel", "aarch64-isel", "arm-isel", "riscv-isel"],
        motives: &[(NewJump, JumpsAreCheap)],
        off_switches: &[off(NoJump, "-jump-is-expensive")],
        fixtures: &["conditions.c", "near.cpp"],
        ..OTHER_SELECTOR
    },
    KnownPass {
        names: &["finalize-isel"],
        traits: &[SelectsInstructions, ReadsValues],
        motives: &[(SelectToJump, NoSelectInstruction), (NewJump, NoInstruction)],
        fixtures: &["selects.c", "added.c"],
        ..OTHER_SELECTOR
    },
    KnownPass {
        names: &["riscv-expand-pseudo"],
        motives: &[(SelectToJump, NoSelectInstruction)],
        fixtures: &["selects.c"],
        ..UNKNOWN
    },
    KnownPass {
        names: &["early-ifcvt"],
        remarks: Some(Remarks {
            subject: Some(Form::Branch),
            changes: &["performing if-conversion"],
            refusals: &["did not if-convert"],
        }),
        off_switches: &[NO_IF_CONVERSION],
        fixtures: &["remarks.c"],
        ..UNKNOWN
    },
    KnownPass {
        names: &["x86-cmov-conversion"],
        off_switches: &[NO_CMOV_CONVERSION],
        fixtures: &["selects.c"],
        ..UNKNOWN
    },
    KnownPass {
        names: &["early-tailduplication"],
        motives: &[(CopiedJump, EarlyTailCopy)],
        off_switches: NO_TAIL_DUPLICATION,
        fixtures: &["dispatch.c"],
        ..UNKNOWN
    },
    KnownPass {
        names: &["tailduplication", "block-placement"],
        motives: &[(CopiedJump, LateTailCopy)],
        off_switches: NO_TAIL_DUPLICATION,
        fixtures: &["dispatch.c"],
        ..UNKNOWN
    },
    KnownPass {
        names: &["branch-folder"],
        traits: &[AddsNoJump],
        motives: &[(NewTailCall, BeforePlacement)],
        fixtures: &["layout.c"],
        ..UNKNOWN
    },
    KnownPass { names: &["si-lower-control-flow"], traits: &[CopiesNoJump], ..UNKNOWN },
    KnownPass {
        names: &["si-fix-sgpr-copies"],
        motives: &[(NewJump, Waterfall)],
        fixtures: &["gpu_copies.c"],
        ..UNKNOWN
    },
    // The back end's passes over IR.
    KnownPass {
        names: &["codegenprepare"],
        traits: &[InBackEndIr, CopiesNoJump],
        clues: &[Clue::SunkValue],
        motives: &[
            (SelectToJump, PredictableHint),
            (SelectToJump, CostlyValue),
            (NewJump, WideDivision),
            (NewJump, ZeroCount),
        ],
        off_switches: &[NO_SELECT_TO_BRANCH],
        fixtures: &["selects.c", "added.c"],
        ..UNKNOWN
    },
    KnownPass {
        names: &["select-optimize"],
        traits: &[InBackEndIr],
        remarks: Some(Remarks {
            subject: Some(Form::Select),
            changes: &["Profitable", "Converted"],
            refusals: &[
                "Not converted to",
                "Not profitable to convert to",
                "Select is more",
                "No select conversion",
                "Invalid instruction cost",
            ],
        }),
        off_switches: &[NO_AARCH64_SELECT_OPT, off(NoJump, "-disable-select-optimize")],
        fixtures: &["remarks.c"],
        ..UNKNOWN
    },
    KnownPass {
        names: &["scalarize-masked-mem-intrin"],
        acts_on: &["@llvm.masked.", "@llvm.experimental.vector."],
        traits: &[InBackEndIr],
        motives: &[(NewJump, NoMaskedAccess)],
        fixtures: &["masked_load.ll"],
        ..UNKNOWN
    },
    KnownPass {
        names: &["mergeicmps"],
        acts_on: &["memcmp", "bcmp"],
        traits: &[InBackEndIr, ComparesMemory],
        ..UNKNOWN
    },
    KnownPass {
        names: &["expand-memcmp"],
        acts_on: &["memcmp", "bcmp"],
        traits: &[InBackEndIr, ComparesMemory],
        motives: &[(NewJump, PiecewiseCompare)],
        off_switches: &[off(NoJump, "-max-loads-per-memcmp=0")],
        fixtures: &["rust_loops.rs"],
        ..UNKNOWN
    },
    KnownPass {
        names: &["atomic-expand"],
        acts_on: &["atomic", "cmpxchg "],
        traits: &[InBackEndIr],
        motives: &[(NewJump, NoAtomicInstruction)],
        fixtures: &["added.c"],
        ..UNKNOWN
    },
    KnownPass { names: &["indirectbr-expand"], acts_on: &["indirectbr "], traits: &[InBackEndIr], ..UNKNOWN },
    KnownPass { names: &["lower-switch", "lowerswitch"], traits: &[InBackEndIr], ..UNKNOWN },
    KnownPass { names: &["flattencfg", "structurizecfg", "amdgpu-codegenprepare"], traits: &[InBackEndIr], ..UNKNOWN },
    KnownPass {
        names: &["partially-inline-libcalls"],
        acts_on: &["sqrt"],
        traits: &[InBackEndIr],
        motives: &[(NewJump, SquareRoot)],
        off_switches: &[off(NoJump, "-disable-partial-libcall-inlining")],
        fixtures: &["added.c"],
        ..UNKNOWN
    },
    KnownPass {
        names: &["amdgpu-atomic-optimizer"],
        acts_on: &["atomicrmw "],
        traits: &[InBackEndIr],
        motives: &[(NewJump, OneLaneForAll)],
        fixtures: &["gpu_masks.cl"],
        ..UNKNOWN
    },
    KnownPass { names: &["si-annotate-control-flow"], traits: &[InBackEndIr, AddsNoJump], ..UNKNOWN },
    // The optimiser's passes over loops.
    KnownPass {
        names: &["simple-loop-unswitch"],
        traits: &[DeletesLoops, ReadsValues],
        motives: &[(SelectToJump, Unswitched), (NewJump, Unswitched), (CopiedJump, LoopPerOutcome)],
        off_switches: &[off(NoJump, "-unswitch-threshold=0")],
        fixtures: &["loops.c"],
        ..UNKNOWN
    },
    KnownPass {
        names: &["loop-deletion"],
        traits: &[DeletesLoops],
        motives: &[(Removed, LoopDeleted)],
        fixtures: &["removed.c"],
        ..UNKNOWN
    },
    KnownPass {
        names: &["loop-unroll-full"],
        class: Some("LoopFullUnrollPass"),
        traits: &[DeletesLoops],
        motives: &[(CopiedJump, Unrolled), (Removed, FullyUnrolled)],
        fixtures: &["loops.c", "removed.c"],
        ..UNKNOWN
    },
    KnownPass {
        names: &["loop-unroll"],
        clues: &[Clue::PicksUnrolledLoop, Clue::EndsUnrolledLoop, Clue::EndsRemainderLoop],
        motives: &[
            (NewJump, PicksUnrolledLoop),
            (NewJump, EndsUnrolledLoop),
            (NewJump, EndsRemainderLoop),
            (CopiedJump, Unrolled),
            (Removed, FullyUnrolled),
        ],
        fixtures: &["loops.c", "removed.c", "copies.c"],
        ..UNKNOWN
    },
    KnownPass {
        names: &["loop-vectorize"],
        traits: &[Vectorises],
        remarks: Some(Remarks { subject: None, changes: &["vectorized", "interleaved"], refusals: &[] }),
        clues: &[Clue::LaneJumps, Clue::PicksVectorLoop, Clue::EndsVectorLoop],
        motives: &[
            (NewJump, PicksVectorLoop),
            (NewJump, EndsVectorLoop),
            (CopiedJump, LaneByLane),
            (CopiedJump, ScalarRemainder),
            (NewSelect, MaskPicks),
        ],
        off_switches: &[off(FewerJumps, "-force-vector-width=1 -force-vector-interleave=1")],
        fixtures: &["loops.c", "lineage.c"],
        ..UNKNOWN
    },
    KnownPass {
        names: &["loop-rotate"],
        traits: &[HoistsFromLoops],
        motives: &[(CopiedJump, Rotated)],
        fixtures: &["loops.c"],
        ..UNKNOWN
    },
    KnownPass {
        names: &["indvars"],
        class: Some("IndVarSimplifyPass"),
        traits: &[HoistsFromLoops],
        motives: &[(Removed, CounterRange)],
        fixtures: &["removed.c"],
        ..UNKNOWN
    },
    KnownPass {
        names: &["loop-simplifycfg"],
        class: Some("LoopSimplifyCFGPass"),
        traits: &[DeletesLoops, HoistsFromLoops],
        ..UNKNOWN
    },
    KnownPass {
        names: &["loop-instsimplify"],
        class: Some("LoopInstSimplifyPass"),
        traits: &[HoistsFromLoops, AddsNoJump],
        ..UNKNOWN
    },
    KnownPass { names: &["licm"], traits: &[HoistsFromLoops, AddsNoJump], ..UNKNOWN },
    KnownPass { names: &["loop-idiom"], class: Some("LoopIdiomRecognizePass"), ..UNKNOWN },
    // The rest of the optimiser.
    KnownPass {
        names: &["simplifycfg"],
        class: Some("SimplifyCFGPass"),
        clues: &[Clue::LookupTable, Clue::Uninitialised, Clue::Null, Clue::Unreachable],
        motives: &[(Removed, UsesUninitialised), (Removed, UsesNull), (Removed, Unreachable)],
        fixtures: &["removed.c"],
        ..UNKNOWN
    },
    KnownPass {
        names: &["jump-threading"],
        traits: &[ReadsValues],
        motives: &[(SelectToJump, SkipsLaterTest), (CopiedJump, Threaded), (Removed, SettledOnEachPath)],
        off_switches: &[
            OffSwitch { first_release: 22, ..off(NoJump, "-opt-disable=jump-threading") },
            off(NoJump, "-jump-threading-threshold=0"),
        ],
        fixtures: &["selects.c", "conditions.c", "removed.c"],
        ..UNKNOWN
    },
    KnownPass {
        names: &["dfa-jump-threading"],
        motives: &[(SelectToJump, SkipsLaterTest)],
        fixtures: &["selects.c"],
        ..UNKNOWN
    },
    KnownPass {
        names: &["instcombine"],
        class: Some("InstCombinePass"),
        traits: &[AddsNoJump],
        motives: &[(NewSelect, ArithmeticPicks)],
        fixtures: &["selects.c"],
        ..UNKNOWN
    },
    KnownPass { names: &["sroa"], motives: &[(SelectToJump, PickedAddress)], fixtures: &["selects.c"], ..UNKNOWN },
    KnownPass {
        names: &["inline"],
        class: Some("InlinerPass"),
        traits: &[Inlines],
        fixtures: &["inlined.c"],
        ..UNKNOWN
    },
    KnownPass {
        names: &["always-inline"],
        class: Some("AlwaysInlinerPass"),
        traits: &[Inlines],
        fixtures: &["inlined.c"],
        ..UNKNOWN
    },
    KnownPass { names: &["instsimplify"], class: Some("InstSimplifyPass"), traits: &[AddsNoJump], ..UNKNOWN },
    KnownPass { names: &["sccp", "ipsccp", "adce"], traits: &[AddsNoJump, RemovesOnlyIdleTests], ..UNKNOWN },
    KnownPass { names: &["gvn", "early-cse", "reassociate", "bdce"], traits: &[AddsNoJump], ..UNKNOWN },
    KnownPass { names: &["aggressive-instcombine"], class: Some("AggressiveInstCombinePass"), ..UNKNOWN },
    KnownPass {
        names: &["correlated-propagation"],
        class: Some("CorrelatedValuePropagationPass"),
        traits: &[AddsNoJump],
        ..UNKNOWN
    },
    KnownPass { names: &["tailcallelim"], class: Some("TailCallElimPass"), ..UNKNOWN },
    KnownPass { names: &["callsite-splitting"], class: Some("CallSiteSplittingPass"), ..UNKNOWN },
    KnownPass { names: &["lower-expect"], class: Some("LowerExpectIntrinsicPass"), ..UNKNOWN },
    KnownPass { names: &["globalopt"], class: Some("GlobalOptPass"), ..UNKNOWN },
    KnownPass { names: &["memcpyopt"], class: Some("MemCpyOptPass"), ..UNKNOWN },
    KnownPass { names: &["mldst-motion"], class: Some("MergedLoadStoreMotionPass"), ..UNKNOWN },
    KnownPass { names: &["rpo-function-attrs"], class: Some("ReversePostOrderFunctionAttrsPass"), ..UNKNOWN },
    KnownPass { names: &["chr"], class: Some("ControlHeightReductionPass"), ..UNKNOWN },
];

/// An empty record stands for a pass that has none, or that the log does not name.
pub fn known_pass(name: Option<&str>) -> &'static KnownPass {
    let Some(name) = name else { return &UNKNOWN };
    match KNOWN_PASSES.iter().find(|pass| pass.names.contains(&name)) {
        Some(pass) => pass,
        None if name.ends_with("isel") => &OTHER_SELECTOR,
        None => &UNKNOWN,
    }
}

/// The name of the first pass that has a motive.
pub fn pass_with(motive: Motive) -> Option<&'static str> {
    KNOWN_PASSES.iter().find(|pass| pass.motives.iter().any(|(_, it)| *it == motive)).map(|pass| pass.names[0])
}

/// What keeps the back end from undoing a change that met `aim` in the optimiser.
pub fn back_end_switches(aim: Aim, architecture: Architecture) -> &'static [OffSwitch] {
    match (aim, architecture) {
        (NoJump, Architecture::X86) => &[NO_CMOV_CONVERSION, NO_SELECT_TO_BRANCH],
        (NoJump, Architecture::AArch64) => &[NO_AARCH64_SELECT_OPT, NO_SELECT_TO_BRANCH],
        (Jump, Architecture::AArch64) => &[NO_IF_CONVERSION],
        _ => &[],
    }
}

/// The options that together keep the back end from making jumps of its own.
pub fn switches_together(architecture: Architecture) -> Option<&'static str> {
    match architecture {
        Architecture::X86 => Some("-x86-cmov-converter=false -jump-is-expensive"),
        Architecture::AArch64 => Some("-aarch64-select-opt=false -jump-is-expensive"),
        _ => None,
    }
}

pub fn command_line_name(logged: &str) -> String {
    if let Some(pass) = KNOWN_PASSES.iter().find(|pass| pass.class == Some(logged)) {
        return pass.names[0].into();
    }
    let letters: Vec<_> = logged.trim_end_matches("Pass").chars().collect();
    let mut name = String::new();
    for (at, letter) in letters.iter().enumerate() {
        let follows_word = at > 0 && letters[at - 1].is_lowercase();
        let ends_acronym =
            at > 0 && letters[at - 1].is_uppercase() && letters.get(at + 1).is_some_and(|next| next.is_lowercase());
        if letter.is_uppercase() && (follows_word || ends_acronym) {
            name.push('-');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_class_is_spelt_as_opt_takes_it() {
        let classes = ["SROAPass", "EarlyCSEPass", "SLPVectorizerPass", "SimpleLoopUnswitchPass", "x86-isel"];
        let names = ["sroa", "early-cse", "slp-vectorizer", "simple-loop-unswitch", "x86-isel"];
        assert_eq!(classes.map(super::command_line_name), names);
    }
}
