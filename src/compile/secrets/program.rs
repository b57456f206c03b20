//! The modules that are checked together, and each function of theirs once it is described.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Callee, Code, Operation, Value, parameters_of};
use super::declared::{Declared, Entry};
use super::graph::{Flow, FunctionId, Graph, GraphBuilder, Sink, Target};
use super::memory::Cell;
use super::module::{IrModule, Unit};
use super::names::Spellings;
use super::pointers::{Initialisers, Pointers};
use super::sinks::FinalSinks;
use super::summary::flows;
use crate::compile::unchecked::Unseen;
use crate::syntax::ir::outline::{Item, Kind, instructions, references, symbol_of};
use crate::text::demangle;

pub struct Function<'a> {
    pub code: Code<'a>,
    pub pointers: Pointers<'a>,
    pub graph: Graph<'a>,
    pub flows: Vec<Flow<'a>>,
}

/// A function, and where a secret comes into it. None if that is not known.
pub type Start = (FunctionId, Option<Vec<Entry>>);

pub struct Program<'a> {
    pub units: &'a [Unit<'a>],
    pub modules: Vec<IrModule<'a>>,
    pub declared: &'a Declared,
    /// Of each unit. Empty for the front end's IR, in which a secret is followed everywhere.
    sinks: Vec<FinalSinks>,
    /// The functions that other modules can call, by their names in the IR.
    exported: FxHashMap<&'a str, Vec<FunctionId>>,
    initialisers: Rc<Initialisers<'a>>,
    described: FxHashMap<FunctionId, Rc<Function<'a>>>,
    in_progress: FxHashSet<FunctionId>,
    callers: OnceCell<FxHashMap<FunctionId, BTreeSet<FunctionId>>>,
}

/// Its body says what it does with its parameters. That of a naked or a variadic function does not.
fn can_be_followed(function: &Item<'_>) -> bool {
    let mut code = instructions(function.body());
    let is_naked = code.next().is_some_and(|first| first.contains(" asm "))
        && code.next().is_some_and(|second| second.starts_with("unreachable"));
    let is_only_for_inlining = function.head().starts_with("define available_externally ");
    function.kind == Kind::Function
        && !is_naked
        && !is_only_for_inlining
        && parameters_of(function).last() != Some(&"...")
}

impl<'a> Program<'a> {
    pub fn optimised(units: &'a [Unit<'a>], declared: &'a Declared) -> Self {
        let program = Self::new(units, declared, |unit| unit.optimised.clone());
        Self { sinks: units.iter().map(FinalSinks::new).collect(), ..program }
    }

    pub fn of_the_front_end(units: &'a [Unit<'a>], declared: &'a Declared) -> Self {
        Self::new(units, declared, |unit| vec![unit.front_ir])
    }

    fn new(units: &'a [Unit<'a>], declared: &'a Declared, texts: fn(&Unit<'a>) -> Vec<&'a str>) -> Self {
        let mut modules = Vec::new();
        for (at, unit) in units.iter().enumerate() {
            for ir in texts(unit) {
                modules.push(IrModule::new(ir, at, unit));
            }
        }
        let mut exported = FxHashMap::<_, Vec<_>>::default();
        for (at, module) in modules.iter().enumerate() {
            for item in module.outline.items.iter().filter(|item| item.name.starts_with('@') && !item.is_local()) {
                exported.entry(item.name).or_default().extend(local_definition(module, item.name).map(|it| (at, it)));
            }
        }
        let mut initialisers = Initialisers::new();
        for module in &modules {
            let is_a_variable = |name: &&str| module.outline.get(name).is_some_and(|item| item.kind == Kind::Global);
            for variable in module.outline.items.iter().filter(|item| item.kind == Kind::Global) {
                let others = references(variable.text).skip(1).filter(|it| it.starts_with('@')).filter(is_a_variable);
                initialisers.entry(variable.name).or_default().extend(others);
            }
        }
        let (sinks, described, in_progress, callers) = Default::default();
        Self {
            units,
            modules,
            declared,
            sinks,
            exported,
            initialisers: initialisers.into(),
            described,
            in_progress,
            callers,
        }
    }

    pub fn item(&self, (module, at): FunctionId) -> &Item<'a> {
        &self.modules[module].outline.items[at]
    }

    pub fn all_functions(&self) -> Vec<FunctionId> {
        let in_module = |(module, ir): (usize, &IrModule<'a>)| -> Vec<_> {
            (0..ir.outline.items.len())
                .filter(|&at| can_be_followed(&ir.outline.items[at]))
                .map(|at| (module, at))
                .collect()
        };
        self.modules.iter().enumerate().flat_map(in_module).collect()
    }

    /// Those of `functions` that have the secret as a parameter.
    pub fn starts_of(&self, secret: usize, functions: &[FunctionId]) -> Vec<Start> {
        let declared = &self.declared.secrets[secret];
        let unit_of = |id: FunctionId| self.modules[id.0].unit;
        let with_it = functions.iter().filter(|&&id| declared.is_of(unit_of(id), &self.item(id).symbol()));
        with_it.map(|&id| (id, declared.entries(unit_of(id), self.item(id)))).collect()
    }

    /// Several files may define one function, and the link takes any of them.
    fn definitions(&self, module: usize, name: &str) -> Vec<FunctionId> {
        if let Some(at) = local_definition(&self.modules[module], name) {
            return vec![(module, at)];
        }
        let triple = |module: usize| &self.units[self.modules[module].unit].survey.triple;
        self.exported.get(name).into_iter().flatten().copied().filter(|it| triple(it.0) == triple(module)).collect()
    }

    /// Whether a pointer to it may be called.
    pub fn has_its_address_taken(&self, function: FunctionId) -> bool {
        let name = self.item(function).name;
        let takes_it = |text: &str| {
            let is_taken = |(at, _): (usize, &str)| text[at + name.len()..].starts_with([',', ' ', ')', ']', '\n']);
            text.match_indices(name).any(is_taken)
        };
        self.modules.iter().any(|module| takes_it(module.outline.text))
    }

    pub fn callers_of(&self, callee: FunctionId) -> Vec<FunctionId> {
        let index = || {
            let mut callers = FxHashMap::<_, BTreeSet<_>>::default();
            for caller in self.all_functions() {
                let names: BTreeSet<_> =
                    references(self.item(caller).body()).filter(|it| it.starts_with('@')).collect();
                for callee in names.into_iter().flat_map(|name| self.definitions(caller.0, name)) {
                    callers.entry(callee).or_default().insert(caller);
                }
            }
            callers
        };
        self.callers.get_or_init(index).get(&callee).into_iter().flatten().copied().collect()
    }

    /// The functions that a call may reach, or else the code that cannot be seen.
    fn callees(&self, module: usize, code: &Code<'a>, callee: Callee<'a>) -> Vec<Result<FunctionId, Option<Unseen>>> {
        let names = match callee {
            Callee::InPlace => return vec![Err(None)],
            Callee::Named(name) => vec![name],
            Callee::Pointer(address) => match functions_picked(code, address, 0) {
                Some(names) => names,
                None => return vec![Err(Some(Unseen::CallThroughAPointer))],
            },
        };
        let mut callees = Vec::new();
        for name in names {
            let definitions = self.definitions(module, name);
            // The link may replace a weak function by any other.
            if definitions.iter().all(|&id| self.item(id).head().starts_with("define weak ")) {
                let symbol = symbol_of(name);
                let is_safe = self.declared.is_safe(&Spellings::of(&symbol));
                callees.push(Err(if is_safe { None } else { Some(Unseen::Function(demangle(&symbol).into())) }));
            }
            callees.extend(definitions.into_iter().map(Ok));
        }
        callees
    }

    pub fn function(&mut self, id: FunctionId) -> Rc<Function<'a>> {
        if let Some(function) = self.described.get(&id) {
            return function.clone();
        }
        let module = &self.modules[id.0];
        let code = Code::new(self.item(id), &module.outline, &module.types);
        let mut callees = BTreeMap::new();
        for (value, operation) in code.operations.iter().enumerate() {
            if let Operation::Call(callee, _) = operation {
                callees.insert(value, self.callees(id.0, &code, *callee));
            }
        }
        self.in_progress.insert(id);
        for &callee in callees.values().flatten().flatten() {
            if !self.in_progress.contains(&callee) {
                self.function(callee);
            }
        }
        self.in_progress.remove(&id);
        let function = Rc::new(self.describe(id, code, &callees));
        self.described.insert(id, function.clone());
        function
    }

    fn describe(
        &self,
        id: FunctionId,
        code: Code<'a>,
        callees: &BTreeMap<Value, Vec<Result<FunctionId, Option<Unseen>>>>,
    ) -> Function<'a> {
        let (module, item) = (&self.modules[id.0], self.item(id));
        let described = |callee: &Result<FunctionId, _>| self.described.get(callee.as_ref().ok()?);
        let pointers = Pointers::new(&code, self.initialisers.clone(), &|call| {
            callees[&call].iter().map(|it| Some(&described(it)?.pointers)).collect()
        });
        let mut facts = self.declared.facts(module, item, &code);
        facts.sinks = match self.sinks.get(module.unit) {
            Some(sinks) => sinks.of(&item.symbol(), &code, self.declared),
            None => code.instructions().map(|value| (value, Sink::Unseen(Unseen::UntiedJumps))).collect(),
        };
        let target = |callee: &Result<FunctionId, Option<Unseen>>| match (callee, described(callee)) {
            (Ok(callee), Some(function)) => Target::Followed(*callee, &function.flows),
            (Ok(callee), None) => Target::Recursive(*callee),
            (Err(unseen), _) => Target::Unseen(unseen.clone()),
        };
        let builder = GraphBuilder {
            code: &code,
            pointers: &pointers,
            facts: &facts,
            is_constant: &|name| module.is_constant(name),
            graph: Graph::default(),
            writes: BTreeMap::new(),
        };
        let graph = builder.build(&|call| callees[&call].iter().map(target).collect());
        let public: Vec<Cell<'a>> = self.declared.public_memory(module.unit, item);
        let flows = flows(&graph, code.parameter_count, &public);
        Function { code, pointers, graph, flows }
    }
}

/// The function that a name stands for in its own module, perhaps as an alias.
fn local_definition(module: &IrModule<'_>, name: &str) -> Option<usize> {
    let mut at = module.outline.position(name)?;
    let item = &module.outline.items[at];
    if item.kind == Kind::Global && item.text.contains(" alias ") {
        at = module.outline.position(references(item.text).filter(|it| it.starts_with('@')).nth(1)?)?;
    }
    if can_be_followed(&module.outline.items[at]) { Some(at) } else { None }
}

/// The functions among which selects pick an address. None if it may be any other.
fn functions_picked<'a>(code: &Code<'a>, address: Value, depth: usize) -> Option<Vec<&'a str>> {
    const DEEPEST: usize = 4;
    match code.operations[address] {
        Operation::Global(name, _) => Some(vec![name]),
        Operation::Pick if depth < DEEPEST && ["select", "phi"].contains(&code.opcode(address)) => {
            let condition = if code.opcode(address) == "select" { code.first_operand(address) } else { None };
            let picked = code.operands[address].iter().filter(|&&operand| Some(operand) != condition);
            let names: Option<Vec<_>> = picked.map(|&operand| functions_picked(code, operand, depth + 1)).collect();
            Some(names?.concat()).filter(|names| !names.is_empty())
        }
        _ => None,
    }
}
