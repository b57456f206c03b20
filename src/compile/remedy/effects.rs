//! What else a change does to the final code.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::compile::Survey;
use crate::stages::is_twin;
use crate::syntax::final_code::{FinalCode, FinalFunction};
use crate::target::{Architecture, Role};
use crate::text::{demangle, plural, shorten};

const NAME_COLUMNS: usize = 40;

/// The measures of each function in an assembly.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct AssemblyStats(BTreeMap<String, FunctionStats>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct FunctionStats {
    instructions: usize,
    jumps: usize,
    figures: Vec<(String, usize)>,
    mnemonics_hash: u64,
}

impl FunctionStats {
    fn new(function: &FinalFunction<'_>, architecture: Architecture) -> Self {
        let mut hash = Xxh3::new();
        let mut jumps = 0;
        for instruction in &function.instructions {
            hash.update(instruction.mnemonic().as_bytes());
            jumps += usize::from(matches!(instruction.role(architecture), Role::Jump | Role::IndirectJump));
        }
        Self {
            instructions: function.instructions.len(),
            jumps,
            figures: function.figures.iter().map(|&(name, value)| (name.into(), value)).collect(),
            mnemonics_hash: hash.digest(),
        }
    }

    fn measures(&self) -> impl Iterator<Item = (&str, usize)> {
        let figures = self.figures.iter().map(|(name, value)| (name.as_str(), *value));
        [("instructions", self.instructions), ("jumps", self.jumps)].into_iter().chain(figures)
    }
}

impl AssemblyStats {
    pub fn new(assembly: &str, survey: &Survey) -> Self {
        let architecture = Architecture::of(&survey.triple);
        let measured =
            |function: &FinalFunction<'_>| (function.symbol.into(), FunctionStats::new(function, architecture));
        Self(FinalCode::read_for(assembly, survey.symbols()).functions.iter().map(measured).collect())
    }

    /// None if one of these functions has no code.
    pub fn jumps_in(&self, symbols: &BTreeSet<String>) -> Option<usize> {
        symbols.iter().map(|symbol| Some(self.0.get(symbol)?.jumps)).sum()
    }

    pub fn jumps(&self) -> impl Iterator<Item = (&str, usize)> {
        self.0.iter().map(|(symbol, stats)| (symbol.as_str(), stats.jumps))
    }

    pub fn differs_in(&self, other: &Self, symbols: &BTreeSet<String>) -> bool {
        let hash = |side: &Self, symbol: &str| side.0.get(symbol).map(|stats| stats.mnemonics_hash);
        symbols.iter().any(|symbol| hash(self, symbol) != hash(other, symbol))
    }

    /// Sentences on how `after` differs: in `host` figure by figure, and elsewhere by count.
    pub fn effects(&self, after: &Self, host: &str) -> Vec<String> {
        let mut sentences = Vec::new();
        if let (Some(old), Some(new)) = (self.0.get(host), after.0.get(host)) {
            let change = |((name, old), (_, new)): ((&str, usize), (&str, usize))| {
                if old == new { format!("{name} still {old}") } else { format!("{name} {old} to {new}") }
            };
            let changes: Vec<_> = old.measures().zip(new.measures()).map(change).collect();
            sentences.push(format!("In {}: {}", shorten(&demangle(host), NAME_COLUMNS), changes.join(", ")));
        }
        let mut others: BTreeSet<_> = self.0.keys().chain(after.0.keys()).cloned().collect();
        others.retain(|symbol| !is_twin(symbol) && symbol != host);
        let has_others = !others.is_empty();
        others.retain(|symbol| self.differs_in(after, &[symbol.clone()].into()));
        let total = |side: &Self, measure: fn(&FunctionStats) -> usize| -> isize {
            others.iter().filter_map(|symbol| side.0.get(symbol)).map(measure).sum::<usize>() as isize
        };
        let gain = |measure: fn(&FunctionStats) -> usize| total(after, measure) - total(self, measure);
        if !others.is_empty() {
            sentences.push(format!(
                "It also changes {}: instructions {:+}, jumps {:+}",
                plural(others.len(), "other function"),
                gain(|stats| stats.instructions),
                gain(|stats| stats.jumps)
            ));
        } else if has_others {
            sentences.push("No other function changes".into());
        }
        sentences
    }
}
