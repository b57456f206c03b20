//! What the real pass did to a branch where the model did not foresee it.
//!
//! Corrections are kept among the measured costs, so that a session replays them with no compiler. Their keys stand
//! for the function's text and the knobs, since after an edit or a turn they no longer hold.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3;

use super::trace::{Headline, HeadlineReason};
use super::{Context, causes};
use crate::model::{Decision, Form, Pass, Settings, Verdict};
use crate::syntax::ir::Module;

/// What stands in a branch's place after the pass. The numbers are stored in sessions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Replacement {
    Itself = 0,
    Select = 1,
    /// Its test is a part of another branch's.
    Merged = 2,
    Nothing = 3,
}

impl Replacement {
    const ALL: [Self; 4] = [Self::Itself, Self::Select, Self::Merged, Self::Nothing];

    pub fn made_by(pass: &Pass) -> Self {
        if pass.leaves == Some(Form::Select) { Self::Select } else { Self::Merged }
    }
}

/// Each key goes on with the branch's line, counted from the function's first.
fn key_start(module: &Module, function: usize, settings: &Settings) -> String {
    let mut hash = Xxh3::new();
    for word in module.body(function).split_ascii_whitespace() {
        hash.update(word.as_bytes());
    }
    for (name, value) in &settings.knobs {
        hash.update(format!("{name}={value}").as_bytes());
    }
    format!("real/{:08x}/", hash.digest() as u32)
}

/// The keys and values to store for one function. `corrections` are by the line of their branch.
pub fn entries(
    module: &Module,
    function: usize,
    settings: &Settings,
    corrections: impl Iterator<Item = (u32, Replacement)>,
) -> Vec<(String, i64)> {
    let start = key_start(module, function, settings);
    let first_line = module.functions[function].line;
    corrections.map(|(line, replacement)| (format!("{start}{}", line - first_line), replacement as i64)).collect()
}

/// By the line of their branch.
#[derive(Default)]
pub struct Corrections(FxHashMap<u32, Replacement>);

impl Corrections {
    pub fn of(context: Context<'_, '_>) -> Self {
        let Context { graph, settings, .. } = context;
        let Some(values) = context.measurements() else { return Self::default() };
        let stored = || values.iter().filter(|(key, _)| key.starts_with("real/"));
        if stored().next().is_none() || !settings.models.is_empty() {
            return Self::default();
        }
        let start = key_start(graph.module, graph.function, settings);
        let first_line = graph.module.functions[graph.function].line;
        let read = |(key, &value): (&String, &i64)| {
            let offset: u32 = key.strip_prefix(&start)?.parse().ok()?;
            Some((first_line.checked_add(offset)?, *Replacement::ALL.iter().find(|known| **known as i64 == value)?))
        };
        Self(stored().filter_map(read).collect())
    }

    /// None where the model's own verdict stands.
    pub fn headline(&self, decision: &Decision, measurer: &str) -> Option<Headline> {
        let replacement = *self.0.get(&decision.line)?;
        // Only then does making the rewrite all the same give what LLVM gave.
        let is_a_matter_of_cost =
            decision.verdict == Verdict::Rewrite || [&causes::COST, &causes::UNKNOWN_COST].contains(&decision.cause);
        let verdict = match replacement {
            Replacement::Itself => Verdict::Keep,
            _ if replacement == Replacement::made_by(decision.pass) && is_a_matter_of_cost => Verdict::Rewrite,
            _ => Verdict::Unknown,
        };
        if verdict == decision.verdict && verdict != Verdict::Unknown {
            return None;
        }
        let action = match replacement {
            Replacement::Itself => "keeps this branch",
            Replacement::Select => "turns this branch into a select",
            Replacement::Merged => "merges this branch's test with another",
            Replacement::Nothing => "removes this branch and makes no select of it",
        };
        let reason = format!("The real pass, in {measurer}, {action}, which the model does not explain");
        Some(Headline { verdict, cause: &causes::COMPILER, reason: HeadlineReason::RealPass(reason) })
    }

    pub fn has(&self, line: u32) -> bool {
        self.0.contains_key(&line)
    }
}
