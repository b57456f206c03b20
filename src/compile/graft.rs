//! Putting a function that was changed at some stage in the place of its namesake in a whole module.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::modules::quoted;
use crate::syntax::debug_info::{leading_number, node_number};
use crate::syntax::ir::outline::{Item, Kind, Outline, instructions, names_a_type, references, rename_references};
use crate::syntax::ir::{fields, inside, split_metadata, split_type};

/// The optimiser gives local functions this convention, and the module that takes the graft may not have it yet.
const FAST_CALLS: &str = "fastcc ";

/// It stands between the name of a function and the number of a copy of it.
const COPY: &str = ".reshaped.";

/// The result's type and the parameters' types.
fn types<'a>(function: &Item<'a>) -> Vec<&'a str> {
    let [start, parameters, _] = function.signature();
    std::iter::once(start).chain(fields(inside(parameters))).map(|part| split_type(part).1).collect()
}

/// Whether what `donor` assumes of functions and variables holds for their namesakes in `module`.
/// The optimiser changes local ones together with their users, and then a graft from after the change does not fit.
pub fn fits(module: &str, donor: &str) -> bool {
    let module = Outline::new(module);
    let donor = Outline::new(donor);
    let item_fits = |item: &Item<'_>| match (item.kind, module.get(item.name)) {
        (Kind::Function | Kind::Declaration, Some(namesake)) => !is_reshaped(item, namesake),
        (Kind::Global, Some(namesake)) if item.is_local() => is_constant(item) || contents(item) == contents(namesake),
        (Kind::Global, None) => !item.is_local() || is_constant(item),
        _ => true,
    };
    donor.items.iter().all(item_fits)
}

fn is_reshaped(function: &Item<'_>, namesake: &Item<'_>) -> bool {
    let has_lost_its_result =
        function.kind == Kind::Function && function.is_local() && returns_nothing_useful(function);
    has_lost_its_result || namesake.kind == Kind::Function && types(namesake) != types(function)
}

/// The part of `donor` for `symbol`, with a copy of each local function that has another shape in `module`.
pub fn with_copies_of_callees(module: &str, donor: &str, symbol: &str) -> Option<String> {
    let (module, reshaped) = (Outline::new(module), Outline::new(donor));
    let mut names = FxHashMap::default();
    for callee in reshaped.functions().filter(|callee| callee.is_local() && callee.symbol() != symbol) {
        if module.get(callee.name).is_some_and(|namesake| is_reshaped(callee, namesake)) {
            let mut free = (1..).map(|number| quoted(&format!("{}{COPY}{number}", callee.symbol())));
            names.insert(callee.name, free.find(|name| module.get(name).is_none())?);
        }
    }
    slice_with_copies(&rename_references(donor, |name| names.get(name).cloned()), symbol)
}

/// What a graft of `symbol` needs of `module`. None if it lacks the function.
pub fn slice_with_copies(module: &str, symbol: &str) -> Option<String> {
    let module = Outline::new(module);
    let function = module.position(module.function(symbol)?.name)?;
    let is_a_copy = |at: &usize| module.items[*at].kind == Kind::Function && module.items[*at].name.contains(COPY);
    Some(module.slice(&(0..module.items.len()).filter(is_a_copy).chain([function]).collect(), ""))
}

/// Once the callers know a function's result, the optimiser stops it from giving one.
fn returns_nothing_useful(function: &Item<'_>) -> bool {
    let mut returns =
        instructions(function.body()).filter(|code| code.starts_with("ret ")).map(|code| split_metadata(code).0);
    returns.any(|code| code.ends_with(" poison") || code.ends_with(" undef"))
}

fn is_constant(variable: &Item<'_>) -> bool {
    variable.head().contains(" constant ")
}

/// A variable's type and first value.
fn contents<'a>(variable: &Item<'a>) -> Option<&'a str> {
    fields(variable.head().split_once(" global ")?.1).next()
}

/// A module of one function, made so that the optimiser neither deletes the function nor changes its signature.
pub fn exported(module: &str) -> String {
    let linkages = ["internal", "private", "linkonce_odr", "linkonce", "available_externally"];
    linkages
        .iter()
        .fold(module.into(), |text: String, linkage| text.replace(&format!("\ndefine {linkage} "), "\ndefine "))
}

/// `module` with the body that `donor` has for `symbol`. None if either lacks the function.
pub fn graft(module: &str, donor: &str, symbol: &str) -> Option<String> {
    let module = Outline::new(module);
    let donor = with_types_apart(donor, &module);
    let donor = Outline::new(&donor);
    let old = module.function(symbol)?;
    let new = donor.function(symbol)?;
    let first_node = u64::from(module.next_node_number());
    let groups = module.items.iter().filter(|item| item.kind == Kind::Attributes);
    let last_group = groups.filter_map(|group| leading_number(&group.name[1..])).max();
    let first_group = last_group.map_or(0, |last| u64::from(last) + 1);
    let renumber = |text: &str| {
        let renamed = rename_references(text, |reference| match reference.strip_prefix('#') {
            Some(group) => Some(format!("#{}", u64::from(leading_number(group)?) + first_group)),
            None => Some(format!("!{}", u64::from(node_number(reference)?) + first_node)),
        });
        renamed.into_owned()
    };
    let [start, parameters, rest] = old.signature();
    let function = format!(
        "{start}{}{}{} {{\n{}\n}}\n",
        old.name,
        with_names_of(parameters, new.signature()[1]),
        with_subprogram_of(rest, &renumber(new.signature()[2])),
        with_conventions_of(&module, &renumber(new.body()))
    );
    let mut text = String::new();
    let mut brought = String::new();
    for item in &donor.items {
        match item.kind {
            // A type must be defined before it is used.
            Kind::Type if module.get(item.name).is_none() => text += item.text,
            Kind::Attributes | Kind::Metadata => brought += &renumber(item.text),
            Kind::NamedMetadata if item.name == "!llvm.dbg.cu" => brought += &renumber(item.text),
            Kind::Header | Kind::NamedMetadata => {}
            _ if module.get(item.name).is_none() => brought += &renumber(item.text),
            _ => {}
        }
    }
    let (headers, others): (Vec<&Item<'_>>, Vec<_>) = module.items.iter().partition(|item| item.kind == Kind::Header);
    text.insert_str(0, &headers.iter().map(|item| item.text).collect::<String>());
    for item in others {
        text += if item.name == old.name { &function } else { item.text };
    }
    Some(text + &brought)
}

/// A type with no name has a number, and that may be another type's in `module`.
fn with_types_apart<'d>(donor: &'d str, module: &Outline<'_>) -> Cow<'d, str> {
    let outline = Outline::new(donor);
    let is_numbered =
        |item: &&Item<'_>| item.kind == Kind::Type && item.name[1..].bytes().all(|it| it.is_ascii_digit());
    let types: Vec<_> = outline.items.iter().filter(is_numbered).collect();
    if types.iter().all(|it| module.get(it.name).is_some_and(|namesake| namesake.text.trim() == it.text.trim())) {
        return donor.into();
    }
    let graft = module.next_node_number();
    rename_references(donor, |name| {
        if !types.iter().any(|it| it.name == name) || !names_a_type(donor, name) {
            return None;
        }
        Some(format!("%graft.{graft}.{}", &name[1..]))
    })
}

/// The parameters keep their attributes, since those that the optimiser has inferred may not hold yet.
fn with_names_of(parameters: &str, named: &str) -> String {
    let renamed = fields(inside(parameters)).zip(fields(inside(named))).map(|(parameter, named)| {
        match (parameter.rsplit_once(" %"), named.rsplit_once(" %")) {
            (Some((kind, _)), Some((_, name))) => format!("{kind} %{name}"),
            _ => parameter.into(),
        }
    });
    format!("({})", renamed.collect::<Vec<_>>().join(", "))
}

/// The end of a function's first line, without its brace, and with the `!dbg` of `other`.
fn with_subprogram_of(rest: &str, other: &str) -> String {
    let attachment = |text: &str| Some(format!(" !dbg {}", references(text.split_once(" !dbg ")?.1).next()?));
    let rest = rest.trim_end_matches([' ', '{']);
    let without = attachment(rest).map_or(rest.into(), |old| rest.replacen(&old, "", 1));
    without + &attachment(other).unwrap_or_default()
}

/// `body` with each call made in the way that the callee in `module` expects.
fn with_conventions_of(module: &Outline<'_>, body: &str) -> String {
    let is_stale = |instruction: &&str| {
        let callee = references(instruction).find(|name| name.starts_with('@')).and_then(|name| module.get(name));
        callee.is_some_and(|callee| callee.kind == Kind::Function && !callee.signature()[0].contains(FAST_CALLS))
    };
    let calls = instructions(body).filter(|instruction| instruction.contains(FAST_CALLS));
    let stale: FxHashSet<_> = calls.filter(is_stale).filter_map(|call| call.lines().next()).collect();
    let mend = |line: &str| if stale.contains(line.trim()) { line.replacen(FAST_CALLS, "", 1) } else { line.into() };
    body.lines().map(mend).collect::<Vec<_>>().join("\n")
}

/// `module` keeps its locations through every pass, but its assembly says nothing of them.
pub fn with_silent_lines(module: &str) -> String {
    module.replace("emissionKind: LineTablesOnly", "emissionKind: NoDebug")
}
