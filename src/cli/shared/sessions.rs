//! Reading and saving sessions, and taking their steps with no screen.

use std::path::{Path, PathBuf};

use super::{Status, files, output};
use crate::project;
use crate::session::{Action, Privacy, Script, Session, SpoilerCheck, declares_a_session};
use crate::text::{Diagnostic, Source, plural};
use crate::ui::built_in;

/// A file, or else a built-in session of that name.
pub fn read_script(path: &Path) -> Result<Script, Diagnostic> {
    match path.to_str().and_then(built_in) {
        Some(session) if !path.exists() => session.script(),
        _ => Script::read(&project::read(path)?),
    }
}

pub fn read_built_in(name: &str) -> Result<Script, Diagnostic> {
    built_in(name).ok_or_else(|| Diagnostic::plain(format!("there is no built-in session `{name}`")))?.script()
}

/// The session that is at `path` already, if any. Any other file there is refused.
fn older_session(path: &Path) -> Result<Option<Vec<u8>>, Diagnostic> {
    if path == Path::new("-") || !path.is_file() {
        return Ok(None);
    }
    let bytes = project::read_bytes(path)?;
    if bytes.is_empty() {
        return Ok(None);
    }
    let name = project::name_of(path);
    if Source::decode(&name, &bytes).is_ok_and(|source| declares_a_session(&source)) {
        return Ok(Some(bytes));
    }
    Err(Diagnostic::new(&name, "this file is not a session, so no session is saved over it")
        .hint("Choose another name."))
}

fn backup_of(path: &Path) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push("~");
    name.into()
}

/// Refuses at the start a place where the session could not be saved at the end.
pub fn require_place(path: &Path) -> Result<(), Diagnostic> {
    files::require_folder(path)?;
    if older_session(path)?.is_some() {
        older_session(&backup_of(path))?;
    }
    Ok(())
}

/// Keeps out the names of the folders that `input` and the user are in.
pub fn privacy_for(input: &Path) -> Privacy {
    let spellings = |path: &Path| [std::path::absolute(path), path.canonicalize()].into_iter().flatten();
    let of_input = spellings(input).filter_map(|path| Some(path.parent()?.into()));
    let places: Vec<PathBuf> = spellings(Path::new(".")).chain(of_input).collect();
    let homes: Vec<_> = dirs::home_dir().iter().flat_map(|home| spellings(home)).collect();
    Privacy::new(&places, &homes)
}

pub fn text_of(script: &Script, input: &Path) -> String {
    script.to_yaml(&privacy_for(input))
}

/// A different session that is there already is kept, with `~` after its name.
pub fn save(path: &Path, script: &Script, input: &Path) -> Result<(), Diagnostic> {
    let text = text_of(script, input);
    require_place(path)?;
    if let Some(older) = older_session(path)?.filter(|older| older != text.as_bytes()) {
        files::write(&backup_of(path), &older)?;
    }
    files::write(path, text.as_bytes())
}

/// The state at the end of a session, which must go just as it says.
pub fn final_state(script: &Script) -> Result<Session, Diagnostic> {
    let (session, faults) = script.run()?;
    faults.into_iter().next().map_or(Ok(session), |fault| Err(fault.error))
}

/// Where it `is_strict`, a question that is not fair fails it, unless the session is of format 1, which had no such rule.
pub fn check(script: &Script, is_strict: bool) -> Result<Status, Diagnostic> {
    let (_, faults) = script.run()?;
    for fault in &faults {
        output::report_error(&fault.error);
    }
    if let Some(last) = faults.last() {
        // After a difference, a step that fails is most likely its consequence.
        return Ok(if last.is_difference || faults.len() > 1 { Status::Differs } else { Status::BadInput });
    }
    let unfair = SpoilerCheck::of(script)?.faults;
    let is_fatal = is_strict && script.format > 1;
    for error in unfair.iter().map(|(step, cause)| script.error_at(*step, cause)) {
        if is_fatal {
            output::report_error(&error);
        } else {
            output::note(&format!("warning: {error}"));
        }
    }
    if is_fatal && !unfair.is_empty() {
        return Ok(Status::Differs);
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
