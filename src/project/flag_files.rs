//! The files that hold more flags. They are read here, so that every flag is seen.

use std::path::Path;

use super::read;
use crate::text::Diagnostic;

/// One file may name another. A deeper chain is taken for a circle.
const DEEPEST_FILE: usize = 8;

/// Each `@FILE`, and each of clang's configuration files, is replaced by the words in that file.
pub fn with_flag_files(words: &[String], folder: &Path) -> Result<Vec<String>, Diagnostic> {
    expand(words, folder, false, 0)
}

/// In a configuration file, another file is named from that file's own folder.
fn expand(words: &[String], folder: &Path, is_configuration: bool, depth: usize) -> Result<Vec<String>, Diagnostic> {
    let mut configured = Vec::new();
    let mut expanded = Vec::new();
    let mut rest = words.iter();
    while let Some(word) = rest.next() {
        let configuration = match word.as_str() {
            "--config" => rest.next().map(String::as_str),
            _ => word.strip_prefix("--config="),
        };
        match (configuration, word.strip_prefix('@')) {
            (Some(name), _) => match find_configuration(name, words, folder) {
                Some(path) => configured.extend(words_in(&path, folder, true, depth)?),
                None => expanded.push(format!("--config={name}")),
            },
            // CMake names a map of C++ modules that is written only once the build runs.
            (_, Some(name)) if name.ends_with(".modmap") && !folder.join(name).exists() => {}
            (_, Some(name)) => expanded.extend(words_in(&folder.join(name), folder, is_configuration, depth)?),
            (None, None) => expanded.push(word.clone()),
        }
    }
    // The command's own flags outrank those of its configuration.
    Ok([configured, expanded].concat())
}

/// None for one that clang looks for beside itself.
fn find_configuration(name: &str, words: &[String], folder: &Path) -> Option<std::path::PathBuf> {
    if name.contains('/') {
        return Some(folder.join(name));
    }
    let named = |word: &String| {
        let inner = word.strip_prefix("--config-user-dir=").or(word.strip_prefix("--config-system-dir="))?;
        Some(folder.join(inner).join(name))
    };
    words.iter().filter_map(named).find(|path| path.is_file())
}

fn words_in(path: &Path, folder: &Path, is_configuration: bool, depth: usize) -> Result<Vec<String>, Diagnostic> {
    let source = read(path)?;
    if depth == DEEPEST_FILE {
        return Err(Diagnostic::new(source.name(), "these response files name each other in a circle"));
    }
    let words = shlex::split(&source.text().replace('\r', ""));
    let mut words = words.ok_or_else(|| source.error(1, "a quote in this response file is not closed"))?;
    if !is_configuration {
        return expand(&words, folder, false, depth + 1);
    }
    let own_folder = std::path::absolute(path).unwrap_or_else(|_| path.into()).with_file_name("");
    for word in &mut words {
        *word = word.replace("<CFGDIR>", &own_folder.to_string_lossy());
    }
    expand(&words, &own_folder, true, depth + 1)
}
