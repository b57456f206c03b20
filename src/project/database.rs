//! `compile_commands.json`, in which a build says how it compiles each file.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{is_same, read};
use crate::text::Diagnostic;

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

/// The flags and working folder that the nearest database gives a file.
pub fn look_up(file: &Path) -> Result<Option<(Vec<String>, PathBuf)>, Diagnostic> {
    let Ok(file) = file.canonicalize() else { return Ok(None) };
    let folders = file.ancestors().skip(1).flat_map(|folder| [folder.into(), folder.join("build")]);
    let mut paths = folders.map(|folder: PathBuf| folder.join("compile_commands.json"));
    let Some(path) = paths.find(|path| path.is_file()) else { return Ok(None) };
    let source = read(&path)?;
    let entries: Vec<Entry> =
        serde_json::from_str(source.text()).map_err(|error| source.error(error.line() as u32, error.to_string()))?;
    let names_file = |entry: &Entry, name: &Path| is_same(&entry.directory.join(name), &file);
    let Some(entry) = entries.iter().find(|entry| names_file(entry, &entry.file)) else { return Ok(None) };
    let Some(words) = entry.arguments.clone().or_else(|| shlex::split(entry.command.as_deref()?)) else {
        let cause = format!("the entry for {} has no command that a shell could read", entry.file.display());
        return Err(Diagnostic::new(source.name(), cause));
    };
    let flags = words.into_iter().skip(1).filter(|word| word.starts_with('-') || !names_file(entry, Path::new(word)));
    Ok(Some((flags.collect(), entry.directory.clone())))
}
