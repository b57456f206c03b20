//! Finding every copy of every branch in the final code.

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::annotations::annotated_location;
use super::branch::{Branch, BranchCopy, Kind, Survey, places_of};
use super::conditionals::{self, Conditional};
use super::evidence::{Evidence, Threading};
use super::tag::{shown_location, shown_paths, subprogram_of};
use super::written::has_effect;
use super::{ShowPath, Tagged};
use crate::model::{BranchId, Form, Location, Places, is_kernel_body};
use crate::syntax::debug_info::{Nodes, attached_location};
use crate::syntax::final_code::{FinalCode, FinalFunction, Instruction, Position};
use crate::syntax::ir::Blocks;
use crate::syntax::ir::outline::{Item, Outline, instructions};
use crate::target::Architecture;
use crate::text::{demangle, plural};

const LINK_DECIDES: &str = "With link-time optimisation there is no final code yet: the link decides it";
const UNREADABLE: &str = "branchwise cannot read this target's assembly, so no form is known";
const TAGS_CHANGE_CODE: &str = "Following it changes this function's jumps or selects, so the real ones are not known";
const NO_LINE: &str = "The compiler gave this jump no line, so it is listed at the nearest line before it";

/// What the compiler made of the tagged IR.
pub struct Compiled<'a> {
    pub optimised_ir: &'a str,
    /// The assembly, and then that of the user's own command. None where the code is made at link time.
    pub assembly: Option<[&'a str; 2]>,
}

struct Surveyor<'a> {
    architecture: Architecture,
    branches: Vec<Branch>,
    places: Places,
    by_scope: FxHashMap<Location, Vec<BranchId>>,
    added: FxHashMap<Location, BranchId>,
    optimised: &'a Outline<'a>,
    ir_paths: FxHashMap<&'a str, String>,
    assembly_paths: FxHashMap<u32, String>,
}

impl Survey {
    pub fn new(tagged: Tagged, compiled: &Compiled<'_>, show_path: ShowPath<'_>) -> Self {
        let Tagged { triple, branches, mut functions, .. } = tagged;
        let optimised = Outline::new(compiled.optimised_ir);
        let in_ir: FxHashMap<_, _> = optimised.functions().map(|function| (function.symbol(), function)).collect();
        let read = |assembly| FinalCode::read_for(assembly, &triple, in_ir.keys().map(String::as_str));
        let [code, plain] = compiled.assembly.unwrap_or_default().map(read);
        let mut by_scope = FxHashMap::<_, Vec<_>>::default();
        for (branch, id) in branches.iter().zip(0..) {
            if let Some(scope) = &branch.scope {
                by_scope.entry(scope.clone()).or_default().push(BranchId(id));
            }
        }
        let mut surveyor = Surveyor {
            architecture: Architecture::of(&triple),
            places: places_of(&branches),
            branches,
            by_scope,
            added: FxHashMap::default(),
            optimised: &optimised,
            ir_paths: shown_paths(&optimised, show_path),
            assembly_paths: code.files.iter().map(|(&number, path)| (number, show_path(path))).collect(),
        };
        for function in &mut functions {
            function.is_final = in_ir.contains_key(function.symbol.as_str());
        }
        let mut notes = Vec::new();
        let is_unreadable = surveyor.architecture == Architecture::Unknown
            || code.functions.is_empty() && optimised.functions().any(|function| !function.is_discardable());
        if compiled.assembly.is_some() && !is_unreadable {
            notes.extend(surveyor.read_final_code(&code, &plain, &in_ir));
        } else {
            let cause = if compiled.assembly.is_some() { UNREADABLE } else { LINK_DECIDES };
            surveyor.leave_unknown(cause);
            notes.push(format!("{cause}."));
        }
        Self { triple, branches: surveyor.finish(), functions, notes }
    }
}

impl<'a> Surveyor<'a> {
    /// Gives a note if the tagged compile's code is not the user's own.
    fn read_final_code(
        &mut self,
        code: &FinalCode<'_>,
        plain: &FinalCode<'_>,
        in_ir: &FxHashMap<String, &Item<'a>>,
    ) -> Option<String> {
        let plain = plain.by_symbol();
        let mut differing = Vec::new();
        for function in code.functions.iter().filter(|function| !is_kernel_body(function.symbol)) {
            let symbol = function.symbol;
            let mut copies = self.copies_in(symbol, function, in_ir.get(symbol).map_or("", |item| item.body()));
            let users = plain.get(symbol).copied();
            if users.is_none_or(|users| self.shape(users) != self.shape(function)) {
                differing.push(symbol);
                for (_, copy) in &mut copies {
                    *copy = unknown(symbol, TAGS_CHANGE_CODE);
                }
            }
            for (id, copy) in copies {
                self.branches[id.index()].copies.push(copy);
            }
        }
        let first = demangle(differing.first()?);
        let count = plural(differing.len(), "function");
        Some(format!(
            "Following the branches changes the jumps or selects of {count}, such as {first}; their forms are unknown."
        ))
    }

    /// How many jumps and how many selects a function has. Line numbers can move registers and swap neighbours.
    fn shape(&self, function: &FinalFunction<'_>) -> [usize; 2] {
        let conditionals = conditionals::in_assembly(&function.instructions, self.architecture, |_| None);
        [Form::Branch, Form::Select]
            .map(|form| conditionals.iter().filter(|conditional| conditional.form == form).count())
    }

    fn leave_unknown(&mut self, cause: &str) {
        for branch in &mut self.branches {
            branch.copies = vec![unknown(branch.function(), cause)];
        }
    }

    fn ir_location(&self, instruction: &str) -> Option<Location> {
        let node = self.optimised.node(attached_location(instruction)?)?;
        shown_location(self.optimised, &self.ir_paths, node)
    }

    /// Where an instruction was written, even if it has lost its location.
    fn ir_origin(&self, instruction: &str) -> Option<Location> {
        self.ir_location(instruction).or_else(|| annotated_location(self.optimised, instruction))
    }

    fn assembly_location(&self, position: Position) -> Option<Location> {
        if position.line == 0 {
            return None;
        }
        let path = self.assembly_paths.get(&position.file)?;
        Some(Location { path: path.clone(), line: position.line, column: position.column })
    }

    fn copies_in(&mut self, symbol: &str, function: &FinalFunction<'_>, ir: &'a str) -> Vec<(BranchId, BranchCopy)> {
        let ir_conditionals =
            conditionals::in_ir(ir, |instruction| self.places.branch_at(&self.ir_origin(instruction)?));
        let mut ir_owners = conditionals::owners(&ir_conditionals);
        for (conditional, owner) in ir_conditionals
            .iter()
            .zip(&mut ir_owners)
            .filter(|(conditional, owner)| conditional.block.is_some() && owner.is_none())
        {
            // An added jump with no line is listed where its test was written.
            let place = self.ir_origin(conditional.compare.unwrap_or(conditional.instruction));
            *owner = place.map(|place| self.added_at(place, true, symbol));
        }
        let mut evidence = Evidence::new(symbol, &ir_conditionals, &ir_owners);
        evidence.knows_selects = self.architecture.knows_selects();
        let moved_locations = self.moved_locations(&ir_conditionals, &ir_owners);
        let identify = |instruction: &Instruction<'_>| {
            let location = self.assembly_location(instruction.position)?;
            self.places.branch_at(&location).or_else(|| moved_locations.get(&location).copied())
        };
        let mut conditionals = conditionals::in_assembly(&function.instructions, self.architecture, identify);
        conditionals::assign_by_block(&mut conditionals, &conditionals::owners_by_block(&ir_conditionals, &ir_owners));
        let multiway: FxHashSet<_> = ir_conditionals
            .iter()
            .filter(|conditional| conditional.is_multiway)
            .filter_map(|conditional| conditional.carried)
            .collect();
        let mut copies = Vec::new();
        let mut seen = FxHashSet::default();
        for (conditional, owner) in conditionals.iter().zip(conditionals::owners(&conditionals)) {
            let is_jump = conditional.form == Form::Branch;
            let mut remark = None;
            let id = match owner {
                // Any other indirect jump is a tail call.
                Some(id) if !conditional.is_multiway || multiway.contains(&id) => id,
                None if is_jump && !conditional.is_multiway => {
                    if conditional.instruction.position.line == 0 {
                        evidence.nameless_jumps += 1;
                        remark = Some(NO_LINE.to_string());
                    }
                    let Some(added) = self.added_for(symbol, function, &conditional.instruction) else { continue };
                    added
                }
                None if !is_jump && conditional.instruction.position.line > 0 => {
                    let Some(added) = self.added_for(symbol, function, &conditional.instruction) else { continue };
                    added
                }
                _ => continue,
            };
            if is_jump {
                *evidence.jumps.entry(id).or_default() += 1;
            }
            // A switch is one copy, however many jumps it takes.
            let run = if multiway.contains(&id) { 0 } else { conditional.run };
            if seen.insert((id, conditional.form, run)) {
                let instruction = Some(conditional.instruction.spelt());
                let position = Some(function.position_of(&conditional.instruction));
                copies.push((
                    id,
                    BranchCopy {
                        symbol: symbol.into(),
                        form: conditional.form,
                        sharing: None,
                        instruction,
                        position,
                        remark,
                    },
                ));
            }
        }
        let mut judged: FxHashSet<_> = copies.iter().map(|(id, _)| *id).collect();
        let inlined = self.inlined_branches(ir);
        let jumps = ir_conditionals.iter().zip(&ir_owners).filter(|(conditional, _)| conditional.form == Form::Branch);
        let mut jumps: Vec<_> = jumps.filter_map(|(jump, owner)| Some((jump.instruction, (*owner)?))).collect();
        jumps.retain(|(_, owner)| evidence.jumps.contains_key(owner));
        evidence.threaded = self.threaded(inlined.iter().filter(|id| !judged.contains(id)), &jumps, ir);
        for id in evidence.branches().chain(inlined) {
            if judged.insert(id) {
                copies.push((id, evidence.copy_of(id, &self.branches)));
            }
        }
        self.note_calls(&ir_conditionals, &ir_owners);
        copies
    }

    /// Which of `branches` test a call that has left some of `jumps`, each of which stands with its owner.
    fn threaded<'b>(
        &self,
        branches: impl Iterator<Item = &'b BranchId>,
        jumps: &[(&'a str, BranchId)],
        ir: &'a str,
    ) -> FxHashMap<BranchId, Threading> {
        let by_call = LazyCell::new(|| {
            let mut by_call = FxHashMap::<_, Vec<_>>::default();
            for &(jump, owner) in jumps {
                for call in self.calls_of(jump) {
                    by_call.entry(call).or_default().push((jump, owner));
                }
            }
            by_call
        });
        let blocks = LazyCell::new(|| Blocks::new(ir));
        let effects = LazyCell::new(|| {
            let mut effects = FxHashMap::<_, Vec<_>>::default();
            for effect in instructions(ir).filter(|instruction| has_effect(instruction)) {
                if let Some(place) = self.ir_location(effect) {
                    effects.entry(place).or_default().push(blocks.holding(effect));
                }
            }
            effects
        });
        let mut threaded = FxHashMap::default();
        for &id in branches {
            let branch = &self.branches[id.index()];
            let Some(from_callee) = branch.tested_call.as_ref().and_then(|call| by_call.get(call)) else { continue };
            let arms: Vec<_> = branch.guarded.iter().filter_map(|place| effects.get(place)).flatten().collect();
            let picks_an_arm = |jump: &str| arms.iter().any(|&&arm| blocks.decides_on(blocks.holding(jump), arm));
            if let Some(&(_, owner)) = from_callee.iter().rfind(|(jump, _)| picks_an_arm(jump)) {
                threaded.insert(id, Threading::Into(owner));
            } else if arms.is_empty() {
                threaded.insert(id, Threading::Possible);
            }
        }
        threaded
    }

    /// The calls through which an instruction was inlined.
    fn calls_of(&self, instruction: &str) -> Vec<Location> {
        let optimised = self.optimised;
        let Some(node) = attached_location(instruction).and_then(|node| optimised.node(node)) else {
            return Vec::new();
        };
        optimised.inlining(node).skip(1).filter_map(|call| shown_location(optimised, &self.ir_paths, call)).collect()
    }

    /// A pass may give a branch's jump or select another location. The IR still shows whose test it uses.
    fn moved_locations(
        &self,
        conditionals: &[Conditional<&str>],
        owners: &[Option<BranchId>],
    ) -> FxHashMap<Location, BranchId> {
        let moved = conditionals.iter().zip(owners).filter(|(conditional, _)| conditional.carried.is_none());
        moved.filter_map(|(conditional, owner)| Some((self.ir_location(conditional.instruction)?, (*owner)?))).collect()
    }

    fn note_calls(&mut self, conditionals: &[Conditional<&str>], owners: &[Option<BranchId>]) {
        for (conditional, owner) in conditionals.iter().zip(owners) {
            let Some(owner) = owner else { continue };
            let calls = self.calls_of(conditional.instruction);
            self.branches[owner.index()].calls.extend(calls);
        }
    }

    /// The branches of each function of which some code is left in `ir`.
    fn inlined_branches(&self, ir: &'a str) -> Vec<BranchId> {
        let optimised = self.optimised;
        let references: FxHashSet<_> = instructions(ir).filter_map(attached_location).collect();
        let nodes = references.into_iter().filter_map(|reference| optimised.node(reference));
        let subprograms: FxHashSet<_> =
            nodes.flat_map(|node| optimised.inlining(node)).filter_map(|node| subprogram_of(optimised, node)).collect();
        let scopes = subprograms.into_iter().filter_map(|node| shown_location(optimised, &self.ir_paths, node));
        scopes.filter_map(|scope| self.by_scope.get(&scope)).flatten().copied().collect()
    }

    fn added_for(
        &mut self,
        symbol: &str,
        function: &FinalFunction<'_>,
        instruction: &Instruction<'_>,
    ) -> Option<BranchId> {
        let code = &function.instructions[..=function.position_of(instruction)];
        let mut place = code.iter().rev().find_map(|before| self.assembly_location(before.position))?;
        if let Some(tagged) = self.places.branch_at(&place) {
            place = self.branches[tagged.index()].location.clone();
        }
        Some(self.added_at(place, instruction.position.line > 0, symbol))
    }

    /// `is_carried` says that its instructions have this place, so that it can be traced.
    fn added_at(&mut self, place: Location, is_carried: bool, symbol: &str) -> BranchId {
        let new_id = BranchId(self.branches.len() as u32);
        let id = *self.added.entry(place.clone()).or_insert(new_id);
        if id == new_id {
            self.branches.push(Branch::new(place.clone(), Kind::Added));
        }
        let branch = &mut self.branches[id.index()];
        if branch.defined_in.last().is_none_or(|last| last.as_str() != symbol) {
            branch.defined_in.push(symbol.into());
        }
        if is_carried && branch.places.is_empty() {
            branch.places.push(place);
        }
        id
    }

    fn finish(mut self) -> Vec<Branch> {
        for at in 0..self.branches.len() {
            if let Some(first) = self.branches[at].shares {
                self.branches[at].copies = self.branches[first.index()].copies.clone();
            }
            let branch = &mut self.branches[at];
            if branch.places.is_empty() && !branch.is_added() {
                branch.copies = vec![unknown(branch.function(), "Its line has too many branches to tell apart")];
            } else if branch.copies.is_empty() {
                let remark = Some("No code of its function is left".into());
                branch.copies = vec![BranchCopy::unseen(branch.function(), Form::None, remark)];
            }
        }
        self.branches
    }
}

fn unknown(symbol: &str, remark: &str) -> BranchCopy {
    BranchCopy::unseen(symbol, Form::Unknown, Some(remark.into()))
}
