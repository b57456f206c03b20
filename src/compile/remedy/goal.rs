//! What an experiment must bring about, to count as a remedy.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::AssemblyStats;
use crate::compile::reasons::Optimised;
use crate::compile::{Branch, Survey};
use crate::model::{BranchId, Form};
use crate::text::plural;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    NoJump,
    Jump,
    /// It may stay a jump, with fewer copies.
    FewerJumps,
    MoreJumps,
    /// It may stay a jump, before its loop.
    LeaveLoop,
}

/// An edit moves columns and keeps lines, so a branch is found again by its lines and its rank on them.
#[derive(Clone, Debug)]
pub struct Goal {
    /// The branch that is asked about, and then the others of its condition.
    pub same_condition: Vec<BranchId>,
    pub path: String,
    pub lines: RangeInclusive<u32>,
    /// The functions in which its copies count.
    pub functions: BTreeSet<String>,
    /// Those of them that have a copy now.
    pub emitted_in: BTreeSet<String>,
}

/// A compile, as far as a goal looks at it.
#[derive(Clone, Copy)]
pub struct Sighting<'a> {
    pub survey: &'a Survey,
    pub assembly_stats: &'a AssemblyStats,
    pub optimised: &'a Optimised<'a>,
}

struct Count {
    form: Form,
    branches_with_jumps: usize,
    jumps: usize,
    selects: usize,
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

    /// None where a form is not known.
    fn count(&self, survey: &Survey, ids: &[BranchId]) -> Option<Count> {
        let mut count = Count { form: Form::None, branches_with_jumps: 0, jumps: 0, selects: 0 };
        for &id in ids {
            let jumps_so_far = count.jumps;
            for copy in survey.branch(id).copies.iter().filter(|copy| self.functions.contains(&copy.symbol)) {
                match copy.form {
                    Form::Branch => count.jumps += 1,
                    Form::Select => count.selects += 1,
                    Form::None => {}
                    Form::Unknown => return None,
                }
                count.form = count.form.min(copy.form);
            }
            count.branches_with_jumps += usize::from(count.jumps > jumps_so_far);
        }
        Some(count)
    }

    /// The form that `after` gives it and a phrase for that, if it meets the aim.
    pub fn outcome(&self, aim: Aim, before: Sighting<'_>, after: Sighting<'_>) -> Option<(Form, String)> {
        let [old_ids, new_ids] = self.counterparts(before.survey, after.survey);
        let old = self.count(before.survey, &old_ids)?;
        let new = self.count(after.survey, &new_ids)?;
        let all_before = before.assembly_stats.jumps_in(&self.emitted_in)?;
        let all_after = after.assembly_stats.jumps_in(&self.emitted_in)?;
        // Else the jump may have gone on under another branch's name.
        let has_lost_a_jump = all_after < all_before || new.selects > old.selects;
        let is_met = match aim {
            Aim::NoJump => has_lost_a_jump && new.branches_with_jumps < old.branches_with_jumps,
            Aim::Jump => new.branches_with_jumps > old.branches_with_jumps && all_after != all_before,
            Aim::FewerJumps => all_after < all_before && (new.jumps < old.jumps || 2 * all_after < all_before),
            Aim::MoreJumps => all_after > all_before && new.jumps >= old.jumps,
            Aim::LeaveLoop => new.jumps > 0 && !self.is_invariant_in(after, &new_ids),
        };
        if !is_met || !before.assembly_stats.differs_in(after.assembly_stats, &self.emitted_in) {
            return None;
        }
        let phrase = match aim {
            Aim::LeaveLoop => "its jump stands before the loop".into(),
            _ if new.form != old.form => format!("it has {}", new.form.phrase()),
            _ if new.jumps != old.jumps => format!("it has {} where it had {}", plural(new.jumps, "jump"), old.jumps),
            _ => format!("its function has {} where it had {all_before}", plural(all_after, "jump")),
        };
        Some((new.form, phrase))
    }

    fn is_invariant_in(&self, sighting: Sighting<'_>, ids: &[BranchId]) -> bool {
        let is_invariant =
            |&id: &BranchId| self.emitted_in.iter().any(|host| sighting.optimised.standing(id, host).is_invariant);
        ids.iter().any(is_invariant)
    }

    /// Whether the optimiser met the aim in `after`, so that only the back end stands in the way.
    pub fn is_undone(&self, aim: Aim, before: Sighting<'_>, after: Sighting<'_>) -> bool {
        let [old, new] = self.counterparts(before.survey, after.survey);
        let has_jump = |sighting: Sighting<'_>, ids: &[BranchId]| {
            ids.iter().any(|&id| self.emitted_in.iter().any(|host| sighting.optimised.standing(id, host).jumps > 0))
        };
        match aim {
            Aim::NoJump => has_jump(before, &old) && !has_jump(after, &new),
            Aim::Jump => !has_jump(before, &old) && has_jump(after, &new),
            _ => false,
        }
    }
}
