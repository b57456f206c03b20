//! What a knob's value does to a whole input.

use rayon::prelude::*;

use super::{Document, Scope};
use crate::model::{CodeCounts, Decision, FollowVerdicts, Settings, Verdict};
use crate::text::Diagnostic;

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
            let mut rewrites = 0;
            let count = |decision: Decision| {
                if decision.verdict == Verdict::Rewrite && scope.pass.is_none_or(|pass| pass == decision.pass) {
                    rewrites += 1;
                }
            };
            let code_counts = program.code_counts(function, settings, &mut FollowVerdicts(count))?;
            Ok((rewrites, code_counts))
        };
        settings.iter().map(at).collect::<Result<Vec<_>, Diagnostic>>()
    };
    let add = |one: Vec<(usize, CodeCounts)>, other: Vec<(usize, CodeCounts)>| {
        Ok(one.into_iter().zip(other).map(|(a, b)| (a.0 + b.0, [a.1, b.1].into_iter().sum())).collect())
    };
    functions.par_iter().map(one).try_reduce(|| vec![Default::default(); settings.len()], add)
}
