//! Putting an input to the real pass, to see whether it decides as the model does.

use super::Input;
use super::corrections::by_function;
use crate::engine::{Choices, DecisionResult};
use crate::model::RealOutcome;
use crate::text::Diagnostic;
use crate::toolchain::Cancel;

/// What the real pass did.
pub struct Trial {
    /// "llc 22.1.8"
    pub compiler: String,
    /// Each decision when every verdict is accepted, and what the real pass did where that shows.
    pub outcomes: Vec<(DecisionResult, Option<RealOutcome>)>,
}

impl Trial {
    /// None where no real pass can be asked, or none is installed.
    pub fn if_possible(input: &Input, cancel: &Cancel) -> Result<Option<Self>, Diagnostic> {
        let program = input.document.program();
        let release = input.settings.release;
        if input.settings.what_if(&program.passes()).is_some() || program.real_pass().is_none() {
            return Ok(None);
        }
        if input.toolchain.find_if_there("llc", Some(release))?.is_none_or(|tools| tools.release() != release) {
            return Ok(None);
        }
        Self::run(input, cancel).map(Some)
    }

    pub fn run(input: &Input, cancel: &Cancel) -> Result<Self, Diagnostic> {
        let Input { document, settings, .. } = input;
        let refusal = |cause: String| Diagnostic::new(document.source().name(), cause);
        if let Some(what_if) = settings.what_if(&document.program().passes()) {
            return Err(refusal(format!("no compiler can confirm this: {what_if}")));
        }
        let Some(real_pass) = document.program().real_pass() else {
            return Err(refusal("the real pass cannot be run on this kind of input".into()));
        };
        let results = document.results(&input.functions, settings, &Choices::default())?;
        let decided = by_function(&results);
        let functions: Vec<_> = decided.iter().map(|(function, _)| *function).collect();
        let probes = real_pass.trial_probes(&functions, settings);
        let tool = probes.first().map_or("llc", |probe| probe.tool);
        let tools = input.toolchain.require(tool, Some(settings.release))?;
        if tools.release() != settings.release {
            let release = settings.release;
            return Err(refusal(format!(
                "the verdicts are those of LLVM {release}, and this {tool} is {}",
                tools.version
            )));
        }
        let outputs = if decided.is_empty() { Vec::new() } else { tools.ask_for_code(&probes, cancel)? };
        let found = real_pass.read_trial(&decided, settings, &outputs).into_iter().flatten();
        let outcomes = results.into_iter().zip(found).filter(|(result, _)| input.scope.shows(result)).collect();
        let tool = if document.is_whole_compile() { "LLVM" } else { tool };
        Ok(Self { compiler: format!("{tool} {}", tools.version), outcomes })
    }
}
