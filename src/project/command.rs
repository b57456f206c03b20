//! A build's command for one C, C++ or HIP file, as clang is to be given it.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::choice::{BuildChoice, assignment};
use super::database::Entry;
use super::flag_files::with_flag_files;
use super::trust::Untrusted;
use super::{is_same, name_of, shown};
use crate::model::Release;
use crate::syntax::Language;
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, LAUNCHERS, Toolchain, ToolchainChoice, execute, find_program, target_of};

/// How the targets that LLVM knows start.
const ARCHITECTURES: &str = "aarch64 amdgcn arm avr bpf csky hexagon i386 i486 i586 i686 loongarch m68k mips msp430 \
    nvptx powerpc ppc riscv s390x sparc thumb ve wasm x86_64 xtensa";

/// Each takes the next word, which is then no input of the command.
pub(super) const TAKE_A_FILE: [&str; 8] =
    ["-include", "--include", "-imacros", "-Xclang", "-Xpreprocessor", "-Xlinker", "-mllvm", "-main-file-name"];

const LINKED: [&str; 7] = ["o", "a", "so", "dylib", "lib", "s", "S"];

/// What the command line says of how a file is compiled.
pub struct Asked<'a> {
    /// They follow the build's own, if the file is opened as a part of its project.
    pub flags: &'a [String],
    pub processor: Option<&'a str>,
    pub toolchain: &'a ToolchainChoice,
    pub release: Option<Release>,
    pub build: &'a BuildChoice,
}

/// Why the compiler that runs is not the one that the build names.
#[derive(Clone, Debug, PartialEq)]
pub enum Substitution {
    /// It is no clang. Where it is installed, it can still be asked what it accepts.
    OtherCompiler {
        name: String,
        program: Option<PathBuf>,
    },
    NotInstalled {
        name: String,
    },
    /// The build runs its compiler through this program, which may change the flags.
    Wrapped {
        name: String,
    },
}

impl Substitution {
    pub fn name(&self) -> &str {
        let (Self::OtherCompiler { name, .. } | Self::NotInstalled { name } | Self::Wrapped { name }) = self;
        name
    }
}

/// Another compiler of the same build, which a remedy must suit as well.
#[derive(Clone, Debug)]
pub struct OtherCompiler {
    pub substitution: Substitution,
    /// Otherwise it may only read the same headers.
    pub compiles_the_file: bool,
}

/// Those that an entry's database names beside its own, and that are no clang which we can run.
pub fn other_compilers(entry: &Entry, asked: &Asked<'_>, cancel: &Cancel) -> Result<Vec<OtherCompiler>, Diagnostic> {
    let mut others = Vec::new();
    for named in entry.compilers.iter().filter(|named| named.entry.program() != entry.program()) {
        let substitution = match BuildCommand::new(&named.entry, asked, cancel) {
            Ok(command) => command.substitution,
            Err(error) if error.is_cancelled() => return Err(error),
            // It cannot be asked, so nothing is known to suit it.
            Err(_) => {
                let name = named.entry.program().last().map(|word| name_of_program(word)).unwrap_or_default();
                Some(Substitution::OtherCompiler { name, program: None })
            }
        };
        let compiles_the_file = named.files.contains(&entry.file);
        others.extend(substitution.map(|substitution| OtherCompiler { substitution, compiles_the_file }));
    }
    Ok(others)
}

pub struct BuildCommand {
    /// The build's own compiler, where that is a clang.
    pub clang: Option<Toolchain>,
    /// Without the file itself.
    pub flags: Vec<String>,
    pub environment: Vec<(String, String)>,
    pub substitution: Option<Substitution>,
}

/// A command, up to its compiler.
struct Start<'w> {
    environment: Vec<(String, String)>,
    wrapper: Option<&'w str>,
    program: &'w str,
    rest: &'w [String],
}

impl<'w> Start<'w> {
    fn of(words: &'w [String]) -> Self {
        let mut start = Self { environment: Vec::new(), wrapper: None, program: "", rest: words };
        while let [word, rest @ ..] = start.rest {
            start.rest = rest;
            let is_launcher = ["env"].iter().chain(&LAUNCHERS).any(|launcher| name_of_program(word) == *launcher);
            let is_wrapper = rest.first().is_some_and(|next| tool_and_prefix(&name_of_program(next)).is_some());
            if let Some(variable) = assignment(word) {
                start.environment.push(variable);
            } else if is_wrapper && !is_launcher {
                start.wrapper = Some(word);
            } else if !is_launcher {
                start.program = word;
                break;
            }
        }
        start
    }
}

impl BuildCommand {
    pub fn new(entry: &Entry, asked: &Asked<'_>, cancel: &Cancel) -> Result<Self, Diagnostic> {
        Self::of_words(&[&entry.words.clone()?, asked.flags].concat(), entry, asked, cancel)
    }

    fn of_words(words: &[String], entry: &Entry, asked: &Asked<'_>, cancel: &Cancel) -> Result<Self, Diagnostic> {
        let Start { environment, wrapper, program, rest } = Start::of(words);
        let name = name_of_program(program);
        let refusal = |cause: String| Diagnostic::new(&name_of(&shown(&entry.file)), cause);
        if name.starts_with("clang-cl") || name == "cl" || rest.iter().any(|flag| flag == "--driver-mode=cl") {
            return Err(refusal(format!("its command is for {name}, whose options branchwise does not read"))
                .hint("Name the file, and give its flags after `--` as clang spells them."));
        }
        let mut flags = with_flag_files(rest, &entry.folder)?;
        let mut found = find_program(program, &entry.folder);
        let names_toolchain = matches!(asked.toolchain, ToolchainChoice::Folder(_));
        if !entry.is_trusted && !names_toolchain {
            found = checked_program(entry, program, found, asked.release.is_some())?;
            require_safe(entry, &environment, &flags, name == "hipcc")?;
        }
        if name == "hipcc" {
            if let Some(hipcc) = &found
                && let Some(words) = ask_hipcc(hipcc, &flags, &entry.folder, cancel)?
            {
                return Self::of_words(&words, entry, asked, cancel);
            }
            flags.splice(0..0, ["-O3", "-x", "hip"].map(String::from));
            found = None;
        }
        flags = without_precompiled_headers(without_inputs(&flags, entry));
        let clang = found.as_deref().and_then(Toolchain::of_clang);
        let mut target = target_in_name(&name);
        let substitution = if clang.is_some() {
            wrapper.map(|wrapper| Substitution::Wrapped { name: wrapper.into() })
        } else if found.is_none() && (name.contains("clang") || name == "hipcc") {
            Some(Substitution::NotInstalled { name: name.clone() })
        } else {
            target = found.as_deref().and_then(target_of).or(target);
            // Another compiler's warnings are not clang's, and -Werror would make errors of the difference.
            flags.push("-w".into());
            Some(Substitution::OtherCompiler { name: name.clone(), program: found.clone() })
        };
        let has_target = target.is_some() || flags.iter().any(|flag| flag == "-target" || flag.starts_with("--target"));
        let is_for_this_machine =
            name == "hipcc" || tool_and_prefix(&name).is_some_and(|(_, prefix)| prefix.is_empty());
        if clang.is_none() && !has_target && !is_for_this_machine && !names_toolchain {
            let state = if found.is_some() { "does not say" } else { "is not installed, and its name does not tell" };
            return Err(refusal(format!("its compiler, {name}, {state} which target it compiles for"))
                .hint("Name the file, and give its flags after `--`, with --target=TRIPLE among them."));
        }
        let language = if name.contains("++") { Some("--driver-mode=g++".into()) } else { None };
        flags.splice(0..0, target.map(|target| format!("--target={target}")).into_iter().chain(language));
        Ok(Self { clang, flags, environment, substitution })
    }
}

fn not_trusted(entry: &Entry, what: &str) -> Diagnostic {
    let cause =
        format!("its command in compile_commands.json {what}, and opening a file runs nothing of its project's");
    let folder = name_of(&shown(&entry.database_folder));
    let folder = if folder.is_empty() { "." } else { &folder };
    Diagnostic::new(&name_of(&shown(&entry.file)), cause).hint(format!(
        "If you trust the project, open the folder `{folder}`, or name the compiler's folder with --toolchain DIR."
    ))
}

/// A compiler inside the project is refused, unless the user has chosen a release to stand in for it.
fn checked_program(
    entry: &Entry,
    word: &str,
    found: Option<PathBuf>,
    has_other_compiler: bool,
) -> Result<Option<PathBuf>, Diagnostic> {
    let untrusted = Untrusted { project: &entry.project, folder: &entry.folder };
    match found {
        Some(path) if untrusted.holds_program(word, &path) && has_other_compiler => Ok(None),
        Some(path) if untrusted.holds_program(word, &path) => Err(not_trusted(entry, &format!("runs {word}"))),
        found => Ok(found),
    }
}

/// hipcc hands its flags to a shell.
fn require_safe(
    entry: &Entry,
    environment: &[(String, String)],
    flags: &[String],
    uses_a_shell: bool,
) -> Result<(), Diagnostic> {
    let untrusted = Untrusted { project: &entry.project, folder: &entry.folder };
    if let Some(variable) = untrusted.first_unsafe_variable(environment) {
        return Err(not_trusted(entry, &format!("sets {variable}")));
    }
    let flags = without_inputs(&super::outputs::without_outputs(flags), entry);
    let for_a_shell = flags.iter().find(|flag| uses_a_shell && flag.contains(['$', '`', ';', '|', '&', '\n']));
    match untrusted.first_unsafe_flag(&flags).or(for_a_shell.map(String::as_str)) {
        Some(flag) => Err(not_trusted(entry, &format!("may load or run a program by `{flag}`"))),
        None => Ok(()),
    }
}

/// A command may compile several files, and link them with others.
fn without_inputs(flags: &[String], entry: &Entry) -> Vec<String> {
    let mut kept = Vec::new();
    let mut is_a_value = false;
    for flag in flags {
        let path = Path::new(flag);
        let is_linked = path.extension().is_some_and(|extension| LINKED.iter().any(|linked| extension == *linked));
        let is_file = is_linked || Language::of(path).is_some() || is_same(&entry.folder.join(path), &entry.file);
        let is_for_the_linker = flag.starts_with("-Wl,");
        if is_a_value || !is_for_the_linker && (flag.starts_with('-') || !is_file) {
            kept.push(flag.clone());
        }
        is_a_value = !is_a_value && (TAKE_A_FILE.contains(&flag.as_str()) || super::outputs::takes_a_value(flag));
    }
    kept
}

fn name_of_program(word: &str) -> String {
    Path::new(word).file_name().map_or(word.into(), |name| name.to_string_lossy().trim_end_matches(".exe").into())
}

/// `aarch64-linux-gnu-g++-12` is `g++`, after `aarch64-linux-gnu`. None for a name that is no usual compiler's.
fn tool_and_prefix(name: &str) -> Option<(&str, &str)> {
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '-');
    let (prefix, tool) = name.rsplit_once('-').unwrap_or(("", name));
    let is_usual = ["cc", "c++", "gcc", "g++", "clang", "clang++"].contains(&tool) && !prefix.starts_with('-');
    if is_usual && !name.contains('=') { Some((tool, prefix)) } else { None }
}

fn target_in_name(name: &str) -> Option<String> {
    if ["emcc", "em++"].contains(&name) {
        return Some("wasm32-unknown-emscripten".into());
    }
    let (_, prefix) = tool_and_prefix(name)?;
    let is_known = ARCHITECTURES.split_whitespace().any(|architecture| prefix.starts_with(architecture));
    if is_known { Some(prefix.into()) } else { None }
}

/// The clang command that hipcc would run. None if it does not say.
fn ask_hipcc(
    hipcc: &Path,
    flags: &[String],
    folder: &Path,
    cancel: &Cancel,
) -> Result<Option<Vec<String>>, Diagnostic> {
    let mut command = Command::new(hipcc);
    command
        .args(super::outputs::without_outputs(flags))
        .args(["-c", "-###"])
        .env("HIPCC_VERBOSE", "1")
        .current_dir(folder);
    let printed = execute(&mut command, &[], cancel)?.text();
    let words = printed.lines().find_map(|line| shlex::split(line.strip_prefix("hipcc-cmd:")?));
    let is_clang = |words: &Vec<String>| words.first().is_some_and(|program| program.contains("clang"));
    Ok(words.filter(is_clang).map(|words| words.into_iter().filter(|word| word != "-###").collect()))
}

/// A precompiled header may not be built yet, and suits only the compiler that built it. Its source is read instead.
fn without_precompiled_headers(flags: Vec<String>) -> Vec<String> {
    let has_its_source = flags.iter().any(|flag| flag == "-include");
    let mut kept = Vec::<String>::new();
    let mut flags = flags.into_iter();
    while let Some(flag) = flags.next() {
        let is_relayed = kept.last().is_some_and(|last| last == "-Xclang");
        match flag.as_str() {
            "-include-pch" if has_its_source => {
                kept.truncate(kept.len() - usize::from(is_relayed));
                flags.nth(usize::from(is_relayed));
            }
            // The driver would look for a precompiled one beside it.
            "-include" if !is_relayed => kept.extend(["-Xclang", "-include", "-Xclang"].map(String::from)),
            _ => kept.push(flag),
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_compilers_name_gives_its_target() {
        for (name, target) in [
            ("aarch64-linux-gnu-g++-12", Some("aarch64-linux-gnu")),
            ("arm-none-eabi-gcc", Some("arm-none-eabi")),
            ("msp430-gcc", Some("msp430")),
            ("emcc", Some("wasm32-unknown-emscripten")),
            ("clang++-19", None),
            ("musl-gcc", None),
            ("afl-clang-fast", None),
        ] {
            assert_eq!(target_in_name(name).as_deref(), target);
        }
    }
}
