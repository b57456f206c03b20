//! The user's declarations, tied to the functions, parameters and instructions that they name.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::code::{Code, Operation, Value, has_pointer_type, parameters_of};
use super::declaration::{Declarations, Named, Public};
use super::graph::Facts;
use super::interval::Interval;
use super::memory::{Cell, Object, Root};
use super::module::{IrModule, Unit};
use super::names::{Parameter, Spellings, Written, named_parameters};
use crate::compile::tag::{shown_location, shown_paths};
use crate::model::{Location, base_name};
use crate::syntax::debug_info::{Nodes, attached_location, string};
use crate::syntax::ir::outline::{Item, Outline};
use crate::text::{Diagnostic, nearest_word};

#[derive(Default)]
pub struct Declared {
    pub secrets: Vec<DeclaredParameter>,
    public_parameters: Vec<DeclaredParameter>,
    public_results: Vec<(String, Vec<Written>)>,
    public_lines: Vec<Location>,
    safe: Vec<String>,
    safe_when_inlined: Vec<Written>,
}

pub struct DeclaredParameter {
    pub named: Named,
    pub functions: Vec<Written>,
    /// By unit and symbol: its parts, and how many parameters the front end gives the function.
    parts: FxHashMap<(usize, String), (Vec<Parameter>, usize)>,
}

/// Where a parameter or its memory comes into an optimised function.
pub enum Entry {
    Value(Value),
    Memory(Cell<'static>),
}

/// A function of the source. One that rustc inlines by itself has no body.
struct FrontFunction<'a> {
    unit: usize,
    spellings: Spellings,
    written: Option<Written>,
    body: Option<Item<'a>>,
    is_of_clang: bool,
}

fn front_functions<'a>(fronts: &[Outline<'a>]) -> Vec<FrontFunction<'a>> {
    let mut functions = Vec::new();
    for (unit, front) in fronts.iter().enumerate() {
        let is_of_clang = !front.text.contains("DW_LANG_Rust");
        for item in front.functions() {
            let subprogram = attached_location(item.head()).and_then(|reference| front.node(reference));
            let written = subprogram.and_then(|subprogram| Written::of(subprogram, front));
            functions.push(FrontFunction {
                unit,
                spellings: Spellings::of(&item.symbol()),
                written,
                body: Some(*item),
                is_of_clang,
            });
        }
        for subprogram in
            front.items.iter().map(|item| item.text).filter(|text| text.contains("distinct !DISubprogram("))
        {
            let Some(symbol) = string(subprogram, "linkageName") else { continue };
            let written = Written::of(subprogram, front);
            functions.push(FrontFunction { unit, spellings: Spellings::of(&symbol), written, body: None, is_of_clang });
        }
    }
    functions
}

fn written_as(name: &str, functions: &[FrontFunction<'_>]) -> Vec<Written> {
    functions.iter().filter(|it| it.spellings.has(name)).filter_map(|it| it.written.clone()).collect()
}

fn require_function(name: &str, functions: &[FrontFunction<'_>]) -> Result<(), Diagnostic> {
    if functions.iter().any(|function| function.spellings.has(name)) {
        return Ok(());
    }
    let nearest = nearest_word(name, functions.iter().map(|function| function.spellings.path()));
    let nearest = nearest.map(|nearest| format!("; the nearest is `{nearest}`")).unwrap_or_default();
    Err(Diagnostic::plain(format!("no function `{name}` is compiled{nearest}")).hint(
        "A static, inline or generic function has code only in a file that uses it. A macro may rename a function.",
    ))
}

impl DeclaredParameter {
    fn new(named: &Named, functions: &[FrontFunction<'_>]) -> Result<Self, Diagnostic> {
        let Named { function: name, parameter, .. } = named;
        require_function(name, functions)?;
        let (mut parts, mut others) = (FxHashMap::default(), BTreeSet::new());
        for function in functions.iter().filter(|function| function.spellings.has(name)) {
            let Some(body) = &function.body else { continue };
            let mut found = named_parameters(body, function.is_of_clang);
            others.extend(found.iter().map(|it| it.written_name.clone()));
            found.retain(|it| it.written_name == *parameter && (it.is_a_pointer || !named.is_memory));
            if !found.is_empty() {
                parts.insert((function.unit, body.symbol()), (found, parameters_of(body).len()));
            }
        }
        let has_a_body = functions.iter().any(|it| it.body.is_some() && it.spellings.has(name));
        if parts.is_empty() && others.contains(parameter) {
            let hint = format!("Write {name}:{parameter} for its value.");
            return Err(Diagnostic::plain(format!("{named}: `{parameter}` is no pointer")).hint(hint));
        }
        if parts.is_empty() && has_a_body {
            let others = Vec::from_iter(others).join(", ");
            let hint = if others.is_empty() { "It has none.".into() } else { format!("It has these: {others}.") };
            return Err(Diagnostic::plain(format!("{named}: `{name}` has no parameter `{parameter}`")).hint(hint));
        }
        Ok(Self { named: named.clone(), functions: written_as(name, functions), parts })
    }

    fn parts_of(&self, unit: usize, symbol: &str) -> Option<&(Vec<Parameter>, usize)> {
        let base = base_name(symbol);
        let symbols = [symbol, base, base.trim_end_matches(".specialized")];
        symbols.into_iter().find_map(|symbol| self.parts.get(&(unit, symbol.into())))
    }

    pub fn is_of(&self, unit: usize, symbol: &str) -> bool {
        self.parts_of(unit, symbol).is_some()
    }

    /// Empty for another function. None if the optimiser has changed the parameters beyond telling.
    pub fn entries(&self, unit: usize, function: &Item<'_>) -> Option<Vec<Entry>> {
        let Some((parts, count)) = self.parts_of(unit, &function.symbol()) else { return Some(Vec::new()) };
        let bytes = self.named.bytes.as_ref().map(|it| Interval { low: it.start.into(), high: i64::from(it.end) - 1 });
        let parameters = parameters_of(function);
        let mut entries = Vec::new();
        for part in parts {
            for at in part.positions_in(function, *count)? {
                let object = Object::new(Root::Parameter(at));
                // A structure may be passed by its address, and the optimiser may pass a value for a pointer to it.
                if has_pointer_type(parameters[at]) && (self.named.is_memory || part.is_a_copy) {
                    entries.push(Entry::Memory(object.at(bytes.unwrap_or(Interval::ANY), None)));
                } else {
                    entries.push(Entry::Value(at));
                }
            }
        }
        Some(entries)
    }
}

impl Declared {
    pub fn new(declarations: &Declarations, units: &[Unit<'_>]) -> Result<Self, Diagnostic> {
        let fronts: Vec<_> = units.iter().map(|unit| Outline::new(unit.front_ir)).collect();
        let functions = &front_functions(&fronts);
        let mut declared = Self { safe: declarations.safe.clone(), ..Self::default() };
        declared.safe_when_inlined = declarations.safe.iter().flat_map(|name| written_as(name, functions)).collect();
        for secret in &declarations.secrets {
            declared.secrets.push(DeclaredParameter::new(secret, functions)?);
        }
        for public in &declarations.public {
            match public {
                Public::Parameter(named) => declared.public_parameters.push(DeclaredParameter::new(named, functions)?),
                Public::Result(name) => {
                    if !units.iter().any(|unit| unit.front_ir.contains(&format!("@{name}("))) {
                        require_function(name, functions)?;
                    }
                    declared.public_results.push((name.clone(), written_as(name, functions)));
                }
                Public::Line { path, line } => {
                    let place = Location { path: path.clone(), line: *line, column: 0 };
                    if !fronts.iter().zip(units).any(|(front, unit)| has_code_on(&place, front, unit)) {
                        return Err(
                            Diagnostic::new(path, "this line is declared public, and has no code").on_line(*line)
                        );
                    }
                    declared.public_lines.push(place);
                }
            }
        }
        Ok(declared)
    }

    pub fn is_safe(&self, function: &Spellings) -> bool {
        self.safe.iter().any(|name| function.has(name))
    }

    fn public_entries(&self, unit: usize, function: &Item<'_>) -> Vec<Entry> {
        self.public_parameters.iter().filter_map(|public| public.entries(unit, function)).flatten().collect()
    }

    pub fn public_memory(&self, unit: usize, function: &Item<'_>) -> Vec<Cell<'static>> {
        let memory = |entry| if let Entry::Memory(cell) = entry { Some(cell) } else { None };
        self.public_entries(unit, function).into_iter().filter_map(memory).collect()
    }

    /// Without the sinks.
    pub fn facts(&self, module: &IrModule<'_>, function: &Item<'_>, code: &Code<'_>) -> Facts {
        let spellings = Spellings::of(&function.symbol());
        let mut facts = Facts::default();
        let is_safe = self.is_safe(&spellings);
        let is_public_line = |place: Location| self.public_lines.iter().any(|line| is_on(&place, line));
        let has_public_result = |function: &Spellings| self.public_results.iter().any(|(name, _)| function.has(name));
        for value in code.instructions() {
            let text = code.texts[value];
            if is_safe || module.is_inlined_from(text, &self.safe_when_inlined) {
                facts.safe.insert(value);
            }
            if !self.public_lines.is_empty() && module.places(text).any(is_public_line) && !code.joins_tests(value) {
                facts.public.insert(value);
            }
            if !self.public_results.is_empty()
                && let Some(callee) = code.callee(value)
                && has_public_result(&Spellings::of(&callee))
            {
                facts.public_results.insert(value);
            }
        }
        for (_, functions) in &self.public_results {
            facts.public_results.extend(results_of_inlined(functions, module, code));
        }
        for entry in self.public_entries(module.unit, function) {
            if let Entry::Value(value) = entry {
                facts.public.insert(value);
            }
        }
        facts
    }
}

fn is_on(place: &Location, line: &Location) -> bool {
    place.line == line.line && line.may_be_in(&place.path)
}

fn has_code_on(line: &Location, front: &Outline<'_>, unit: &Unit<'_>) -> bool {
    let paths = shown_paths(front, &unit.show_path);
    let start = format!("!DILocation(line: {},", line.line);
    let nodes = front.items.iter().filter(|item| item.text.contains(&start));
    nodes.filter_map(|item| shown_location(front, &paths, item.text)).any(|place| is_on(&place, line))
}

/// What inlined calls of these functions compute last. A value that they go on to use is not their result.
fn results_of_inlined(functions: &[Written], module: &IrModule<'_>, code: &Code<'_>) -> BTreeSet<Value> {
    let mut inside: BTreeSet<_> =
        code.instructions().filter(|&it| module.is_inlined_from(code.texts[it], functions)).collect();
    let calls: BTreeSet<_> =
        inside.iter().flat_map(|&it| module.places(code.texts[it]).skip(1)).map(|it| (it.path, it.line)).collect();
    // The optimiser merges a comparison of all that it has loaded with the caller's test of the result.
    for value in code.instructions().filter(|&it| code.opcode(it) == "icmp") {
        let is_at_a_call = module.own_place(code.texts[value]).is_none_or(|it| calls.contains(&(it.path, it.line)));
        if is_at_a_call && code.operands[value].len() == 2 && code.operands[value].iter().all(|it| inside.contains(it))
        {
            inside.insert(value);
        }
    }
    let users = inside.iter().filter(|&&value| code.opcode(value) != "phi");
    let used: BTreeSet<_> = users.flat_map(|&value| &code.operands[value]).collect();
    let is_computed = |value: &Value| match &code.operations[*value] {
        Operation::Pick | Operation::Arithmetic | Operation::Number | Operation::Compare(_) | Operation::Call(..) => {
            code.texts[*value].starts_with('%')
        }
        _ => false,
    };
    inside.iter().copied().filter(|value| !used.contains(value)).filter(is_computed).collect()
}
