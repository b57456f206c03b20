//! A jump or a select of the optimised IR, and the tests that are known to decide it.

use super::frames::Instance;
use super::numbers::has_case;
use super::sites::Site;
use crate::compile::branch::Sharing;
use crate::compile::conditionals::Conditional;
use crate::compile::known_passes::motive_of_condition;
use crate::model::{Form, Location};
use crate::syntax::ir::last_number;
use crate::syntax::ir::outline::{references, split_result};

/// SimplifyCFG's name for two conditions that it joins. A compare gets it where InstCombine makes one of the two.
pub const JOINED: &str = "%or.cond";

/// A jump, a select, or a test that is widened to a number.
pub struct Choice<'a> {
    pub conditional: Conditional<&'a str>,
    pub block: usize,
    /// None if it has no line.
    pub site: Option<Site>,
    /// One for each compare of its condition.
    pub parts: Vec<Part>,
    /// Its owner first. Empty if the compiler added it.
    pub deciders: Vec<Decider>,
    /// The tests that may decide it. They are kept apart, so that nothing is inferred from a doubt.
    pub possible_deciders: Vec<Decider>,
    /// How many of its parts have another test's compare, which LLVM found to be the same or has vectorised.
    pub lent_parts: usize,
    /// The unroller has made it, and given it the location of a test in the loop's body.
    pub is_of_the_unroller: bool,
}

#[derive(Clone, PartialEq)]
pub enum Part {
    Test(Instance),
    /// A test that a loop pass has hoisted, and that is no written branch's.
    Hoisted(Origin),
    /// It has a line, which is no written branch's.
    Placed,
    /// It has lost its line, and may be any test.
    Unknown,
}

/// Where an expression was written.
#[derive(Clone, PartialEq)]
pub struct Origin {
    pub place: Location,
    pub site: Option<Site>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Decider {
    pub instance: Instance,
    /// None for the owner.
    pub sharing: Option<Sharing>,
}

/// The positions of the choices that stand for a test, each with how it does.
pub type Shares = Vec<(usize, Sharing)>;

impl Decider {
    pub fn is_in_the_condition(&self) -> bool {
        !self.sharing.is_some_and(Sharing::is_by_its_ways)
    }
}

impl Choice<'_> {
    pub fn tests(&self) -> impl Iterator<Item = Instance> {
        self.parts.iter().filter_map(|part| if let Part::Test(test) = part { Some(*test) } else { None })
    }

    pub fn tests_in_its_condition(&self) -> impl Iterator<Item = Instance> + Clone {
        self.deciders.iter().filter(|decider| decider.is_in_the_condition()).map(|decider| decider.instance)
    }

    /// Without those that have lent a compare which now stands for another test.
    pub fn tests_with_a_claim(&self) -> impl Iterator<Item = Instance> {
        self.tests_in_its_condition().filter(|&test| self.has_test(test) || !self.only_borrows_from(test))
    }

    pub fn may_take_several_jumps(&self) -> bool {
        self.conditional.is_multiway || self.parts.len() > 1
    }

    /// A minimum or the like, which has no compare of its own.
    pub fn is_intrinsic(&self) -> bool {
        self.conditional.form == Form::Select && !split_result(self.conditional.instruction).1.starts_with("select ")
    }

    /// The constants that it compares with.
    pub fn numbers(&self) -> impl Iterator<Item = i64> {
        let mut tests = self.conditional.compares.clone();
        if self.is_intrinsic() {
            tests.extend(self.conditional.instruction.split(')').next());
        }
        tests.into_iter().filter_map(last_number)
    }

    /// LLVM writes `x >= 3` as `x > 2`.
    pub fn compares_with(&self, number: i64) -> bool {
        self.numbers().any(|other| other.abs_diff(number) <= 1)
    }

    /// It tests only what the vectoriser or the unroller has computed.
    pub fn is_of_a_loop_pass(&self) -> bool {
        motive_of_condition(&self.conditional).is_some()
    }

    pub fn has_a_nameless_part(&self) -> bool {
        self.tests().count() < self.parts.len()
    }

    pub fn is_a_switch(&self) -> bool {
        self.conditional.instruction.starts_with("switch ")
    }

    pub fn has_case(&self, constant: i64) -> bool {
        has_case(self.conditional.instruction, constant)
    }

    pub fn has_test(&self, instance: Instance) -> bool {
        self.parts.contains(&Part::Test(instance))
    }

    /// How many tests its condition holds, beyond those that are known to decide it.
    pub fn unaccounted_parts(&self) -> usize {
        self.spare_parts(0)
    }

    /// Whether it may hold one more test, if need be by a compare that another has lent.
    pub fn has_room_for_the_next_test(&self) -> bool {
        let is_joined = references(self.conditional.instruction).next().is_some_and(|name| name.starts_with(JOINED));
        let known = self.part_takers().count();
        self.spare_parts(self.lent_parts) > 0 || is_joined && self.conditional.form == Form::Branch && known < 2
    }

    fn spare_parts(&self, lent: usize) -> usize {
        let joined = self.conditional.compares.iter().filter(|compare| compare.starts_with(JOINED)).count();
        let unknown = self.parts.iter().filter(|part| **part == Part::Unknown).count();
        let placed = usize::from(self.parts.contains(&Part::Placed));
        let without_a_part = self.part_takers().filter(|&test| !self.has_test(test)).count();
        (joined + unknown + lent).saturating_sub(without_a_part.saturating_sub(placed))
    }

    /// The tests in its condition, and the likeliest for each part that is no other's.
    fn part_takers(&self) -> impl Iterator<Item = Instance> {
        let unmatched = self.possible_deciders.iter().filter(|it| it.sharing == Some(Sharing::Unmatched));
        self.tests_with_a_claim().chain(unmatched.map(|decider| decider.instance))
    }

    /// Whether a part is the compare of an earlier condition, which stands for a test of this one.
    pub fn is_lent(&self, part: &Part) -> bool {
        matches!(*part, Part::Test(instance) if self.only_borrows_from(instance))
    }

    /// Whether a test is no part of its condition, which has that test's compare all the same.
    pub fn only_borrows_from(&self, instance: Instance) -> bool {
        self.conditional.is_combined && self.deciders.contains(&Decider { instance, sharing: Some(Sharing::SameTest) })
    }

    /// Those in doubt come last.
    pub fn all_deciders(&self) -> impl Iterator<Item = &Decider> {
        self.deciders.iter().chain(&self.possible_deciders)
    }

    pub fn is_decided_by(&self, instance: Instance) -> bool {
        self.deciders.iter().any(|decider| decider.instance == instance)
    }

    pub fn share_with(&mut self, instance: Instance, sharing: Sharing) {
        if self.all_deciders().any(|decider| decider.instance == instance) {
            return;
        }
        if sharing.is_in_doubt() {
            self.possible_deciders.push(Decider { instance, sharing: Some(sharing) });
        } else {
            let sharing = if self.deciders.is_empty() { None } else { Some(sharing) };
            self.deciders.push(Decider { instance, sharing });
        }
    }

    /// Whether one of its compares stands for several tests.
    pub fn has_joined_compare(&self) -> bool {
        self.conditional.compares.iter().any(|compare| compare.starts_with(JOINED))
    }
}
