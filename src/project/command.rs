//! A build's command for one C, C++ or HIP file, as clang is to be given it.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::{is_same, read};
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, LAUNCHERS, execute, real_program};

/// One response file may name another. A deeper chain is taken for a circle.
const DEEPEST_RESPONSE_FILE: usize = 8;

const GCC_DIFFERS: &str = "The build uses GCC, and this is what clang makes of the same command. GCC may differ.";
const NO_HIPCC: &str = "hipcc is not installed here, so the flags that it would add are missing.";

pub struct BuildCommand {
    /// The build's own compiler, where that is a clang.
    pub clang: Option<PathBuf>,
    /// Without the file itself.
    pub flags: Vec<String>,
    /// Its flags were meant for another compiler, so clang may not know them all.
    pub is_foreign: bool,
    pub notes: Vec<String>,
}

impl BuildCommand {
    /// `words` compile `file`, and are run in `folder`.
    pub fn new(words: &[String], file: &Path, folder: &Path, cancel: &Cancel) -> Result<Self, Diagnostic> {
        let is_before_the_compiler = |word: &&String| {
            let is_assignment = word.split_once('=').is_some_and(|(name, _)| !name.contains('/'));
            is_assignment || ["env"].iter().chain(&LAUNCHERS).any(|launcher| name_of_program(word) == *launcher)
        };
        let mut words = words.iter().skip_while(is_before_the_compiler).cloned();
        let program = words.next().unwrap_or_default();
        let mut flags = with_response_files(&words.collect::<Vec<_>>(), folder)?;
        let name = name_of_program(&program);
        let real = real_program(&program, folder);
        let mut notes = Vec::new();
        if name == "hipcc" {
            if let Some(words) =
                real.as_deref().map(|hipcc| ask_hipcc(hipcc, &flags, folder, cancel)).transpose()?.flatten()
            {
                return Self::new(&words, file, folder, cancel);
            }
            flags.splice(0..0, ["-O3", "-x", "hip"].map(String::from));
            notes.push(NO_HIPCC.into());
        }
        flags.retain(|word| word.starts_with('-') || !is_same(&folder.join(word), file));
        // `cc` and `c++` are links to the real compiler.
        let real_name = real.as_deref().map(|real| name_of_program(&real.to_string_lossy())).unwrap_or_default();
        let is_clang = [&name, &real_name].iter().any(|name| name.contains("clang"));
        let is_foreign = !is_clang && name != "hipcc";
        if is_foreign {
            notes.push(GCC_DIFFERS.into());
            // GCC's warnings are not clang's, and -Werror would make errors of the difference.
            flags.push("-w".into());
        }
        flags.splice(0..0, implied_by_name(&name));
        let clang = real.filter(|_| real_name.starts_with("clang"));
        Ok(Self { clang, flags: without_precompiled_headers(flags), is_foreign, notes })
    }
}

fn name_of_program(word: &str) -> String {
    Path::new(word).file_name().map_or(word.into(), |name| name.to_string_lossy().trim_end_matches(".exe").into())
}

/// `aarch64-linux-gnu-g++-12` is a C++ compiler for that target.
fn implied_by_name(name: &str) -> Vec<String> {
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '-');
    let (prefix, tool) = name.rsplit_once('-').unwrap_or(("", name));
    let mut flags = Vec::new();
    if prefix.contains('-') || prefix == "avr" {
        flags.push(format!("--target={prefix}"));
    }
    if tool.ends_with("++") {
        flags.push("--driver-mode=g++".into());
    }
    flags
}

/// Each `@FILE` is replaced by the words in that file.
pub fn with_response_files(words: &[String], folder: &Path) -> Result<Vec<String>, Diagnostic> {
    let mut words = words.to_vec();
    for _ in 0..DEEPEST_RESPONSE_FILE {
        let mut expanded = Vec::new();
        for word in &words {
            let Some(path) = word.strip_prefix('@').map(|name| folder.join(name)) else {
                expanded.push(word.clone());
                continue;
            };
            // CMake names a map of C++ modules that is written only once the build runs.
            if !path.exists() && word.ends_with(".modmap") {
                continue;
            }
            let source = read(&path)?;
            let inside = shlex::split(&source.text().replace('\r', ""));
            expanded.extend(inside.ok_or_else(|| source.error(1, "a quote in this response file is not closed"))?);
        }
        words = expanded;
    }
    match words.iter().find(|word| word.starts_with('@')) {
        Some(word) => Err(Diagnostic::new(&word[1..], "these response files name each other in a circle")),
        None => Ok(words),
    }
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
    fn a_compilers_name_gives_its_target_and_its_language() {
        for (name, flags) in [
            ("aarch64-linux-gnu-g++-12", "--target=aarch64-linux-gnu --driver-mode=g++"),
            ("arm-none-eabi-gcc", "--target=arm-none-eabi"),
            ("avr-gcc", "--target=avr"),
            ("clang++-19", "--driver-mode=g++"),
            ("gcc-12", ""),
            ("afl-clang", ""),
        ] {
            assert_eq!(implied_by_name(name).join(" "), flags);
        }
    }
}
