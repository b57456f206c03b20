//! The shape of the source.

use std::path::{Path, PathBuf};

use crate::support::project;

/// Each file's code, less its tests.
fn sources(folder: &Path) -> Vec<(PathBuf, String)> {
    let read = |path: PathBuf| match path.extension() {
        None => sources(&path),
        Some(extension) if extension == "rs" && !path.ends_with("tests.rs") => {
            let code = std::fs::read_to_string(&path).unwrap();
            vec![(path, code.split("#[cfg(test)]\nmod tests {").next().unwrap().into())]
        }
        _ => Vec::new(),
    };
    std::fs::read_dir(folder).unwrap().flat_map(|entry| read(entry.unwrap().path())).collect()
}

fn assert_lacks(layer: &str, words: &[String]) {
    let files = sources(&project("src").join(layer));
    assert!(!files.is_empty());
    for (path, code) in files {
        assert_eq!(words.iter().find(|word| code.contains(*word)), None, "{}", path.display());
    }
}

#[test]
fn a_layer_uses_only_those_before_it_and_the_engine_is_pure() {
    let library = std::fs::read_to_string(project("src/lib.rs")).unwrap();
    let layers: Vec<_> = library
        .lines()
        .filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';'))
        .filter(|layer| *layer != "fuzz")
        .collect();
    let pure = layers.iter().position(|layer| *layer == "ui").unwrap();
    for (at, layer) in layers.iter().enumerate() {
        let mut banned: Vec<_> = layers[at + 1..].iter().map(|later| format!("crate::{later}")).collect();
        let outside = ["std::fs", "std::process", "std::env", "std::time", "ratatui", "crossterm"];
        banned.extend(
            outside.iter().take(if at < pure { 6 } else { 3 * usize::from(at == pure) }).map(|name| name.to_string()),
        );
        assert_lacks(layer, &banned);
    }
}

#[test]
fn the_screen_names_no_pass() {
    assert_lacks("ui", &["crate::passes", "execz", "two-entry", "tail-dup", "merge-branches"].map(String::from));
}
