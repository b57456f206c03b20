//! How a branch stands in one function when the optimiser is done with it.

use rustc_hash::FxHashMap;

use super::blocker::{Blocker, Shape};
use crate::compile::annotations::annotated_location;
use crate::compile::tag::{shown_location, shown_paths};
use crate::compile::{ShowPath, Survey, marks};
use crate::model::{BranchId, Form, Location, Places};
use crate::syntax::debug_info::{Nodes, attached_location};
use crate::syntax::ir::outline::{Outline, instructions, references, split_result};
use crate::syntax::ir::{Blocks, fields, split_type};
use crate::syntax::loops::Flow;

/// SimplifyCFG makes a table of values only for a switch whose cases fill this much of their range.
const LEAST_PERCENT_FOR_A_TABLE: i128 = 40;

/// The module as the back end gets it.
pub struct Optimised<'a> {
    module: Outline<'a>,
    paths: FxHashMap<&'a str, String>,
    places: Places,
    survey: &'a Survey,
}

#[derive(Clone, Debug, Default)]
pub struct IrFacts {
    pub jumps: usize,
    /// The calls through which its first copy was inlined, the innermost first.
    pub calls: Vec<Location>,
    pub blocker: Option<Blocker>,
    /// Its jump is in a loop that does not change its test.
    pub is_invariant: bool,
    /// The type of what its select picks.
    pub picks: Option<String>,
    /// Its select picks a divisor, and one of the two is this constant.
    pub constant_divisor: Option<String>,
    /// By its hint, how often it goes its likelier way.
    pub likelier_share: Option<f64>,
    pub has_hint: bool,
    /// Why its switch is no table of values.
    pub no_table: Option<String>,
    /// For a jump that the back end adds: the instruction that it is added for.
    pub instruction: Option<String>,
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
    pub fn is_for_a_division(&self) -> bool {
        self.instruction.as_deref().is_some_and(is_division)
    }
}

fn is_division(code: &str) -> bool {
    ["udiv ", "sdiv ", "urem ", "srem "].iter().any(|start| code.starts_with(start))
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
                let code = blocks.code(block).filter(|_| depth > 0);
                for place in code.filter_map(|instruction| self.carried(instruction)) {
                    let deepest = depths.0.entry((symbol.clone(), place.path, place.line)).or_default();
                    *deepest = depth.max(*deepest);
                }
            }
        }
        depths
    }

    pub fn standing(&self, id: BranchId, symbol: &str) -> IrFacts {
        let Some(function) = self.module.function(symbol) else { return IrFacts::default() };
        let body = function.body();
        let all = marks::in_ir(body, |instruction| self.identify(instruction));
        let owners = marks::owners(&all);
        let own: Vec<_> =
            all.iter().zip(owners).filter(|(_, owner)| *owner == Some(id)).map(|(mark, _)| mark).collect();
        let of_form = |form: Form| own.iter().filter(move |mark| mark.form == form).map(|mark| mark.instruction);
        let mut standing = IrFacts {
            jumps: of_form(Form::Branch).count(),
            likelier_share: own.iter().find_map(|mark| self.likelier_share(mark.instruction)),
            has_hint: own.iter().any(|mark| marks::has_hint(mark.instruction)),
            calls: own.first().map(|mark| self.calls_of(mark.instruction)).unwrap_or_default(),
            ..IrFacts::default()
        };
        standing.calls.retain(|call| !self.survey.is_a_twins_call(call));
        if let Some(select) = of_form(Form::Select).next() {
            let (_, code) = split_result(select);
            let value = if code.starts_with("select ") { fields(code).nth(1) } else { Some(code) };
            standing.picks = value.map(|value| split_type(value).1.into());
            standing.constant_divisor = constant_divisor(select, body);
        }
        if own.is_empty() && self.survey.branch(id).is_added() {
            let at_its_place = instructions(body).filter(|instruction| self.identify(instruction) == Some(id));
            // All the code of a macro has one place, and a load or a sum never needs a jump.
            let may_need_a_jump = |code: &&str| is_division(code) || code.contains("@llvm.");
            let codes = at_its_place.map(|instruction| split_result(instruction).1);
            standing.instruction = codes.min_by_key(|code| !may_need_a_jump(code)).map(String::from);
        }
        let blocks = Blocks::new(body);
        let flow = Flow::new(&blocks.successors);
        let loops = flow.loops();
        let locate = |instruction: &str| self.locate(instruction);
        let shape = Shape { module: &self.module, blocks: &blocks, flow: &flow, loops: &loops, locate: &locate };
        let depth = |jump: &&str| loops.iter().filter(|found| found.blocks.contains(&blocks.holding(jump))).count();
        let Some(jump) = of_form(Form::Branch).max_by_key(depth) else { return standing };
        let head = blocks.holding(jump);
        if jump.starts_with("switch ") {
            standing.no_table = no_table(jump, &blocks);
        } else if jump.starts_with("br ") {
            standing.blocker = shape.blocker(head);
        }
        let condition = references(jump).next();
        standing.is_invariant = shape.innermost_loop(head).is_some_and(|inner| {
            let mut code = inner.blocks.iter().flat_map(|&block| blocks.code(block));
            !code.any(|instruction| Some(split_result(instruction).0) == condition)
        });
        standing
    }

    /// The weights of each jump and select that a profile has counted. A hint's are left out.
    pub fn profile_weights(&self) -> Vec<(BranchId, [u64; 2])> {
        let mut found = Vec::new();
        for function in self.module.functions().filter(|function| function.head().contains("!prof")) {
            let marks = marks::in_ir(function.body(), |instruction| self.identify(instruction));
            for (mark, owner) in marks.iter().zip(marks::owners(&marks)) {
                let counted = self.weights_node(mark.instruction).filter(|node| !node.contains("\"expected\""));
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
        (one + other > 0.0).then(|| one.max(other) / (one + other))
    }

    /// The calls through which an instruction was inlined, the innermost first.
    fn calls_of(&self, instruction: &str) -> Vec<Location> {
        let node = attached_location(instruction).and_then(|reference| self.module.node(reference));
        let calls = node.into_iter().flat_map(|node| self.module.inlining(node).skip(1));
        calls.filter_map(|call| shown_location(&self.module, &self.paths, call)).collect()
    }
}

fn two_weights(node: &str) -> Option<[u64; 2]> {
    let weight = |rest: &str| rest.split([',', '}']).next()?.parse::<i64>().ok().map(|weight| u64::from(weight as u32));
    node.split("i32 ").skip(1).filter_map(weight).collect::<Vec<_>>().try_into().ok()
}

fn constant_divisor(select: &str, body: &str) -> Option<String> {
    let (result, code) = split_result(select);
    let constant = fields(code).skip(1).take(2).find_map(|value| value.rsplit(' ').next()?.parse::<i64>().ok())?;
    let divides = |instruction: &str| {
        let code = split_result(instruction).1;
        is_division(code) && fields(code).nth(1) == Some(result)
    };
    instructions(body).any(divides).then(|| constant.to_string())
}

fn no_table(switch: &str, blocks: &Blocks<'_>) -> Option<String> {
    let case = |line: &str| line.split(',').next()?.rsplit(' ').next()?.parse::<i128>().ok();
    let cases: Vec<_> = switch.lines().skip(1).filter_map(case).collect();
    let [least, most] = [cases.iter().min()?, cases.iter().max()?];
    let only_gives_a_value = |&block: &usize| {
        let first = blocks.code(block).next().map_or("", |instruction| split_result(instruction).1);
        first.starts_with("br label") || first.starts_with("phi ")
    };
    if !blocks.successors[blocks.holding(switch)].iter().skip(1).all(only_gives_a_value) {
        return Some("Its cases run code of their own, so no table of values can stand for it".into());
    }
    let percent = 100 * cases.len() as i128 / most.checked_sub(*least)?.checked_add(1)?;
    (percent < LEAST_PERCENT_FOR_A_TABLE).then(|| {
        format!(
            "It is no table of values, since its {} cases fill {percent}% of the range from {least} to {most}, \
             and LLVM asks for {LEAST_PERCENT_FOR_A_TABLE}%",
            cases.len()
        )
    })
}
