//! What the code before and after a pass shows of how it changed a branch.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::model::BranchId;
use crate::syntax::ir::outline::{instructions, references, split_result};
use crate::syntax::ir::{Blocks, fields};

const ASSUMPTION: &str = "@llvm.assume(";
const TABLE_VALUES: [&str; 3] = ["%switch.load", "%switch.masked", "%switch.offset"];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Clue {
    /// Its test became `true` or `false`.
    Constant,
    /// One way handed on a value that was never set, and LLVM now assumes the other.
    Uninitialised,
    /// The same, with a null pointer.
    Null,
    /// One way could not be reached without undefined behaviour.
    Unreachable,
    LookupTable,
    JumpTable,
    /// The instruction that computes a value moved behind the new jump.
    SunkValue,
    /// It has a jump for each lane of a vector.
    LaneJumps,
    /// One of its ways leads to the plain loop that the vectoriser keeps.
    PicksVectorLoop,
    EndsVectorLoop,
    PicksUnrolledLoop,
    EndsUnrolledLoop,
    /// It counts the turns that an unrolled loop leaves over.
    EndsRemainderLoop,
}

impl Clue {
    /// That of one jump, by the names of the values that a pass has just made it test, and of the blocks that it leads to.
    pub fn of_names(values: &[String], targets: &[String], possible: &[Self]) -> Option<Self> {
        let leads_to = |part: &str| targets.iter().any(|target| target.contains(part));
        possible.iter().copied().find(|clue| match clue {
            Self::LaneJumps => targets.iter().any(|target| target.starts_with("pred.")),
            Self::PicksVectorLoop => leads_to("scalar.ph") || leads_to("vec.epilog.ph") || leads_to("vec.epilog.iter"),
            Self::EndsVectorLoop => (leads_to("middle.block") || leads_to("middle.split")) && leads_to("vector.body"),
            Self::PicksUnrolledLoop => leads_to(".new") || leads_to(".epil.preheader") || leads_to(".prol.preheader"),
            Self::EndsUnrolledLoop => values.iter().any(|value| value.starts_with("niter.ncmp")),
            Self::EndsRemainderLoop => {
                let goes_round = targets.iter().any(|target| target.ends_with(".epil") || target.ends_with(".prol"));
                goes_round && (leads_to(".epilog-lcssa") || leads_to(".prol.loopexit"))
            }
            _ => false,
        })
    }

    /// The jump is the pass's own, and has only the location of a written test.
    pub fn is_of_an_added_jump(self) -> bool {
        matches!(
            self,
            Self::PicksVectorLoop
                | Self::EndsVectorLoop
                | Self::PicksUnrolledLoop
                | Self::EndsUnrolledLoop
                | Self::EndsRemainderLoop
        )
    }
}

/// One function on its way through one pass.
pub struct PassRun<'a> {
    /// Those of the pass's record. Any pass may leave `Clue::Constant`.
    pub possible: &'a [Clue],
    pub before: &'a str,
    pub after: &'a str,
    pub identify: &'a dyn Fn(&str) -> Option<BranchId>,
}

impl PassRun<'_> {
    pub fn clues_in_ir(&self) -> FxHashMap<BranchId, Clue> {
        let mut clues = FxHashMap::default();
        for instruction in instructions(self.after) {
            if let Some(clue) = self.clue_after(instruction) {
                clues.extend((self.identify)(instruction).map(|branch| (branch, clue)));
            }
        }
        let assumes_more = || self.after.matches(ASSUMPTION).count() > self.before.matches(ASSUMPTION).count();
        if self.possible.contains(&Clue::Unreachable) && assumes_more() {
            let blocks = Blocks::new(self.before);
            for jump in instructions(self.before).filter(|code| code.starts_with("br i1 %") && self.now_assumes(code)) {
                clues.extend((self.identify)(jump).zip(undefined_path(&blocks, blocks.holding(jump))));
            }
        }
        clues
    }

    pub fn clues_in_machine_code(&self) -> FxHashMap<BranchId, Clue> {
        if !self.possible.contains(&Clue::JumpTable) {
            return FxHashMap::default();
        }
        let tables = self.after.lines().filter(|line| line.contains("jump-table"));
        tables.filter_map(|line| Some(((self.identify)(line)?, Clue::JumpTable))).collect()
    }

    /// A pass shows itself by the names that it gives to new values and blocks.
    fn clue_after(&self, instruction: &str) -> Option<Clue> {
        let (result, code) = split_result(instruction);
        let jump = code.strip_prefix("br i1 ").unwrap_or("");
        if jump.starts_with("true") || jump.starts_with("false") {
            return Some(Clue::Constant);
        }
        self.possible.iter().copied().find(|clue| match clue {
            Clue::LookupTable => TABLE_VALUES.iter().any(|name| result.starts_with(name)),
            Clue::SunkValue => jump.contains(".sink"),
            _ => false,
        })
    }

    fn now_assumes(&self, jump: &str) -> bool {
        let condition = references(jump).next().unwrap_or("");
        let spellings = [format!("{ASSUMPTION}i1 {condition})"), format!("xor i1 {condition}, true")];
        spellings.iter().any(|spelling| self.after.contains(spelling))
    }
}

fn undefined_path(blocks: &Blocks<'_>, head: usize) -> Option<Clue> {
    let handed_on = |from: usize, to: usize| {
        let label = format!("%{} ]", blocks.labels[from]);
        let phis = blocks.code(to).map(|code| split_result(code).1).take_while(|code| code.starts_with("phi "));
        phis.flat_map(fields).filter(|entry| entry.ends_with(&label)).find_map(|entry| {
            match entry.rsplit_once("[ ")?.1.split(',').next()? {
                "undef" | "poison" => Some(Clue::Uninitialised),
                "null" => Some(Clue::Null),
                _ => None,
            }
        })
    };
    blocks.successors[head].iter().find_map(|&arm| match blocks.successors[arm][..] {
        [] if blocks.code(arm).last()?.starts_with("unreachable") => Some(Clue::Unreachable),
        _ if blocks.code(arm).any(|code| code.contains("@llvm.assume(i1 false)")) => Some(Clue::Unreachable),
        [join] => handed_on(head, arm).or_else(|| handed_on(arm, join)),
        _ => handed_on(head, arm),
    })
}
