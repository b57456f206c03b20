//! Asking the real pass where it does not bear out the model, so that its outcome can stand.

use std::collections::BTreeMap;

use crate::engine::{Choices, DecisionResult, Document};
use crate::model::{Decision, Settings};
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, Toolchain};

pub(super) fn by_function(results: &[DecisionResult]) -> Vec<(usize, Vec<Decision>)> {
    let functions = results.chunk_by(|one, other| one.function == other.function);
    functions.map(|alike| (alike[0].function, alike.iter().map(|result| result.decision.clone()).collect())).collect()
}

/// By function: what to add to the measurements, where the real pass does not bear out the model.
pub(super) type Corrections = BTreeMap<String, Vec<(String, i64)>>;

pub(super) fn corrections(
    document: &Document,
    settings: &Settings,
    tools: &Toolchain,
    cancel: &Cancel,
) -> Result<Corrections, Diagnostic> {
    let program = document.program();
    let (Some(real_pass), None) = (program.real_pass(), settings.what_if(&program.passes())) else {
        return Ok(Corrections::new());
    };
    let decided = by_function(&document.results(&document.all_functions(), settings, &Choices::default())?);
    if decided.is_empty() {
        return Ok(Corrections::new());
    }
    let functions: Vec<_> = decided.iter().map(|(function, _)| *function).collect();
    let outputs = tools.ask_for_code(&real_pass.trial_probes(&functions, settings), cancel)?;
    let names = functions.iter().map(|&function| document.function_name(function).to_string());
    Ok(names.zip(real_pass.read_corrections(&decided, settings, &outputs)).collect())
}
