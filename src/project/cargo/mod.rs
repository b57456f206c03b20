//! What `cargo build` compiles in a folder. The build is made in our cache, and not in the user's tree.
//!
//! Cargo prints each command that it runs. Those are kept, since it does not run rustc again for a crate that is fresh.

mod rustc_command;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use serde::Deserialize;

use super::builds::{BuildHome, trim_builds};
use super::choice::CargoCommand;
use super::ownership::package_of_a_dependency;
use super::{failure, link_surroundings, mirrored, name_of, shown};
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, Finished, errors_in, execute};
pub use rustc_command::Crate;

const MANIFEST: &str = "Cargo.toml";
const LOCK_FILE: &str = "Cargo.lock";

/// What the build gave.
pub struct Built {
    /// The libraries and programs that lie in the folder, the libraries first, and then their dependencies.
    pub crates: Vec<Crate>,
    pub home: BuildHome,
    /// The folders of the members there that the build leaves out.
    pub other_members: Vec<PathBuf>,
    /// Cargo's error, if any part of the build failed.
    pub failure: Option<Diagnostic>,
}

#[derive(Deserialize)]
struct Metadata {
    workspace_root: PathBuf,
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    manifest_path: PathBuf,
    rust_version: Option<String>,
    targets: Vec<Target>,
}

/// A line of Cargo's standard output.
#[derive(Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
enum Message {
    CompilerArtifact(Artifact),
    CompilerMessage { message: Rendered },
}

#[derive(Deserialize)]
struct Artifact {
    package_id: String,
    target: Target,
    filenames: Vec<PathBuf>,
    executable: Option<PathBuf>,
    fresh: bool,
}

#[derive(Deserialize)]
struct Target {
    kind: Vec<String>,
}

#[derive(Deserialize)]
struct Rendered {
    rendered: String,
}

/// The commands that have made what is in the build folder, by their keys.
type Commands = BTreeMap<String, Crate>;

pub fn has_manifest(folder: &Path) -> bool {
    folder.join(MANIFEST).is_file()
}

/// Whether the manifest or the lock file in `folder` names the package that holds `file`.
fn depends_on(folder: &Path, file: &Path) -> bool {
    let read = |path: PathBuf| fs::read_to_string(path).unwrap_or_default();
    let manifest = file.ancestors().find(|above| has_manifest(above)).map(|above| read(above.join(MANIFEST)));
    let name = manifest
        .as_deref()
        .and_then(|text| text.lines().find(|line| line.starts_with("name"))?.split(['"', '\'']).nth(1));
    let words = read(folder.join(MANIFEST)) + &read(folder.join(LOCK_FILE));
    name.is_some_and(|name| words.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).any(|word| word == name))
}

/// Where a build may compile this file: the working folder if that is a project which has or uses it, and then its own package.
pub fn folders_for(file: &Path) -> Vec<PathBuf> {
    let Ok(file) = file.canonicalize() else { return Vec::new() };
    let mut folders = Vec::new();
    if let Ok(here) = Path::new(".").canonicalize()
        && has_manifest(&here)
        && (file.starts_with(&here) || depends_on(&here, &file))
    {
        folders.push(here);
    }
    folders.extend(file.ancestors().skip(1).find(|folder| has_manifest(folder)).map(PathBuf::from));
    folders.dedup();
    folders
}

/// `folder` has a manifest.
pub fn build(folder: &Path, command: &CargoCommand, cancel: &Cancel) -> Result<Built, Diagnostic> {
    let folder = folder.canonicalize().map_err(|error| failure(folder, "find it", &error))?;
    let mut describe = Command::new("cargo");
    describe.args(["metadata", "--no-deps", "--format-version=1"]).current_dir(&folder);
    let described = execute(&mut describe, &[], cancel)?.succeeded()?.stdout;
    let Metadata { workspace_root: workspace, packages } = serde_json::from_slice(&described)
        .map_err(|error| Diagnostic::new(&name_of(&folder), format!("cannot read Cargo's metadata: {error}")))?;
    let home = BuildHome::open(workspace.as_os_str().as_encoded_bytes())?;
    // Two runs would each miss the commands that the other saw.
    let _turn = home.take_turn()?;
    let (mut crates, failure) =
        Build { folder: folder.clone(), workspace, command, home: home.folder.clone(), cancel }.run()?;
    let mut other_members = Vec::new();
    for package in packages {
        let is_its_crate = |krate: &Crate| krate.package_folder() == package.manifest_path.parent();
        let is_shipped = package.targets.iter().any(|target| !target.runs_in_the_build());
        if is_shipped
            && failure.is_none()
            && package.manifest_path.starts_with(&folder)
            && !crates.iter().any(is_its_crate)
        {
            other_members.push(shown(&package.manifest_path.with_file_name("")));
        }
        for krate in crates.iter_mut().filter(|krate| is_its_crate(krate)) {
            krate.oldest_rust =
                package.rust_version.as_ref().and_then(|version| version.split('.').nth(1)?.parse().ok());
        }
    }
    Ok(Built { crates, home, other_members, failure })
}

struct Build<'c> {
    /// Where the user would run Cargo.
    folder: PathBuf,
    workspace: PathBuf,
    command: &'c CargoCommand,
    /// Ours, in the cache.
    home: PathBuf,
    cancel: &'c Cancel,
}

/// One run of Cargo.
struct Run {
    /// Without those of build scripts and procedural macros.
    artifacts: Vec<Artifact>,
    commands: Vec<Crate>,
    /// What went wrong, if anything did.
    errors: Option<String>,
}

impl Target {
    fn runs_in_the_build(&self) -> bool {
        self.kind.iter().any(|kind| kind == "custom-build" || kind == "proc-macro")
    }
}

impl Artifact {
    /// The file that holds its code. A shared library's is what runs.
    fn output(&self) -> Option<PathBuf> {
        let ending_in =
            |extension: &str| self.filenames.iter().find(|file| file.extension().is_some_and(|it| it == extension));
        self.executable.as_ref().or_else(|| ["so", "a", "rlib"].into_iter().find_map(ending_in)).cloned()
    }

    fn command<'c>(&self, commands: &'c Commands) -> Option<&'c Crate> {
        commands.values().find(|command| self.filenames.iter().any(|file| command.made(file)))
    }
}

impl Build<'_> {
    /// With Cargo's error, if any part of the build fails.
    fn run(&self) -> Result<(Vec<Crate>, Option<Diagnostic>), Diagnostic> {
        let mut commands = self.take_commands()?;
        let mut run = self.build(&mut commands)?;
        let unexplained = |run: &Run, commands: &Commands| -> BTreeSet<String> {
            run.artifacts.iter().filter(|it| it.command(commands).is_none()).map(|it| it.package_id.clone()).collect()
        };
        // An earlier run was cut short, so these are fresh and their commands are not known.
        let packages = unexplained(&run, &commands);
        if !packages.is_empty() {
            let mut arguments = [vec!["clean"], self.command.for_cleaning()].concat();
            arguments.extend(packages.iter().flat_map(|package| ["-p", package]));
            self.cargo(&arguments)?.succeeded()?;
            run = self.build(&mut commands)?;
        }
        let manifest = name_of(&shown(&self.folder.join(MANIFEST)));
        if let Some(package) = unexplained(&run, &commands).first() {
            return Err(Diagnostic::new(&manifest, format!("Cargo does not print how it compiles {package}")));
        }
        let kept =
            serde_json::to_vec(&commands).map_err(io::Error::from).and_then(|it| fs::write(self.commands_file(), it));
        kept.map_err(|error| failure(&self.home, "keep the build's commands here", &error))?;
        let failure = |errors| Diagnostic::new(&manifest, format!("`{}` failed:\n{errors}", self.command.spelt()));
        if run.artifacts.iter().any(|artifact| !artifact.fresh) {
            trim_builds()?;
        }
        Ok((self.shipped(&run, &commands), run.errors.map(failure)))
    }

    fn commands_file(&self) -> PathBuf {
        self.home.join("invocations.json")
    }

    /// The file is gone while Cargo runs, since a run that is cut short would leave it out of date.
    fn take_commands(&self) -> Result<Commands, Diagnostic> {
        let path = self.commands_file();
        let Ok(bytes) = fs::read(&path) else { return Ok(Commands::new()) };
        fs::remove_file(&path).map_err(|error| failure(&path, "remove it", &error))?;
        // A list that is damaged is as good as none.
        Ok(serde_json::from_slice(&bytes).unwrap_or_default())
    }

    fn build(&self, commands: &mut Commands) -> Result<Run, Diagnostic> {
        let mut arguments = vec!["build", "--keep-going", "-vv", "--message-format=json"];
        arguments.extend(self.command.arguments.iter().map(String::as_str));
        let finished = self.cargo(&arguments)?;
        let mirror = self.mirror().to_string_lossy().into_owned();
        let log = finished.stderr.replace(&mirror, "");
        let mut artifacts = Vec::new();
        let mut said = String::new();
        // A build script's output stands between the messages.
        for line in String::from_utf8_lossy(&finished.stdout).lines() {
            match serde_json::from_str(line) {
                Ok(Message::CompilerArtifact(artifact)) => artifacts.push(artifact),
                Ok(Message::CompilerMessage { message }) => said += &message.rendered,
                Err(_) => {}
            }
        }
        artifacts.retain(|artifact| !artifact.target.runs_in_the_build());
        // The lines that `-vv` adds hold whole commands, and would bury the cause.
        let is_added = |line: &&str| line.starts_with("     Running `") || line.contains("process didn't exit");
        said.extend(log.lines().filter(|line| !is_added(line)).flat_map(|line| [line, "\n"]));
        let errors = if finished.status.success() { None } else { Some(errors_in(&said)) };
        let run = Run { artifacts, commands: Crate::all_in(&log, &self.workspace), errors };
        commands.extend(run.commands.iter().map(|command| (command.key(), command.clone())));
        Ok(run)
    }

    /// Those that the build was asked for, with their dependencies. A crate that is also compiled for a build script is
    /// reached only in its release form.
    fn shipped(&self, run: &Run, commands: &Commands) -> Vec<Crate> {
        let built: Vec<_> = run.artifacts.iter().filter_map(|it| Some((it, it.command(commands)?))).collect();
        let is_asked_for = |(artifact, command): &&(&Artifact, &Crate)| {
            artifact.executable.is_some() || artifact.filenames.iter().any(|file| command.is_linked_as(file))
        };
        let mut waiting: Vec<_> = built.iter().filter(is_asked_for).map(|(_, command)| *command).collect();
        // One that does not compile is still opened, to show its errors.
        let has_failed = |command: &&Crate| built.iter().all(|(_, other)| other.key() != command.key());
        let mut failed: Vec<_> = run.commands.iter().filter(has_failed).collect();
        failed.retain(|command| !command.runs_in_the_build());
        failed.sort_by_key(|command| !command.is_optimised());
        for command in failed {
            if waiting.iter().all(|other| other.root != command.root) {
                waiting.push(command);
            }
        }
        let mut reached = BTreeMap::new();
        while let Some(command) = waiting.pop() {
            if reached.insert(command.key(), command).is_none() {
                let maker = |file: &Path| built.iter().map(|(_, other)| *other).find(|other| other.made(file));
                waiting.extend(command.dependencies().filter_map(maker));
            }
        }
        let mut crates: Vec<_> = reached.into_values().cloned().collect();
        for krate in &mut crates {
            let is_inside = krate.root.starts_with(&self.folder) && package_of_a_dependency(&krate.root).is_none();
            krate.is_a_dependency = !krate.is_of_a_chosen_package() && !is_inside;
            let artifact = built.iter().find(|(_, other)| other.key() == krate.key()).map(|(artifact, _)| artifact);
            krate.output = artifact.and_then(|artifact| artifact.output());
        }
        crates.sort_by_key(|krate| (krate.is_a_dependency, krate.is_a_program(), krate.root.clone()));
        crates
    }

    /// Where Cargo would have to write the lock file, it is given a mirror of the tree to write it in.
    fn cargo(&self, arguments: &[&str]) -> Result<Finished, Diagnostic> {
        let command = |folder: &Path| {
            let target = self.home.join("target");
            let mut command = Command::new("cargo");
            command.args(arguments).args(["--color=never", "--manifest-path"]).arg(folder.join(MANIFEST));
            command.envs(self.command.environment.iter().cloned());
            command.current_dir(&self.folder).env("CARGO_TARGET_DIR", &target).env("CARGO_BUILD_BUILD_DIR", &target);
            command
        };
        let finished = execute(command(&self.folder).arg("--locked"), &[], self.cancel)?;
        if finished.status.success() || !finished.stderr.contains("--locked") {
            return Ok(finished);
        }
        self.make_mirror().map_err(|error| failure(&self.workspace, "mirror it", &error))?;
        execute(&mut command(&mirrored(&self.mirror(), &self.folder)), &[], self.cancel)
    }

    /// The folder that stands for `/`.
    fn mirror(&self) -> PathBuf {
        self.home.join("mirror")
    }

    /// Links to all that surrounds the lock file, with a copy of that.
    fn make_mirror(&self) -> io::Result<()> {
        let lock_file = self.workspace.join(LOCK_FILE);
        link_surroundings(&self.mirror(), &lock_file)?;
        if lock_file.exists() {
            fs::write(mirrored(&self.mirror(), &lock_file), fs::read(&lock_file)?)?;
        }
        Ok(())
    }
}
