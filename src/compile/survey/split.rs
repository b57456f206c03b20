//! Which part of a combined condition each jump tests, once the back end has split it.
//!
//! Each of the jumps has the location of the whole. The compare before it may have its own, and their order tells the rest.

use rustc_hash::FxHashSet;

use super::choice::{Choice, Part};
use super::frames::Instance;
use crate::model::Form;

/// The jumps that act on one run of a test.
pub struct Run<'a> {
    pub position: usize,
    /// The branch whose location that test has.
    pub test: Option<Instance>,
    /// None where the jump compares by itself.
    pub compare: Option<&'a str>,
    /// Another run of its choice leads straight to it.
    pub follows_another: bool,
}

/// Whether the back end has given a choice jumps that test different things.
pub fn is_split(choice: &Choice<'_>, runs: &[Run<'_>]) -> bool {
    choice.parts.len() > 1 && originals(choice, runs).len() > 1
}

/// The back end may copy a compare and its jump into each block that leads to them. A condition has no more than a run for
/// each part, and those follow each other.
fn originals<'r, 'a>(choice: &Choice<'_>, runs: &'r [Run<'a>]) -> Vec<&'r Run<'a>> {
    let mut originals = Vec::<&Run<'_>>::new();
    for run in runs {
        let may_be_a_part = runs.len() <= choice.parts.len() && run.follows_another;
        if may_be_a_part || !originals.iter().any(|original| run.is_like(original)) {
            originals.push(run);
        }
    }
    originals
}

/// Whether it is known that no run is a copy of another.
pub fn are_all_unlike(runs: &[Run<'_>]) -> bool {
    let mut seen = FxHashSet::default();
    runs.iter().all(|run| run.compare.is_some_and(|compare| seen.insert(compare)))
}

impl Run<'_> {
    fn is_like(&self, other: &Self) -> bool {
        self.compare.is_some() && (self.compare, self.test) == (other.compare, other.test)
    }
}

/// `runs` are all those of the choice, in the order in which they come. None if the condition is not split, or if it is not
/// known how.
pub fn parts_of_run(choice: &Choice<'_>, runs: &[Run<'_>], position: usize) -> Option<Vec<Part>> {
    if !is_split(choice, runs) {
        return None;
    }
    let run = runs.iter().find(|run| run.position == position)?;
    let originals = originals(choice, runs);
    let is_original = originals.iter().any(|original| original.position == position);
    let original = if is_original { run } else { originals.iter().find(|original| run.is_like(original))? };
    parts_of_original(choice, &originals, original)
}

fn parts_of_original(choice: &Choice<'_>, runs: &[&Run<'_>], run: &Run<'_>) -> Option<Vec<Part>> {
    let owner = choice.deciders.first().map(|decider| decider.instance);
    // Where its compare was the same as an earlier test's, the first part stands for both.
    let has_only_others = choice.parts.iter().all(|part| matches!(part, Part::Test(test) if Some(*test) != owner));
    if has_only_others {
        let named = |run: &Run<'_>| run.test.map(Part::Test).filter(|part| choice.parts.contains(part));
        let mut parts = Vec::from_iter(named(run));
        if parts.is_empty() {
            let is_placed = |part: &&Part| runs.iter().any(|run| named(run).as_ref() == Some(part));
            parts.extend(choice.parts.iter().filter(|part| !is_placed(part)).cloned());
            let unnamed: Vec<_> = runs.iter().filter(|run| named(run).is_none()).collect();
            if unnamed.len() == parts.len() && choice.conditional.form == Form::Branch {
                parts = vec![parts.swap_remove(unnamed.iter().position(|other| other.position == run.position)?)];
            }
        }
        if parts.contains(&choice.parts[0]) {
            parts.extend(owner.map(Part::Test));
        }
        return if parts.is_empty() { None } else { Some(parts) };
    }
    // A compare that was hoisted may get the location of the whole, which is the owner's. Their order says more than that.
    let is_owners_alone = runs.len() != choice.parts.len() && runs.iter().filter(|run| run.test == owner).count() == 1;
    let may_be_a_part =
        |test: Instance| choice.has_test(test) || choice.has_a_nameless_part() && choice.is_decided_by(test);
    let certain =
        |run: &Run<'_>| run.test.filter(|&test| may_be_a_part(test) && (Some(test) != owner || is_owners_alone));
    if let Some(test) = certain(run) {
        return Some(vec![Part::Test(test)]);
    }
    let is_placed = |test: Instance| runs.iter().any(|run| certain(run) == Some(test));
    let open_runs: Vec<_> = runs.iter().filter(|run| certain(run).is_none()).map(|run| run.position).collect();
    let mut open_parts = named_parts(choice);
    open_parts.retain(|part| !matches!(part, Part::Test(test) if is_placed(*test)));
    // The back end tests a jump's parts from left to right. Of a select it makes nested ones, with the last part innermost.
    if choice.conditional.form == Form::Select {
        open_parts.reverse();
    }
    if open_runs.len() == open_parts.len() {
        let part = open_parts.swap_remove(open_runs.iter().position(|&other| other == run.position)?);
        return match part {
            Part::Placed | Part::Unknown if has_another_test_without_a_part(choice) => None,
            Part::Placed | Part::Unknown => Some(vec![Part::Test(owner?)]),
            part => Some(vec![part]),
        };
    }
    open_parts.retain(|part| matches!(part, Part::Test(_) | Part::Hoisted(_)));
    if open_parts.len() == 1 { Some(open_parts) } else { None }
}

/// If the owner has a compare already, one with no line is some other test's, and so may be one that a test in doubt claims.
pub fn has_another_test_without_a_part(choice: &Choice<'_>) -> bool {
    let mut others = choice.tests_with_a_claim().skip(1);
    let owner_has_a_part = choice.deciders.first().is_some_and(|owner| choice.has_test(owner.instance));
    let is_claimed = choice.has_a_nameless_part() && !choice.possible_deciders.is_empty();
    others.any(|test| !choice.has_test(test))
        || owner_has_a_part && (is_claimed || choice.parts.contains(&Part::Unknown))
}

/// The deciders that have no compare of their own go, in order, to the compares that are nobody's, or else to those that are lent.
fn named_parts(choice: &Choice<'_>) -> Vec<Part> {
    let tests = choice.tests_with_a_claim().map(Part::Test);
    let mut spare: Vec<_> = tests.filter(|test| !choice.parts.contains(test)).collect();
    let mut parts = choice.parts.clone();
    let unnamed = parts.iter().filter(|part| matches!(part, Part::Placed | Part::Unknown)).count();
    if unnamed == 0 && spare.len() == parts.iter().filter(|part| choice.is_lent(part)).count() {
        parts.iter_mut().filter(|part| choice.is_lent(part)).zip(spare).for_each(|(slot, test)| *slot = test);
    } else if spare.len() > unnamed {
        parts.append(&mut spare);
    } else if spare.len() == unnamed && (unnamed == 1 || !choice.conditional.may_be_reordered) {
        let slots = parts.iter_mut().filter(|part| matches!(part, Part::Placed | Part::Unknown));
        for (slot, test) in slots.zip(spare) {
            *slot = test;
        }
    }
    parts
}
