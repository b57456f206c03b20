//! A small module that may stand for a large one in the story of a few functions.
//!
//! In a link most functions are local, so nearly all of the program bears on each. What was inlined where is known by
//! now, though, and mostly that is all that matters. Whether it is, only a compile of the small module can tell.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::model::{Symbol, base_name};
use crate::syntax::debug_info::string;
use crate::syntax::ir::outline::{Kind, Outline, instructions, opcode, references};

/// Of the optimiser's `input`: these functions, and those that are inlined in them in `optimised`.
pub fn narrowed(input: &str, optimised: &Outline<'_>, functions: &BTreeSet<Symbol>) -> String {
    let finished = optimised.with_only(functions.iter().map(Symbol::as_str));
    let subprograms = finished.lines().filter(|line| line.contains("!DISubprogram("));
    let inlined: FxHashSet<_> =
        subprograms.filter_map(|it| string(it, "linkageName").or_else(|| string(it, "name"))).collect();
    let still_used: FxHashSet<_> = references(&finished).collect();
    let input = Outline::new(input);
    let mut waiting: Vec<_> = input.positions_of(functions.iter().map(Symbol::as_str)).collect();
    let mut kept = FxHashSet::from_iter(waiting.iter().copied());
    while let Some(caller) = waiting.pop() {
        for at in references(input.items[caller].text).filter_map(|name| input.position(name)) {
            let callee = &input.items[at];
            if callee.kind != Kind::Function {
                continue;
            }
            if inlined.contains(base_name(&callee.symbol())) {
                waiting.extend(kept.insert(at).then_some(at));
            } else if !still_used.contains(callee.name) {
                // It may have been inlined, and have left no line.
                kept.insert(at);
            }
        }
    }
    with_outside_users(&input.slice(&kept, ""), optimised)
}

/// What has outlived the optimiser may have users outside `part`, so it cannot be local there.
fn with_outside_users(part: &str, optimised: &Outline<'_>) -> String {
    let mut text = String::new();
    for item in &Outline::new(part).items {
        if item.is_local() && !item.is_a_constant() && optimised.get(item.name).is_some() {
            text += &item.text.replacen(" internal ", " dso_local ", 1);
        } else {
            text += item.text;
        }
    }
    text
}

/// Whether each of `functions` has the same series of instructions in both.
pub fn have_same_code(modules: [&Outline<'_>; 2], functions: &BTreeSet<Symbol>) -> bool {
    let is_the_same = |symbol: &Symbol| {
        let [one, other] = modules.map(|module| module.function(symbol).map_or("", |function| function.body()));
        instructions(one).map(opcode).eq(instructions(other).map(opcode))
    };
    functions.iter().all(is_the_same)
}
