//! Picking, from all the changes to a branch, those that can be of one copy.

use crate::compile::known_passes::Trait;
use crate::compile::trace::{Event, Tally};
use crate::model::Form;

/// The link goes on to change a function that the compile has inlined already. `functions` go from callee to caller.
pub fn without_callees_after_inlining<'e>(
    events: impl Iterator<Item = &'e Event>,
    functions: &[&str],
) -> impl Iterator<Item = &'e Event> {
    let mut outermost = 0;
    events.filter(move |event| {
        let depth = functions.iter().position(|function| *function == event.function.as_str()).unwrap_or(usize::MAX);
        if event.module.is_none() {
            outermost = outermost.max(depth);
        }
        event.module.is_none() || depth >= outermost
    })
}

/// A loop's dump shows only the loop, so a jump that a pass moves out of it seems to go, and then to be made anew. So does
/// one that a GPU's machine code holds as a pseudo-instruction for a while.
pub fn without_hoisting<'e>(events: impl Iterator<Item = &'e Event>) -> Vec<&'e Event> {
    let mut kept = Vec::<&Event>::new();
    for event in events {
        let is_undone = |last: &&Event| {
            (last.is_by(Trait::HoistsFromLoops) || last.is_in_machine_code || last.pass == event.pass)
                && last.after == Tally::default()
                && last.function == event.function
                && last.before.form() == event.after.form()
                && !event.is_by(Trait::Inlines)
        };
        if kept.last().is_some_and(is_undone) {
            kept.pop();
        } else {
            kept.push(event);
        }
    }
    kept
}

/// For a copy that the optimiser leaves in `form`. Going back from there, each change must give what the next one took.
/// One that does not is of another instruction with the same place.
pub fn leading_to(form: Form, events: Vec<&Event>) -> Vec<&Event> {
    let mut possible = vec![form];
    let mut kept = Vec::new();
    for event in events.into_iter().rev() {
        let is_of_the_back_end = event.is_in_machine_code || event.is_by(Trait::InBackEndIr);
        let is_merged = event.after.joined_to.is_some();
        let fits = possible.iter().any(|&form| event.after.count(form) > 0);
        if fits && !is_of_the_back_end && !event.is_by(Trait::Inlines) {
            possible = [Form::Branch, Form::Select, Form::None].into();
            possible.retain(|&form| event.before.count(form) > 0);
        }
        // The vectoriser lends a check's location to code of any form.
        if fits || is_of_the_back_end || is_merged || event.is_by(Trait::Vectorises) {
            kept.push(event);
        }
    }
    kept.reverse();
    kept
}
