//! A folder as it is built: the files that its compilation database, its Cargo manifest or Triton's cache holds.

use std::path::{Path, PathBuf};

use super::cargo::{self, Built, Crate};
use super::command::Asked;
use super::database::{self, Database, Entry};
use super::{Invocation, name_of, shown};
use crate::syntax::Language;
use crate::text::Diagnostic;
use crate::toolchain::Cancel;

/// Triton keeps each kernel in a folder of its own, inside its cache.
const DEEPEST_KERNEL: usize = 3;

#[derive(Default)]
pub struct Folder {
    /// A file that the build compiles in several ways has one for each.
    pub units: Vec<Unit>,
    /// The files that the build compiles, in a language that branchwise does not follow.
    pub left_out: Vec<PathBuf>,
    /// The folders of the workspace's members that its build leaves out.
    pub other_members: Vec<PathBuf>,
    /// Why a part of the build could not be made.
    pub failure: Option<Diagnostic>,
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
    /// It lies in a project whose build does not compile it.
    Outside,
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
        let Build::Crate(krate) = &self.build else { return vec![self.path.clone()] };
        let is_written = |file: &PathBuf| file.starts_with(&krate.folder) && Language::of(file) == Some(Language::Rust);
        let modules = krate.files().unwrap_or_else(|| vec![krate.root.clone()]).into_iter().filter(is_written);
        modules.map(|file| shown(&file)).collect()
    }

    pub fn is_a_crate(&self) -> bool {
        matches!(self.build, Build::Crate(_))
    }

    /// Whether it is a crate that has this file as one of its modules.
    pub fn has_module(&self, file: &Path) -> bool {
        matches!(&self.build, Build::Crate(krate) if krate.holds(file))
    }

    /// Each way in which its project's build compiles it. There is at least one.
    pub fn in_each_build(&self, asked: &Asked<'_>, cancel: &Cancel) -> Result<Vec<Self>, Diagnostic> {
        let builds = match (&self.build, Language::of(&self.path)) {
            (Build::None, Some(Language::Rust)) if asked.flags.is_empty() => builds_of_module(&self.path, cancel)?,
            (Build::None, Some(language)) if asked.flags.is_empty() && language != Language::Ir => {
                match database::look_up(&self.path)? {
                    Some(entries) if entries.is_empty() => vec![Build::Outside],
                    entries => entries.into_iter().flatten().map(Build::Entry).collect(),
                }
            }
            _ => Vec::new(),
        };
        if builds.is_empty() {
            return Ok(vec![self.clone()]);
        }
        Ok(builds.into_iter().map(|build| Self { path: self.path.clone(), build }).collect())
    }

    /// With no flags given, they are those of the build's first command for it, or else our defaults.
    pub fn invocation(&self, language: Language, asked: &Asked<'_>, cancel: &Cancel) -> Result<Invocation, Diagnostic> {
        let mut units = self.in_each_build(asked, cancel)?;
        let count = units.len();
        let mut invocation = match units.swap_remove(0).build {
            Build::None => Invocation::alone(language, &self.path, asked)?,
            Build::Outside => Invocation::alone(language, &self.path, asked)?.outside_the_build(),
            Build::Entry(entry) => Invocation::of_entry(language, &entry, asked, cancel)?,
            Build::Crate(krate) => Invocation::of_crate(krate, asked.flags),
        };
        if count > 1 {
            invocation.notes.push(format!("The build compiles this file in {count} ways, and this is the first."));
        }
        invocation.for_one_device(asked.processor)
    }

    /// The GPUs that its command builds for, if it names several.
    pub fn devices(&self, asked: &Asked<'_>, cancel: &Cancel) -> Result<Vec<String>, Diagnostic> {
        let Some(language @ (Language::C | Language::Hip)) = Language::of(&self.path) else { return Ok(Vec::new()) };
        Ok(self.invocation(language, asked, cancel)?.devices)
    }
}

/// Empty for a file that lies in no package.
fn builds_of_module(file: &Path, cancel: &Cancel) -> Result<Vec<Build>, Diagnostic> {
    let Some(Folder { mut units, failure, .. }) = Folder::around(file, cancel)? else { return Ok(Vec::new()) };
    units.retain(|unit| unit.has_module(file));
    if !units.is_empty() {
        return Ok(units.into_iter().map(|unit| unit.build).collect());
    }
    failure.map_or(Ok(vec![Build::Outside]), Err)
}

impl Folder {
    /// Of a kernel of Triton's, the file with the extension `kernel_kind` is taken.
    pub fn open(folder: &Path, kernel_kind: &str, cancel: &Cancel) -> Result<Self, Diagnostic> {
        if let Some(database) = Database::of_folder(folder) {
            return Self::of_database(&database);
        }
        if cargo::has_manifest(folder) {
            let built = Self::of_cargo(folder, cancel)?;
            if built.units.is_empty() {
                let has_nothing = Diagnostic::new(&name_of(folder), "its build has no library and no program");
                return Err(built.failure.unwrap_or(has_nothing));
            }
            return Ok(built);
        }
        let files = walkdir::WalkDir::new(folder).max_depth(DEEPEST_KERNEL).sort_by_file_name().into_iter().flatten();
        let kernels = files.filter(|file| file.path().extension().is_some_and(|extension| extension == kernel_kind));
        let units: Vec<_> = kernels.map(|file| Unit::alone(&shown(file.path()))).collect();
        if !units.is_empty() {
            return Ok(Self { units, ..Self::default() });
        }
        let Some(mut above) = Self::around(&folder.join("file"), cancel)? else {
            let cause = "this folder has no compile_commands.json, no Cargo.toml and no kernel of Triton's";
            let hint =
                "CMake writes the first with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, and `bear -- make` does for Make.";
            return Err(Diagnostic::new(&name_of(folder), cause).hint(hint));
        };
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
        above.units.retain(|unit| real(&unit.path).starts_with(real(folder)));
        above.left_out.retain(|path| real(path).starts_with(real(folder)));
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
        if Language::of(file) == Some(Language::Rust) {
            let mut last = None;
            for folder in cargo::folders_for(file) {
                let built = Self::of_cargo(&folder, cancel)?;
                if built.units.iter().any(|unit| unit.has_module(file)) {
                    return Ok(Some(built));
                }
                last = Some(built);
            }
            return Ok(last);
        }
        let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let database = folder.canonicalize().ok().and_then(|folder| Database::around(&folder));
        database.map(|database| Self::of_database(&database)).transpose()
    }

    /// The folder in which opening `path` would run Cargo, if it would.
    pub fn built_by_cargo(path: &Path, has_flags: bool) -> Option<PathBuf> {
        if path.is_dir() {
            let is_cargos = Database::of_folder(path).is_none() && cargo::has_manifest(path);
            return if is_cargos { Some(path.into()) } else { None };
        }
        if has_flags || Language::of(path) != Some(Language::Rust) {
            return None;
        }
        cargo::folders_for(path).into_iter().next()
    }

    fn of_database(database: &Database) -> Result<Self, Diagnostic> {
        let mut folder = Self::default();
        for entry in database.entries()? {
            let path = shown(&entry.file);
            if Language::of(&path).is_some() {
                folder.units.push(Unit { path, build: Build::Entry(entry) });
            } else if !folder.left_out.contains(&path) {
                folder.left_out.push(path);
            }
        }
        if folder.units.is_empty() {
            return Err(Diagnostic::new(&name_of(&database.path), "it lists no file of C, C++, OpenCL or HIP"));
        }
        Ok(folder)
    }

    fn of_cargo(folder: &Path, cancel: &Cancel) -> Result<Self, Diagnostic> {
        let Built { crates, other_members, failure } = cargo::build(folder, cancel)?;
        let unit = |krate: Crate| Unit { path: shown(&krate.root), build: Build::Crate(krate) };
        Ok(Self { units: crates.into_iter().map(unit).collect(), left_out: Vec::new(), other_members, failure })
    }
}
