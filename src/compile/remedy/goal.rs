//! What an experiment must bring about, to count as a remedy.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Aim, AssemblyStats};
use crate::compile::reasons::Optimised;
use crate::compile::{Branch, Survey};
use crate::model::{BranchId, Form, Symbol};

/// What a remedy made of the branch.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Outcome {
    LeftLoop,
    NewForm(Form),
    Jumps { before: usize, after: usize },
    FunctionJumps { before: usize, after: usize },
}

/// An edit moves columns and keeps lines, so a branch is found again by its lines and its rank on them.
#[derive(Clone, Debug)]
pub struct Goal {
    /// The branch that is asked about, and then the others of its condition.
    pub same_condition: Vec<BranchId>,
    pub path: String,
    pub lines: RangeInclusive<u32>,
    /// The functions in which its copies count.
    pub functions: BTreeSet<Symbol>,
    /// Those of them that have a copy now.
    pub emitted_in: BTreeSet<Symbol>,
}

/// A compile, as far as a goal looks at it.
#[derive(Clone, Copy)]
pub struct CompiledCode<'a> {
    pub survey: &'a Survey,
    pub assembly_stats: &'a AssemblyStats,
    pub optimised: &'a Optimised<'a>,
}

struct Count {
    form: Form,
    branches_with_jumps: usize,
    jumps: usize,
    selects: usize,
    is_known: bool,
}

impl Goal {
    fn on_its_lines(&self, survey: &Survey, is_added: bool) -> Vec<BranchId> {
        let is_here = |branch: &Branch| {
            let place = &branch.location;
            branch.is_added() == is_added && place.path == self.path && self.lines.contains(&place.line)
        };
        survey.ids().filter(|&id| is_here(survey.branch(id))).collect()
    }

    /// The branches to compare, in each survey. Where the lines have gained or lost some, all of them count.
    fn counterparts(&self, before: &Survey, after: &Survey) -> [Vec<BranchId>; 2] {
        let is_added = before.branch(self.same_condition[0]).is_added();
        let [mut old, mut new] = [before, after].map(|survey| self.on_its_lines(survey, is_added));
        if !is_added && old.len() == new.len() {
            (old, new) = old.into_iter().zip(new).filter(|(id, _)| self.same_condition.contains(id)).unzip();
        }
        // A jump that has only lost its name is still there.
        if !is_added {
            old.extend(self.on_its_lines(before, true));
            new.extend(self.on_its_lines(after, true));
        }
        [old, new]
    }

    /// Jumps are counted in the final code, where one may be shared and a copy may have several.
    fn count(&self, survey: &Survey, ids: &[BranchId]) -> Count {
        let mut count = Count { form: Form::None, branches_with_jumps: 0, jumps: 0, selects: 0, is_known: true };
        let mut jumps = BTreeSet::new();
        for &id in ids {
            let copies = || survey.branch(id).copies.iter().filter(|copy| self.functions.contains(&copy.symbol));
            for copy in copies() {
                jumps.extend(copy.jumps.iter().map(|jump| (&copy.symbol, jump.at)));
                count.selects += usize::from(copy.separate_form() == Form::Select);
                count.is_known &= copy.form != Form::Unknown;
                count.form = count.form.min(copy.form);
            }
            count.branches_with_jumps += usize::from(copies().any(|copy| copy.separate_form() == Form::Branch));
        }
        Count { jumps: jumps.len(), ..count }
    }

    /// The form that `after` gives it and how it differs, if it meets the aim.
    pub fn outcome(&self, aim: Aim, before: CompiledCode<'_>, after: CompiledCode<'_>) -> Option<(Form, Outcome)> {
        let [old_ids, new_ids] = self.counterparts(before.survey, after.survey);
        let old = self.count(before.survey, &old_ids);
        let new = self.count(after.survey, &new_ids);
        let all_before = before.assembly_stats.jumps_in(&self.emitted_in)?;
        let all_after = after.assembly_stats.jumps_in(&self.emitted_in)?;
        // Else the jump may have gone on under another branch's name.
        let has_lost_a_jump = all_after < all_before || new.selects > old.selects;
        let is_met = match aim {
            _ if !new.is_known && all_after >= all_before => false,
            Aim::NoJump => {
                has_lost_a_jump && (new.branches_with_jumps < old.branches_with_jumps || new.jumps < old.jumps)
            }
            Aim::Select => new.selects > old.selects && all_after <= all_before,
            Aim::Jump => new.branches_with_jumps > old.branches_with_jumps && all_after != all_before,
            Aim::FewerJumps => all_after < all_before && (new.jumps < old.jumps || 2 * all_after < all_before),
            Aim::MoreJumps => all_after > all_before && new.jumps >= old.jumps,
            Aim::LeaveLoop => new.jumps > 0 && !self.is_invariant_in(after, &new_ids),
        };
        if !is_met || !before.assembly_stats.differs_in(after.assembly_stats, &self.emitted_in) {
            return None;
        }
        let outcome = match aim {
            Aim::LeaveLoop => Outcome::LeftLoop,
            _ if !new.is_known => Outcome::FunctionJumps { before: all_before, after: all_after },
            _ if new.form != old.form => Outcome::NewForm(new.form),
            _ if new.jumps != old.jumps => Outcome::Jumps { before: old.jumps, after: new.jumps },
            _ => Outcome::FunctionJumps { before: all_before, after: all_after },
        };
        Some((new.form, outcome))
    }

    fn is_invariant_in(&self, code: CompiledCode<'_>, ids: &[BranchId]) -> bool {
        let is_invariant =
            |&id: &BranchId| self.emitted_in.iter().any(|symbol| code.optimised.ir_facts(id, symbol).is_invariant);
        ids.iter().any(is_invariant)
    }

    /// Whether the optimiser met the aim in `after`, so that only the back end stands in the way.
    pub fn is_undone(&self, aim: Aim, before: CompiledCode<'_>, after: CompiledCode<'_>) -> bool {
        let [old, new] = self.counterparts(before.survey, after.survey);
        let has_jump = |code: CompiledCode<'_>, ids: &[BranchId]| {
            ids.iter().any(|&id| self.emitted_in.iter().any(|symbol| code.optimised.ir_facts(id, symbol).jumps > 0))
        };
        match aim {
            Aim::NoJump => has_jump(before, &old) && !has_jump(after, &new),
            Aim::Jump => !has_jump(before, &old) && has_jump(after, &new),
            _ => false,
        }
    }
}
