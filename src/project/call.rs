//! A command that the user's build gives its compiler: what it reads, and what it writes.

use std::path::{Path, PathBuf};

use super::command::TAKE_A_FILE;
use super::flag_files::with_flag_files;
use super::outputs::takes_a_value;
use crate::syntax::Language;
use crate::text::Diagnostic;

/// With any of these, it writes no code.
const NO_CODE: [&str; 7] = ["-E", "-M", "-MM", "-fsyntax-only", "-###", "--precompile", "--analyze"];

pub struct CompilerCall {
    /// The compiler first.
    pub words: Vec<String>,
    /// With what its response files hold.
    expanded: Vec<String>,
}

impl CompilerCall {
    pub fn new(words: &[String]) -> Result<Self, Diagnostic> {
        Ok(Self { words: words.into(), expanded: with_flag_files(words, Path::new(""))? })
    }

    fn has(&self, flag: &str) -> bool {
        self.expanded.iter().any(|word| word == flag)
    }

    /// The files that it makes code of.
    pub fn sources(&self) -> Vec<PathBuf> {
        if NO_CODE.iter().any(|flag| self.has(flag)) {
            return Vec::new();
        }
        let is_a_source = |pair: &&[String]| {
            let is_a_value = takes_a_value(&pair[0]) || TAKE_A_FILE.contains(&pair[0].as_str());
            !is_a_value && !pair[1].starts_with('-') && Language::of(Path::new(&pair[1])).is_some()
        };
        self.expanded.windows(2).filter(is_a_source).map(|pair| PathBuf::from(&pair[1])).collect()
    }

    pub fn writes_assembly(&self) -> bool {
        self.has("-S")
    }

    /// None where the command goes on to link it.
    pub fn output_of(&self, source: &Path) -> Option<PathBuf> {
        if !self.has("-c") && !self.writes_assembly() {
            return None;
        }
        let apart = self.expanded.windows(2).rfind(|pair| pair[0] == "-o").map(|pair| pair[1].as_str());
        let joined =
            || self.expanded.iter().rev().find_map(|word| word.strip_prefix("-o").filter(|it| it.contains('.')));
        let usual = || {
            Path::new(source.file_name().unwrap_or_default()).with_extension(if self.writes_assembly() {
                "s"
            } else {
                "o"
            })
        };
        Some(apart.or_else(joined).map_or_else(usual, PathBuf::from))
    }

    /// Makes it link this object in place of compiling that source.
    pub fn replace(&mut self, source: &Path, object: &Path) {
        let Some(at) = self.expanded.iter().position(|word| Path::new(word) == source) else { return };
        let language = self.expanded[..at].windows(2).rfind(|pair| pair[0] == "-x").map(|pair| pair[1].clone());
        let mut words = vec![object.to_string_lossy().into_owned(), "-Qunused-arguments".into()];
        if let Some(language) = language {
            words = [vec!["-x".into(), "none".into()], words, vec!["-x".into(), language]].concat();
        }
        self.expanded.splice(at..=at, words);
        self.words.clone_from(&self.expanded);
    }
}
