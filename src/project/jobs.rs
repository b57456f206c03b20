//! The compiles and links that clang logs when `CC_PRINT_OPTIONS` is set.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

const HEADING: &str = "[Logging clang options]";

/// A compile with any of these writes no code.
const NO_CODE: [&str; 4] = ["-E", "-Eonly", "-fsyntax-only", "-emit-pch"];

/// One run of the compiler proper.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LoggedCompile {
    pub folder: PathBuf,
    /// The command that the build gave, which `-grecord-command-line` makes clang pass on.
    pub words: Vec<String>,
    pub source: PathBuf,
    /// It is gone where one command both compiles and links.
    pub object: PathBuf,
    pub is_bitcode: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LoggedLink {
    pub folder: PathBuf,
    /// The linker first, and without the output.
    pub words: Vec<String>,
    pub output: PathBuf,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Jobs {
    pub compiles: Vec<LoggedCompile>,
    pub links: Vec<LoggedLink>,
}

fn value_of<'w>(words: &'w [String], flag: &str) -> Option<&'w String> {
    words.get(words.iter().rposition(|word| word == flag)? + 1)
}

/// One spelling for a file that may be gone.
pub fn tidy(path: &Path) -> PathBuf {
    let in_its_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    in_its_folder().unwrap_or(path.into())
}

impl Jobs {
    /// Adds those of a log that was written in `folder`. Each replaces an earlier one with the same output.
    pub fn read(&mut self, log: &str, folder: &Path) {
        for words in commands_in(log).iter().filter_map(|command| shlex::split(command)) {
            let Some(output) = value_of(&words, "-o").map(|output| tidy(&folder.join(output))) else { continue };
            if words.get(1).is_some_and(|word| word == "-cc1") {
                self.compiles.retain(|earlier| earlier.object != output);
                self.compiles.extend(compile_of(&words, folder, output));
            } else if is_a_linker(&words[0]) && !words.iter().any(|word| word == "-r") {
                let at = words.iter().rposition(|word| word == "-o").unwrap_or(0);
                self.links.retain(|earlier| earlier.output != output);
                self.links.push(LoggedLink {
                    folder: folder.into(),
                    words: [&words[..at], &words[at + 2..]].concat(),
                    output,
                });
            }
        }
    }
}

fn is_a_linker(program: &str) -> bool {
    let name = program.rsplit('/').next().unwrap_or(program);
    name.split(['-', '.']).any(|part| ["ld", "lld", "mold"].contains(&part))
}

fn compile_of(words: &[String], folder: &Path, object: PathBuf) -> Option<LoggedCompile> {
    if words.iter().any(|word| NO_CODE.contains(&word.as_str())) {
        return None;
    }
    // The compiler proper ends with `-x LANGUAGE FILE`.
    let source = words.get(words.iter().rposition(|word| word == "-x")? + 2)?;
    Some(LoggedCompile {
        folder: folder.into(),
        words: unescaped(value_of(words, "-dwarf-debug-flags")?),
        source: tidy(&folder.join(source)),
        object,
        is_bitcode: words.iter().any(|word| word == "-flto" || word.starts_with("-flto=")),
    })
}

/// Spaces part the words, and a backslash keeps the next character.
fn unescaped(command: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word = String::new();
    let mut characters = command.chars();
    while let Some(character) = characters.next() {
        match character {
            ' ' => words.push(std::mem::take(&mut word)),
            '\\' => word.extend(characters.next()),
            _ => word.push(character),
        }
    }
    words.push(word);
    words
}

/// A long record is written in pieces, so another compiler's may stand inside it.
fn commands_in(log: &str) -> Vec<String> {
    let mut commands = Vec::new();
    let mut unfinished = Vec::<String>::new();
    for (at, piece) in log.split(HEADING).enumerate() {
        if at > 0 {
            unfinished.push(String::new());
        }
        let piece = piece.trim_start_matches('\n').trim_start_matches(" (in-process)\n");
        for part in piece.split_inclusive('\n') {
            let Some(command) = unfinished.last_mut() else { break };
            *command += part;
            if part.ends_with("\"\n") {
                commands.extend(unfinished.pop());
            }
        }
    }
    commands
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_inside_another_is_read_and_so_is_that_one() {
        let link = format!("{HEADING}\n \"/bin/ld.lld\" \"-o\" \"out\" \"a.o\"\n");
        let start = format!("{HEADING}\n (in-process)\n \"clang\" \"-cc1\" \"-dwarf-debug-flags\" \"clang -DA=b\\\\ c");
        let log = format!("{start}{link} a.c\" \"-flto=thin\" \"-o\" \"a.o\" \"-x\" \"c\" \"a.c\"\n");
        let mut jobs = Jobs::default();
        jobs.read(&log, Path::new("/no/folder"));
        let ([compile], [link]) = (&jobs.compiles[..], &jobs.links[..]) else { panic!("one of each") };
        assert_eq!(compile.words, ["clang", "-DA=b c", "a.c"]);
        assert!(compile.is_bitcode && compile.object == Path::new("/no/folder/a.o"));
        assert_eq!(link.words, ["/bin/ld.lld", "a.o"]);
    }
}
