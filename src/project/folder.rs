//! A folder as it is built: the files that its compilation database, its Cargo manifest or Triton's cache holds.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::cargo::{self, Crate};
use super::database::{self, Entry};
use super::{Recipe, name_of, shown};
use crate::syntax::Language;
use crate::text::Diagnostic;
use crate::toolchain::Cancel;

/// Triton keeps each kernel in a folder of its own, inside its cache.
const DEEPEST_KERNEL: usize = 3;

pub struct Folder {
    pub units: Vec<Unit>,
    /// What was left out or taken for granted, as sentences.
    pub notes: Vec<String>,
}

/// One file that is compiled, or for Rust one crate by its root.
#[derive(Clone)]
pub struct Unit {
    /// As it is shown.
    pub path: PathBuf,
    build: Build,
}

#[derive(Clone)]
enum Build {
    /// It is opened like a file that the user names.
    None,
    Entry(Entry),
    Crate(Crate),
}

impl Unit {
    pub fn alone(path: &Path) -> Self {
        Self { path: path.into(), build: Build::None }
    }

    /// The same compile, asked about one of the files that it reads.
    pub fn about(&self, path: &Path) -> Self {
        Self { path: path.into(), build: self.build.clone() }
    }

    /// Itself, or a crate's modules.
    pub fn files(&self) -> Vec<PathBuf> {
        let Build::Crate(own) = &self.build else { return vec![self.path.clone()] };
        let is_written = |file: &PathBuf| file.starts_with(&own.folder) && Language::of(file) == Some(Language::Rust);
        let modules = own.files().unwrap_or_else(|| vec![own.root.clone()]).into_iter().filter(is_written);
        modules.map(|file| shown(&file)).collect()
    }

    pub fn is_a_crate(&self) -> bool {
        matches!(self.build, Build::Crate(_))
    }

    /// Whether it is a crate that has this file as one of its modules.
    pub fn has_module(&self, file: &Path) -> bool {
        matches!(&self.build, Build::Crate(own) if own.holds(file))
    }

    /// With no flags `given`, they are the build's, or else our defaults for the `processor`.
    pub fn recipe(
        &self,
        language: Language,
        given: &[String],
        processor: Option<&str>,
        cancel: &Cancel,
    ) -> Result<Recipe, Diagnostic> {
        let looked_up = match &self.build {
            Build::None if given.is_empty() => look_up(&self.path, language, cancel)?,
            build => build.clone(),
        };
        let recipe = match looked_up {
            Build::None => Recipe::alone(language, &self.path, given, processor)?,
            Build::Entry(entry) => Recipe::of_entry(language, &entry, given, cancel)?,
            Build::Crate(own) => Recipe::of_crate(own, given),
        };
        recipe.for_one_device(processor)
    }

    /// The GPUs that its command builds for, if it names several.
    pub fn devices(&self, given: &[String], cancel: &Cancel) -> Result<Vec<String>, Diagnostic> {
        let Some(language @ (Language::C | Language::Hip)) = Language::of(&self.path) else { return Ok(Vec::new()) };
        Ok(self.recipe(language, given, None, cancel)?.devices)
    }
}

fn look_up(file: &Path, language: Language, cancel: &Cancel) -> Result<Build, Diagnostic> {
    match language {
        Language::Ir => Ok(Build::None),
        Language::Rust => {
            let Ok(file) = file.canonicalize() else { return Ok(Build::None) };
            let crates = cargo::find_above(&file).map(|manifest| cargo::crates(&manifest, cancel)).transpose()?;
            Ok(crates.into_iter().flatten().find(|own| own.holds(&file)).map_or(Build::None, Build::Crate))
        }
        _ => Ok(database::look_up(file)?.map_or(Build::None, Build::Entry)),
    }
}

impl Folder {
    /// Of a kernel of Triton's, the file with the extension `kernel_kind` is taken.
    pub fn open(folder: &Path, kernel_kind: &str, cancel: &Cancel) -> Result<Self, Diagnostic> {
        if let Some(database) = database::find_in(folder) {
            return Self::of_database(&database);
        }
        if let Some(manifest) = cargo::find_in(folder) {
            return Self::of_manifest(&manifest, cancel);
        }
        let files = walkdir::WalkDir::new(folder).max_depth(DEEPEST_KERNEL).sort_by_file_name().into_iter().flatten();
        let kernels = files.filter(|file| file.path().extension().is_some_and(|extension| extension == kernel_kind));
        let units: Vec<_> = kernels.map(|file| Unit::alone(&shown(file.path()))).collect();
        if !units.is_empty() {
            return Ok(Self { units, notes: Vec::new() });
        }
        let Some(mut above) = Self::around(&folder.join("file"), cancel)? else {
            let cause = "this folder has no compile_commands.json, no Cargo.toml and no kernel of Triton's";
            let hint =
                "CMake writes the first with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, and `bear -- make` does for Make.";
            return Err(Diagnostic::new(&name_of(folder), cause).hint(hint));
        };
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
        above.units.retain(|unit| real(&unit.path).starts_with(real(folder)));
        if above.units.is_empty() {
            return Err(Diagnostic::new(
                &name_of(folder),
                "the build that lies above this folder compiles no file in it",
            ));
        }
        Ok(above)
    }

    /// The project that a file lies in, if any.
    pub fn around(file: &Path, cancel: &Cancel) -> Result<Option<Self>, Diagnostic> {
        let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let Ok(inside) = folder.canonicalize().map(|folder| folder.join("file")) else { return Ok(None) };
        if Language::of(file) == Some(Language::Rust) {
            return cargo::find_above(&inside).map(|manifest| Self::of_manifest(&manifest, cancel)).transpose();
        }
        database::find_above(&inside).map(|database| Self::of_database(&database)).transpose()
    }

    fn of_database(path: &Path) -> Result<Self, Diagnostic> {
        let mut seen = BTreeSet::new();
        let mut repeated = BTreeSet::new();
        let mut units = Vec::new();
        for entry in database::entries(path)? {
            let path = shown(&entry.file);
            let makes_a_header = |word: &String| word == "-emit-pch" || word.ends_with("-header");
            if Language::of(&path).is_none() || entry.words.iter().flatten().any(makes_a_header) {
                continue;
            }
            if seen.insert(path.clone()) {
                units.push(Unit { path, build: Build::Entry(entry) });
            } else {
                repeated.insert(path);
            }
        }
        if units.is_empty() {
            return Err(Diagnostic::new(&name_of(path), "it lists no file of C, C++, OpenCL or HIP"));
        }
        let note = |first: &PathBuf| {
            format!(
                "The build compiles {} of its files more than once, such as {}; the first command of each is used.",
                repeated.len(),
                first.display()
            )
        };
        Ok(Self { units, notes: repeated.first().map(note).into_iter().collect() })
    }

    fn of_manifest(path: &Path, cancel: &Cancel) -> Result<Self, Diagnostic> {
        let unit = |own: Crate| Unit { path: shown(&own.root), build: Build::Crate(own) };
        let units: Vec<_> = cargo::crates(path, cancel)?.into_iter().map(unit).collect();
        if units.is_empty() {
            return Err(Diagnostic::new(&name_of(path), "its build has no library and no program"));
        }
        Ok(Self { units, notes: Vec::new() })
    }
}
