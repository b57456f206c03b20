//! The file that holds a library's check for secrets: what to compile, in which ways, and what is secret.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::compile::secrets::{Declarations, Named, Public};
use crate::driver::{Compilation, Request};
use crate::engine::parse_release;
use crate::model::Release;
use crate::project::has_manifest;
use crate::syntax::Language;
use crate::text::{Diagnostic, Source, yaml};

const LEVELS: [&str; 6] = ["O0", "O1", "O2", "O3", "Os", "Oz"];

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default, expecting = "settings such as `secrets: [verify:*key]`")]
struct Stored {
    #[serde(rename = "check")]
    _format: yaml::Format,
    files: Vec<PathBuf>,
    build: Option<String>,
    flags: Vec<String>,
    secrets: Vec<String>,
    public: Vec<String>,
    safe: Vec<String>,
    compilers: Vec<String>,
    targets: Vec<String>,
    levels: Vec<String>,
}

pub struct SecretsFile {
    /// From the folder of the file.
    pub paths: Vec<PathBuf>,
    pub builds: Vec<CheckedBuild>,
    build: Option<String>,
    flags: Vec<String>,
    declarations: Declarations,
}

/// One row of the table. What is None stays as the project has it.
pub struct CheckedBuild {
    pub compiler: Option<String>,
    release: Option<Release>,
    /// A triple, and any flags that go with it.
    pub target: Option<String>,
    pub level: Option<String>,
}

/// The release that `clang-N` asks for.
fn release_of(compiler: &str) -> Result<Option<Release>, String> {
    match compiler.strip_prefix("clang-") {
        Some(release) => parse_release(release).map(Some),
        None if ["clang", "rustc"].contains(&compiler) || compiler.starts_with("rustc-") => Ok(None),
        None => Err(format!("`{compiler}` is not checked; write clang, clang-N, rustc or rustc-TOOLCHAIN")),
    }
}

impl CheckedBuild {
    /// A build command may ignore the flags that it is given, or put its own after them.
    pub fn require_to_be_what_ran(&self, compilation: &Compilation) -> Result<(), Diagnostic> {
        let invocation = compilation.invocation();
        if invocation.language == Language::Rust {
            return Ok(());
        }
        let last = |start: &str| invocation.flags.iter().rev().find_map(|flag| flag.strip_prefix(start));
        let triple = self.target.as_deref().and_then(|target| target.split_whitespace().next());
        let level = self.level.as_deref().map(|level| &level[1..]);
        for (start, wanted) in [("--target=", triple), ("-O", level)] {
            if let Some(wanted) = wanted.filter(|&wanted| last(start) != Some(wanted)) {
                let cause = format!("the build does not compile it with {start}{wanted}");
                let hint = "The build must put $CFLAGS or $CXXFLAGS after its own flags. Or list the `files` instead.";
                return Err(Diagnostic::new(compilation.source.name(), cause).hint(hint));
            }
        }
        Ok(())
    }
}

fn each_or_none(values: &[String]) -> Vec<Option<String>> {
    if values.is_empty() { vec![None] } else { values.iter().cloned().map(Some).collect() }
}

impl SecretsFile {
    pub fn read(source: &Source) -> Result<Self, Diagnostic> {
        let stored = yaml::read::<Option<Stored>>(source, Some(("check", 1)))?.unwrap_or_default();
        let error = |key: &'static str| move |cause: String| yaml::error_at_key(source, &[key], cause);
        let quoting = |text: &String| {
            let text = text.clone();
            move |cause: String| format!("`{text}`: {cause}")
        };
        if stored.secrets.is_empty() {
            return Err(source.error(1, "it names no secret").hint("Write a list such as `secrets: [verify:*key]`."));
        }
        if let Some(level) = stored.levels.iter().find(|level| !LEVELS.contains(&level.trim_start_matches('-'))) {
            return Err(error("levels")(format!("`{level}` is no level; write one of {}", LEVELS.join(", "))));
        }
        let secrets = stored.secrets.iter().map(|it| Named::parse(it).map_err(quoting(it))).collect::<Result<_, _>>();
        let public = stored.public.iter().map(|it| Public::parse(it).map_err(quoting(it))).collect::<Result<_, _>>();
        let declarations = Declarations {
            secrets: secrets.map_err(error("secrets"))?,
            public: public.map_err(error("public"))?,
            safe: stored.safe,
        };
        let mut builds = Vec::new();
        for compiler in each_or_none(&stored.compilers) {
            let release = compiler.as_deref().map_or(Ok(None), release_of).map_err(error("compilers"))?;
            for target in each_or_none(&stored.targets) {
                for level in each_or_none(&stored.levels) {
                    let level = level.map(|level| level.trim_start_matches('-').into());
                    builds.push(CheckedBuild { compiler: compiler.clone(), release, target: target.clone(), level });
                }
            }
        }
        let paths = if stored.files.is_empty() { vec![".".into()] } else { stored.files };
        let flags = stored.flags.iter().flat_map(|words| shlex::split(words).unwrap_or(vec![words.clone()])).collect();
        let file = Self { paths, builds, build: stored.build, flags, declarations };
        let is_rust = |build: &CheckedBuild| build.compiler.as_ref().map(|name| name.starts_with("rustc"));
        if file.builds.iter().any(|build| is_rust(build).is_some_and(|is_rust| is_rust != file.is_rust())) {
            return Err(error("compilers")("clang checks C and C++, and rustc checks Rust".into()));
        }
        Ok(file)
    }

    fn is_a_cargo_project(&self) -> bool {
        self.paths.iter().all(|path| has_manifest(path))
    }

    fn is_rust(&self) -> bool {
        self.is_a_cargo_project() || self.paths.iter().all(|path| path.extension().is_some_and(|it| it == "rs"))
    }

    /// A build hears of the row by its environment, as it would in CI.
    pub fn request(&self, build: &CheckedBuild, given: &Request) -> Result<Request, Diagnostic> {
        let mut request = Request { secrets: self.declarations.clone(), release: build.release, ..given.clone() };
        let mut target = build.target.iter().flat_map(|target| target.split_whitespace());
        let triple = target.next().map(|triple| format!("--target={triple}"));
        let mut flags: Vec<_> = self.flags.iter().cloned().chain(target.map(String::from)).collect();
        let toolchain = build.compiler.as_deref().and_then(|name| name.strip_prefix("rustc-"));
        let rust_level = build.level.as_deref().map(|level| &level[1..]);
        if self.is_a_cargo_project() {
            let variables = [
                ("RUSTUP_TOOLCHAIN", toolchain.map(String::from)),
                ("CARGO_PROFILE_RELEASE_OPT_LEVEL", rust_level.map(String::from)),
                ("RUSTFLAGS", Some(flags.join(" ")).filter(|flags| !flags.is_empty())),
            ];
            let command = self.build.as_deref().unwrap_or("cargo build --release");
            request.build.command =
                Some(format!("{}{command} {}", assignments(&variables)?, triple.unwrap_or_default()));
            return Ok(request);
        }
        if toolchain.is_some() {
            return Err(Diagnostic::plain("a toolchain of rustc's can be named only for a Cargo project"));
        }
        flags.extend(triple);
        flags.extend(if self.is_rust() {
            rust_level.map(|it| format!("-Copt-level={it}"))
        } else {
            build.level.as_ref().map(|it| format!("-{it}"))
        });
        let Some(command) = &self.build else {
            if !flags.is_empty() && self.paths.iter().any(|path| Path::is_dir(path)) {
                return Err(Diagnostic::plain("a folder has its own flags")
                    .hint("List its `files`, or give its `build` command."));
            }
            return Ok(Request { flags, ..request });
        };
        let flags = shlex::try_join(flags.iter().map(String::as_str)).ok().filter(|flags| !flags.is_empty());
        let cpp = build.compiler.as_ref().map(|name| name.replace("clang", "clang++"));
        let variables = [("CC", build.compiler.clone()), ("CXX", cpp), ("CFLAGS", flags.clone()), ("CXXFLAGS", flags)];
        let exported = assignments(&variables)?;
        request.build.command =
            Some(if exported.is_empty() { command.clone() } else { format!("export {exported}; {command}") });
        Ok(request)
    }
}

/// Each is followed by a space.
fn assignments(variables: &[(&str, Option<String>)]) -> Result<String, Diagnostic> {
    let mut words = String::new();
    for (name, value) in variables {
        let Some(value) = value else { continue };
        words += &format!(
            "{name}={} ",
            shlex::try_quote(value).map_err(|error| Diagnostic::plain(format!("{name}: {error}")))?
        );
    }
    Ok(words)
}
