//! `compile_commands.json`, in which a build says how it compiles each file.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{is_same, read};
use crate::text::Diagnostic;

const NAME: &str = "compile_commands.json";

#[derive(Deserialize)]
struct Written {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

#[derive(Clone)]
pub struct Entry {
    /// Where the command runs. It is absolute.
    pub folder: PathBuf,
    /// It is absolute.
    pub file: PathBuf,
    /// An error where a shell could not read the command.
    pub words: Result<Vec<String>, Diagnostic>,
}

/// The database in a folder, or else in one of its build folders.
pub fn find_in(folder: &Path) -> Option<PathBuf> {
    let is_for_a_build = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.contains("build") || name == "out"
    };
    let inside = |folder: &Path| {
        let mut paths: Vec<_> = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect();
        paths.sort();
        paths
    };
    let mut builds = inside(folder);
    builds.retain(is_for_a_build);
    // CMake's presets put each configuration in a folder of its own.
    let configurations: Vec<_> = builds.iter().flat_map(|build| inside(build)).collect();
    let folders = [folder.into(), folder.join("build")].into_iter().chain(builds).chain(configurations);
    folders.map(|folder: PathBuf| folder.join(NAME)).find(|path| path.is_file())
}

/// The database that is nearest above a file. `file` must be absolute.
pub fn find_above(file: &Path) -> Option<PathBuf> {
    file.ancestors().skip(1).find_map(find_in)
}

pub fn entries(path: &Path) -> Result<Vec<Entry>, Diagnostic> {
    let source = read(path)?;
    let written: Vec<Written> =
        serde_json::from_str(source.text()).map_err(|error| source.error(error.line() as u32, error.to_string()))?;
    let home = std::path::absolute(path).map_err(|error| super::failure(path, "find it", &error))?.with_file_name("");
    let entry = |Written { directory, file, arguments, command }| {
        let folder = home.join(directory);
        let unreadable = || {
            let cause = format!("the entry for {} has no command that a shell could read", file.display());
            Diagnostic::new(source.name(), cause)
        };
        let words = arguments.or_else(|| shlex::split(&command?)).ok_or_else(unreadable);
        Entry { file: folder.join(&file), folder, words }
    };
    Ok(written.into_iter().map(entry).collect())
}

/// The entry that the nearest database has for a file.
pub fn look_up(file: &Path) -> Result<Option<Entry>, Diagnostic> {
    let Some(path) = file.canonicalize().ok().and_then(|file| find_above(&file)) else { return Ok(None) };
    Ok(entries(&path)?.into_iter().find(|entry| is_same(&entry.file, file)))
}
