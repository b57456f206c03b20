//! Which of a crate's functions have code. Its MIR lists them all, and its IR those that were compiled or inlined.

use std::collections::BTreeSet;

use crate::model::Location;
use crate::syntax::debug_info::{Nodes, number, string};
use crate::syntax::ir::outline::{Kind, Outline};

/// One of the crate's own functions of which the IR has some code.
pub struct Subprogram {
    pub symbol: String,
    /// Its modules, its type or `impl`, and its name, without generic arguments.
    path: Vec<String>,
    line: u32,
    pub is_generic: bool,
}

/// A function as the MIR names it.
pub struct MirFunction {
    /// `shapes::area`, or `<impl at src/lib.rs:3:1: 3:9>::area`
    path: String,
    /// One with a single block neither tests nor calls.
    may_branch: bool,
}

fn without_generics(name: &str) -> &str {
    name.split('<').next().unwrap_or(name)
}

pub fn subprograms(ir: &str) -> Vec<Subprogram> {
    let module = Outline::new(ir);
    let unit = module.items.iter().find_map(|item| item.text.strip_prefix("source_filename = \""));
    let own_crate = unit.and_then(|unit| unit.split(['.', '"']).next());
    let subprogram = |node| {
        let names: Vec<_> = module.scopes(node).filter_map(|scope| string(scope, "name")).collect();
        let path: Vec<String> = names.iter().rev().map(|name| without_generics(name).into()).collect();
        if path.first().map(String::as_str) != own_crate {
            return None;
        }
        let symbol = string(node, "linkageName").or_else(|| string(node, "name"))?;
        Some(Subprogram { symbol, path, line: number(node, "line")?, is_generic: names[0].contains('<') })
    };
    let nodes = module.items.iter().filter(|item| item.kind == Kind::Metadata).map(|item| item.text);
    nodes.filter(|node| node.contains("distinct !DISubprogram(")).filter_map(subprogram).collect()
}

impl MirFunction {
    pub fn name(&self) -> &str {
        self.path.rsplit("::").next().unwrap_or(&self.path)
    }

    /// Where its `impl` starts, if it is in one.
    pub fn place_of_impl(&self) -> Option<Location> {
        Location::parse(self.path.rsplit_once("<impl at ")?.1.rsplit_once(": ")?.0)
    }

    /// Two functions may have one name. The greater this is, the likelier that `subprogram` is this one's code.
    fn likeness(&self, subprogram: &Subprogram) -> (bool, Option<u32>) {
        match self.place_of_impl() {
            Some(place) if place.line <= subprogram.line => (false, Some(place.line)),
            Some(_) => (false, None),
            None => (self.path.contains("::") && subprogram.path.join("::").ends_with(&self.path), Some(0)),
        }
    }
}

/// A closure goes with the function that holds it.
fn mir_functions(mir: &str) -> Vec<MirFunction> {
    let mut functions = Vec::new();
    for item in mir.split("\n}\n") {
        let Some(head) = item.lines().find_map(|line| line.strip_prefix("fn ")) else { continue };
        let path = head.split_once("(_1: ").or_else(|| head.split_once("() -> ")).map_or(head, |(path, _)| path);
        // A `const fn` has a second body, for the compiler to run.
        if !item.contains("// MIR FOR CTFE") && !path.ends_with('}') {
            functions.push(MirFunction { path: path.into(), may_branch: item.contains("\n    bb1") });
        }
    }
    functions
}

/// Each function with code accounts for one of that name in the MIR. These are the rest, if they may branch.
pub fn functions_without_code<'s>(mir: &str, compiled: impl Iterator<Item = &'s Subprogram>) -> Vec<MirFunction> {
    let mut functions = mir_functions(mir);
    let mut counted = BTreeSet::new();
    for subprogram in compiled.filter(|it| counted.insert((&it.path, it.line))) {
        let is_namesake = |at: &usize| subprogram.path.last().is_some_and(|name| name == functions[*at].name());
        let likeliest = (0..functions.len()).filter(is_namesake).max_by_key(|&at| functions[at].likeness(subprogram));
        if let Some(at) = likeliest {
            functions.remove(at);
        }
    }
    functions.retain(|function| function.may_branch);
    functions
}
