//! One copy of a branch in one dump, and which copy of the dump before it comes from.
//!
//! Copies have one location, so it is their names that tell them apart. LLVM keeps the name of a value or a block that it
//! leaves in place, and gives a clone that name with more after it.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::conditionals::{self, Conditional};
use crate::model::{BranchId, Form};
use crate::syntax::ir::label_named;
use crate::syntax::ir::outline::split_result;

/// What there is of one branch: in one instruction, or in all that one series of calls has brought into a function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Tally {
    pub jumps: u32,
    pub selects: u32,
    /// Those of the jumps that are still switches.
    pub switches: u32,
    /// Those of the jumps that go to another function.
    pub tail_calls: u32,
    /// How many of them all carry a hint. Only IR shows that.
    pub hints: u32,
    /// The branch whose condition its test is a part of.
    pub joined_to: Option<BranchId>,
}

/// A jump or a select that a branch owns, or whose condition has its test.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Occurrence {
    pub tally: Tally,
    pub block: String,
    /// The names of its result and of its compares.
    pub values: Vec<String>,
    /// The blocks that it leads to.
    pub targets: Vec<String>,
}

/// What speaks for one occurrence being, or coming from, an earlier one. The strongest comes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Likeness {
    same_values: usize,
    is_in_same_block: bool,
    /// It tells apart those of one block.
    has_same_form_there: bool,
    /// The lengths of the earlier names that the later ones start with.
    value_prefixes: usize,
    block_prefix: usize,
    same_targets: usize,
    target_prefixes: usize,
}

/// The occurrences of a branch before a pass and after it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Descent {
    pub before: Vec<Occurrence>,
    pub after: Vec<Occurrence>,
    /// For each of `after`, the positions in `before` that it may come from. Empty for one that is new.
    pub parents: Vec<Vec<usize>>,
}

impl Tally {
    pub fn of(conditional: &Conditional<&str>) -> Self {
        Self {
            jumps: u32::from(conditional.form == Form::Branch),
            selects: u32::from(conditional.form == Form::Select),
            switches: u32::from(conditional.instruction.starts_with("switch ")),
            tail_calls: u32::from(conditional.is_tail_call),
            hints: u32::from(conditionals::has_hint(conditional.instruction)),
            joined_to: None,
        }
    }

    /// A test counts as joined only where it has no instruction of its own.
    pub fn sum<'o>(occurrences: impl IntoIterator<Item = &'o Occurrence>) -> Self {
        let mut sum = Self::default();
        for Occurrence { tally, .. } in occurrences {
            sum.jumps += tally.jumps;
            sum.selects += tally.selects;
            sum.switches += tally.switches;
            sum.tail_calls += tally.tail_calls;
            sum.hints += tally.hints;
            sum.joined_to = sum.joined_to.or(tally.joined_to);
        }
        if sum.form() != Form::None {
            sum.joined_to = None;
        }
        sum
    }

    pub fn count(self, form: Form) -> u32 {
        match form {
            Form::Branch => self.jumps,
            Form::Select => self.selects,
            Form::None => u32::from(self.jumps + self.selects == 0),
            Form::Unknown => 0,
        }
    }

    pub fn form(self) -> Form {
        [Form::Branch, Form::Select].into_iter().find(|&form| self.count(form) > 0).unwrap_or(Form::None)
    }
}

impl Occurrence {
    pub fn new(conditional: &Conditional<&str>) -> Self {
        let values = conditional.compares.iter().chain([&conditional.instruction]).map(|value| split_result(value).0);
        // What has no name has a number, which changes with the code before it.
        let named = |name: &str| name.starts_with(|c: char| !c.is_ascii_digit()).then(|| String::from(name));
        Self {
            tally: Tally::of(conditional),
            block: named(&conditional.block).unwrap_or_default(),
            values: values.filter_map(|value| named(label_named(value))).collect(),
            targets: conditional.targets.iter().filter_map(|target| named(target)).collect(),
        }
    }

    /// What its names add to those of the original that it is a clone of.
    pub fn suffixes_to(&self, original: &Self) -> Vec<&str> {
        let values = self.values.iter().zip(&original.values);
        let names = values.chain([(&self.block, &original.block)]);
        names.filter_map(|(name, earlier)| name.strip_prefix(earlier)).collect()
    }

    /// Whether its values have given names, none of which comes from one of the earlier's.
    pub fn tests_other_values_than(&self, earlier: &Self) -> bool {
        let mut given = self.values.iter().filter(|name| name.starts_with(char::is_alphabetic)).peekable();
        given.peek().is_some() && given.all(|name| !earlier.values.iter().any(|other| name.starts_with(other)))
    }

    /// A clone leads to the blocks that its original does, or to clones of those.
    pub fn may_be_a_clone_of(&self, earlier: &Self) -> bool {
        let Likeness { block_prefix, target_prefixes, .. } = self.likeness_to(earlier);
        self.targets.is_empty() || earlier.targets.is_empty() || block_prefix + target_prefixes > 0
    }

    pub fn likeness_to(&self, earlier: &Self) -> Likeness {
        let same = |earlier: &[String], later: &[String]| earlier.iter().filter(|name| later.contains(name)).count();
        let prefixes = |earlier: &[String], later: &[String]| -> usize {
            earlier.iter().filter(|name| later.iter().any(|later| later.starts_with(*name))).map(String::len).sum()
        };
        let is_in_same_block = !self.block.is_empty() && self.block == earlier.block;
        // LLVM adds a number to a name that is taken, so `a.us2` is a second clone of `a`, and none of `a.us`.
        let suffix = self.block.strip_prefix(&earlier.block);
        let is_a_sibling = !earlier.block.is_empty() && suffix.is_some_and(|it| it.starts_with(char::is_numeric));
        Likeness {
            same_values: same(&earlier.values, &self.values),
            is_in_same_block,
            has_same_form_there: is_in_same_block && self.tally.form() == earlier.tally.form(),
            same_targets: same(&earlier.targets, &self.targets),
            value_prefixes: if is_a_sibling { 0 } else { prefixes(&earlier.values, &self.values) },
            block_prefix: if suffix.is_some() && !is_a_sibling { earlier.block.len() } else { 0 },
            target_prefixes: prefixes(&earlier.targets, &self.targets),
        }
    }
}

impl Likeness {
    /// A clone has neither the block of its original nor its values.
    pub fn may_be_the_same(self) -> bool {
        self.same_values > 0 || self.is_in_same_block
    }
}

/// The positions of the greatest, which may be several.
pub fn likeliest<K: Ord + Copy>(scores: impl Iterator<Item = K>) -> Vec<usize> {
    let scores: Vec<_> = scores.collect();
    let best = scores.iter().max();
    (0..scores.len()).filter(|&at| Some(&scores[at]) == best).collect()
}

/// For each of `after`, the one of `before` that is the same instruction.
pub fn survivors(before: &[Occurrence], after: &[Occurrence]) -> Vec<Option<usize>> {
    let mut unchanged = FxHashMap::<_, Vec<_>>::default();
    for (at, occurrence) in before.iter().enumerate().rev() {
        unchanged.entry(occurrence).or_default().push(at);
    }
    let mut found: Vec<_> = after.iter().map(|occurrence| unchanged.get_mut(occurrence)?.pop()).collect();
    let mut left: Vec<_> = unchanged.into_values().flatten().collect();
    let mut pairs = Vec::new();
    for later in (0..after.len()).filter(|&later| found[later].is_none()) {
        let pair = |&earlier: &usize| (after[later].likeness_to(&before[earlier]), earlier, later);
        pairs.extend(left.iter().map(pair).filter(|(likeness, ..)| likeness.may_be_the_same()));
    }
    pairs.sort_by_key(|&(likeness, earlier, later)| (std::cmp::Reverse(likeness), earlier, later));
    for (_, earlier, later) in pairs {
        if found[later].is_none() && left.contains(&earlier) {
            found[later] = Some(earlier);
            left.retain(|&other| other != earlier);
        }
    }
    found
}

impl Descent {
    /// What an inlining brings in is new to its function, however like the rest it is.
    pub fn between(before: Vec<Occurrence>, after: Vec<Occurrence>, is_an_inlining: bool) -> Self {
        let survivors = survivors(&before, &after);
        let is_gone: Vec<_> = (0..before.len()).map(|at| !survivors.contains(&Some(at))).collect();
        let parents_of = |(occurrence, survivor): (&Occurrence, &Option<usize>)| match survivor {
            Some(same) => vec![*same],
            None if is_an_inlining => Vec::new(),
            None => likeliest(before.iter().zip(&is_gone).map(|(earlier, &is_gone)| {
                let likeness = occurrence.likeness_to(earlier);
                // A jump whose block is merged into another still leads where it did.
                let has_moved = is_gone && !earlier.targets.is_empty() && earlier.targets == occurrence.targets;
                (likeness.same_values, has_moved, likeness, is_gone)
            })),
        };
        let parents = after.iter().zip(&survivors).map(parents_of).collect();
        Self { before, after, parents }
    }

    /// The positions in `after` of those that may come from this one of `before`.
    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        (0..self.after.len()).filter(move |&child| self.parents[child].contains(&parent))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn occurrences(body: &str) -> Vec<Occurrence> {
        conditionals::in_ir(body, |_| None).iter().map(Occurrence::new).collect()
    }

    #[test]
    fn a_second_clone_comes_from_the_original() {
        let jump = |suffix: &str| {
            format!("a{suffix}:\n  %c{suffix} = icmp eq i32 %x, 0\n  br i1 %c{suffix}, label %b{suffix}, label %end\n")
        };
        let [before, after] = [&["", ".us"][..], &["", ".us", ".us2"]]
            .map(|all| occurrences(&String::from_iter(all.iter().copied().map(jump))));
        assert_eq!(Descent::between(before, after, false).parents, [[0], [1], [0]]);
    }

    #[test]
    fn a_jump_that_moves_into_the_block_of_a_select_does_not_come_from_it() {
        let select = "a:\n  %1 = select i1 %0, i32 1, i32 2\n";
        let jump = "  br i1 %2, label %c, label %d\n";
        let before = occurrences(&format!("{select}  br label %b\nb:\n{jump}"));
        assert_eq!(Descent::between(before, occurrences(&format!("{select}{jump}")), false).parents, [[0], [1]]);
    }

    #[test]
    fn a_jump_with_no_name_is_not_taken_for_a_select_of_its_block() {
        let before = occurrences("a:\n  %1 = select i1 %0, i32 1, i32 2\n  br i1 %0, label %2, label %3\n");
        let after = occurrences("a:\n  br i1 %0, label %2, label %b\nb:\n  %3 = select i1 %0, i32 1, i32 2\n");
        assert_eq!(Descent::between(before, after, false).parents, [[1], [0]]);
    }
}
