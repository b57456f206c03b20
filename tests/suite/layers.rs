//! Which room of the source may import which.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use syn::punctuated::Punctuated;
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
    fn read<'a>(module: impl Iterator<Item = &'a str>, code: &str) -> Self {
        let mut paths = Self { module: module.map(String::from).collect(), found: [].into(), exported: [].into() };
        paths.visit_file(&syn::parse_file(code).unwrap());
        paths
    }

    fn add(&mut self, written: &[String]) {
        let written = written.strip_prefix(&["self".to_string()]).unwrap_or(written);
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
        let named = std::mem::replace(&mut self.found, earlier);
        let is_private = matches!(item.vis, syn::Visibility::Inherited);
        if is_private { self.found.extend(named) } else { self.exported.extend(named) }
    }

    /// `pub(super)` and `pub(in ..)` hold a path, but import nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        // A lone name is a variable, an item of this file, or one that a `use` has brought in. It is never a module.
        if path.segments.len() > 1 {
            self.add(&path.segments.iter().map(|segment| segment.ident.to_string()).collect::<Vec<_>>());
        }
        visit::visit_path(self, path);
    }

    /// syn leaves a macro's arguments unread. Most are expressions, as those of `format!` and `vec!` are.
    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        let arguments = call.parse_body_with(Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated);
        for argument in arguments.iter().flatten() {
            self.visit_expr(argument);
        }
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
    Paths::read(["crate"].into_iter().chain(parts), &std::fs::read_to_string(file).unwrap())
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

/// Each pair of a file and another that it imports from, as their modules.
fn imports_among(files: impl IntoIterator<Item = Paths>) -> BTreeSet<(String, String)> {
    let room: BTreeMap<_, _> = files.into_iter().map(|paths| (paths.module.join("::") + "::", paths)).collect();
    let mut imports = BTreeSet::new();
    for (module, paths) in &room {
        let homes = paths.found.iter().filter_map(|path| home_of(path, module, &room));
        imports.extend(homes.filter(|home| home != module).map(|home| (module.clone(), home.into())));
    }
    imports
}

/// Each circle, as the imports that make it.
fn circles_in(imports: &BTreeSet<(String, String)>) -> Vec<String> {
    let graph = petgraph::graphmap::DiGraphMap::<&String, ()>::from_edges(imports.iter().map(|(from, to)| (from, to)));
    let pass_of = |module: &&String| Some(module.strip_prefix("crate::passes::")?.split("::").next()?.to_string());
    let short = |module: &str| module.trim_start_matches("crate::").trim_end_matches("::").to_string();
    let mut circles = Vec::new();
    for circle in petgraph::algo::tarjan_scc(&graph).into_iter().filter(|circle| circle.len() > 1) {
        // The files of one pass are one piece of work.
        let passes: BTreeSet<_> = circle.iter().map(pass_of).collect();
        if passes.len() == 1 && !passes.contains(&None) {
            continue;
        }
        let inside = imports.iter().filter(|(from, to)| circle.contains(&from) && circle.contains(&to));
        circles
            .push(inside.map(|(from, to)| format!("{} -> {}", short(from), short(to))).collect::<Vec<_>>().join(", "));
    }
    circles
}

#[test]
fn the_files_of_a_room_do_not_import_each_other_in_a_circle() {
    let of_room = |room| imports_among(files(room).iter().map(|file| read_paths(file)));
    let imports: BTreeSet<_> = ROOMS.into_iter().flat_map(of_room).collect();
    assert!(imports.len() > 500, "{}", imports.len());
    let circles = circles_in(&imports);
    assert!(circles.is_empty(), "{}", circles.join("\n"));
}

#[test]
fn only_imports_and_paths_make_a_circle() {
    let circles = |parent: &str, child: &str| {
        let files = [("crate::room", parent), ("crate::room::child", child)];
        circles_in(&imports_among(files.map(|(module, code)| Paths::read(module.split("::"), code))))
    };
    let uses_child = "mod child; fn f() { child::g() }";
    let uses_parent = "use super::f;";
    for (parent, child) in [
        (uses_child, uses_parent),
        (uses_child, "fn g() { super::f() }"),
        (uses_child, "fn g(_: Vec<crate::room::Thing>) {}"),
        (uses_child, "fn g() { println!(\"{}\", super::f()) }"),
        ("mod child; use child::g;", uses_parent),
        ("mod child; use self::child::g;", uses_parent),
    ] {
        assert_eq!(circles(parent, child), ["room -> room::child, room::child -> room"], "{parent} {child}");
    }
    for (parent, child) in [
        (uses_child, "pub(super) fn g() {}"),
        (uses_child, "pub(in crate::room) fn g() {}"),
        ("mod child; fn f(child: u8) -> u8 { child }", uses_parent),
        ("mod child; pub use child::g;", uses_parent),
    ] {
        assert_eq!(circles(parent, child), [""; 0], "{parent} {child}");
    }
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
    let entries = std::fs::read_dir(project("src")).unwrap().map(|entry| entry.unwrap().path());
    // The fuzzer is a test, and may use every room.
    assert_eq!(entries.filter(|path| path.is_dir() && !path.ends_with("fuzz")).count(), ROOMS.len());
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
