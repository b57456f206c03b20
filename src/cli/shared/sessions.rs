//! Reading sessions, and taking their steps with no screen.

use std::path::Path;

use super::{Status, output};
use crate::project;
use crate::session::{Action, Script, Stepper};
use crate::text::{Diagnostic, plural};
use crate::ui::built_in;

/// A file, or else a built-in session of that name.
pub fn read_script(path: &Path) -> Result<Script, Diagnostic> {
    match path.to_str().and_then(built_in).filter(|_| !path.exists()) {
        Some(session) => session.script(),
        None => Script::read(&project::read(path)?),
    }
}

/// The state at the end of a session, which must go just as it says.
pub fn final_state(script: &Script) -> Result<Stepper, Diagnostic> {
    let (stepper, faults) = script.run()?;
    faults.into_iter().next().map_or(Ok(stepper), |fault| Err(fault.error))
}

pub fn check(script: &Script) -> Result<Status, Diagnostic> {
    let (_, faults) = script.run()?;
    for fault in &faults {
        output::complain(&fault.error);
    }
    if let Some(last) = faults.last() {
        // After a difference, a step that fails is most likely its consequence.
        return Ok(if last.is_difference || faults.len() > 1 { Status::Differs } else { Status::BadInput });
    }
    let expected = script.steps.iter().filter(|step| matches!(step, Action::Expect(_))).count();
    output::note(&format!(
        "{}: {}, {} met",
        script.path,
        plural(script.steps.len(), "step"),
        plural(expected, "expectation")
    ));
    Ok(Status::Done)
}
