//! Which build of a project the user means.

use std::path::Path;

#[derive(Clone, Debug, Default)]
pub struct BuildChoice {
    /// For a shell. None stands for the project's compilation database, or for Cargo.
    pub command: Option<String>,
    pub features: Vec<String>,
    pub profile: Option<String>,
    pub target: Option<Target>,
}

/// One program among those of a build.
#[derive(Clone, Debug)]
pub enum Target {
    Bin(String),
    Example(String),
    Bench(String),
}

/// How `cargo build` is run.
pub struct CargoCommand {
    pub environment: Vec<(String, String)>,
    /// Those that follow `build`.
    pub arguments: Vec<String>,
}

impl BuildChoice {
    /// Whether the user has asked for something that only Cargo has.
    pub fn is_only_for_cargo(&self) -> bool {
        !self.features.is_empty()
            || self.profile.is_some()
            || matches!(self.target, Some(Target::Example(_) | Target::Bench(_)))
    }

    pub fn is_given(&self) -> bool {
        self.command.is_some() || self.target.is_some() || self.is_only_for_cargo()
    }

    /// Whether a program of this name is one that is meant.
    pub(super) fn means(&self, program: &Path) -> bool {
        match &self.target {
            Some(Target::Bin(name)) => program.ends_with(name.trim_start_matches("./")),
            _ => true,
        }
    }

    /// None where the user's command is anything but one `cargo build`.
    pub fn for_cargo(&self) -> Option<CargoCommand> {
        let mut cargo = match &self.command {
            Some(command) => CargoCommand::read(command)?,
            None => CargoCommand { environment: Vec::new(), arguments: Vec::new() },
        };
        let usual = if matches!(self.target, Some(Target::Bench(_))) { "bench" } else { "release" };
        let profile = self.profile.as_deref().or(if self.command.is_none() { Some(usual) } else { None });
        cargo.arguments.extend(
            profile.map(|name| if name == "release" { "--release".into() } else { format!("--profile={name}") }),
        );
        cargo.arguments.extend(self.features.iter().map(|features| format!("--features={features}")));
        cargo.arguments.extend(self.target.as_ref().map(|target| match target {
            Target::Bin(name) => format!("--bin={name}"),
            Target::Example(name) => format!("--example={name}"),
            Target::Bench(name) => format!("--bench={name}"),
        }));
        Some(cargo)
    }
}

/// `NAME=VALUE` before a command.
pub(super) fn assignment(word: &str) -> Option<(String, String)> {
    let (name, value) = word.split_once('=')?;
    if name.contains('/') { None } else { Some((name.into(), value.into())) }
}

impl CargoCommand {
    fn read(command: &str) -> Option<Self> {
        if command.contains(['&', '|', ';', '$', '`', '<', '>', '\n']) {
            return None;
        }
        let words = shlex::split(command)?;
        let environment: Vec<_> = words.iter().map_while(|word| assignment(word)).collect();
        let [cargo, build, arguments @ ..] = &words[environment.len()..] else { return None };
        // Cargo must print its commands.
        let is_about_printing =
            |word: &&String| ["-q", "--quiet", "-v", "-vv", "--verbose", "--locked"].contains(&word.as_str());
        let arguments = arguments.iter().filter(|word| !is_about_printing(word)).cloned().collect();
        if cargo == "cargo" && (build == "build" || build == "b") {
            Some(Self { environment, arguments })
        } else {
            None
        }
    }

    /// Those of its arguments that say in which folder the outputs are.
    pub(super) fn for_cleaning(&self) -> Vec<&str> {
        let mut kept = Vec::new();
        let mut words = self.arguments.iter().map(String::as_str);
        while let Some(word) = words.next() {
            if ["--profile", "--target"].contains(&word) {
                kept.extend([word].into_iter().chain(words.next()));
            } else if ["-r", "--release"].contains(&word)
                || word.starts_with("--profile=")
                || word.starts_with("--target=")
            {
                kept.push(word);
            }
        }
        kept
    }

    pub fn spelt(&self) -> String {
        format!("cargo build {}", self.arguments.join(" ")).trim_end().into()
    }
}
