//! What a knob's value does to a whole input.

use rayon::prelude::*;

use super::{Document, Scope};
use crate::model::{Candidate, CodeCounts, Decision, Observer, Purpose, Settings, Verdict};
use crate::text::Diagnostic;

/// Performs what the model accepts, and counts the rewrites in scope.
struct RewriteCounter<'s> {
    scope: &'s Scope,
    rewrites: usize,
}

impl Observer for RewriteCounter<'_> {
    fn consider(&mut self, decision: Decision, _: &dyn Candidate) -> bool {
        let performs = decision.verdict == Verdict::Rewrite;
        self.rewrites += usize::from(performs && self.scope.pass.is_none_or(|pass| pass == decision.pass));
        performs
    }

    fn purpose(&self) -> Purpose {
        Purpose::Counts
    }
}

/// How many rewrites are made in `functions` under each of `settings`, and what is left after them.
pub fn sweep(
    document: &Document,
    functions: &[usize],
    scope: &Scope,
    settings: &[Settings],
) -> Result<Vec<(usize, CodeCounts)>, Diagnostic> {
    let program = document.program();
    // A function is taken through every value at once, while it is in the cache.
    let one = |&function: &usize| {
        let at = |settings: &Settings| {
            let mut counter = RewriteCounter { scope, rewrites: 0 };
            let output = program.run(function, settings, &mut counter)?;
            Ok((counter.rewrites, output.code_counts))
        };
        settings.iter().map(at).collect::<Result<Vec<_>, Diagnostic>>()
    };
    let add = |one: Vec<(usize, CodeCounts)>, other: Vec<(usize, CodeCounts)>| {
        Ok(one.into_iter().zip(other).map(|(a, b)| (a.0 + b.0, [a.1, b.1].into_iter().sum())).collect())
    };
    functions.par_iter().map(one).try_reduce(|| vec![Default::default(); settings.len()], add)
}
