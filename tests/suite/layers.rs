//! Which room of the source may import which.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};

use crate::support::project;

/// Each may use those before it, as `docs/architecture.md` lists them.
const ROOMS: [&str; 16] = [
    "text",
    "model",
    "target",
    "syntax",
    "passes",
    "stages",
    "compile",
    "engine",
    "render",
    "session",
    "ui",
    "toolchain",
    "project",
    "driver",
    "analysis",
    "cli",
];

/// The paths that one file names, outside its tests, each from its root.
struct Paths {
    module: Vec<String>,
    found: BTreeSet<String>,
}

impl Paths {
    fn add(&mut self, written: &[String]) {
        let ups = written.iter().take_while(|part| *part == "super").count();
        let start = if ups > 0 { &self.module[..self.module.len() - ups] } else { &[] };
        self.found.insert([start, &written[ups..]].concat().join("::") + "::");
    }

    fn add_tree(&mut self, before: &[String], tree: &syn::UseTree) {
        let with = |name: &syn::Ident| [before, &[name.to_string()]].concat();
        match tree {
            syn::UseTree::Path(path) => self.add_tree(&with(&path.ident), &path.tree),
            syn::UseTree::Name(name) => self.add(&with(&name.ident)),
            syn::UseTree::Rename(name) => self.add(&with(&name.ident)),
            syn::UseTree::Glob(_) => self.add(before),
            syn::UseTree::Group(group) => group.items.iter().for_each(|tree| self.add_tree(before, tree)),
        }
    }
}

impl Visit<'_> for Paths {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_tree(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.add(&path.segments.iter().map(|segment| segment.ident.to_string()).collect::<Vec<_>>());
        visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        if item.ident != "tests" {
            visit::visit_item_mod(self, item);
        }
    }
}

/// The files of a module, less its tests.
fn files(module: &str) -> Vec<PathBuf> {
    let path = project("src").join(module);
    if !path.is_dir() {
        return vec![path.with_extension("rs")];
    }
    let mut entries: Vec<_> = std::fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()).collect();
    entries.retain(|entry| {
        entry.extension().is_none_or(|extension| extension == "rs") && !entry.to_string_lossy().contains("ui/tests")
    });
    entries.iter().flat_map(|entry| files(entry.to_str().unwrap())).collect()
}

fn paths_in(file: &Path) -> BTreeSet<String> {
    let inside = file.strip_prefix(project("src")).unwrap().with_extension("");
    let parts = inside.iter().map(|part| part.to_str().unwrap()).filter(|&part| part != "mod");
    let mut paths = Paths { module: ["crate"].into_iter().chain(parts).map(String::from).collect(), found: [].into() };
    paths.visit_file(&syn::parse_file(&std::fs::read_to_string(file).unwrap()).unwrap());
    paths.found
}

fn assert_never_uses(module: &str, banned: &[impl AsRef<str>]) {
    let files = files(module);
    assert!(!files.is_empty());
    for file in files {
        let is_banned = |path: &String| banned.iter().any(|start| path.starts_with(&format!("{}::", start.as_ref())));
        assert_eq!(paths_in(&file).into_iter().find(is_banned), None, "{}", file.display());
    }
}

#[test]
fn a_room_uses_only_those_before_it() {
    assert!(paths_in(&project("src/cli/report.rs")).contains("crate::cli::shared::Options::"));
    let folders = std::fs::read_dir(project("src")).unwrap().filter(|entry| entry.as_ref().unwrap().path().is_dir());
    assert_eq!(folders.count(), ROOMS.len());
    for (at, room) in ROOMS.iter().enumerate() {
        assert_never_uses(room, &ROOMS[at + 1..].iter().map(|later| format!("crate::{later}")).collect::<Vec<_>>());
    }
}

#[test]
fn the_engine_is_pure_and_only_the_toolchain_starts_a_process() {
    for room in ROOMS.into_iter().take_while(|&room| room != "ui") {
        assert_never_uses(room, &["std::fs", "std::process", "std::env", "std::time", "ratatui", "crossterm"]);
    }
    assert_never_uses("ui", &["std::fs", "std::process", "std::env"]);
    // The driver fills in a command, but running one takes its pipes or its child.
    for room in ["project", "driver", "analysis", "cli"] {
        assert_never_uses(room, &["std::process::Stdio", "std::process::Child", "std::process::Output"]);
        for file in files(room) {
            let code = std::fs::read_to_string(&file).unwrap();
            assert!(!code.contains(".spawn()") && !code.contains(".status()"), "{}", file.display());
        }
    }
}

#[test]
fn no_subcommand_imports_another_and_nothing_imports_one() {
    let mut modules: Vec<_> =
        std::fs::read_dir(project("src/cli")).unwrap().map(|entry| entry.unwrap().path()).collect();
    modules.retain(|path| !path.ends_with("mod.rs"));
    let name = |path: &PathBuf| path.file_stem().unwrap().to_str().unwrap().to_string();
    for module in &modules {
        let others = modules.iter().filter(|other| *other != module && other.is_file());
        let banned: Vec<_> = others.map(|other| format!("crate::cli::{}", name(other))).collect();
        assert_never_uses(&format!("cli/{}", name(module)), &banned);
    }
    assert_never_uses("cli/shared", &["crate::cli::screen"]);
}

#[test]
fn the_screen_and_the_command_line_name_no_pass() {
    assert_never_uses("ui", &["crate::passes"]);
    for file in ["ui", "cli"].into_iter().flat_map(files) {
        let code = std::fs::read_to_string(&file).unwrap();
        let code = code.split("#[cfg(test)]").next().unwrap();
        let names = ["execz", "two-entry", "speculate-block", "tail-dup", "merge-branches", "common-dest", "cmov-conv"];
        assert_eq!(names.iter().find(|name| code.contains(*name)), None, "{}", file.display());
    }
}
