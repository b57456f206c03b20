//! The modules of a link as one text, in which each function has a name of its own. No compiler is given that text.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::base_name;
use crate::syntax::debug_info::{node_number, string};
use crate::syntax::ir::outline::{Item, Kind, Outline, rename_references};

/// Thin link-time optimisation adds this and a number to a local symbol that another module comes to use.
const PROMOTION: &str = ".llvm.";

/// Of several that have one name, the first definition is kept.
pub fn joined<'m>(modules: impl IntoIterator<Item = &'m str>) -> String {
    let modules: Vec<_> = modules.into_iter().map(Outline::new).collect();
    let defined: FxHashSet<_> = modules.iter().flat_map(own_functions).map(|function| function.name).collect();
    let mut named = FxHashSet::default();
    let mut text = String::new();
    let (mut first_node, mut first_attributes) = (0, 0);
    for (at, module) in modules.iter().enumerate() {
        let renumber = |reference: &str| match reference.strip_prefix('#').map(str::parse::<u32>) {
            Some(number) => Some(format!("#{}", first_attributes + number.ok()?)),
            None => Some(format!("!{}", first_node + node_number(reference)?)),
        };
        let mut is_kept = |item: &Item<'m>| match item.kind {
            Kind::Metadata | Kind::Attributes => true,
            Kind::Header | Kind::NamedMetadata => at == 0,
            Kind::Declaration => !defined.contains(item.name) && named.insert(item.name),
            Kind::Function if is_imported(item) => !defined.contains(item.name) && named.insert(item.name),
            _ => named.insert(item.name),
        };
        for item in module.items.iter().filter(|item| is_kept(item)) {
            text += rename_references(item.text, renumber).trim_end();
            text.push('\n');
        }
        first_node += module.next_node_number();
        first_attributes += last_attributes(module) + 1;
    }
    text
}

/// A slice of a module has gaps in its numbers.
fn last_attributes(module: &Outline<'_>) -> u32 {
    let groups = module.items.iter().filter(|item| item.kind == Kind::Attributes);
    groups.filter_map(|group| group.name[1..].parse::<u32>().ok()).max().unwrap_or(0)
}

/// Its body is there only to be inlined.
fn is_imported(function: &Item<'_>) -> bool {
    function.head().starts_with("define available_externally ")
}

fn own_functions<'o, 'a>(module: &'o Outline<'a>) -> impl Iterator<Item = &'o Item<'a>> {
    module.functions().filter(|function| !is_imported(function))
}

/// The symbols of the functions that a module gives code to.
pub fn defined_in(module: &str) -> Vec<String> {
    own_functions(&Outline::new(module)).map(Item::symbol).collect()
}

/// With those that it has only to inline them.
pub fn with_bodies(module: &str) -> Vec<String> {
    Outline::new(module).functions().map(Item::symbol).collect()
}

/// New names for some functions of one module.
#[derive(Default)]
pub struct Renaming(FxHashMap<String, String>);

impl Renaming {
    /// For the front end's modules, whose local functions may have the name of another module's.
    pub fn of_locals(modules: &[String]) -> Vec<Self> {
        let modules: Vec<_> = modules.iter().map(|module| Outline::new(module)).collect();
        let is_shared = |item: &&Item<'_>| item.name.starts_with('@') && !item.is_local();
        let mut taken = modules.iter().flat_map(|module| &module.items).filter(is_shared).map(Item::symbol).collect();
        let rename = |module: &Outline<'_>| {
            let mut renaming = Self::default();
            for function in module.functions().filter(|it| it.is_local() && it.implied_comdat().is_none()) {
                renaming.add(function, claim(&function.symbol(), module, &mut taken));
            }
            renaming
        };
        modules.iter().map(rename).collect()
    }

    /// For a module of the link. Its functions lose their promotion, and keep clear of the names that are `taken`.
    pub fn of_linked(input: &str, optimised: &str, taken: &mut FxHashSet<String>) -> Self {
        let (input, optimised) = (Outline::new(input), Outline::new(optimised));
        let mut renaming = Self::default();
        let mut here = FxHashSet::default();
        let mut given = FxHashSet::default();
        for function in own_functions(&optimised).filter(|function| function.implied_comdat().is_none()) {
            let symbol = function.symbol();
            let plain = without_promotion(&symbol);
            let name = if plain != symbol && has_symbol(&input, plain) { symbol.as_str() } else { plain };
            let name = claim(name, &input, taken);
            given.insert(name.clone());
            renaming.add(function, name);
            here.insert(symbol);
        }
        for item in input.items.iter().filter(|item| matches!(item.kind, Kind::Function | Kind::Declaration)) {
            let symbol = item.symbol();
            let plain = without_promotion(&symbol);
            let is_free = !has_symbol(&input, plain) && !given.contains(plain);
            if !here.contains(&symbol) && is_free && item.implied_comdat().is_none() {
                given.insert(plain.to_string());
                renaming.add(item, plain.into());
            }
        }
        renaming
    }

    fn add(&mut self, function: &Item<'_>, symbol: String) {
        if symbol != function.symbol() && symbol.bytes().all(|byte| byte.is_ascii_graphic()) {
            self.0.insert(function.name.into(), quoted(&symbol));
        }
    }

    pub fn apply(&self, ir: &str) -> String {
        rename_references(ir, |reference| self.0.get(reference).cloned()).into_owned()
    }
}

/// As LLVM prints a reference to it.
pub(super) fn quoted(symbol: &str) -> String {
    let is_plain = symbol.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte));
    if is_plain { format!("@{symbol}") } else { format!("@\"{symbol}\"") }
}

fn has_symbol(module: &Outline<'_>, symbol: &str) -> bool {
    module.get(&quoted(symbol)).is_some()
}

/// `symbol` itself if it is not taken, and else with the first number that is free.
fn claim(symbol: &str, module: &Outline<'_>, taken: &mut FxHashSet<String>) -> String {
    let numbered = (2..).map(|number| format!("{symbol}.{number}")).filter(|name| !has_symbol(module, name));
    let mut names = std::iter::once(symbol.to_string()).chain(numbered);
    let name = names.find(|name| !taken.contains(name)).expect("the numbers never end");
    taken.insert(name.clone());
    name
}

fn without_promotion(symbol: &str) -> &str {
    symbol.rsplit_once(PROMOTION).map_or(symbol, |(plain, _)| plain)
}

/// For assembly that is only to be read.
pub fn without_promotions(assembly: &str) -> String {
    let mut pieces = assembly.split(PROMOTION);
    let mut text = pieces.next().unwrap_or("").to_string();
    for piece in pieces {
        text += piece.trim_start_matches(|c: char| c.is_ascii_digit());
    }
    text
}

/// The part of an optimised module that comes from the functions which were `written`. None if it has none of them.
pub fn written_part(optimised: &str, written: &FxHashSet<String>) -> Option<String> {
    let module = Outline::new(optimised);
    let is_written = |at: &usize| {
        let item = &module.items[*at];
        // rustc's own `main` has no lines, and so neither has the code of the library's that is inlined there.
        item.kind == Kind::Function && item.head().contains(" !dbg ") && written.contains(base_name(&item.symbol()))
    };
    let kept: FxHashSet<_> = (0..module.items.len()).filter(is_written).collect();
    if kept.is_empty() { None } else { Some(module.slice(&kept, "")) }
}

/// Those functions of a link's `input` that it inlined in `optimised`, and that came with no source of the build's.
pub fn precompiled_part(input: &str, optimised: &str, written: &FxHashSet<String>) -> String {
    let subprograms = optimised.lines().filter(|line| line.contains("!DISubprogram("));
    let inlined: FxHashSet<_> = subprograms.filter_map(|subprogram| string(subprogram, "linkageName")).collect();
    let module = Outline::new(input);
    let is_wanted = |at: &usize| {
        let item = &module.items[*at];
        item.kind == Kind::Function && {
            let symbol = item.symbol();
            inlined.contains(base_name(&symbol)) && !written.contains(base_name(&symbol))
        }
    };
    module.slice(&(0..module.items.len()).filter(is_wanted).collect(), "")
}

/// Each function still says in which order its values are used. The module's own orders would not fit a slice of it.
pub fn without_orders_of_the_module(ir: &str) -> String {
    ir.split_inclusive('\n').filter(|line| !line.starts_with("uselistorder")).collect()
}

pub fn without_orders(ir: &str) -> String {
    ir.split_inclusive('\n').filter(|line| !line.trim_start_matches([' ', ';']).starts_with("uselistorder")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn module(linkage: &str, line: u32) -> String {
        format!(
            "define {linkage}void @f() #0 {{\n  ret void, !dbg !0\n}}\nattributes #0 = {{ \"line\"=\"{line}\" }}\n\
             !0 = !DILocation(line: {line})\n"
        )
    }

    #[test]
    fn local_functions_of_one_name_each_keep_their_own_lines_and_attributes() {
        let modules = [module("internal ", 1), module("", 2), module("internal ", 3)];
        let renamed: Vec<_> = Renaming::of_locals(&modules).iter().zip(&modules).map(|(to, ir)| to.apply(ir)).collect();
        let text = joined(renamed.iter().map(String::as_str));
        let whole = Outline::new(&text);
        for (symbol, line) in [("f.2", 1), ("f", 2), ("f.3", 3)] {
            let alone = whole.slice_of(symbol, "").unwrap();
            assert!(alone.contains(&format!("(line: {line})")), "{alone}");
            assert!(alone.contains(&format!("\"line\"=\"{line}\"")), "{alone}");
        }
    }
}
