//! The user's compiler, with their flags, on their file.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;

use super::{Cancel, Finished, Toolchain, ToolchainChoice, execute};
use crate::model::{NEWEST_RELEASE, OLDEST_RELEASE, Release};
use crate::text::Diagnostic;

const DEFAULT_GPU: &str = "gfx90a";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    C,
    OpenCl,
    Hip,
    Rust,
    /// Text or bitcode, for the back end alone.
    Ir,
}

#[derive(Clone, Debug)]
pub struct Compiler {
    pub language: Language,
    pub file: PathBuf,
    pub flags: Vec<String>,
    /// "clang 22.1.8"
    pub name: String,
    pub release: Release,
    /// False for a fork, or a release that we do not model.
    pub is_known: bool,
    /// None for rustc, which has its LLVM inside it.
    pub tools: Option<Toolchain>,
    pub folder: Option<PathBuf>,
}

impl Language {
    pub fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()? {
            "c" | "cc" | "cpp" | "cxx" | "c++" | "C" => Self::C,
            "cl" | "clcpp" => Self::OpenCl,
            "hip" => Self::Hip,
            "rs" => Self::Rust,
            "bc" => Self::Ir,
            _ => return None,
        })
    }

    fn default_flags(self, processor: Option<&str>) -> String {
        let gpu = processor.unwrap_or(DEFAULT_GPU);
        match (self, processor) {
            (Self::Hip, _) => format!("-O2 -x hip --offload-arch={gpu} -nogpulib -nogpuinc"),
            (Self::OpenCl | Self::C, _) if gpu.starts_with("gfx") && (self == Self::OpenCl || processor.is_some()) => {
                format!("-O2 -target amdgcn-amd-amdhsa -mcpu={gpu} -nogpulib")
            }
            (Self::Rust, Some(name)) => format!("-O -Ctarget-cpu={name}"),
            (Self::Rust, None) => "-O".into(),
            (Self::Ir, Some(name)) => format!("-mcpu={name}"),
            (Self::Ir, None) => String::new(),
            (_, Some(name)) => format!("-O2 -march={name}"),
            (_, None) => "-O2".into(),
        }
    }
}

#[derive(Deserialize)]
struct DatabaseEntry {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

/// The flags and working folder that the nearest `compile_commands.json` gives a file.
fn from_database(file: &Path) -> Result<Option<(Vec<String>, PathBuf)>, Diagnostic> {
    let Ok(file) = file.canonicalize() else { return Ok(None) };
    let places = file.ancestors().skip(1).flat_map(|folder| [folder.into(), folder.join("build")]);
    let mut found = places
        .map(|folder: PathBuf| folder.join("compile_commands.json"))
        .filter_map(|path| Some((std::fs::read(&path).ok()?, path)));
    let Some((bytes, path)) = found.next() else { return Ok(None) };
    let source = crate::text::Source::decode(&path.to_string_lossy(), &bytes)?;
    let entries: Vec<DatabaseEntry> =
        serde_json::from_str(source.text()).map_err(|error| source.error(error.line() as u32, error.to_string()))?;
    let is_file =
        |entry: &DatabaseEntry, name: &Path| entry.directory.join(name).canonicalize().is_ok_and(|own| own == file);
    let Some(entry) = entries.iter().find(|entry| is_file(entry, &entry.file)) else { return Ok(None) };
    let words = entry.arguments.clone().or_else(|| shlex::split(entry.command.as_deref()?)).unwrap_or_default();
    let flags = words.into_iter().skip(1).filter(|word| word.starts_with('-') || !is_file(entry, Path::new(word)));
    Ok(Some((flags.collect(), entry.directory.clone())))
}

/// Without those that choose what is written, and where.
fn without_outputs(flags: Vec<String>) -> Vec<String> {
    let mut skips = false;
    let keeps = |flag: &String| {
        let is_value = std::mem::replace(&mut skips, ["-o", "-MF", "-MT", "-MQ"].contains(&flag.as_str()));
        !(is_value
            || skips
            || ["-c", "-S", "-MD", "-MMD", "-MP", "-emit-llvm", "--"].contains(&flag.as_str())
            || flag.contains("save-temps")
            || flag.starts_with("--emit"))
    };
    flags.into_iter().filter(keeps).collect()
}

impl Compiler {
    pub fn find(
        language: Language,
        file: &Path,
        flags: &[String],
        processor: Option<&str>,
        choice: &ToolchainChoice,
        wanted: Option<Release>,
    ) -> Result<Self, Diagnostic> {
        let listed = if flags.is_empty() && !matches!(language, Language::Rust | Language::Ir) {
            from_database(file)?
        } else {
            None
        };
        let (mut flags, folder) = match listed {
            Some((flags, folder)) => (without_outputs(flags), Some(folder)),
            None if flags.is_empty() => {
                (language.default_flags(processor).split_whitespace().map(Into::into).collect(), None)
            }
            None => (without_outputs(flags.into()), None),
        };
        let has = |flags: &[String], part: &str| flags.iter().any(|flag| flag.contains(part));
        if (language == Language::Hip || flags.iter().any(|flag| flag.trim_start_matches("-x") == "hip"))
            && !has(&flags, "-device-only")
        {
            flags.push("--cuda-device-only".into());
        } else if language == Language::Rust && !has(&flags, "crate-type") {
            flags.push("--crate-type=lib".into());
        }
        let is_awkward = folder.is_some() || file.to_string_lossy().starts_with(['-', '@']);
        let file = if is_awkward { std::path::absolute(file).unwrap_or(file.into()) } else { file.into() };
        if language == Language::Rust {
            let (name, major) = rustc_version(choice)?;
            let release = major.clamp(OLDEST_RELEASE, NEWEST_RELEASE);
            return Ok(Self { language, file, flags, name, release, is_known: release == major, tools: None, folder });
        }
        let tool = if language == Language::Ir { "llc" } else { "clang" };
        let tools = choice.require(tool, wanted)?;
        let (name, release, is_known) = (format!("{tool} {}", tools.version), tools.release(), tools.is_known());
        Ok(Self { language, file, flags, name, release, is_known, tools: Some(tools), folder })
    }

    /// The flag that brings `option` to LLVM.
    pub fn llvm_flag(&self, option: &str) -> Vec<String> {
        match self.language {
            Language::Rust => vec![format!("-Cllvm-args={option}")],
            Language::Ir => vec![option.into()],
            _ => vec!["-mllvm".into(), option.into()],
        }
    }

    /// Flags that add line numbers and nothing else, and that keep the names of blocks.
    pub fn line_flags(&self) -> Vec<String> {
        let has_lines =
            self.flags.iter().any(|flag| flag.starts_with("-g") && flag != "-g0" || flag.contains("debuginfo"));
        let flags: &[&str] = match (self.language, has_lines) {
            (Language::Rust, false) => &["-Cdebuginfo=line-tables-only"],
            (Language::Rust | Language::Ir, _) => &[],
            (_, false) => &["-gline-tables-only", "-fno-discard-value-names"],
            _ => &["-fno-discard-value-names"],
        };
        flags.iter().map(|flag| flag.to_string()).collect()
    }

    /// Compiles to assembly or an object on standard output, with `extra` flags.
    pub fn run(&self, is_object: bool, extra: &[String], cancel: &Cancel) -> Result<Finished, Diagnostic> {
        let _held = super::Interruptible::hold();
        let scratch = tempfile::tempdir()
            .map_err(|error| Diagnostic::plain(format!("cannot make a temporary folder: {error}")))?;
        let (mut command, output) = match (&self.tools, self.language) {
            (Some(tools), Language::Ir) => {
                (tools.command("llc")?, if is_object { "-filetype=obj" } else { "-filetype=asm" })
            }
            (Some(tools), _) => (tools.command("clang")?, if is_object { "-c" } else { "-S" }),
            (None, _) => (Command::new("rustc"), if is_object { "--emit=obj" } else { "--emit=asm" }),
        };
        // rustc keeps its own temporary files beside its output.
        let written = scratch.path().join("out");
        let place: OsString = if self.tools.is_none() { written.clone().into() } else { "-".into() };
        command
            .args(&self.flags)
            .args(extra)
            .arg(output)
            .arg(&self.file)
            .arg("-o")
            .arg(place)
            .env("TMPDIR", scratch.path());
        self.folder.iter().for_each(|folder| _ = command.current_dir(folder));
        let mut finished = execute(&mut command, &[], cancel)?.succeeded()?;
        finished.stdout.extend(std::fs::read(written).unwrap_or_default());
        Ok(finished)
    }
}

fn rustc_version(choice: &ToolchainChoice) -> Result<(String, Release), Diagnostic> {
    if *choice == ToolchainChoice::None {
        return Err(Diagnostic::plain("this needs rustc, and --toolchain none forbids starting it"));
    }
    let asked = execute(Command::new("rustc").arg("-vV"), &[], &Cancel::default());
    let banner = asked.map_err(|error| error.hint("Install the package rustc, or rustup."))?.succeeded()?.text();
    let field = |name: &str| banner.lines().find_map(|line| line.strip_prefix(name));
    let major = field("LLVM version: ").and_then(|version| version.split('.').next()?.parse().ok());
    let major = major.ok_or_else(|| Diagnostic::plain("this rustc does not print an LLVM version"))?;
    Ok((format!("rustc {}", field("release: ").unwrap_or("")), major))
}
