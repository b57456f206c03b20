//! Picking, from all the changes to a branch, those that can be of one copy.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::compile::known_passes::Trait;
use crate::compile::occurrence::Tally;
use crate::compile::trace::Event;
use crate::compile::{BranchCopy, CallPath};
use crate::model::{Form, Symbol};

/// Whether something in `function` that has come through `calls` may be the copy, then or later.
pub fn may_be_on_its_way(copy: &BranchCopy, function: &str, calls: &CallPath) -> bool {
    let own = CallPath::of(&copy.calls);
    // A copy does not list the call by which an OpenCL kernel gets its own body.
    let most = own.depth() + usize::from(copy.functions.iter().any(|function| function.is_kernel_body()));
    let is_recursive = copy.functions.iter().filter(|it| it.as_str() == function).count() > 1;
    let least = if function == copy.symbol.as_str() && !is_recursive { own.depth() } else { 0 };
    calls.depth() == 0 || calls.may_become(&own) && (least..=most).contains(&calls.depth())
}

/// A function may have the branch by several paths that each start the copy's. The longest is the copy's own.
pub fn by_longest_path<'e>(copy: &BranchCopy, events: &[&'e Event]) -> Vec<&'e Event> {
    let mut depths = FxHashMap::<_, BTreeSet<_>>::default();
    for event in events {
        depths.entry(&event.function).or_default().insert(event.calls.depth());
    }
    let is_its = |event: &&Event| {
        let visits = copy.functions.iter().filter(|function| **function == event.function).count().max(1);
        depths[&event.function].iter().rev().take(visits).any(|&depth| depth == event.calls.depth())
    };
    events.iter().copied().filter(is_its).collect()
}

/// LLVM may go on to change a function that it has inlined already. `functions` go from callee to caller.
pub fn without_callees_after_inlining<'e>(
    events: impl Iterator<Item = &'e Event>,
    functions: &[Symbol],
) -> impl Iterator<Item = &'e Event> {
    let mut outermost = 0;
    events.filter(move |event| {
        let depth = functions.iter().position(|function| *function == event.function).unwrap_or(usize::MAX);
        outermost = outermost.max(depth);
        depth == outermost
    })
}

/// A loop's dump shows only the loop, so a jump that a pass moves out of it seems to go, and then to be made anew. So does
/// one that the back end holds as a pseudo-instruction, or any pass with no location, for a while.
pub fn without_hoisting<'e>(events: impl Iterator<Item = &'e Event>) -> Vec<&'e Event> {
    let mut kept = Vec::<&Event>::new();
    for event in events {
        let is_undone = |last: &Event| {
            let is_restored = if last.after == Tally::default() {
                last.before.form() == event.after.form()
            } else {
                last.before == event.after && last.after.jumps < last.before.jumps
            };
            let is_a_lost_jump =
                last.before.form() == Form::Branch && !event.is_in_the_back_end() && event.clue.is_none();
            (last.is_by(Trait::HoistsFromLoops)
                || last.is_in_the_back_end()
                || last.pass == event.pass
                || is_a_lost_jump && last.after == Tally::default())
                && is_restored
                && last.function == event.function
                && !event.is_by(Trait::Inlines)
        };
        match kept.iter().rposition(|earlier| earlier.before != earlier.after) {
            Some(last) if event.before != event.after && is_undone(kept[last]) => kept.truncate(last),
            _ => kept.push(event),
        }
    }
    kept
}

/// For a copy that the optimiser leaves in `form`. Going back from there, each change must give what the next one took.
/// One that does not is of another instruction with the same place.
pub fn leading_to(form: Form, events: Vec<Event>) -> Vec<Event> {
    let mut possible = vec![form];
    let mut kept = Vec::new();
    for event in events.into_iter().rev() {
        let is_of_the_back_end = event.is_in_the_back_end();
        let is_merged = event.after.joined_to.is_some();
        let fits = possible.iter().any(|&form| event.after.count(form) > 0);
        if fits && !is_of_the_back_end && !event.is_by(Trait::Inlines) {
            possible = [Form::Branch, Form::Select, Form::None].into();
            possible.retain(|&form| event.before.count(form) > 0);
        }
        if fits || is_of_the_back_end || is_merged {
            kept.push(event);
        }
    }
    kept.reverse();
    kept
}
