//! Showing what we write to LLVM's verifier, before the user sees it.

use crate::engine::Scenario;
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, ToolchainChoice};

/// Refuses an `output` that is invalid although the input of `scenario` is not. Gives a note where that cannot be told.
pub fn verify(
    scenario: &Scenario,
    output: &str,
    choice: &ToolchainChoice,
    cancel: &Cancel,
) -> Result<Option<String>, Diagnostic> {
    let program = scenario.document.program();
    let source = scenario.document.source();
    let verifier = |text: &str| program.real_pass()?.verifier(text, &scenario.settings);
    if output == source.text() {
        return Ok(None);
    }
    let Some(probe) = verifier(output) else { return Ok(None) };
    let writers = program.written_by();
    let likeliest = scenario.settings.release.clamp(*writers.start(), *writers.end());
    let tools = match choice.newest_among(probe.tool, likeliest..=likeliest)? {
        Some(tools) => Some(tools),
        None => choice.newest_among(probe.tool, writers)?,
    };
    let Some(tools) = tools else { return Ok(None) };
    let name = format!("{} {}", probe.tool, tools.version);
    let Err(fault) = tools.ask(&[probe], cancel) else { return Ok(None) };
    if tools.ask(verifier(source.text()).as_slice(), cancel).is_err() && !cancel.is_cancelled() {
        return Ok(Some(format!("The output was not verified, since {name} does not take the input either.")));
    }
    let cause = format!("the rewritten code is not valid, so it was not written\n{}", fault.message());
    Err(Diagnostic::new(source.name(), cause)
        .hint("This is a fault of branchwise's. Veto the rewrites in that function."))
}
