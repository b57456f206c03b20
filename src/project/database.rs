//! `compile_commands.json`, in which a build says how it compiles each file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::outputs::without_outputs;
use super::trust::project_around;
use super::{failure, is_same, read};
use crate::syntax::{Language, is_header};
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
    pub database_folder: PathBuf,
    /// The tree that the database belongs to.
    pub project: PathBuf,
    /// The user has opened the folder that holds the database, and so is willing to run what it names.
    pub is_trusted: bool,
    /// Every compiler that the database names.
    pub compilers: Arc<Vec<NamedCompiler>>,
}

pub struct NamedCompiler {
    /// The first entry that runs it.
    pub entry: Entry,
    pub files: BTreeSet<PathBuf>,
}

pub struct Database {
    pub path: PathBuf,
    /// The folder in which it was looked for. It lies there, or in a build folder there.
    found_in: PathBuf,
    is_trusted: bool,
}

/// The database in a folder, or else in one of its build folders.
fn find_in(folder: &Path) -> Option<PathBuf> {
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

impl Database {
    /// That of a folder which the user has opened.
    pub fn of_folder(folder: &Path) -> Option<Self> {
        Some(Self { path: find_in(folder)?, found_in: folder.into(), is_trusted: true })
    }

    /// The nearest in a folder or above it. `folder` must be absolute.
    pub fn around(folder: &Path) -> Option<Self> {
        folder.ancestors().find_map(|above| Some(Self { is_trusted: false, ..Self::of_folder(above)? }))
    }

    pub fn entries(&self) -> Result<Vec<Entry>, Diagnostic> {
        let source = read(&self.path)?;
        let written: Vec<Written> = serde_json::from_str(source.text())
            .map_err(|error| source.error(error.line() as u32, error.to_string()))?;
        let absolute = std::path::absolute(&self.path).map_err(|error| failure(&self.path, "find it", &error))?;
        let database_folder = absolute.with_file_name("");
        let project = project_around(&self.found_in);
        let entry = |Written { directory, file, arguments, command }| {
            let folder = database_folder.join(directory);
            let unreadable = || {
                let cause = format!("the entry for {} has no command that a shell could read", file.display());
                Diagnostic::new(source.name(), cause)
            };
            Entry {
                words: arguments.or_else(|| shlex::split(&command?)).ok_or_else(unreadable),
                file: folder.join(&file),
                folder,
                database_folder: database_folder.clone(),
                project: project.clone(),
                is_trusted: self.is_trusted,
                compilers: Arc::default(),
            }
        };
        let mut entries: Vec<_> = written.into_iter().map(entry).collect();
        entries.retain(|entry| !entry.precompiles_a_header());
        let mut seen = BTreeSet::new();
        entries.retain(|entry| seen.insert(entry.identity()));
        let compilers = Arc::new(compilers_in(&entries));
        Ok(entries.into_iter().map(|entry| Entry { compilers: compilers.clone(), ..entry }).collect())
    }
}

fn compilers_in(entries: &[Entry]) -> Vec<NamedCompiler> {
    let mut by_program = BTreeMap::new();
    for entry in entries.iter().filter(|entry| Language::of(&entry.file).is_some()) {
        let first = || NamedCompiler { entry: entry.clone(), files: BTreeSet::new() };
        by_program.entry(entry.program()).or_insert_with(first).files.insert(entry.file.clone());
    }
    by_program.into_values().collect()
}

impl Entry {
    /// For a command that the user's own build has run, in the tree `root`.
    pub(super) fn of_a_build(folder: &Path, file: &Path, words: Vec<String>, root: &Path) -> Self {
        Self {
            folder: folder.into(),
            file: file.into(),
            words: Ok(words),
            database_folder: root.into(),
            project: root.into(),
            is_trusted: true,
            compilers: Arc::default(),
        }
    }

    /// The words that name the compiler, with any launcher before it.
    pub fn program(&self) -> Vec<&String> {
        let is_an_argument = |word: &str| word.starts_with(['-', '@']) || Language::of(Path::new(word)).is_some();
        self.words.as_deref().unwrap_or_default().iter().take_while(|word| !is_an_argument(word)).collect()
    }

    /// Such a command makes no code.
    fn precompiles_a_header(&self) -> bool {
        let words = self.words.as_deref().unwrap_or_default();
        let is_for_headers = |pair: &[String]| {
            let language = if pair[0] == "-x" { Some(pair[1].as_str()) } else { pair[0].strip_prefix("-x") };
            language.is_some_and(|language| language.ends_with("-header"))
        };
        words.iter().any(|word| word == "-emit-pch") || words.windows(2).any(is_for_headers)
    }

    /// Whether its file includes that one by its path, as the files of a unity build do.
    fn includes(&self, file: &Path) -> bool {
        let Ok(source) = read(&self.file) else { return false };
        let mut included = source.text().lines().filter_map(|line| line.strip_prefix("#include \"")?.split('"').next());
        included.any(|name| {
            Path::new(name).file_name() == file.file_name() && is_same(&self.file.with_file_name(name), file)
        })
    }

    /// Two commands that differ only in what they write give the same code.
    pub(super) fn identity(&self) -> (PathBuf, PathBuf, Vec<String>) {
        (self.file.clone(), self.folder.clone(), without_outputs(self.words.as_deref().unwrap_or_default()))
    }
}

/// The entries of the nearest database that compile a file. None where no database is about the tree that it lies in.
pub fn look_up(file: &Path) -> Result<Option<Vec<Entry>>, Diagnostic> {
    let Some(database) = file.canonicalize().ok().and_then(|file| Database::around(file.parent()?)) else {
        return Ok(None);
    };
    let (mut entries, others): (Vec<_>, Vec<_>) =
        database.entries()?.into_iter().partition(|it| is_same(&it.file, file));
    // A folder may have "build" in its name and be a project of its own.
    let reaches_out = |entry: &Entry| !entry.file.canonicalize().is_ok_and(|it| it.starts_with(&entry.database_folder));
    let is_about_its_tree = database.path.parent() == Some(&database.found_in) || others.iter().any(reaches_out);
    if entries.is_empty() && !is_header(file) {
        entries.extend(others.into_iter().filter(|entry| entry.includes(file)));
    }
    Ok(if is_about_its_tree || !entries.is_empty() { Some(entries) } else { None })
}
