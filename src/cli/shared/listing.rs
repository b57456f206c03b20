//! Printing every decision of an input, a line each.

use super::output;
use crate::driver::Input;
use crate::engine::DecisionResult;
use crate::model::Candidate;
use crate::render::text;
use crate::text::Diagnostic;

pub fn print_text(input: &Input) -> Result<(), Diagnostic> {
    let Input { document, settings, .. } = input;
    let mut verdicts = Vec::new();
    let line = |result: &DecisionResult, found: &dyn Candidate| {
        (result.decision.verdict, text::report_line(document, result, found, settings).into_boxed_str())
    };
    output::emit_whole(input.judge_in_batches(line), |out, batch| {
        verdicts.extend(batch.iter().map(|(verdict, _)| *verdict));
        batch.iter().try_for_each(|(_, line)| writeln!(out, "{line}"))
    })?;
    let tally = text::tally(verdicts.into_iter());
    output::note(&format!("{}: {tally}; {}", document.source().name(), input.describe()));
    Ok(())
}
