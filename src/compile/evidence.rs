//! What one function's optimised IR says about a branch that has no instruction of its own in the assembly.

use rustc_hash::FxHashMap;

use super::branch::{Branch, BranchCopy};
use super::conditionals::Conditional;
use crate::model::{BranchId, Form};
use crate::syntax::ir::split_metadata;

/// A jump or select of the optimised IR, with its owner.
type Owned<'a> = (&'a Conditional<&'a str>, Option<BranchId>);

pub struct Evidence<'a> {
    symbol: &'a str,
    /// Under each branch that owns or feeds them.
    in_ir: FxHashMap<BranchId, Vec<Owned<'a>>>,
    switches: Vec<Owned<'a>>,
    /// How many jumps each branch has in the assembly.
    pub jumps: FxHashMap<BranchId, usize>,
    /// How many jumps there have lost their line, and so could be any branch's.
    pub nameless_jumps: usize,
    pub knows_selects: bool,
}

impl<'a> Evidence<'a> {
    pub fn new(symbol: &'a str, conditionals: &'a [Conditional<&'a str>], owners: &[Option<BranchId>]) -> Self {
        let mut in_ir = FxHashMap::<_, Vec<_>>::default();
        let mut switches = Vec::new();
        for (conditional, &owner) in conditionals.iter().zip(owners) {
            for &branch in owner.iter().chain(&conditional.tests) {
                in_ir.entry(branch).or_default().push((conditional, owner));
            }
            if conditional.is_multiway {
                switches.push((conditional, owner));
            }
        }
        Self { symbol, in_ir, switches, jumps: FxHashMap::default(), nameless_jumps: 0, knows_selects: true }
    }

    pub fn branches(&self) -> impl Iterator<Item = BranchId> {
        self.in_ir.keys().copied()
    }

    pub fn copy_of(&self, id: BranchId, branches: &[Branch]) -> BranchCopy {
        let (form, remark) = self.judge(id, branches);
        BranchCopy::unseen(self.symbol, form, remark)
    }

    fn judge(&self, id: BranchId, branches: &[Branch]) -> (Form, Option<String>) {
        let conditionals = self.in_ir.get(&id).map_or(&[][..], Vec::as_slice);
        let place = |other: BranchId| &branches[other.index()].location;
        for &(conditional, owner) in conditionals {
            let others = owner.iter().chain(&conditional.tests).filter(|&&other| other != id);
            let Some((other, jumps)) = others.filter_map(|other| Some((*other, *self.jumps.get(other)?))).next() else {
                continue;
            };
            let in_ir = self.in_ir[&other]
                .iter()
                .filter(|(conditional, owner)| conditional.form == Form::Branch && *owner == Some(other));
            let was_split = jumps > in_ir.count();
            return if !conditional.is_combined && owner != Some(id) {
                (Form::Branch, Some(format!("Its test decides the jump that is listed at {}", place(other))))
            } else if was_split && conditional.is_combined {
                (Form::Branch, Some(format!("Its test was joined to that at {}, and split off again", place(other))))
            } else if conditional.is_combined {
                (
                    Form::None,
                    Some(format!("It has no jump of its own: its test is part of the jump at {}", place(other))),
                )
            } else {
                continue;
            };
        }
        let branch = &branches[id.index()];
        if conditionals.is_empty()
            && let Some(switch) = self.switch_with_case(branch, branches)
        {
            return (Form::Unknown, Some(format!("Its test is gone, and may have become a case of {switch}")));
        }
        if self.nameless_jumps > 0 {
            let remark =
                "No instruction carries its line, but a jump in this function has lost its line and could be it";
            return (Form::Unknown, Some(remark.into()));
        }
        if !conditionals.is_empty() && !self.knows_selects {
            return (
                Form::Unknown,
                Some("It has no jump to a block, and this target's other instructions are not known".into()),
            );
        }
        (Form::None, None)
    }

    /// Names a switch that has the constant which `branch` tested for.
    fn switch_with_case(&self, branch: &Branch, branches: &[Branch]) -> Option<String> {
        let case = format!(" {}, label ", branch.constant?);
        let has_case = |conditional: &Conditional<&str>| split_metadata(conditional.instruction).0.contains(&case);
        let jumps = |owner: Option<BranchId>| owner.is_none_or(|owner| self.jumps.contains_key(&owner));
        let (_, owner) = self.switches.iter().find(|(conditional, owner)| has_case(conditional) && jumps(*owner))?;
        Some(owner.map_or("a switch".into(), |owner| format!("the switch at {}", branches[owner.index()].location)))
    }
}
