//! The instructions of the optimised IR that a secret must not reach, by what the final code makes of them.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::code::{Code, Operation, Value};
use super::declared::Declared;
use super::graph::Sink;
use super::module::Unit;
use super::names::Spellings;
use crate::compile::unchecked::Unseen;
use crate::compile::{Jump, Note, RuntimeCall};
use crate::model::Symbol;
use crate::text::demangle;

/// The jumps and the added calls of a unit's final code.
pub struct FinalSinks {
    jumps: FxHashMap<Symbol, Vec<Jump>>,
    runtime_calls: FxHashMap<Symbol, Vec<RuntimeCall>>,
    untied: BTreeSet<Symbol>,
}

impl FinalSinks {
    pub fn new(unit: &Unit<'_>) -> Self {
        let untied = unit.unreadable.iter().map(|&symbol| symbol.into()).collect();
        let mut facts = Self { jumps: FxHashMap::default(), runtime_calls: FxHashMap::default(), untied };
        for copy in unit.survey.branches.iter().flat_map(|branch| &branch.copies) {
            let is_unknown = matches!(copy.note, Some(Note::MergedFunction | Note::Unreadable | Note::LinkDecides));
            if is_unknown || copy.jumps.iter().any(|jump| jump.sources.is_none()) {
                facts.untied.insert(copy.symbol.clone());
            }
            facts.jumps.entry(copy.symbol.clone()).or_default().extend(copy.jumps.iter().cloned());
        }
        for call in &unit.survey.runtime_calls {
            facts.runtime_calls.entry(call.caller.clone()).or_default().push(call.clone());
        }
        facts
    }

    pub fn of(&self, symbol: &str, code: &Code<'_>, declared: &Declared) -> Vec<(Value, Sink)> {
        let mut sinks = Vec::new();
        let mut add = |sources: &[u32], sink: Sink| {
            let values = sources.iter().map(|&source| code.parameter_count + source as usize);
            sinks.extend(values.filter(|value| code.instructions().contains(value)).map(|value| (value, sink.clone())));
        };
        for jump in self.jumps.get(symbol).into_iter().flatten() {
            let sources = jump.sources.as_deref().unwrap_or_default();
            let is_assembly = |&source: &u32| {
                code.texts.get(code.parameter_count + source as usize).is_some_and(|it| it.contains(" asm "))
            };
            let is_inline = sources.iter().any(is_assembly);
            add(sources, if is_inline { Sink::Unseen(Unseen::InlineAssembly) } else { Sink::Jump(jump.at) });
        }
        for call in self.runtime_calls.get(symbol).into_iter().flatten() {
            let name = call.callee.as_deref().unwrap_or("");
            if treats_all_data_alike(name) {
                add(&lengths_only(&call.sources, code), Sink::Unseen(Unseen::Length(name.into())));
            } else if !declared.is_safe(&Spellings::of(name)) {
                add(&call.sources, Sink::Unseen(Unseen::Runtime(call.callee.clone())));
            }
        }
        for value in code.instructions().filter(|&value| matches!(code.operations[value], Operation::Allocate)) {
            let name = demangle(&code.callee(value).unwrap_or_default()).into_owned();
            add(&[(value - code.parameter_count) as u32], Sink::Unseen(Unseen::Length(name)));
        }
        if self.untied.contains(symbol) {
            add(&Vec::from_iter(0..code.instruction_count as u32), Sink::Unseen(Unseen::UntiedJumps));
        }
        sinks
    }
}

/// Its jumps depend only on addresses and lengths.
fn treats_all_data_alike(runtime_function: &str) -> bool {
    let name = runtime_function.trim_start_matches('_').trim_start_matches("aeabi_");
    ["memcpy", "memmove", "memset", "memclr", "bzero"].iter().any(|start| name.starts_with(start))
}

fn lengths_only(sources: &[u32], code: &Code<'_>) -> Vec<u32> {
    let moves_memory = |source: &u32| {
        let operation = code.operations.get(code.parameter_count + *source as usize);
        matches!(operation, Some(Operation::Copy { .. } | Operation::Store(..)))
    };
    sources.iter().copied().filter(moves_memory).collect()
}
