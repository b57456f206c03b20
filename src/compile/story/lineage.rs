//! Narrowing the changes to a branch to those of one instruction: what it came from, and what became of it.

use std::collections::BTreeSet;

use crate::compile::known_passes::{Clue, Trait};
use crate::compile::occurrence::{Descent, Likeness, Occurrence, Tally, likeliest};
use crate::compile::trace::Event;
use crate::model::{Form, Symbol};

/// The instruction is one of `origins`, as the optimiser leaves them in `function`.
pub fn events_of(origins: &[Occurrence], function: &Symbol, events: &[&Event]) -> Vec<Event> {
    let back_end = events.iter().position(|event| event.is_in_the_back_end());
    let (in_optimiser, in_back_end) = events.split_at(back_end.unwrap_or(events.len()));
    let mut own = of_ancestors(origins, function, in_optimiser);
    if origins.len() == 1 {
        own.extend(of_descendants(origins, in_back_end));
    }
    own
}

/// The blocks in which only other copies were seen. `own` are what `events_of` has made of `events`.
pub fn blocks_of_others(origins: &[Occurrence], own: &[Event], events: &[&Event]) -> BTreeSet<String> {
    let among_others = events.iter().map(|event| &event.descent.before).filter(|before| before.len() > 1);
    let mut blocks: BTreeSet<_> = among_others.flatten().map(|occurrence| occurrence.block.clone()).collect();
    for block in
        own.iter().flat_map(|event| event.own_blocks.iter().flatten()).chain(origins.iter().map(|origin| &origin.block))
    {
        blocks.remove(block);
    }
    blocks
}

/// What one pass did to one instruction.
#[derive(Default)]
struct Step<'e> {
    tallies: [Tally; 2],
    /// None for one that is new.
    parent: Option<&'e Occurrence>,
    is_a_clone: bool,
    clue: Option<Clue>,
}

/// Where names leave open which instruction it came from, a change is kept only if it is that of them all.
fn of_ancestors(origins: &[Occurrence], function: &Symbol, events: &[&Event]) -> Vec<Event> {
    let mut ancestors = Vec::from_iter(origins);
    let mut seen_in = function;
    let mut not_yet_in: Option<&Symbol> = None;
    let mut own = vec![None; events.len()];
    // What befell an original after it was cloned is nothing to the clone.
    let mut since_its_making = 0..0;
    for (at, event) in events.iter().enumerate().rev() {
        if not_yet_in == Some(&event.function) || *seen_in == event.function && is_about_others(event, &ancestors) {
            continue;
        }
        let steps = steps_to(&ancestors, origins, event);
        let Some(first) = steps.first() else { continue };
        let parents: Vec<_> = steps.iter().filter_map(|step| step.parent).collect();
        let is_certain = steps.iter().all(|step| (step.tallies, step.clue) == (first.tallies, first.clue));
        if is_certain && !since_its_making.contains(&at) {
            own[at] = Some(event.narrowed(first.tallies, &parents, first.clue));
        }
        if first.is_a_clone {
            since_its_making = at.saturating_sub(event.seen_late_by)..at;
        }
        if !parents.is_empty() {
            (ancestors, seen_in) = (parents, &event.function);
        } else if first.clue.is_some_and(Clue::is_of_an_added_jump) {
            break;
        } else if event.is_by(Trait::Inlines) {
            not_yet_in = Some(&event.function);
        }
    }
    for (at, event) in events.iter().enumerate() {
        own[at.saturating_sub(event.seen_late_by)..=at].rotate_right(1);
    }
    own.into_iter().flatten().collect()
}

/// Where a function has several, each change of their names is traced. One that is none of them is out of the trace's sight.
fn is_about_others(event: &Event, known: &[&Occurrence]) -> bool {
    let Descent { before, after, .. } = &event.descent;
    let is_among_them = |one: &&Occurrence| {
        one.block.is_empty() || before.iter().chain(after).any(|other| one.likeness_to(other).may_be_the_same())
    };
    after.len() > 1 && !known.iter().any(is_among_them)
}

/// Each way in which a pass may have led to one of `later`. The trace loses sight of a test whose location is dropped, so
/// that may be one which the pass seems to remove.
fn steps_to<'e>(later: &[&Occurrence], origins: &[Occurrence], event: &'e Event) -> Vec<Step<'e>> {
    let Descent { before, after, parents } = &event.descent;
    let mut is_lost = vec![true; before.len()];
    parents.iter().flatten().for_each(|&parent| is_lost[parent] = false);
    let lost = before.iter().zip(is_lost).filter_map(|(occurrence, is_lost)| is_lost.then_some(occurrence));
    let candidates: Vec<_> = after.iter().chain(lost).collect();
    let likeness = |one: &Occurrence, at: usize| (one.likeness_to(candidates[at]), at < after.len());
    let mut steps = Vec::new();
    for at in nearest(later, candidates.len(), likeness) {
        let candidate = candidates[at];
        let Some(parents) = parents.get(at) else {
            steps.push(Step {
                tallies: [candidate.tally, Tally::default()],
                parent: Some(candidate),
                ..Step::default()
            });
            continue;
        };
        if is_added(candidate, event) && origins.iter().all(|origin| origin.tests_other_values_than(candidate)) {
            continue;
        }
        if parents.is_empty() || is_added(candidate, event) {
            steps.push(Step {
                tallies: [Tally::default(), candidate.tally],
                clue: clue_of(candidate, event),
                ..Step::default()
            });
        } else {
            steps.extend(parents.iter().map(|&parent| step_from(event, parent, at)));
        }
    }
    steps
}

fn clue_of(occurrence: &Occurrence, event: &Event) -> Option<Clue> {
    Clue::of_names(&occurrence.values, &occurrence.targets, event.known_pass().clues)
}

fn is_added(occurrence: &Occurrence, event: &Event) -> bool {
    clue_of(occurrence, event).is_some_and(Clue::is_of_an_added_jump)
}

/// The candidates that are most like each of `known`. One that is like none counts only if they all are.
fn nearest(
    known: &[&Occurrence],
    candidates: usize,
    likeness: impl Fn(&Occurrence, usize) -> (Likeness, bool),
) -> Vec<usize> {
    let is_like_any = |one: &&Occurrence| (0..candidates).any(|at| likeness(one, at).0 != Likeness::default());
    let mut telling: Vec<_> = known.iter().copied().filter(is_like_any).collect();
    if telling.is_empty() {
        telling.extend(known.first());
    }
    let mut found: Vec<_> =
        telling.iter().flat_map(|one| likeliest((0..candidates).map(|at| likeness(one, at)))).collect();
    found.sort_unstable();
    found.dedup();
    found
}

/// What else is made of the parent counts if it keeps the parent's form, since the child is then one more beside that.
fn step_from(event: &Event, parent: usize, child: usize) -> Step<'_> {
    let descent = &event.descent;
    let earlier = &descent.before[parent];
    let is_a_copy = |other: &Occurrence| other.tally.form() == earlier.tally.form() && !is_added(other, event);
    // One that only shares a name with the parent may have been there all along, with no location.
    let is_related = |at: usize| {
        let other = &descent.after[at];
        other.likeness_to(earlier).may_be_the_same()
            || other.may_be_a_clone_of(earlier)
            || clue_of(other, event).is_some()
    };
    let is_counted = |&at: &usize| at == child || is_related(child) && is_related(at) && is_a_copy(&descent.after[at]);
    let family: Vec<_> = descent.children(parent).filter(is_counted).map(|at| &descent.after[at]).collect();
    let own = descent.after[child].tally;
    let mut after = Tally::sum(family.iter().copied());
    if own.form() == Form::None {
        after = own;
    } else if earlier.tally.form() == Form::None {
        after.joined_to = family.iter().find_map(|occurrence| occurrence.tally.joined_to);
    }
    let is_a_clone = !descent.after[child].likeness_to(earlier).may_be_the_same();
    Step {
        tallies: [earlier.tally, after],
        parent: Some(earlier),
        is_a_clone,
        clue: clue_of(&descent.after[child], event),
    }
}

/// Where names leave open which instruction one comes from, all that it may come from are counted.
fn of_descendants(origins: &[Occurrence], events: &[&Event]) -> Vec<Event> {
    let mut family = Vec::from_iter(origins);
    let mut own = Vec::new();
    for event in events {
        let Descent { before, after, parents } = &event.descent;
        let mut members = nearest(&family, before.len(), |one, at| (before[at].likeness_to(one), true));
        let is_a_child = |&at: &usize| parents[at].is_empty() || parents[at].iter().any(|it| members.contains(it));
        let children: Vec<_> = (0..after.len()).filter(is_a_child).collect();
        members.extend(children.iter().flat_map(|&child| &parents[child]));
        members.sort_unstable();
        members.dedup();
        let members: Vec<_> = members.into_iter().map(|at| &before[at]).collect();
        family = children.into_iter().map(|at| &after[at]).collect();
        own.push(event.narrowed([&members, &family].map(|all| Tally::sum(all.iter().copied())), &members, None));
    }
    own
}
