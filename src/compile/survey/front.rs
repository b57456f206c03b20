//! The functions as the front end wrote them: where each branch stands, and what its arms hold.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::sites::{Site, SitedModule, Sites};
use super::variables::Variables;
use crate::compile::written::{Written, exits_of_diamond, has_effect, is_a_call, written_branches};
use crate::model::{BranchId, Location, Places, Symbol};
use crate::syntax::debug_info::{Nodes, attached_location, string};
use crate::syntax::ir::outline::{Item, references, split_result};
use crate::syntax::ir::steps::{Step, StepReader};
use crate::syntax::ir::{Blocks, ForwardPaths, Module, fields};
use crate::syntax::loops::{Flow, Loop};

/// So many blocks may work out one truth value.
const LARGEST_CONDITION: usize = 64;

pub struct FrontModule<'a> {
    pub module: SitedModule<'a>,
    sites: &'a Sites,
    places: &'a Places,
    functions: Vec<(Item<'a>, OnceCell<FrontFunction<'a>>)>,
    /// A template's instances all start at one place.
    by_start: FxHashMap<Location, Vec<usize>>,
    by_name: FxHashMap<&'a str, usize>,
    types: OnceCell<Module>,
}

pub struct FrontFunction<'a> {
    pub symbol: Symbol,
    /// In their brackets.
    pub parameters: &'a str,
    pub blocks: Blocks<'a>,
    pub branches: Vec<FrontBranch<'a>>,
    /// The position in `branches` of the one whose jump or compare has a site.
    pub branch_at: FxHashMap<Site, usize>,
    /// Each with its block.
    pub code_at: FxHashMap<Site, Vec<(usize, &'a str)>>,
    /// The calls that the front end has inlined itself, as rustc does, each with the start of its callee. In `f(x)?` the
    /// call of `f` has the same site as that of the `?`.
    pub inlined_calls: FxHashSet<(Site, Option<Location>)>,
    paths: OnceCell<ForwardPaths>,
    loops: OnceCell<Vec<Loop>>,
    variables: OnceCell<Variables<'a>>,
    /// For each block.
    steps: Vec<OnceCell<Vec<Step<'a>>>>,
    definitions: OnceCell<FxHashMap<&'a str, &'a str>>,
    only_calls: OnceCell<Option<Vec<&'a str>>>,
}

pub struct FrontBranch<'a> {
    pub id: BranchId,
    pub site: Site,
    pub block: usize,
    pub written: Written<'a>,
}

impl<'a> FrontModule<'a> {
    pub fn new(module: SitedModule<'a>, sites: &'a Sites, places: &'a Places) -> Self {
        let functions: Vec<_> = module.outline.functions().map(|item| (*item, OnceCell::new())).collect();
        let mut by_start = FxHashMap::<_, Vec<_>>::default();
        let mut by_name = FxHashMap::default();
        for (at, (item, _)) in functions.iter().enumerate() {
            by_name.insert(item.name, at);
            if let Some(start) = subprogram(&module, item).and_then(|node| module.location(node)) {
                by_start.entry(start).or_default().push(at);
            }
        }
        Self { module, sites, places, functions, by_start, by_name, types: OnceCell::new() }
    }

    fn types(&self) -> &Module {
        self.types.get_or_init(|| Module::of_types(&self.module.outline))
    }

    pub fn is_little_endian(&self) -> bool {
        !self.types().data_layout().starts_with('E')
    }

    fn function(&self, at: usize) -> &FrontFunction<'a> {
        let (item, function) = &self.functions[at];
        function.get_or_init(|| FrontFunction::new(item, self))
    }

    /// `name` is as the IR refers to it.
    pub fn named(&self, name: &str) -> Option<&FrontFunction<'a>> {
        Some(self.function(*self.by_name.get(name)?))
    }

    /// The function that an instruction calls, if it has a body here.
    pub fn callee_of(&self, call: &str) -> Option<&FrontFunction<'a>> {
        self.named(callee_name(call)?)
    }

    /// The function that a `DISubprogram` of another module stands for. One of `calls` may be the call of it.
    pub fn described_by(&self, start: &Location, node: &str, calls: &[(usize, &str)]) -> Option<&FrontFunction<'a>> {
        let candidates = self.by_start.get(start)?;
        let mut callees = calls.iter().filter_map(|(_, call)| self.by_name.get(callee_name(call)?));
        let names = |node: &str| ["name", "linkageName"].map(|field| string(node, field));
        let has_its_names =
            |at: &&usize| subprogram(&self.module, &self.functions[**at].0).is_some_and(|it| names(it) == names(node));
        let callee = callees.find(|callee| candidates.contains(callee));
        Some(self.function(*callee.or_else(|| candidates.iter().find(has_its_names)).unwrap_or(&candidates[0])))
    }
}

fn subprogram<'a>(module: &SitedModule<'a>, function: &Item<'a>) -> Option<&'a str> {
    (&module.outline).node(attached_location(function.head())?)
}

pub fn callee_name(call: &str) -> Option<&str> {
    if !is_a_call(call) {
        return None;
    }
    references(split_result(call).1).find(|name| name.starts_with('@'))
}

impl<'a> FrontFunction<'a> {
    fn new(item: &Item<'a>, front: &FrontModule<'a>) -> Self {
        let FrontModule { module, sites, places, .. } = front;
        let blocks = Blocks::new(item.body());
        let mut code_at = FxHashMap::<_, Vec<_>>::default();
        let mut inlined_calls = FxHashSet::default();
        for block in 0..blocks.labels.len() {
            for instruction in blocks.code(block) {
                let Some(site) = module.site_of(instruction) else { continue };
                code_at.entry(site).or_default().push((block, instruction));
                for (inner, call) in sites.chain(site).zip(sites.chain(site).skip(1)) {
                    if !inlined_calls.insert((call, module.start_of_function_at(inner))) {
                        break;
                    }
                }
            }
        }
        let mut branches = Vec::new();
        let mut branch_at = FxHashMap::default();
        for written in written_branches(item.body()) {
            let Some(site) = module.site_of(written.instruction) else { continue };
            let Some(id) = sites.location(site).and_then(|place| places.branch_at(&place)) else { continue };
            // Nothing tells apart two of rustc's that have one site.
            if *branch_at.entry(site).or_insert(branches.len()) == branches.len() {
                branches.push(FrontBranch { id, site, block: blocks.holding(written.instruction), written });
            }
        }
        for (at, FrontBranch { written, .. }) in branches.iter().enumerate() {
            let exits = exits_of_diamond(written.instruction, &blocks).map(|exits| exits.map(|it| module.site_of(it)));
            let shared_exit = exits.and_then(|[one, other]| if one == other { one } else { None });
            for site in
                written.feeders.iter().chain(&written.parts).filter_map(|test| module.site_of(test)).chain(shared_exit)
            {
                branch_at.entry(site).or_insert(at);
            }
        }
        Self {
            symbol: item.symbol().into(),
            parameters: item.signature()[1],
            steps: blocks.labels.iter().map(|_| OnceCell::new()).collect(),
            blocks,
            branches,
            branch_at,
            code_at,
            inlined_calls,
            paths: OnceCell::new(),
            loops: OnceCell::new(),
            variables: OnceCell::new(),
            definitions: OnceCell::new(),
            only_calls: OnceCell::new(),
        }
    }

    pub fn paths(&self) -> &ForwardPaths {
        self.paths.get_or_init(|| ForwardPaths::new(&self.blocks))
    }

    fn has_an_outer_effect(&self, code: &str) -> bool {
        let address = code.strip_prefix("store ").and_then(|store| fields(store).nth(1)?.rsplit(' ').next());
        let variable = address.and_then(|name| self.definitions().get(name));
        has_effect(code) && !variable.is_some_and(|it| it.contains(" = alloca "))
    }

    /// Its calls, if it is small, has no loop, and does nothing else but work out a value or fail.
    pub fn only_calls(&self) -> Option<&[&'a str]> {
        let find = || {
            if self.blocks.labels.len() > LARGEST_CONDITION || self.paths().depths.iter().any(|&depth| depth > 0) {
                return None;
            }
            let blocks = self.paths().order.iter().filter(|&&block| !self.paths().is_dead_end[block]);
            let code = blocks.flat_map(|&block| self.blocks.code(block));
            code.filter(|it| self.has_an_outer_effect(it)).map(|it| is_a_call(it).then_some(it)).collect()
        };
        self.only_calls.get_or_init(find).as_deref()
    }

    /// The front end's jumps or selects that a branch stands for. rustc gives one site to all those of a `match`.
    pub fn instructions_of(&self, branch: usize) -> impl Iterator<Item = &'a str> {
        let FrontBranch { site, written, .. } = &self.branches[branch];
        let is_another_jump = |code: &&str| {
            (code.starts_with("br i1 %") || code.starts_with("switch "))
                && code.as_ptr() != written.instruction.as_ptr()
        };
        std::iter::once(written.instruction)
            .chain(self.code_at(*site).iter().map(|(_, code)| *code).filter(is_another_jump))
    }

    /// Whether one way out of a branch reports a failure, and does not return.
    pub fn is_a_check(&self, branch: usize) -> bool {
        let fails = |&way: &usize| self.paths().is_dead_end[way] && self.blocks.code(way).any(is_a_call);
        self.blocks.successors[self.branches[branch].block].iter().any(fails)
    }

    /// As `if (x) {}` has.
    pub fn has_an_empty_body(&self, branch: usize) -> bool {
        let [body, after] = self.blocks.successors[self.branches[branch].block][..] else { return false };
        let picks_a_value = self.blocks.code(after).next().is_some_and(|first| first.contains(" = phi "));
        !self.has_code(body) && self.blocks.successors[body] == [after] && !picks_a_value
    }

    /// The default of an exhaustive `match` is a dead end with nothing in it.
    pub fn has_code(&self, block: usize) -> bool {
        self.blocks.code(block).nth(1).is_some()
    }

    /// The innermost loop round a branch, if one of its ways leaves that.
    pub fn loop_ended_by(&self, branch: usize) -> Option<&Loop> {
        let block = self.branches[branch].block;
        if self.paths().leaves_a_loop[block] { self.loop_round(block) } else { None }
    }

    /// The innermost.
    pub fn loop_round(&self, block: usize) -> Option<&Loop> {
        self.loops().iter().rfind(|found| found.blocks.contains(&block))
    }

    /// A way may go round the loops that `to` lies outside of, but round no other.
    pub fn leads_to(&self, from: usize, to: usize) -> bool {
        let left = self.loops().iter().find(|found| found.blocks.contains(&from) && !found.blocks.contains(&to));
        self.paths().after([left.map_or(from, |found| found.blocks[0])])[to]
    }

    /// The outer ones first.
    fn loops(&self) -> &[Loop] {
        self.loops.get_or_init(|| Flow::new(&self.blocks.successors).loops())
    }

    /// Each with its block and its value.
    pub fn stores_to(&self, variable: &str) -> &[(usize, &'a str)] {
        self.variables().stores_to(variable)
    }

    pub fn variables(&self) -> &Variables<'a> {
        self.variables.get_or_init(|| Variables::new(&self.blocks))
    }

    pub fn steps(&self, block: usize, front: &FrontModule<'a>) -> &[Step<'a>] {
        self.steps[block].get_or_init(|| {
            let reader = StepReader { outline: &front.module.outline, types: front.types() };
            self.blocks.code(block).map(|instruction| reader.read(instruction)).collect()
        })
    }

    /// The block of an instruction, and its position there.
    pub fn position_of(&self, instruction: &str, front: &FrontModule<'a>) -> (usize, usize) {
        let block = self.blocks.holding(instruction);
        (block, self.steps(block, front).partition_point(|step| step.instruction.as_ptr() < instruction.as_ptr()))
    }

    /// None for a parameter.
    pub fn step_named(&self, name: &str, front: &FrontModule<'a>) -> Option<&Step<'a>> {
        let (block, at) = self.position_of(self.definitions().get(name)?, front);
        self.steps(block, front).get(at)
    }

    pub fn definitions(&self) -> &FxHashMap<&'a str, &'a str> {
        self.definitions.get_or_init(|| {
            let code = (0..self.blocks.labels.len()).flat_map(|block| self.blocks.code(block));
            code.map(|instruction| (split_result(instruction).0, instruction)).collect()
        })
    }

    pub fn code_at(&self, site: Site) -> &[(usize, &'a str)] {
        self.code_at.get(&site).map_or(&[], Vec::as_slice)
    }
}
