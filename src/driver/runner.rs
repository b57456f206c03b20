//! Running the user's command in the copy of their folder, on the programs as built or on other versions of them.

use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use super::CompileJob;
use crate::project::{FolderCopy, Invocation, Program, Recipe, failure, name_of};
use crate::text::Diagnostic;
use crate::toolchain::find_program;

pub struct Runner {
    pub programs: Vec<Arc<Program>>,
    copy: Arc<FolderCopy>,
    words: Vec<String>,
}

/// While one lives, other files stand in for some programs.
pub struct StandIns<'r> {
    runner: &'r Runner,
    /// Each program's place, and where it waits meanwhile.
    set_aside: Vec<(PathBuf, PathBuf)>,
    _turn: File,
}

impl Runner {
    /// `jobs` are those of a folder that has been built.
    pub fn new(folder: &Path, jobs: &[CompileJob], words: &[String]) -> Result<Self, Diagnostic> {
        let units = || jobs.iter().filter_map(|job| job.request.unit.as_ref());
        let mut programs = Vec::<Arc<Program>>::new();
        for program in units().flat_map(|unit| unit.programs()).filter(|program| program.has_addresses()) {
            if !programs.iter().any(|known| Arc::ptr_eq(known, program)) {
                programs.push(program.clone());
            }
        }
        Self::of_programs(folder, programs, units().find_map(|unit| unit.copy()).cloned(), words)
    }

    /// For the one program that a compile goes into.
    pub fn of_compile(folder: &Path, invocation: &Invocation, words: &[String]) -> Result<Self, Diagnostic> {
        Self::of_programs(folder, invocation.program.iter().cloned().collect(), invocation.copy.clone(), words)
    }

    fn of_programs(
        folder: &Path,
        programs: Vec<Arc<Program>>,
        copy: Option<Arc<FolderCopy>>,
        words: &[String],
    ) -> Result<Self, Diagnostic> {
        let Some(first) = programs.first() else {
            return Err(Diagnostic::new(&name_of(folder), "no program is built here that could be run").hint(
                "Give the command that builds it, as in --build make. In Cargo, --example or --bench names one.",
            ));
        };
        if words.first().is_some_and(|program| program == "cargo") {
            return Err(Diagnostic::plain("Cargo would build the program again, so name the program itself")
                .hint(format!("Write: -- {}", name_of(&first.name))));
        }
        let copy = match copy {
            Some(copy) => copy,
            None => {
                let original = folder.canonicalize().map_err(|error| failure(folder, "find it", &error))?;
                FolderCopy::new(&original, &first.home).into()
            }
        };
        Ok(Self { programs, copy, words: words.into() })
    }

    /// Where the command finds it.
    fn place_of(&self, program: &Program) -> PathBuf {
        match program.recipe {
            Recipe::Link(_) => program.file.clone(),
            Recipe::Crates(_) => self.copy.root.join(&program.name),
        }
    }

    /// The program that the command's first word names, if it names one of the build's.
    pub fn named_program(&self) -> Option<&Arc<Program>> {
        let typed = self.copy.copy_of(&self.copy.original.join(self.words.first()?));
        let at_its_place = self.programs.iter().find(|it| self.place_of(it).components().eq(typed.components()));
        // Cargo may be set to build elsewhere, and gives a benchmark's name a hash.
        let is_elsewhere = self.words[0].contains('/') && !typed.exists();
        let has_its_name = |program: &&Arc<Program>| match &program.recipe {
            Recipe::Crates(crates) if is_elsewhere => {
                let name = typed.file_name().unwrap_or_default().to_string_lossy().replace('-', "_");
                crates.last().is_some_and(|last| {
                    name == last.name() || name.rsplit_once('_').is_some_and(|(stem, _)| stem == last.name())
                })
            }
            _ => false,
        };
        at_its_place.or_else(|| self.programs.iter().find(has_its_name))
    }

    /// The user's own, after the words of a program that is to run it.
    pub fn command(&self, before: &[&str]) -> Result<Command, Diagnostic> {
        let redirected = |word: &String| std::ffi::OsString::from_vec(self.copy.redirected(word.as_bytes()));
        let first = self
            .words
            .first()
            .ok_or(Diagnostic::plain("the command that runs the program is missing; give it after --"))?;
        let found = match self.named_program() {
            Some(program) => Some(self.place_of(program)),
            None if first.contains('/') => Some(self.copy.root.join(redirected(first))).filter(|path| path.is_file()),
            None => find_program(first, &self.copy.root).map(|_| first.into()),
        };
        let program = found.ok_or_else(|| {
            let names: Vec<_> =
                self.programs.iter().map(|program| name_of(&Path::new(".").join(&program.name))).collect();
            Diagnostic::new(first, "there is no such program after the build")
                .hint(format!("It links {}.", names.join(", ")))
        })?;
        let mut words = before.iter().map(Into::into).chain([program.into_os_string()]);
        let mut command = self.in_the_copy(Command::new(words.next().unwrap_or_default()));
        command.args(words).args(self.words[1..].iter().map(redirected));
        Ok(command)
    }

    /// A command for a shell, which runs where the user's does.
    pub fn script(&self, script: &str) -> Command {
        let mut command = self.in_the_copy(Command::new("/bin/sh"));
        command.arg("-c").arg(std::ffi::OsString::from_vec(self.copy.redirected(script.as_bytes())));
        command
    }

    fn in_the_copy(&self, mut command: Command) -> Command {
        command.current_dir(&self.copy.root).env("PWD", &self.copy.root);
        command
    }

    /// Keeps other runs of branchwise out of the copy, and puts there the programs that Cargo has built elsewhere.
    pub fn enter(&self) -> Result<StandIns<'_>, Diagnostic> {
        let turn = self.programs[0].home.take_turn()?;
        if matches!(self.programs[0].recipe, Recipe::Crates(_)) {
            self.copy.update()?;
            for program in &self.programs {
                put(&program.file, &self.place_of(program))
                    .map_err(|error| failure(&program.file, "copy it", &error))?;
            }
        }
        Ok(StandIns { runner: self, set_aside: Vec::new(), _turn: turn })
    }
}

fn put(file: &Path, place: &Path) -> io::Result<()> {
    fs::create_dir_all(place.with_file_name(""))?;
    if place.exists() {
        fs::remove_file(place)?;
    }
    fs::copy(file, place).map(drop)
}

impl StandIns<'_> {
    /// Each file takes the place of its program. All the other programs are as built.
    pub fn put(&mut self, files: &[(&Program, &Path)]) -> Result<(), Diagnostic> {
        self.restore()?;
        for (program, file) in files {
            let place = self.runner.place_of(program);
            let aside = program.home.folder.join(format!("aside-{}", self.set_aside.len()));
            self.runner.copy.spoil()?;
            fs::rename(&place, &aside).map_err(|error| failure(&place, "set it aside", &error))?;
            self.set_aside.push((place.clone(), aside));
            put(file, &place).map_err(|error| failure(&place, "write it", &error))?;
        }
        Ok(())
    }

    fn restore(&mut self) -> Result<(), Diagnostic> {
        if self.set_aside.is_empty() {
            return Ok(());
        }
        while let Some((place, aside)) = self.set_aside.pop() {
            fs::rename(aside, &place).map_err(|error| failure(&place, "put it back", &error))?;
        }
        self.runner.copy.unspoil()
    }
}

impl Drop for StandIns<'_> {
    fn drop(&mut self) {
        // After a failure the copy stays marked as spoilt, and is made anew.
        let _ = self.restore();
    }
}
