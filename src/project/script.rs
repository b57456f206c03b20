//! What the user's own build command compiles and links. It runs in a copy, where clang logs all that it does.

use std::fs;
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::builds::{BuildHome, trim_builds};
use super::copy::FolderCopy;
use super::database::Entry;
use super::jobs::{Jobs, LoggedCompile};
use super::link::Link;
use super::program::{Program, Recipe};
use super::{failure, name_of, shown};
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, errors_in, execute};

/// clang writes it in the folder where it runs, which the log itself does not name.
const LOG: &str = ".branchwise-jobs";

/// None of these changes the code.
const ADDED_FLAGS: [&str; 2] = ["-grecord-command-line", "-Wno-unused-command-line-argument"];

/// CMake and Meson try the compiler in these.
const TRIAL_FOLDERS: [&str; 2] = ["CMakeFiles", "meson-private"];

/// A build that reads one of these gives other code when it changes.
const VARIABLES: [&str; 8] = ["PATH", "CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "CCC_OVERRIDE_OPTIONS"];

pub struct ScriptBuild {
    pub copy: Arc<FolderCopy>,
    pub entries: Vec<Entry>,
    pub programs: Vec<Arc<Program>>,
}

#[derive(Default, Serialize, Deserialize)]
struct State {
    /// Stands for the user's folder, as it was when the build last succeeded.
    version: Option<u64>,
    jobs: Jobs,
}

pub fn build(folder: &Path, script: &str, cancel: &Cancel) -> Result<ScriptBuild, Diagnostic> {
    let folder = folder.canonicalize().map_err(|error| failure(folder, "find it", &error))?;
    let home = BuildHome::open(format!("{folder:?} {script:?} {:?}", VARIABLES.map(std::env::var_os)).as_bytes())?;
    let _turn = home.take_turn()?;
    let copy = FolderCopy::new(&folder, &home);
    let state_file = home.folder.join("jobs.json");
    // A list that is damaged is as good as none.
    let kept = fs::read(&state_file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    if kept.is_none() {
        copy.spoil()?;
    }
    let mut state: State = kept.unwrap_or_default();
    let version = Some(copy.update()?);
    if state.version != version || state.jobs.links.iter().any(|link| !link.output.exists()) {
        let built = run(script, &copy, cancel);
        state.version = if built.is_ok() { version } else { None };
        let save = |state: &mut State| {
            take_logs(&copy.root, &mut state.jobs)?;
            fs::write(&state_file, serde_json::to_vec(state)?)
        };
        save(&mut state).map_err(|error| failure(&home.folder, "keep the build's commands here", &error))?;
        built?;
        trim_builds()?;
    }
    let built = ScriptBuild::new(state.jobs, copy, &home)?;
    if built.entries.is_empty() {
        // Another compiler's objects would keep the next build from compiling anything.
        fs::remove_file(&state_file).map_err(|error| failure(&state_file, "remove it", &error))?;
        let hint = "Make it use clang, as with --build 'make CC=clang CXX=clang++'. \
            For another compiler's code, build with -g and open the program itself.";
        return Err(
            Diagnostic::new(&name_of(&shown(&folder)), format!("`{script}` ran no compile of clang's")).hint(hint)
        );
    }
    Ok(built)
}

fn run(script: &str, copy: &FolderCopy, cancel: &Cancel) -> Result<(), Diagnostic> {
    let mut edits = std::env::var("CCC_OVERRIDE_OPTIONS").unwrap_or("#".into());
    let prefix_map = copy.prefix_map();
    // clang parts its edits at spaces.
    for flag in ADDED_FLAGS.into_iter().chain([prefix_map.as_str()]).filter(|flag| !flag.contains(' ')) {
        edits += &format!(" +{flag}");
    }
    let mut command = Command::new("/bin/sh");
    command.arg("-c").arg(std::ffi::OsString::from_vec(copy.redirected(script.as_bytes())));
    command.current_dir(&copy.root).env("PWD", &copy.root).env("CCC_OVERRIDE_OPTIONS", edits);
    command.env("CC_PRINT_OPTIONS", "1").env("CC_PRINT_OPTIONS_FILE", LOG);
    command.env("CCACHE_DISABLE", "1").env("SCCACHE_RECACHE", "1");
    let finished = execute(&mut command, &[], cancel)?;
    if finished.status.success() {
        return Ok(());
    }
    // Ninja prints a compiler's errors on its standard output.
    let log = errors_in(&format!("{}\n{}", String::from_utf8_lossy(&finished.stdout), finished.stderr));
    let log = log.replace(&*copy.root.to_string_lossy(), &copy.original.to_string_lossy());
    let cause = format!("`{script}` failed ({}):\n{log}", finished.status);
    let hint = "It runs in a copy of this folder, without .git. If it needs what lies above, name the folder above.";
    Err(Diagnostic::new(&name_of(&shown(&copy.original)), cause).hint(hint).of_a_tool(log))
}

fn take_logs(root: &Path, jobs: &mut Jobs) -> io::Result<()> {
    for entry in walkdir::WalkDir::new(root).sort_by_file_name() {
        let log = entry?.into_path();
        let (true, Some(folder)) = (log.ends_with(LOG), log.parent()) else { continue };
        let inside = folder.strip_prefix(root).unwrap_or(folder);
        if !inside.iter().any(|part| TRIAL_FOLDERS.iter().any(|trial| part == *trial)) {
            jobs.read(&String::from_utf8_lossy(&fs::read(&log)?), folder);
        }
        fs::remove_file(&log)?;
    }
    jobs.links.retain(|link| link.output.is_file());
    jobs.compiles.retain(|compile| compile.source.is_file());
    Ok(())
}

impl ScriptBuild {
    fn new(jobs: Jobs, copy: FolderCopy, home: &BuildHome) -> Result<Self, Diagnostic> {
        let entry = |compile: &LoggedCompile| {
            let words = compile.words.iter().filter(|word| !ADDED_FLAGS.contains(&word.as_str())).cloned().collect();
            Entry::of_a_build(&compile.folder, &compile.source, words, &copy.root)
        };
        let entries: Vec<_> = jobs.compiles.iter().map(entry).collect();
        let mut programs = Vec::new();
        let mut linked = Vec::new();
        for logged in &jobs.links {
            let link = Link::new(logged, &copy.root, &jobs.compiles, &entries)?;
            linked.extend(link.objects.iter().map(|object| object.file.clone()));
            let name = logged.output.strip_prefix(&copy.root).unwrap_or(&logged.output);
            programs.push(Program::new(name.into(), logged.output.clone(), Recipe::Link(link), home));
        }
        programs.sort_by(|one, other| one.name.cmp(&other.name));
        let mut compiles: Vec<_> = entries.into_iter().zip(jobs.compiles).collect();
        compiles.retain(|(_, compile)| compile.object.is_file() || linked.contains(&compile.object));
        compiles.sort_by(|(one, _), (other, _)| one.file.cmp(&other.file));
        Ok(Self { copy: copy.into(), entries: compiles.into_iter().map(|(entry, _)| entry).collect(), programs })
    }
}
