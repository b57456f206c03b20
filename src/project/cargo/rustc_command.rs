//! One run of rustc, as `cargo build -vv` prints it: with the variables that Cargo adds, and no others.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::project::choice::assignment;
use crate::project::is_same;
use crate::project::jobs::tidy;
use crate::toolchain::LAUNCHERS;

const OPENING: &str = "     Running `";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Crate {
    /// The programs that the user's configuration puts before rustc.
    pub wrappers: Vec<PathBuf>,
    pub rustc: PathBuf,
    pub folder: PathBuf,
    /// It is absolute.
    pub root: PathBuf,
    /// As Cargo gives it, which is how messages in the program spell it.
    pub given_root: PathBuf,
    /// Without the root.
    pub flags: Vec<String>,
    /// What Cargo and the build script add to ours.
    pub environment: Vec<(String, String)>,
    /// The oldest Rust that its manifest promises to work with, as 88 for 1.88. Cargo builds nothing anew for a change
    /// of that, so it is not kept.
    #[serde(skip)]
    pub oldest_rust: Option<u32>,
    /// It lies outside the folder that was opened, or Cargo has fetched it.
    #[serde(skip)]
    pub is_a_dependency: bool,
    /// The file that holds its code. None if it did not compile.
    #[serde(skip)]
    pub output: Option<PathBuf>,
}

impl Crate {
    /// Every run of rustc in Cargo's log. `workspace` is the folder from which Cargo compiles its members.
    pub fn all_in(log: &str, workspace: &Path) -> Vec<Self> {
        let mut crates = Vec::new();
        for (start, _) in log.match_indices(OPENING) {
            let rest = &log[start + OPENING.len()..];
            // A value in quotes may have a line that ends in a backtick.
            let words = rest.match_indices("`\n").find_map(|(end, _)| shlex::split(&rest[..end]));
            crates.extend(words.and_then(|words| Self::of_command(&words, workspace)));
        }
        crates
    }

    /// None for a command that is not rustc's.
    fn of_command(words: &[String], workspace: &Path) -> Option<Self> {
        let environment: Vec<_> = words.iter().map_while(|word| assignment(word)).collect();
        let words = &words[environment.len()..];
        let (programs, flags) = words.split_at(words.iter().position(|word| word == "--crate-name")?);
        let (rustc, wrappers) = programs.split_last()?;
        let mut wrappers: Vec<_> = wrappers.iter().map(PathBuf::from).collect();
        wrappers.retain(|wrapper| !LAUNCHERS.iter().any(|launcher| wrapper.ends_with(launcher)));
        let mut flags = flags.to_vec();
        let root = PathBuf::from(flags.remove(flags.iter().position(|word| word.ends_with(".rs"))?));
        let mut krate = Self {
            wrappers,
            rustc: rustc.into(),
            folder: workspace.into(),
            given_root: root.clone(),
            root,
            flags,
            environment,
            oldest_rust: None,
            is_a_dependency: false,
            output: None,
        };
        if krate.root.is_absolute() {
            krate.folder = krate.package_folder()?.into();
        }
        krate.root = krate.folder.join(&krate.root);
        Some(krate)
    }

    fn variable(&self, name: &str) -> Option<&str> {
        self.environment.iter().find(|(other, _)| other == name).map(|(_, value)| value.as_str())
    }

    fn values(&self, flag: &str) -> impl Iterator<Item = &str> {
        self.flags.windows(2).filter(move |pair| pair[0] == flag).map(|pair| pair[1].as_str())
    }

    pub fn name(&self) -> &str {
        self.values("--crate-name").next().unwrap_or("")
    }

    /// What the names of its outputs hold, and those of another configuration do not.
    pub fn stem(&self) -> String {
        let suffix = self.flags.iter().find_map(|flag| flag.strip_prefix("extra-filename=")).unwrap_or("");
        format!("{}{suffix}", self.name())
    }

    pub fn output_folder(&self) -> &Path {
        Path::new(self.values("--out-dir").next().unwrap_or(""))
    }

    /// A later run with the same key replaces its outputs.
    pub fn key(&self) -> String {
        format!("{} {}", self.output_folder().join(self.stem()).display(), self.root.display())
    }

    /// Whether `file` is one of its outputs, or Cargo's link to one.
    pub fn made(&self, file: &Path) -> bool {
        let extension = file.extension().map(|it| format!(".{}", it.to_string_lossy())).unwrap_or_default();
        let name = self.stem() + &extension;
        [format!("lib{name}"), name].iter().any(|name| is_same(&self.output_folder().join(name), file))
    }

    /// Cargo links the outputs of what it was asked to build into the profile's folder.
    pub(super) fn is_linked_as(&self, file: &Path) -> bool {
        file.parent() != Some(self.output_folder())
    }

    pub fn dependencies(&self) -> impl Iterator<Item = &Path> {
        self.values("--extern").filter_map(|value| Some(Path::new(value.split_once('=')?.1)))
    }

    /// A build script or a procedural macro, which is no part of what is shipped.
    pub(super) fn runs_in_the_build(&self) -> bool {
        self.stem().starts_with("build_script_") || self.values("--crate-type").any(|kind| kind == "proc-macro")
    }

    pub(super) fn is_of_a_chosen_package(&self) -> bool {
        self.variable("CARGO_PRIMARY_PACKAGE").is_some()
    }

    pub(super) fn is_optimised(&self) -> bool {
        self.values("-C").any(|setting| setting.starts_with("opt-level="))
    }

    /// A benchmark's command names no type.
    pub fn is_a_program(&self) -> bool {
        self.values("--crate-type").next().is_none() || self.values("--crate-type").any(|kind| kind == "bin")
    }

    /// Whether rustc links it with all that it depends on.
    pub fn is_linked(&self) -> bool {
        self.is_a_program() || self.values("--crate-type").any(|kind| ["cdylib", "staticlib"].contains(&kind))
    }

    /// The last value of a codegen option, in either spelling. It is empty for one that is given alone.
    pub fn setting(&self, name: &str) -> Option<&str> {
        let mut value = None;
        for (at, flag) in self.flags.iter().enumerate() {
            let setting =
                if at > 0 && self.flags[at - 1] == "-C" { Some(flag.as_str()) } else { flag.strip_prefix("-C") };
            let parts = setting.map(|setting| setting.split_once('=').unwrap_or((setting, "")));
            value = parts.filter(|(given, _)| *given == name).map(|(_, value)| value).or(value);
        }
        value
    }

    pub fn optimises_at_link(&self) -> bool {
        self.is_linked() && self.setting("lto").is_some_and(|kind| !["off", "no", "n", "false"].contains(&kind))
    }

    /// Whether its own code is left to another crate's link.
    pub fn is_bitcode(&self) -> bool {
        self.setting("linker-plugin-lto").is_some()
    }

    pub fn is_one_codegen_unit(&self) -> bool {
        self.setting("codegen-units") == Some("1")
    }

    /// Those among `all` that it depends on, each after its own dependencies, and then itself.
    pub fn with_dependencies(&self, all: &[Self]) -> Vec<Self> {
        fn visit(krate: &Crate, all: &[Crate], ordered: &mut Vec<Crate>) {
            if ordered.iter().all(|known| known.key() != krate.key()) {
                for dependency in krate.dependencies().filter_map(|file| all.iter().find(|other| other.is_named(file)))
                {
                    visit(dependency, all, ordered);
                }
                ordered.push(krate.clone());
            }
        }
        let mut ordered = Vec::new();
        visit(self, all, &mut ordered);
        ordered
    }

    /// Whether `file` is the name of its library or of its metadata.
    pub fn is_named(&self, file: &Path) -> bool {
        !self.is_a_program() && file.with_extension("") == self.output_folder().join(format!("lib{}", self.stem()))
    }

    pub(super) fn package_folder(&self) -> Option<&Path> {
        self.variable("CARGO_MANIFEST_DIR").map(Path::new)
    }

    /// Those that rustc read for it. A crate that does not compile may have no such list.
    pub fn files(&self) -> Option<Vec<PathBuf>> {
        let list = fs::read_to_string(self.output_folder().join(format!("{}.d", self.stem()))).ok()?;
        let names = list.lines().filter_map(|line| line.strip_suffix(':'));
        // Cargo may have been given a mirror of the tree.
        Some(names.map(|name| tidy(&self.folder.join(name.replace("\\ ", " ")))).collect())
    }

    pub fn holds(&self, file: &Path) -> bool {
        match (self.files(), self.root.parent().zip(file.canonicalize().ok())) {
            (Some(files), _) => files.iter().any(|known| is_same(known, file)),
            (None, places) => places.is_some_and(|(folder, file)| file.starts_with(folder)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_read_past_its_variables_and_wrappers() {
        let log = "   Compiling a\n     Running `A='one `x`\ntwo' B= sccache /w/wrap rustc --crate-name a src/lib.rs -C x`\n\
                   [a 0.1.0] text\n     Running `C=1 /t/build-script-build`\n";
        let [krate] = &Crate::all_in(log, Path::new("/w"))[..] else { panic!("one of the two is rustc") };
        assert_eq!(krate.environment, [("A".into(), "one `x`\ntwo".into()), ("B".into(), String::new())]);
        assert_eq!(krate.wrappers, [Path::new("/w/wrap")]);
        assert_eq!(krate.root, Path::new("/w/src/lib.rs"));
        assert_eq!(krate.flags, ["--crate-name", "a", "-C", "x"]);
    }
}
