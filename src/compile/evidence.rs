//! What one function's optimised IR says about a branch that has no instruction of its own in the assembly.

use rustc_hash::FxHashMap;

use super::branch::{Branch, BranchCopy, Sharing};
use super::conditionals::Conditional;
use crate::model::{BranchId, FIRST_TAG, Form};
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
    /// For each branch that tests a call which was inlined: what the callee's jumps have to do with it.
    pub threaded: FxHashMap<BranchId, Threading>,
}

pub enum Threading {
    /// This branch's jump decides whether one of its arms runs.
    Into(BranchId),
    /// The callee has jumps left, and nothing is left of the arms to tell by.
    Possible,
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
        Self {
            symbol,
            in_ir,
            switches,
            jumps: FxHashMap::default(),
            nameless_jumps: 0,
            knows_selects: true,
            threaded: FxHashMap::default(),
        }
    }

    pub fn branches(&self) -> impl Iterator<Item = BranchId> {
        self.in_ir.keys().copied()
    }

    pub fn copy_of(&self, id: BranchId, branches: &[Branch]) -> BranchCopy {
        let (form, remark) = self.judge(id, branches);
        if form != Form::Branch
            && let Some(other) = self.merged_into(id)
        {
            let remark = format!("Its test is a part of the jump at {}", branches[other.index()].location);
            let sharing = Some(Sharing::Merged);
            return BranchCopy { sharing, ..BranchCopy::unseen(self.symbol, Form::Branch, Some(remark)) };
        }
        let is_taken_over = form == Form::Branch && !self.in_ir.contains_key(&id);
        let sharing = if is_taken_over { Some(Sharing::TakenOver) } else { None };
        BranchCopy { sharing, ..BranchCopy::unseen(self.symbol, form, remark) }
    }

    /// The branch that is listed with a jump whose condition has this one's test as a part.
    fn merged_into(&self, id: BranchId) -> Option<BranchId> {
        let jumps = self.in_ir.get(&id)?.iter().filter(|(it, _)| it.is_combined && it.form == Form::Branch);
        let mut parts = jumps.flat_map(|(jump, owner)| owner.iter().chain(&jump.tests));
        parts.find(|&&other| other != id && self.jumps.contains_key(&other)).copied()
    }

    /// A compare of rustc's loses its location when it is merged, so it cannot be told from one that was folded away.
    fn may_be_merged_into(&self, mut id: BranchId, branches: &[Branch]) -> Option<BranchId> {
        // A tagged compare keeps its annotation, so one that is of no known branch is not this one's.
        if branches[id.index()].places.iter().any(|place| place.column >= FIRST_TAG) {
            return None;
        }
        let mut gone = 0;
        while !self.in_ir.contains_key(&id) {
            gone += 1;
            id = branches[id.index()].follows?;
        }
        let has_room = |it: &Conditional<&str>| it.form == Form::Branch && it.is_combined && it.nameless_tests >= gone;
        let (_, owner) = self.in_ir[&id].iter().find(|(conditional, _)| gone > 0 && has_room(conditional))?;
        owner.filter(|owner| self.jumps.contains_key(owner))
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
            } else {
                continue;
            };
        }
        let branch = &branches[id.index()];
        if conditionals.is_empty()
            && let Some((form, remark)) = self.as_a_case(branch, branches).or_else(|| self.as_threaded(id, branches))
        {
            return (form, Some(remark));
        }
        if let Some(other) = self.may_be_merged_into(id, branches) {
            return (
                Form::Unknown,
                Some(format!("Its test is gone, and may be a part of the jump at {}", place(other))),
            );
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

    /// For a test that is gone, where a switch has the constant that it tested for.
    fn as_a_case(&self, branch: &Branch, branches: &[Branch]) -> Option<(Form, String)> {
        let case = format!(" {}, label ", branch.constant?);
        let has_case = |conditional: &Conditional<&str>| split_metadata(conditional.instruction).0.contains(&case);
        let jumps = |owner: Option<BranchId>| owner.is_none_or(|owner| self.jumps.contains_key(&owner));
        let switches = self.switches.iter().filter(|(conditional, owner)| has_case(conditional) && jumps(*owner));
        let owners: Vec<_> = switches.map(|(_, owner)| owner.map(|owner| &branches[owner.index()])).collect();
        let tests_the_same = |owner: &&&Branch| {
            branch.tested_value.is_some()
                && (&owner.tested_value, &owner.scope) == (&branch.tested_value, &branch.scope)
        };
        // Another test of the same value may be in an earlier chain, which has its own switch.
        let before = owners.iter().flatten().filter(tests_the_same).filter(|owner| owner.location <= branch.location);
        if let Some(owner) = before.max_by_key(|owner| &owner.location) {
            return Some((Form::Branch, format!("Its test became a case of the switch at {}", owner.location)));
        }
        let switch = owners.first()?.map_or("a switch".into(), |owner| format!("the switch at {}", owner.location));
        Some((Form::Unknown, format!("Its test is gone, and may have become a case of {switch}")))
    }

    /// For a test that is gone, and was of a call's result.
    fn as_threaded(&self, id: BranchId, branches: &[Branch]) -> Option<(Form, String)> {
        Some(match self.threaded.get(&id)? {
            Threading::Into(other) => {
                let place = &branches[other.index()].location;
                (Form::Branch, format!("The call that it tests was inlined, and the jump at {place} now picks its arm"))
            }
            Threading::Possible => {
                (Form::Unknown, "The call that it tests was inlined, and a jump from there may now pick its arm".into())
            }
        })
    }
}
