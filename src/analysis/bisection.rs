//! Finding the rewrites that make a command fail.

use crate::model::DecisionId;
use crate::text::Diagnostic;

/// What the command does with some of the rewrites performed.
#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Passes,
    Fails,
    Skipped,
}

/// A set of `suspects` from which none can be left out. Each member is found as the end of the
/// shortest run from the start that fails together with those found so far.
pub fn culprits(
    mut suspects: &[DecisionId],
    mut run: impl FnMut(&[DecisionId]) -> Result<Outcome, Diagnostic>,
) -> Result<Vec<DecisionId>, Diagnostic> {
    if suspects.is_empty() {
        return Err(Diagnostic::plain("no rewrite is performed in what is emitted, so there is nothing to find")
            .hint("With --emit asm, those of the back end count too."));
    }
    if run(suspects)? != Outcome::Fails {
        let cause = "the command does not fail with every rewrite performed, so there is nothing to find";
        return Err(Diagnostic::plain(cause));
    }
    if run(&[])? != Outcome::Passes {
        let cause = "the command does not pass with every rewrite vetoed, so no decision is the cause";
        return Err(Diagnostic::plain(cause));
    }
    let mut found = Vec::new();
    loop {
        let mut passing = 0;
        let mut failing = suspects.len();
        let mut skipped = Vec::new();
        while let Some(middle) = (passing + 1..failing)
            .filter(|at| !skipped.contains(at))
            .min_by_key(|at| at.abs_diff((passing + failing) / 2))
        {
            match run(&[&suspects[..middle], &found].concat())? {
                Outcome::Fails => failing = middle,
                Outcome::Passes => passing = middle,
                Outcome::Skipped => skipped.push(middle),
            }
        }
        // Skips may leave several, of which any could be the one.
        found.splice(0..0, suspects[passing..failing].iter().cloned());
        suspects = &suspects[..passing];
        if suspects.is_empty() || run(&found)? == Outcome::Fails {
            return Ok(found);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_is_found_whatever_is_skipped() {
        let all: Vec<_> = (0..300).map(|number: u32| DecisionId::from(number.to_string().as_str())).collect();
        let needed = [all[7].clone(), all[212].clone()];
        let run = |ids: &[DecisionId]| match ids.len() {
            76 | 150 | 151 => Ok(Outcome::Skipped),
            _ if needed.iter().all(|id| ids.contains(id)) => Ok(Outcome::Fails),
            _ => Ok(Outcome::Passes),
        };
        assert_eq!(culprits(&all, run), Ok(needed.to_vec()));
    }
}
