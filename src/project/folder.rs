//! A folder as it is built: the files that a build command, a compilation database, Cargo or Triton's cache has.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cargo::{self, Built, Crate};
use super::choice::{BuildChoice, CargoCommand};
use super::command::Asked;
use super::copy::FolderCopy;
use super::database::{self, Database, Entry};
use super::program::{Program, Recipe};
use super::script::{self, ScriptBuild};
use super::{Invocation, is_same, name_of, shown};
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
    /// Those that its code goes into, where we have built them. The first has its addresses.
    programs: Vec<Arc<Program>>,
    /// The folder that we have built.
    built: Option<PathBuf>,
}

#[derive(Clone)]
enum Build {
    /// It is opened like a file that the user names.
    None,
    /// It lies in a project whose build does not compile it.
    Outside,
    Entry(Entry),
    /// The user's own build has run this command in a copy.
    Logged(Entry, Arc<FolderCopy>),
    Crate(Crate),
}

impl Unit {
    pub fn alone(path: &Path) -> Self {
        Self::new(path.into(), Build::None)
    }

    /// For a command that the user's build is running in this folder.
    pub fn of_command(path: &Path, folder: &Path, words: Vec<String>) -> Self {
        Self::new(path.into(), Build::Entry(Entry::of_a_build(folder, &folder.join(path), words, folder)))
    }

    fn new(path: PathBuf, build: Build) -> Self {
        Self { path, build, programs: Vec::new(), built: None }
    }

    /// The same compile, asked about one of the files that it reads.
    pub fn about(&self, path: &Path) -> Self {
        Self { path: path.into(), ..self.clone() }
    }

    /// The same compile, once the build has caught up with the user's files.
    pub fn rebuilt(&self, choice: &BuildChoice, cancel: &Cancel) -> Result<Self, Diagnostic> {
        let Some(folder) = &self.built else { return Ok(self.clone()) };
        let identity = |unit: &Self| {
            let file = match &unit.build {
                Build::Crate(krate) => Some(krate.root.clone()),
                Build::Logged(entry, _) => Some(entry.file.clone()),
                _ => None,
            };
            (file, unit.programs.first().map(|program| program.name.clone()))
        };
        let Folder { mut units, failure, .. } = Folder::open(folder, "", choice, cancel)?;
        units.retain(|unit| identity(unit).0 == identity(self).0);
        let is_its_program = |program: &&Arc<Program>| Some(&program.name) == identity(self).1.as_ref();
        let in_its_program = |unit: &Self| unit.in_program(unit.programs.iter().find(is_its_program)?);
        let same = units.iter().find_map(in_its_program).or(units.first().cloned());
        let gone =
            || failure.unwrap_or(Diagnostic::new(&name_of(&self.path), "the build no longer compiles this file"));
        Ok(same.ok_or_else(gone)?.about(&self.path))
    }

    /// All that its code goes into.
    pub fn programs(&self) -> &[Arc<Program>] {
        &self.programs
    }

    /// The same compile, with its addresses in another of its programs.
    pub fn in_program(&self, program: &Arc<Program>) -> Option<Self> {
        let has_it = self.programs.iter().any(|known| Arc::ptr_eq(known, program));
        if has_it { Some(Self { programs: vec![program.clone()], ..self.clone() }) } else { None }
    }

    /// The copy that it was built in.
    pub fn copy(&self) -> Option<&Arc<FolderCopy>> {
        if let Build::Logged(_, copy) = &self.build { Some(copy) } else { None }
    }

    /// The program whose link makes its final code, if one does.
    pub fn optimising_link(&self) -> Option<&Arc<Program>> {
        let program = self.programs.first().filter(|program| program.optimises())?;
        match (&self.build, &program.recipe) {
            (Build::Logged(entry, _), Recipe::Link(link)) => {
                let is_bitcode = link.objects.iter().any(|it| it.is_bitcode && it.entry.identity() == entry.identity());
                if is_bitcode { Some(program) } else { None }
            }
            _ => Some(program),
        }
    }

    pub fn is_a_dependency(&self) -> bool {
        matches!(&self.build, Build::Crate(krate) if krate.is_a_dependency)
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
        let of_entry = |entry| Self::new(self.path.clone(), Build::Entry(entry));
        let units = match (&self.build, Language::of(&self.path)) {
            (Build::None, Some(Language::C | Language::OpenCl | Language::Hip)) if asked.build.command.is_some() => {
                let mut units = Folder::open(Path::new("."), "", asked.build, cancel)?.units;
                units.retain(|unit| is_same(&unit.path, &self.path));
                if units.is_empty() {
                    return Err(Diagnostic::new(&name_of(&self.path), "the build does not compile this file"));
                }
                units.iter().map(|unit| unit.about(&self.path)).collect()
            }
            (Build::None, Some(Language::Rust)) if asked.flags.is_empty() => {
                builds_of_module(&self.path, asked.build, cancel)?
            }
            (Build::None, Some(language)) if asked.flags.is_empty() && language != Language::Ir => {
                match database::look_up(&self.path)? {
                    Some(entries) if entries.is_empty() => vec![Self::new(self.path.clone(), Build::Outside)],
                    entries => entries.into_iter().flatten().map(of_entry).collect(),
                }
            }
            _ => Vec::new(),
        };
        Ok(if units.is_empty() { vec![self.clone()] } else { units })
    }

    /// With no flags given, they are those of the build's first command for it, or else our defaults.
    pub fn invocation(&self, language: Language, asked: &Asked<'_>, cancel: &Cancel) -> Result<Invocation, Diagnostic> {
        let mut units = self.in_each_build(asked, cancel)?;
        let count = units.len();
        let Self { build, programs, .. } = units.swap_remove(0);
        let mut invocation = match build {
            Build::None => Invocation::alone(language, &self.path, asked)?,
            Build::Outside => Invocation::alone(language, &self.path, asked)?.outside_the_build(),
            Build::Entry(entry) => Invocation::of_entry(language, &entry, asked, cancel)?,
            Build::Logged(entry, copy) => {
                Invocation { copy: Some(copy), ..Invocation::of_entry(language, &entry, asked, cancel)? }
            }
            Build::Crate(krate) => Invocation::of_crate(krate, asked.flags),
        };
        invocation.program = programs.into_iter().next();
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
fn builds_of_module(file: &Path, choice: &BuildChoice, cancel: &Cancel) -> Result<Vec<Unit>, Diagnostic> {
    let Some(Folder { mut units, failure, .. }) = Folder::around(file, choice, cancel)? else { return Ok(Vec::new()) };
    units.retain(|unit| unit.has_module(file));
    if !units.is_empty() {
        return Ok(units.iter().map(|unit| unit.about(file)).collect());
    }
    failure.map_or(Ok(vec![Unit::new(file.into(), Build::Outside)]), Err)
}

impl Folder {
    /// Of a kernel of Triton's, the file with the extension `kernel_kind` is taken.
    pub fn open(folder: &Path, kernel_kind: &str, choice: &BuildChoice, cancel: &Cancel) -> Result<Self, Diagnostic> {
        let for_cargo = if cargo::has_manifest(folder) { choice.for_cargo() } else { None };
        if for_cargo.is_none() && choice.is_only_for_cargo() {
            let cause = "--features, --profile, --example and --bench are Cargo's, which does not build this folder";
            return Err(Diagnostic::new(&name_of(folder), cause));
        }
        if let (Some(script), None) = (&choice.command, &for_cargo) {
            return Self::of_script(folder, script, choice, cancel);
        }
        if let (Some(database), false) = (Database::of_folder(folder), choice.is_given()) {
            return Self::of_database(&database);
        }
        if let Some(command) = for_cargo {
            let built = Self::of_cargo(folder, &command, cancel)?;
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
        let above = if choice.is_given() { None } else { Self::around(&folder.join("file"), choice, cancel)? };
        let Some(mut above) = above else {
            let cause = "this folder has no compile_commands.json, no Cargo.toml and no kernel of Triton's";
            let hint = "Give the command that builds it, as in --build make.";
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
    pub fn around(file: &Path, choice: &BuildChoice, cancel: &Cancel) -> Result<Option<Self>, Diagnostic> {
        if let (Some(Language::Rust), Some(command)) = (Language::of(file), choice.for_cargo()) {
            let mut last = None;
            for folder in cargo::folders_for(file) {
                let built = Self::of_cargo(&folder, &command, cancel)?;
                if built.units.iter().any(|unit| unit.has_module(file)) {
                    return Ok(Some(built));
                }
                last = Some(built);
            }
            return Ok(last);
        }
        if choice.command.is_some() {
            return Self::open(Path::new("."), "", choice, cancel).map(Some);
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
                folder.units.push(Unit::new(path, Build::Entry(entry)));
            } else if !folder.left_out.contains(&path) {
                folder.left_out.push(path);
            }
        }
        if folder.units.is_empty() {
            return Err(Diagnostic::new(&name_of(&database.path), "it lists no file of C, C++, OpenCL or HIP"));
        }
        Ok(folder)
    }

    fn of_cargo(folder: &Path, command: &CargoCommand, cancel: &Cancel) -> Result<Self, Diagnostic> {
        let Built { crates, home, other_members, failure } = cargo::build(folder, command, cancel)?;
        let program_of = |krate: &Crate| {
            let (true, Some(file)) = (krate.is_linked(), krate.output.clone()) else { return None };
            let name = file.strip_prefix(&home.folder).unwrap_or(&file).into();
            Some(Program::new(name, file, Recipe::Crates(krate.with_dependencies(&crates)), &home))
        };
        let programs: Vec<_> = crates.iter().filter_map(program_of).collect();
        let mut units = Vec::new();
        for krate in &crates {
            let has_it = |program: &&Arc<Program>| program.has_crate(krate);
            let unit =
                Unit { built: Some(folder.into()), ..Unit::new(shown(&krate.root), Build::Crate(krate.clone())) };
            // With no program, a dependency's code is not yet known to ship.
            if !krate.is_a_dependency || programs.iter().any(|program| has_it(&program)) {
                units.extend(in_each_link(unit, programs.iter().filter(has_it)));
            }
        }
        let other_members = if command.arguments == ["--release"] { other_members } else { Vec::new() };
        Ok(Self { units, left_out: Vec::new(), other_members, failure })
    }

    fn of_script(folder: &Path, script: &str, choice: &BuildChoice, cancel: &Cancel) -> Result<Self, Diagnostic> {
        let ScriptBuild { copy, entries, mut programs } = script::build(folder, script, cancel)?;
        let names: Vec<_> = programs.iter().map(|program| name_of(&program.name)).collect();
        programs.retain(|program| choice.means(&program.name));
        if choice.target.is_some() && programs.is_empty() {
            let cause = format!("--bin names none of the programs that its build links: {}", names.join(", "));
            return Err(Diagnostic::new(&name_of(folder), cause));
        }
        let mut opened = Self::default();
        let mut seen = BTreeSet::new();
        for entry in entries.into_iter().filter(|entry| seen.insert(entry.identity())) {
            let path = shown(&copy.original_of(&entry.file));
            let its_programs: Vec<_> = programs.iter().filter(|program| program.has_object_of(&entry)).collect();
            if choice.target.is_some() && its_programs.is_empty() {
                continue;
            }
            if Language::of(&path).is_none() {
                opened.left_out.push(path);
                continue;
            }
            let unit =
                Unit { built: Some(folder.into()), ..Unit::new(path, Build::Logged(entry.clone(), copy.clone())) };
            opened.units.extend(in_each_link(unit, its_programs.into_iter()));
        }
        if opened.units.is_empty() {
            return Err(Diagnostic::new(&name_of(folder), "its build compiles no file of C, C++, OpenCL or HIP"));
        }
        Ok(opened)
    }
}

/// Each link that optimises gives it other code. The rest all have the same.
fn in_each_link<'p>(unit: Unit, programs: impl Iterator<Item = &'p Arc<Program>>) -> Vec<Unit> {
    let in_program = |program: &Arc<Program>| Unit { programs: vec![program.clone()], ..unit.clone() };
    let (mut units, plain): (Vec<_>, Vec<_>) = programs.map(in_program).partition(|it| it.optimising_link().is_some());
    if !plain.is_empty() {
        units.push(Unit { programs: plain.into_iter().flat_map(|it| it.programs).collect(), ..unit.clone() });
    }
    if units.is_empty() { vec![unit] } else { units }
}
