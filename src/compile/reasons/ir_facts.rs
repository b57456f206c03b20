//! What the optimised IR of one function shows about a branch.

use rustc_hash::FxHashMap;

use super::Reason;
use super::blocker::{Blocker, FunctionGraph, Obstacle};
use super::waterfall::{DivergentValue, divergent_value};
use crate::compile::annotations::annotated_location;
use crate::compile::conditionals::{self, Conditional};
use crate::compile::known_passes::{Motive, motive_of_condition};
use crate::compile::occurrence::Occurrence;
use crate::compile::tag::{shown_location, shown_paths};
use crate::compile::{BranchCopy, ShowPath, Survey};
use crate::model::{BranchId, Form, Location, Places};
use crate::syntax::debug_info::{Nodes, attached_location};
use crate::syntax::ir::outline::{Item, Outline, instructions, opcode, references, split_result};
use crate::syntax::ir::{Blocks, ForwardPaths, fields, is_division, phi_entries, split_type};
use crate::syntax::loops::{Flow, Loop};

/// SimplifyCFG makes a table of values only for a switch whose cases fill this much of their range.
pub const LEAST_PERCENT_FOR_A_TABLE: i128 = 40;

const LEAST_CASES_FOR_A_TABLE: usize = 3;

/// LLVM's name for the test that it makes of a changing one whose first outcome settles the rest.
const FIRST_TURN: &str = ".first_iter";

/// The module as the back end gets it.
pub struct Optimised<'a> {
    module: Outline<'a>,
    paths: FxHashMap<&'a str, String>,
    places: Places,
    survey: &'a Survey,
}

/// One function of it.
pub struct FunctionFacts<'s, 'a> {
    optimised: &'s Optimised<'a>,
    item: Item<'a>,
    /// In the order that a copy's `origin` refers to.
    conditionals: Vec<Conditional<&'a str>>,
    owners: Vec<Option<BranchId>>,
    blocks: Blocks<'a>,
    paths: ForwardPaths,
    loops: Vec<Loop>,
}

#[derive(Clone, Debug, Default)]
pub struct IrFacts {
    pub jumps: usize,
    /// The instruction that the copy comes from, or each that it may come from.
    pub origins: Vec<Occurrence>,
    /// How many loops stand round it.
    pub depth: usize,
    pub blocker: Option<Blocker>,
    /// Its jump is in a loop that does not change its test.
    pub is_invariant: bool,
    /// The type of what its select picks.
    pub picked_type: Option<String>,
    /// Its select picks a divisor, and one of the two is this constant.
    pub constant_divisor: Option<i64>,
    /// By its hint, how often it goes its likelier way.
    pub likelier_share: Option<f64>,
    pub has_hint: bool,
    /// Its function has jumps of the same branch that it could be taken for.
    pub has_other_jumps: bool,
    pub is_a_switch: bool,
    /// By the names of its compares: what a loop pass has made its jump for.
    pub added_for: Option<Motive>,
    /// Why its switch is no table of values.
    pub no_table: Option<Reason>,
    /// The back end adds its jump, for an instruction of this kind.
    pub is_added_for_division: bool,
    pub is_added_for_bit_count: bool,
    pub divergent_value: Option<DivergentValue>,
    /// It stands at the head of a loop, and some turn hands it a constant to test.
    pub tests_a_known_state: bool,
}

/// How many loops stand round each line's code, by function.
#[derive(Default)]
pub struct LoopDepths(FxHashMap<(String, String, u32), usize>);

impl LoopDepths {
    pub fn at(&self, symbol: &str, place: &Location) -> usize {
        self.0.get(&(symbol.into(), place.path.clone(), place.line)).copied().unwrap_or(0)
    }
}

impl IrFacts {
    /// None where the optimiser has left neither a jump nor a select.
    pub fn form(&self) -> Option<Form> {
        if self.jumps > 0 { Some(Form::Branch) } else { self.picked_type.as_ref().map(|_| Form::Select) }
    }

    fn keep_what_holds_for(&mut self, other: &Self) {
        self.blocker.take_if(|blocker| Some(&*blocker) != other.blocker.as_ref());
        self.no_table.take_if(|reason| Some(&*reason) != other.no_table.as_ref());
        self.added_for.take_if(|motive| Some(*motive) != other.added_for);
        self.is_invariant &= other.is_invariant;
        self.tests_a_known_state &= other.tests_a_known_state;
    }

    pub fn obstacle(&self) -> Option<&Obstacle> {
        self.blocker.as_ref().map(|blocker| &blocker.obstacle)
    }
}

impl<'a> Optimised<'a> {
    pub fn new(ir: &'a str, survey: &'a Survey, show_path: ShowPath<'_>) -> Self {
        let module = Outline::new(ir);
        Self { paths: shown_paths(&module, show_path), module, places: survey.places(), survey }
    }

    fn carried(&self, instruction: &str) -> Option<Location> {
        shown_location(&self.module, &self.paths, self.module.node(attached_location(instruction)?)?)
    }

    fn identify(&self, instruction: &str) -> Option<BranchId> {
        self.places.branch_at(&self.carried(instruction).or_else(|| annotated_location(&self.module, instruction))?)
    }

    fn locate(&self, instruction: &str) -> Option<Location> {
        self.survey.untagged(&self.places, self.carried(instruction)?)
    }

    pub fn loop_depths(&self) -> LoopDepths {
        let mut depths = LoopDepths::default();
        for function in self.module.functions() {
            let blocks = Blocks::new(function.body());
            let symbol = function.symbol();
            for (block, depth) in Flow::new(&blocks.successors).depths().into_iter().enumerate() {
                if depth == 0 {
                    continue;
                }
                for place in blocks.code(block).filter_map(|instruction| self.carried(instruction)) {
                    let deepest = depths.0.entry((symbol.clone(), place.path, place.line)).or_default();
                    *deepest = depth.max(*deepest);
                }
            }
        }
        depths
    }

    pub fn function(&self, symbol: &str) -> Option<FunctionFacts<'_, 'a>> {
        let item = *self.module.function(symbol)?;
        let conditionals = conditionals::with_widenings(item.body(), |instruction| self.identify(instruction));
        let blocks = Blocks::new(item.body());
        Some(FunctionFacts {
            optimised: self,
            item,
            owners: conditionals::owners(&conditionals),
            conditionals,
            loops: Flow::new(&blocks.successors).loops(),
            paths: ForwardPaths::new(&blocks),
            blocks,
        })
    }

    /// For all the copies of a branch in one function.
    pub fn ir_facts(&self, id: BranchId, symbol: &str) -> IrFacts {
        self.function(symbol).map(|function| function.facts(id, &function.owned_by(id))).unwrap_or_default()
    }

    pub fn has_select(&self, id: BranchId, symbol: &str) -> bool {
        self.ir_facts(self.survey.followed(id), symbol).picked_type.is_some()
    }

    /// The weights of each jump and select that a profile has counted. A hint's are left out.
    pub fn profile_weights(&self) -> Vec<(BranchId, [u64; 2])> {
        let mut found = Vec::new();
        for function in self.module.functions().filter(|function| function.head().contains("!prof")) {
            let conditionals = conditionals::in_ir(function.body(), |instruction| self.identify(instruction));
            for (conditional, owner) in conditionals.iter().zip(conditionals::owners(&conditionals)) {
                let counted = self.weights_node(conditional.instruction).filter(|node| !node.contains("\"expected\""));
                found.extend(owner.zip(counted.and_then(two_weights)));
            }
        }
        found
    }

    fn weights_node(&self, instruction: &str) -> Option<&'a str> {
        self.module.node(references(instruction.split_once("!prof ")?.1).next()?)
    }

    fn likelier_share(&self, instruction: &str) -> Option<f64> {
        let [one, other] = two_weights(self.weights_node(instruction)?)?.map(|weight| weight as f64);
        if one + other > 0.0 { Some(one.max(other) / (one + other)) } else { None }
    }
}

impl<'a> FunctionFacts<'_, 'a> {
    fn owned_by(&self, id: BranchId) -> Vec<&Conditional<&'a str>> {
        self.conditionals.iter().zip(&self.owners).filter(|(_, owner)| **owner == Some(id)).map(|(it, _)| it).collect()
    }

    pub fn facts_of(&self, id: BranchId, copy: &BranchCopy) -> IrFacts {
        let origin = copy.origin.and_then(|origin| self.conditionals.get(origin));
        let others: Vec<_> = copy.other_origins.iter().filter_map(|&other| self.conditionals.get(other)).collect();
        let mut of_the_copy = self.facts(id, &Vec::from_iter(origin));
        for &other in &others {
            of_the_copy.keep_what_holds_for(&self.facts(id, &[other]));
        }
        let all = self.owned_by(id);
        let is_a_jump = |conditional: &&Conditional<&str>| conditional.form == Form::Branch;
        let has_others = |own: &&Conditional<&str>| all.iter().any(|other| is_a_jump(other) && other.run != own.run);
        IrFacts {
            origins: origin.into_iter().chain(others).map(Occurrence::new).collect(),
            has_other_jumps: origin.filter(has_others).is_some(),
            ..of_the_copy
        }
    }

    fn facts(&self, id: BranchId, of_branch: &[&Conditional<&'a str>]) -> IrFacts {
        let Self { optimised, blocks, paths, .. } = self;
        let body = self.item.body();
        let of_form = |form: Form| of_branch.iter().filter(move |it| it.form == form).map(|it| it.instruction);
        let depth = |instruction: &&str| paths.depths[blocks.holding(instruction)];
        let mut facts = IrFacts {
            jumps: of_form(Form::Branch).count(),
            depth: of_branch.iter().map(|it| depth(&it.instruction)).max().unwrap_or(0),
            likelier_share: of_branch.iter().find_map(|conditional| optimised.likelier_share(conditional.instruction)),
            has_hint: of_branch.iter().any(|conditional| conditionals::has_hint(conditional.instruction)),
            ..IrFacts::default()
        };
        if let Some(select) = of_form(Form::Select).next() {
            let (_, code) = split_result(select);
            let value = if code.starts_with("select ") { fields(code).nth(1) } else { Some(code) };
            facts.picked_type = value.map(|value| split_type(value).1.into());
            facts.constant_divisor = constant_divisor(select, body);
        }
        if of_branch.is_empty() && optimised.survey.branch(id).is_added() {
            let at_its_place = || instructions(body).filter(|instruction| optimised.identify(instruction) == Some(id));
            facts.divergent_value = at_its_place().find_map(|it| divergent_value(it, body, |it| optimised.locate(it)));
            // All the code of a macro has one place, and a load or a sum never needs a jump.
            let may_need_a_jump = |code: &&str| is_division(code) || code.contains("@llvm.");
            let mut codes = at_its_place().map(|instruction| split_result(instruction).1);
            let cause = codes.find(may_need_a_jump).unwrap_or("");
            facts.is_added_for_division = is_division(cause);
            facts.is_added_for_bit_count = cause.contains("@llvm.ct");
        }
        let locate = |instruction: &str| optimised.locate(instruction);
        let graph = FunctionGraph {
            module: &optimised.module,
            parameters: self.item.signature()[1],
            blocks,
            paths,
            loops: &self.loops,
            locate: &locate,
        };
        let Some(jump) = of_form(Form::Branch).max_by_key(depth) else { return facts };
        let head = blocks.holding(jump);
        let is_the_jump = |it: &&&Conditional<&str>| it.instruction.as_ptr() == jump.as_ptr();
        facts.added_for = of_branch.iter().find(is_the_jump).and_then(|it| motive_of_condition(it));
        if jump.starts_with("switch ") {
            facts.is_a_switch = true;
            facts.no_table = no_table(jump, blocks);
            facts.tests_a_known_state = self.tests_a_known_state(jump, head);
        } else if jump.starts_with("br ") {
            facts.blocker = graph.blocker(head).map(|it| it.for_the_test(optimised.survey.branch(id)));
        }
        let condition = references(jump).next();
        let changes_as_written = condition.is_some_and(|name| name.contains(FIRST_TURN));
        facts.is_invariant = !changes_as_written
            && graph.innermost_loop(head).is_some_and(|inner| {
                // A loop that was unrolled whole has left a test of its own for each turn.
                let is_another_turn = |other: &str| {
                    other.starts_with("br i1 ")
                        && attached_location(other).is_some_and(|place| attached_location(jump) == Some(place))
                        && references(other).next() != condition
                };
                let mut code = inner.blocks.iter().flat_map(|&block| blocks.code(block));
                !code.any(|instruction| Some(split_result(instruction).0) == condition || is_another_turn(instruction))
            });
        facts
    }

    fn tests_a_known_state(&self, switch: &str, head: usize) -> bool {
        let Some(found) = self.loops.iter().find(|found| found.blocks[0] == head) else { return false };
        let phi = |name: &str| {
            let mut code = found.blocks.iter().flat_map(|&block| self.blocks.code(block)).map(split_result);
            code.find(|(result, code)| *result == name && code.starts_with("phi ")).map(|(_, code)| code)
        };
        let is_in_the_loop = |label: &str| found.blocks.iter().any(|&block| self.blocks.labels[block] == label);
        let incoming = |phi: &'a str| {
            phi_entries(phi).filter(|(_, label)| is_in_the_loop(label)).map(|(value, _)| value).collect::<Vec<_>>()
        };
        let is_constant = |value: &&str| value.parse::<i64>().is_ok();
        let states = references(switch).next().and_then(phi).map(incoming).unwrap_or_default();
        states
            .iter()
            .any(|state| is_constant(state) || phi(state).is_some_and(|it| incoming(it).iter().any(is_constant)))
    }
}

fn two_weights(node: &str) -> Option<[u64; 2]> {
    let weight = |rest: &str| rest.split([',', '}']).next()?.parse::<i64>().ok().map(|weight| u64::from(weight as u32));
    node.split("i32 ").skip(1).filter_map(weight).collect::<Vec<_>>().try_into().ok()
}

fn constant_divisor(select: &str, body: &str) -> Option<i64> {
    let (result, code) = split_result(select);
    let constant = fields(code).skip(1).take(2).find_map(|value| value.rsplit(' ').next()?.parse::<i64>().ok())?;
    let divides = |instruction: &str| {
        let code = split_result(instruction).1;
        is_division(code) && fields(code).nth(1) == Some(result)
    };
    if instructions(body).any(divides) { Some(constant) } else { None }
}

fn no_table(switch: &str, blocks: &Blocks<'_>) -> Option<Reason> {
    let case = |line: &str| line.split(',').next()?.rsplit(' ').next()?.parse::<i128>().ok();
    let cases: Vec<_> = switch.lines().skip(1).filter_map(case).collect();
    let [least, most] = [*cases.iter().min()?, *cases.iter().max()?];
    // Where an arm that only gives a value takes that.
    let destination = |&block: &usize| match blocks.code(block).next().map(opcode) {
        Some("br") if blocks.successors[block].len() == 1 => Some(blocks.successors[block][0]),
        Some("phi") => Some(block),
        _ => None,
    };
    let arms = blocks.successors[blocks.holding(switch)].get(1..)?;
    if arms.len() > 1 && arms.iter().all(|arm| *arm == arms[0]) {
        return None;
    }
    if !arms.iter().all(|arm| destination(arm).is_some()) {
        return Some(Reason::CasesRunCode);
    }
    // However dense it were, it would be no table.
    if cases.len() < LEAST_CASES_FOR_A_TABLE || arms.iter().any(|arm| destination(arm) != destination(&arms[0])) {
        return None;
    }
    let percent = 100 * cases.len() as i128 / most.checked_sub(least)?.checked_add(1)?;
    if percent >= LEAST_PERCENT_FOR_A_TABLE {
        return None;
    }
    Some(Reason::SparseCases { count: cases.len(), percent, least, most })
}
