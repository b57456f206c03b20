//! Which room of the source may import which.

use std::collections::{BTreeMap, BTreeSet};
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
    /// Those that it only hands on, by `pub use`.
    exported: BTreeSet<String>,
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
        let earlier = std::mem::take(&mut self.found);
        self.add_tree(&[], &item.tree);
        let own = std::mem::replace(&mut self.found, earlier);
        let is_private = matches!(item.vis, syn::Visibility::Inherited);
        if is_private { self.found.extend(own) } else { self.exported.extend(own) }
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

fn read_paths(file: &Path) -> Paths {
    let inside = file.strip_prefix(project("src")).unwrap().with_extension("");
    let parts = inside.iter().map(|part| part.to_str().unwrap()).filter(|&part| part != "mod");
    let module = ["crate"].into_iter().chain(parts).map(String::from).collect();
    let mut paths = Paths { module, found: [].into(), exported: [].into() };
    paths.visit_file(&syn::parse_file(&std::fs::read_to_string(file).unwrap()).unwrap());
    paths
}

fn paths_in(file: &Path) -> BTreeSet<String> {
    let Paths { found, exported, .. } = read_paths(file);
    &found | &exported
}

/// The file that defines what `path` names, as its module. None for a path outside the room.
fn home_of<'r>(path: &str, from: &str, room: &'r BTreeMap<String, Paths>) -> Option<&'r str> {
    let path = if path.starts_with("crate::") { path.into() } else { format!("{from}{path}") };
    let (module, paths) = room.iter().filter(|(module, _)| path.starts_with(*module)).max_by_key(|(it, _)| it.len())?;
    let name = format!("::{}::", path[module.len()..].split("::").next()?);
    match paths.exported.iter().find(|exported| exported.ends_with(&name)) {
        Some(exported) => home_of(exported, module, room),
        None => Some(module),
    }
}

#[test]
fn the_files_of_a_room_do_not_import_each_other_in_a_circle() {
    let mut circles = Vec::new();
    let mut import_count = 0;
    for room in ROOMS {
        let by_module = |file: PathBuf| {
            let paths = read_paths(&file);
            (paths.module.join("::") + "::", paths)
        };
        let room: BTreeMap<_, _> = files(room).into_iter().map(by_module).collect();
        let mut imports = petgraph::graphmap::DiGraphMap::<&str, ()>::new();
        for (module, paths) in &room {
            for home in paths.found.iter().filter_map(|path| home_of(path, module, &room)) {
                imports.add_edge(module, home, ());
            }
        }
        import_count += imports.edge_count();
        // The files of one pass are one piece of work.
        let pass_of = |module: &&str| Some(module.strip_prefix("crate::passes::")?.split("::").next()?.to_string());
        for circle in petgraph::algo::tarjan_scc(&imports).into_iter().filter(|circle| circle.len() > 1) {
            let passes: BTreeSet<_> = circle.iter().map(pass_of).collect();
            if passes.len() > 1 || passes.contains(&None) {
                circles.push(circle.join(" ").replace("crate::", ""));
            }
        }
    }
    assert!(import_count > 500);
    assert!(circles.is_empty(), "{}", circles.join("\n"));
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
            assert!(
                ![".spawn()", ".status()", "command.output()", ").output()"].iter().any(|it| code.contains(it)),
                "{}",
                file.display()
            );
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
