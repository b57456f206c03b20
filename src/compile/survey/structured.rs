//! Which jumps of the optimised IR decide each jump of a GPU function's structured IR.
//!
//! Lanes cannot part, so the back end lays the ways of a test one after the other. It leads them through blocks of its own,
//! whose jumps test a mask that a PHI collects from the earlier tests. Those have no line, but blocks and values keep their
//! names.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::choice::Choice;
use super::function::OptimisedFunction;
use crate::syntax::ir::outline::{Item, opcode, references, split_result};
use crate::syntax::ir::{Blocks, ForwardPaths, label_named, phi_entries};

/// These hand on the condition, or the mask, that is their first operand.
const PASSING_ON: [&str; 5] = ["freeze ", "xor i1 ", "extractvalue { i1, i", FIRST_ARM, "@llvm.amdgcn.loop"];

const FIRST_ARM: &str = "@llvm.amdgcn.if";
const SECOND_ARM: &str = "@llvm.amdgcn.else";

/// A jump on which lanes may part takes its condition from one of these.
const LANE_TESTS: [&str; 2] = ["extractvalue { i1, i", "@llvm.amdgcn.loop"];

/// Where the lanes of a test come together again.
const END_OF_ARMS: &str = "@llvm.amdgcn.end.cf";

/// The names of the compares that a switch is lowered to.
const CASE_TESTS: [&str; 2] = ["%Pivot", "%SwitchLeaf"];

/// How the names start of the blocks that the structurizer and the atomic optimiser make.
const BACK_ENDS_BLOCKS: [&str; 2] = ["Flow", "Compute"];

/// A function as instruction selection gets it.
pub struct StructuredFunction<'f, 's, 'a> {
    optimised: &'f OptimisedFunction<'s, 'a>,
    pub blocks: Blocks<'a>,
    block_named: FxHashMap<&'a str, usize>,
    predecessors: Vec<Vec<usize>>,
    definitions: FxHashMap<&'a str, &'a str>,
    /// For each block, the choice that ended the optimised block of its name.
    earlier_jumps: Vec<Option<usize>>,
}

/// A block that ends in a conditional jump.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fork {
    pub block: usize,
    /// The code may have a copy of it for just the way that leads straight there from this block.
    start: usize,
    /// The block before that one, if it is known.
    from: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cause {
    Choice(usize),
    /// A test that the back end has put at the end of this block.
    Added(usize),
    Unknown,
}

#[derive(Default)]
pub struct Causes {
    pub all: BTreeSet<Cause>,
    /// The jump tests a mask that earlier jumps or tests have left.
    pub tests_a_mask: bool,
}

impl Fork {
    /// By whatever way.
    fn at(block: usize) -> Self {
        Self { block, start: block, from: None }
    }
}

impl Cause {
    pub fn choice(self) -> Option<usize> {
        if let Self::Choice(choice) = self { Some(choice) } else { None }
    }
}

fn is_named(name: &str) -> bool {
    label_named(name).starts_with(|c: char| !c.is_ascii_digit())
}

fn first_value(code: &str) -> Option<&str> {
    references(code).find(|name| name.starts_with('%'))
}

/// The value that the first of `operands` hands on, with its instruction. A parameter has none.
fn tested<'a>(operands: &'a str, definitions: &FxHashMap<&'a str, &'a str>) -> Option<(&'a str, &'a str)> {
    let mut name = first_value(operands)?;
    // Broken input may define a value by itself.
    for _ in 0..definitions.len() {
        let definition = definitions.get(name).copied().unwrap_or("");
        let is_of_two = definition.contains("xor i1 ") && !definition.contains(", true");
        if is_of_two || !PASSING_ON.iter().any(|word| definition.contains(word)) {
            return Some((name, definition));
        }
        name = first_value(split_result(definition).1)?;
    }
    None
}

impl<'f, 's, 'a> StructuredFunction<'f, 's, 'a> {
    /// None where the blocks have no names to go by.
    pub fn new(item: &Item<'a>, optimised: &'f OptimisedFunction<'s, 'a>) -> Option<Self> {
        if !is_named(optimised.blocks.labels[0]) {
            return None;
        }
        let blocks = Blocks::new(item.body());
        let code = (0..blocks.labels.len()).flat_map(|block| blocks.code(block));
        let jump_named: FxHashMap<_, _> = optimised.blocks.labels.iter().zip(&optimised.jump_of).collect();
        let earlier_jump = |label: &&str| if is_named(label) { **jump_named.get(label)? } else { None };
        Some(Self {
            optimised,
            block_named: blocks.labels.iter().copied().zip(0..).collect(),
            predecessors: ForwardPaths::new(&blocks).predecessors,
            definitions: code.map(|instruction| (split_result(instruction).0, instruction)).collect(),
            earlier_jumps: blocks.labels.iter().map(earlier_jump).collect(),
            blocks,
        })
    }

    pub fn block_named(&self, name: &str) -> Option<usize> {
        self.block_named.get(name).copied()
    }

    /// A block, and those that follow it with no choice between.
    pub fn straight_from(&self, block: usize) -> impl Iterator<Item = usize> {
        let next = |&at: &usize| if let [next] = self.blocks.successors[at][..] { Some(next) } else { None };
        std::iter::successors(Some(block), next).take(self.blocks.labels.len())
    }

    /// The first that comes once `start` is entered.
    pub fn fork_after(&self, start: usize, from: Option<usize>) -> Option<Fork> {
        let block = self.straight_from(start).find(|&block| self.is_a_fork(block))?;
        Some(Fork { block, start, from })
    }

    /// The block from which the way to a fork enters `block`.
    fn block_before(&self, block: usize, way: Fork) -> Option<usize> {
        if block == way.start {
            return way.from;
        }
        self.straight_from(way.start).find(|&before| self.blocks.successors[before] == [block])
    }

    pub fn add_causes(&self, fork: Fork, causes: &mut Causes) {
        Search { function: self, causes, seen: FxHashSet::default() }.add_fork(fork);
    }

    /// The choices that decide which lanes an arm runs for.
    pub fn masking_choices(&self) -> FxHashSet<usize> {
        let mut causes = Causes::default();
        let mut search = Search { function: self, causes: &mut causes, seen: FxHashSet::default() };
        let masks = |&block: &usize| {
            self.blocks
                .code(block)
                .any(|instruction| instruction.contains(FIRST_ARM) && !instruction.contains(".break"))
        };
        for block in (0..self.blocks.labels.len()).filter(|&block| self.is_a_fork(block)).filter(masks) {
            search.add_fork(Fork::at(block));
        }
        causes.all.into_iter().filter_map(Cause::choice).collect()
    }

    /// Whether all lanes take the same way out of a block.
    pub fn is_uniform(&self, block: usize) -> bool {
        let condition = first_value(self.end_of(block)).and_then(|name| self.definitions.get(name));
        !condition.is_some_and(|it| LANE_TESTS.iter().any(|word| it.contains(word)))
    }

    fn end_of(&self, block: usize) -> &'a str {
        self.blocks.code(block).last().unwrap_or("")
    }

    fn is_a_fork(&self, block: usize) -> bool {
        self.blocks.successors[block].len() > 1
    }

    /// The back end adds a test by splitting a block, and gives the new ones no names, or its own.
    fn ends_in_an_added_test(&self, block: usize) -> bool {
        let is_new = |&next: &usize| {
            let label = self.blocks.labels[next];
            !is_named(label) || BACK_ENDS_BLOCKS.iter().any(|start| label.starts_with(start))
        };
        self.is_a_fork(block) && self.blocks.successors[block].iter().all(is_new)
    }

    /// The jump that ended a block, if that still leads into an arm which only that jump led to.
    fn unchanged_jump(&self, block: usize) -> Option<usize> {
        let jump = self.earlier_jumps[block]?;
        let (optimised, choice) = (self.optimised, &self.optimised.choices[jump]);
        let arm = self.blocks.labels[*self.blocks.successors[block].first()?];
        let is_that_arm =
            |&way: &usize| optimised.blocks.labels[way] == arm && optimised.paths.predecessors[way] == [choice.block];
        let ends_a_loop = optimised.paths.leaves_a_loop[choice.block];
        (!ends_a_loop && is_named(arm) && optimised.blocks.successors[choice.block].iter().any(is_that_arm))
            .then_some(jump)
    }

    fn earlier_test(&self, jump: &Choice<'a>) -> Option<(&'a str, &'a str)> {
        tested(jump.conditional.instruction, &self.optimised.definitions)
    }

    /// The nearest jump that ended `block`, or one before it.
    fn nearest_jump(&self, block: usize, fits: impl Fn(&Choice<'a>) -> bool) -> Option<usize> {
        let mut seen = FxHashSet::default();
        let mut waiting = VecDeque::from([block]);
        while let Some(block) = waiting.pop_front() {
            if let Some(jump) = self.earlier_jumps[block].filter(|&jump| fits(&self.optimised.choices[jump])) {
                return Some(jump);
            }
            waiting.extend(self.predecessors[block].iter().filter(|&&before| seen.insert(before)));
        }
        None
    }

    /// The jump of the optimised IR that tested a value which is used at the end of `block`.
    fn jump_on(&self, (name, definition): (&str, &str), block: usize) -> Option<usize> {
        if CASE_TESTS.iter().any(|start| name.starts_with(start)) {
            return self.nearest_jump(block, |jump| jump.conditional.is_multiway);
        }
        if is_named(name) {
            return self.nearest_jump(block, |jump| self.earlier_test(jump).is_some_and(|(other, _)| other == name));
        }
        // A value with no name has another number by now, so only its block can tell.
        let has_such_a_test = |&jump: &usize| {
            let test = self.earlier_test(&self.optimised.choices[jump]);
            test.is_some_and(|(other, earlier)| !is_named(other) && opcode(earlier) == opcode(definition))
        };
        if self.ends_in_an_added_test(block) { None } else { self.earlier_jumps[block].filter(has_such_a_test) }
    }
}

struct Search<'c, 'f, 's, 'a> {
    function: &'c StructuredFunction<'f, 's, 'a>,
    causes: &'c mut Causes,
    /// The PHIs.
    seen: FxHashSet<&'a str>,
}

impl<'a> Search<'_, '_, '_, 'a> {
    fn add_fork(&mut self, fork: Fork) {
        match self.function.unchanged_jump(fork.block) {
            Some(jump) => self.causes.all.extend([Cause::Choice(jump)]),
            None => self.add_tested(self.function.end_of(fork.block), fork),
        }
    }

    /// The first of `operands` is used at the end of the block `at`.
    fn add_tested(&mut self, operands: &'a str, at: Fork) {
        let function = self.function;
        let Some((name, definition)) = tested(operands, &function.definitions) else {
            self.causes.all.insert(Cause::Unknown);
            return;
        };
        if let Some(jump) = function.jump_on((name, definition), at.block) {
            self.causes.all.insert(Cause::Choice(jump));
        } else if definition.contains(SECOND_ARM) || opcode(definition) == "phi" {
            self.causes.tests_a_mask = true;
            if self.seen.insert(name) {
                self.add_mask(definition, at);
            }
        } else {
            self.causes.all.insert(self.cause_of_a_new_test(definition, at.block));
        }
    }

    /// For one that no jump of the optimised IR had. A pass of the back end may write a loop's test anew.
    fn cause_of_a_new_test(&self, definition: &str, user: usize) -> Cause {
        let function = self.function;
        let home = if definition.is_empty() { user } else { function.blocks.holding(definition) };
        if let Some(block) = [user, home].into_iter().find(|&block| function.ends_in_an_added_test(block)) {
            return Cause::Added(block);
        }
        match function.earlier_jumps[user] {
            Some(jump) if home == user => Cause::Choice(jump),
            _ => Cause::Unknown,
        }
    }

    fn add_mask(&mut self, definition: &'a str, at: Fork) {
        let function = self.function;
        if opcode(definition) != "phi" {
            return self.add_first_arm(definition);
        }
        let mut incoming = incoming(definition, function);
        let block = function.blocks.holding(definition);
        // Lanes that have taken other ways set their bits too, unless this way skips them all.
        let joins_lanes = function.blocks.code(block).any(|it| it.contains(END_OF_ARMS) || it.contains(SECOND_ARM));
        if let Some(from) = function.block_before(block, at).filter(|&from| !joins_lanes || function.is_a_fork(from))
            && incoming.iter().any(|&(value, source)| source == from && value.starts_with('%'))
        {
            incoming.retain(|&(_, source)| source == from);
        }
        let is_all_one = incoming.iter().all(|(value, _)| *value == incoming[0].0);
        for &(value, source) in &incoming {
            if value.starts_with('%') {
                self.add_tested(
                    value,
                    if incoming.len() == 1 { Fork { block: source, ..at } } else { Fork::at(source) },
                );
            }
            if !is_all_one && function.is_a_fork(source) {
                self.add_fork(Fork::at(source));
            }
        }
    }

    /// The second arm runs for the lanes that the first one's jump has masked.
    fn add_first_arm(&mut self, second: &'a str) {
        let function = self.function;
        match first_value(split_result(second).1).and_then(|mask| function.definitions.get(mask)) {
            Some(mask) => self.add_fork(Fork::at(function.blocks.holding(mask))),
            None => self.causes.all.extend([Cause::Unknown]),
        }
    }
}

/// Each value that a PHI gets, with the block that gives it.
fn incoming<'a>(phi: &'a str, function: &StructuredFunction<'_, '_, 'a>) -> Vec<(&'a str, usize)> {
    let mut entries: Vec<_> =
        phi_entries(phi).filter_map(|(value, label)| Some((value, function.block_named(label)?))).collect();
    entries.retain(|(value, _)| !["poison", "undef"].contains(value));
    entries
}
