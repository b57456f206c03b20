//! What else a change does to the final code.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::compile::Survey;
use crate::model::{Symbol, is_kernel_body};
use crate::syntax::final_code::{FinalCode, FinalFunction};
use crate::target::Role;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Measure {
    Instructions,
    Jumps,
    /// One that a GPU's back end reports, such as a count of registers.
    Figure(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Effect {
    pub symbol: String,
    pub measure: Measure,
    pub before: usize,
    pub after: usize,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Effects {
    /// Every measure of the branch's function.
    pub in_function: Vec<Effect>,
    /// The instructions and jumps of each other function that changes.
    pub elsewhere: Vec<Effect>,
    pub has_other_functions: bool,
}

/// The measures of each function in an assembly.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct AssemblyStats(BTreeMap<String, FunctionStats>);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct FunctionStats {
    instructions: usize,
    jumps: usize,
    has_unreadable_code: bool,
    aliases: Vec<String>,
    figures: Vec<(String, usize)>,
    mnemonics_hash: u64,
}

impl FunctionStats {
    fn new(function: &FinalFunction<'_>) -> Self {
        let mut hash = Xxh3::new();
        let mut jumps = 0;
        for instruction in &function.instructions {
            hash.update(instruction.mnemonic().as_bytes());
            jumps += usize::from(matches!(instruction.role(), Role::Jump | Role::IndirectJump));
        }
        Self {
            instructions: function.instructions.len(),
            jumps,
            has_unreadable_code: function.instructions.iter().any(|it| it.role() == Role::Unreadable),
            aliases: function.aliases.iter().map(|&alias| alias.into()).collect(),
            figures: function.figures.iter().map(|&(name, value)| (name.into(), value)).collect(),
            mnemonics_hash: hash.digest(),
        }
    }

    fn effects(&self, after: &Self, symbol: &str) -> Vec<Effect> {
        let effect = |measure, before, after| Effect { symbol: symbol.into(), measure, before, after };
        let mut effects = vec![
            effect(Measure::Instructions, self.instructions, after.instructions),
            effect(Measure::Jumps, self.jumps, after.jumps),
        ];
        for ((name, old), (_, new)) in self.figures.iter().zip(&after.figures) {
            effects.push(effect(Measure::Figure(name.clone()), *old, *new));
        }
        effects
    }
}

impl AssemblyStats {
    pub fn new(assembly: &str, survey: &Survey) -> Self {
        let measured = |function: &FinalFunction<'_>| (function.symbol.into(), FunctionStats::new(function));
        Self(FinalCode::read_for(assembly, &survey.triple, survey.symbols()).functions.iter().map(measured).collect())
    }

    /// For the modules of a link, less the functions that the program does not have.
    pub fn of_modules(assemblies: &[&str], survey: &Survey, absent: &FxHashSet<Symbol>) -> Self {
        let all = assemblies.iter().flat_map(|assembly| Self::new(assembly, survey).0);
        Self(all.filter(|(symbol, _)| !absent.contains(symbol.as_str())).collect())
    }

    /// None if one of these functions has no code.
    pub fn jumps_in(&self, symbols: &BTreeSet<Symbol>) -> Option<usize> {
        symbols.iter().map(|symbol| Some(self.0.get(symbol.as_str())?.jumps)).sum()
    }

    pub fn instructions_in(&self, symbols: &BTreeSet<Symbol>) -> usize {
        symbols.iter().filter_map(|symbol| self.0.get(symbol.as_str())).map(|stats| stats.instructions).sum()
    }

    /// Each function under each of its names.
    fn with_aliases(&self) -> impl Iterator<Item = (&str, &FunctionStats)> {
        self.0.iter().flat_map(|(symbol, stats)| {
            std::iter::once(symbol).chain(&stats.aliases).map(move |name| (name.as_str(), stats))
        })
    }

    pub fn jumps(&self) -> impl Iterator<Item = (&str, usize)> {
        self.with_aliases().map(|(symbol, stats)| (symbol, stats.jumps))
    }

    pub fn with_unreadable_code(&self) -> impl Iterator<Item = &str> {
        self.with_aliases().filter(|(_, stats)| stats.has_unreadable_code).map(|(symbol, _)| symbol)
    }

    pub fn differs_in(&self, other: &Self, symbols: &BTreeSet<Symbol>) -> bool {
        let hash = |side: &Self, symbol: &str| side.0.get(symbol).map(|stats| stats.mnemonics_hash);
        symbols.iter().any(|symbol| hash(self, symbol) != hash(other, symbol))
    }

    /// How `after` differs, for a branch in `function`.
    pub fn effects(&self, after: &Self, function: &str) -> Effects {
        let mut effects = Effects::default();
        let no_code = FunctionStats::default();
        for symbol in self.0.keys().chain(after.0.keys()).collect::<BTreeSet<_>>() {
            let [old, new] = [self, after].map(|side| side.0.get(symbol.as_str()).unwrap_or(&no_code));
            if symbol == function {
                effects.in_function = old.effects(new, symbol);
            } else if !is_kernel_body(symbol) {
                effects.has_other_functions = true;
                if old.mnemonics_hash != new.mnemonics_hash {
                    let is_a_count = |effect: &Effect| !matches!(effect.measure, Measure::Figure(_));
                    effects.elsewhere.extend(old.effects(new, symbol).into_iter().filter(is_a_count));
                }
            }
        }
        effects
    }
}
