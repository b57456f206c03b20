//! Finding an installed LLVM.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use rayon::prelude::*;

use super::banner::Banner;
use super::{Cancel, Expected, execute};
use crate::model::{NEWEST_RELEASE, OLDEST_RELEASE, Probe, ProbeOutput, Release};
use crate::syntax::triple::{with_known_architecture, with_known_triple};
use crate::text::Diagnostic;

/// Versioned names are tried up to this far past the newest release that we model.
const RELEASES_AHEAD: Release = 8;

/// Programs that a build puts before its compiler.
pub const LAUNCHERS: [&str; 5] = ["ccache", "sccache", "distcc", "icecc", "buildcache"];

const MOST_TIME_FOR_A_BANNER: Duration = Duration::from_secs(20);

#[derive(Clone, Debug, Default, PartialEq)]
pub enum ToolchainChoice {
    #[default]
    Search,
    /// Start no other program.
    None,
    Folder(PathBuf),
}

/// The tools of one LLVM build.
#[derive(Clone, Debug)]
pub struct Toolchain {
    folder: PathBuf,
    /// The program that a build names, where that stands for the folder's clang.
    clang: Option<PathBuf>,
    /// As it prints it: "22.1.8", "20.0.0git".
    pub version: String,
    pub major: Release,
}

#[derive(Clone)]
pub struct RustcVersion {
    /// "1.95.0"
    pub release: String,
    /// It tells one nightly build from another.
    pub commit: String,
    pub llvm: Release,
}

impl ToolchainChoice {
    /// The toolchain that has `tool`. A search takes one of release `wanted` or nothing; a folder is
    /// taken whatever its release.
    pub fn find(&self, tool: &str, wanted: Option<Release>) -> Result<Option<Toolchain>, Diagnostic> {
        match self {
            Self::None => Ok(None),
            Self::Folder(folder) => match named_in(std::slice::from_ref(folder), tool, wanted).next() {
                Some(program) => Toolchain::of(&program, folder).map(Some),
                None => Err(Diagnostic::new(&folder.to_string_lossy(), format!("this folder has no {tool}"))
                    .hint(install_hint(tool, wanted))),
            },
            Self::Search => Ok(search(tool, wanted)),
        }
    }

    /// As `find`, for work that the user has not asked for: a folder need not have the tool.
    pub fn find_if_there(&self, tool: &str, wanted: Option<Release>) -> Result<Option<Toolchain>, Diagnostic> {
        match self {
            Self::Folder(folder) if named_in(std::slice::from_ref(folder), tool, wanted).next().is_none() => Ok(None),
            _ => self.find(tool, wanted),
        }
    }

    /// The newest that has `tool` and is of one of these releases. A folder is taken whatever its release.
    pub fn newest_among(&self, tool: &str, releases: RangeInclusive<Release>) -> Result<Option<Toolchain>, Diagnostic> {
        let newest = self.find_if_there(tool, None)?;
        if *self != Self::Search || newest.as_ref().is_none_or(|tools| releases.contains(&tools.release())) {
            return Ok(newest);
        }
        Ok(releases.rev().find_map(|release| search(tool, Some(release))))
    }

    pub fn rustc(&self, program: &Path) -> Result<RustcVersion, Diagnostic> {
        if *self == Self::None {
            return Err(Diagnostic::plain("this needs rustc, and --toolchain none forbids starting it"));
        }
        let asked = remembered_answer(program, "-vV");
        let banner = asked.map_err(|error| error.hint("Install the package rustc, or rustup."))?;
        let field = |name: &str| banner.lines().find_map(|line| line.strip_prefix(name));
        let major = field("LLVM version: ").and_then(|version| version.split('.').next()).map(str::parse);
        let Some(Ok(major)) = major else {
            return Err(Diagnostic::plain("this rustc does not print an LLVM version"));
        };
        let [release, commit] = ["release: ", "commit-hash: "].map(|name| field(name).unwrap_or("").to_string());
        Ok(RustcVersion { release, commit, llvm: major })
    }

    /// As `find`, for work that cannot go on without it.
    pub fn require(&self, tool: &str, wanted: Option<Release>) -> Result<Toolchain, Diagnostic> {
        self.find(tool, wanted)?.ok_or_else(|| match (self, wanted) {
            (Self::None, _) => {
                Diagnostic::plain(format!("this needs {tool}, and --toolchain none forbids starting it"))
            }
            (_, Some(release)) => {
                Diagnostic::plain(format!("cannot find {tool} {release}")).hint(install_hint(tool, wanted))
            }
            (_, None) => Diagnostic::plain(format!("cannot find {tool}")).hint(install_hint(tool, wanted)),
        })
    }
}

/// The program that a build's command names. None if it is not on this machine.
pub fn find_program(word: &str, folder: &Path) -> Option<PathBuf> {
    let name = Path::new(word).file_name()?;
    let mut paths = Vec::new();
    if word.contains('/') {
        paths.push(Some(folder.join(word)).filter(|path| path.exists())?);
    }
    paths.extend(folders_on_path().iter().map(|folder| folder.join(name)));
    // A launcher may stand in under the compiler's name, and then runs the next of that name on PATH.
    let is_compiler = |real: PathBuf| real.is_file() && !LAUNCHERS.iter().any(|launcher| real.ends_with(launcher));
    paths.into_iter().find(|path| path.canonicalize().is_ok_and(is_compiler))
}

/// A relative one would find programs in whichever project is open.
fn folders_on_path() -> Vec<PathBuf> {
    std::env::var_os("PATH").iter().flat_map(std::env::split_paths).filter(|folder| folder.is_absolute()).collect()
}

/// The target of a compiler that takes GCC's options. None if it does not say.
pub fn target_of(compiler: &Path) -> Option<String> {
    let answer = remembered_answer(compiler, "-dumpmachine").ok()?;
    let [target] = answer.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    Some(target.into())
}

/// Looks on PATH and in ROCm. With no release `wanted`, it takes the newest, and of equals the plain name.
fn search(tool: &str, wanted: Option<Release>) -> Option<Toolchain> {
    let mut folders = folders_on_path();
    let rocm = std::env::var_os("ROCM_PATH").map_or("/opt/rocm".into(), PathBuf::from);
    folders.extend([rocm.join("llvm/bin"), rocm.join("lib/llvm/bin")]);
    // Behind a link such as llc-22 is the folder that holds its siblings. A program that does not answer is no LLVM.
    let tools_of = |link: PathBuf| {
        let real = find_program(link.to_str()?, Path::new(""))?.canonicalize().ok()?;
        Toolchain::of(&link, real.parent()?).ok()
    };
    let programs: Vec<_> = named_in(&folders, tool, wanted).collect();
    if wanted.is_some() {
        return programs.into_iter().filter_map(tools_of).find(|tools| Some(tools.major) == wanted);
    }
    let (plain, numbered): (Vec<_>, Vec<_>) =
        programs.into_iter().partition(|path| path.file_stem() == Some(tool.as_ref()));
    let plain = plain.into_iter().find_map(tools_of);
    let newest = numbered.into_iter().find_map(tools_of);
    newest.into_iter().chain(plain).max_by_key(|tools| tools.major)
}

/// A program is asked once, though each file of a project looks for it.
fn remembered_answer(program: &Path, question: &'static str) -> Result<String, Diagnostic> {
    static KNOWN: Mutex<BTreeMap<(PathBuf, &str), String>> = Mutex::new(BTreeMap::new());
    let known = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let key = (program.into(), question);
    if let Some(answer) = known().get(&key) {
        return Ok(answer.clone());
    }
    let answer = quick_answer(program, question)?;
    known().insert(key, answer.clone());
    Ok(answer)
}

/// What a program prints for a question that takes it no work.
fn quick_answer(program: &Path, question: &str) -> Result<String, Diagnostic> {
    let patience = Cancel::after(MOST_TIME_FOR_A_BANNER);
    match execute(Command::new(program).arg(question), &[], &patience) {
        Err(error) if error.is_cancelled() => {
            Err(Diagnostic::new(&program.to_string_lossy(), format!("it does not answer {question}")))
        }
        finished => Ok(finished?.succeeded()?.text()),
    }
}

/// Programs called `tool` or `tool-N`: the wanted release, then the plain name, then the newest.
fn named_in<'a>(folders: &'a [PathBuf], tool: &'a str, wanted: Option<Release>) -> impl Iterator<Item = PathBuf> + 'a {
    let versioned = move |release: Release| format!("{tool}-{release}");
    let names = wanted.map(versioned).into_iter().chain([tool.to_string()]);
    let others = (OLDEST_RELEASE..=NEWEST_RELEASE + RELEASES_AHEAD).rev().filter(move |_| wanted.is_none());
    let paths =
        names.chain(others.map(versioned)).flat_map(|name| folders.iter().map(move |folder| folder.join(&name)));
    paths.filter(|path| path.is_file())
}

fn install_hint(tool: &str, release: Option<Release>) -> String {
    let package = match tool {
        "ld.lld" => "lld",
        _ if tool.starts_with("clang") => "clang",
        _ => "llvm",
    };
    let release = release.unwrap_or(NEWEST_RELEASE);
    format!("Install the package {package}-{release} (Debian, Ubuntu), or name the tools' folder with --toolchain DIR.")
}

impl Toolchain {
    fn of(program: &Path, folder: &Path) -> Result<Self, Diagnostic> {
        let Some(Banner { version, major }) = Banner::read(&remembered_answer(program, "--version")?) else {
            return Err(Diagnostic::new(&program.to_string_lossy(), "this program does not print an LLVM version"));
        };
        Ok(Self { folder: std::path::absolute(folder).unwrap_or(folder.into()), clang: None, version, major })
    }

    /// That of a program which a build runs as its compiler. None if it is no clang, and no wrapper of one.
    pub fn of_clang(program: &Path) -> Option<Self> {
        let banner = remembered_answer(program, "--version").ok()?;
        let folder = banner.lines().find_map(|line| line.strip_prefix("InstalledDir: "))?;
        Some(Self { clang: Some(program.into()), ..Self::of(program, Path::new(folder)).ok()? })
    }

    /// Whether its clang is a program in this folder.
    pub fn has_clang_in(&self, folder: &Path) -> bool {
        let own_folder = self.clang.as_deref().and_then(Path::parent);
        own_folder.is_some_and(|found| same_file::is_same_file(found, folder).unwrap_or(false))
    }

    /// The nearest release that we model.
    pub fn release(&self) -> Release {
        self.major.clamp(OLDEST_RELEASE, NEWEST_RELEASE)
    }

    /// False for a fork, a development build, or a release that we do not model.
    pub fn is_known(&self) -> bool {
        self.major == self.release() && self.version.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
    }

    pub fn command(&self, tool: &str) -> Result<Command, Diagnostic> {
        if let (Some(program), "clang") = (&self.clang, tool) {
            return Ok(Command::new(program));
        }
        let program = named_in(std::slice::from_ref(&self.folder), tool, Some(self.major)).next().ok_or_else(|| {
            Diagnostic::plain(format!("cannot find {tool} {} in {}", self.major, self.folder.display()))
                .hint(install_hint(tool, Some(self.major)))
        })?;
        Ok(Command::new(program))
    }

    pub fn ask(&self, probes: &[Probe], cancel: &Cancel) -> Result<Vec<ProbeOutput>, Diagnostic> {
        let ask = |probe: &Probe| {
            let mut command = self.command(probe.tool)?;
            let arguments = probe.arguments.iter().map(|argument| with_known_architecture(argument));
            let mut finished =
                execute(command.args(arguments), with_known_triple(&probe.input).as_bytes(), cancel)?.succeeded()?;
            Ok(ProbeOutput { stderr: std::mem::take(&mut finished.stderr), stdout: finished.text() })
        };
        probes.par_iter().map(ask).collect()
    }

    /// `ask`, where each is to print the code after its pass.
    pub fn ask_for_code(&self, probes: &[Probe], cancel: &Cancel) -> Result<Vec<ProbeOutput>, Diagnostic> {
        let outputs = self.ask(probes, cancel)?;
        for (probe, output) in probes.iter().zip(&outputs) {
            let program = format!("{} {}", probe.tool, self.version);
            Expected::of_step(probe.tool).require(&program, output.stdout.as_bytes())?;
        }
        Ok(outputs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_that_lacks_a_tool_is_an_error_only_where_the_tool_is_asked_for() {
        let folder = tempfile::tempdir().unwrap();
        let choice = ToolchainChoice::Folder(folder.path().into());
        assert!(choice.find("llc", Some(22)).is_err());
        assert!(choice.find_if_there("llc", Some(22)).unwrap().is_none());
    }
}
