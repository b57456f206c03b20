//! One function of the optimised IR, with the source test of each compare in its jumps and selects.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::choice::{Choice, Origin, Part};
use super::frames::{FrameId, Frames, Instance};
use super::front::callee_name;
use super::identities::Identities;
use super::operands::{Operands, as_optimised, as_written};
use super::predicates;
use super::settling::{Bearing, Bearings};
use super::sites::{Site, SitedModule};
use crate::compile::annotations::annotated_location;
use crate::compile::conditionals::{self, Conditional};
use crate::compile::known_passes::motive_of_compare;
use crate::model::{BranchId, FIRST_TAG, Form, Location, Places};
use crate::syntax::ir::outline::{Item, opcode, references, split_result};
use crate::syntax::ir::{Blocks, ForwardPaths, fields};

/// A test with no place of its own is looked for through this many of its operands.
const LONGEST_SEARCH: usize = 6;

pub struct OptimisedFunction<'s, 'a> {
    pub module: &'s SitedModule<'a>,
    pub frames: Frames<'s, 'a>,
    pub blocks: Blocks<'a>,
    pub paths: ForwardPaths,
    pub choices: Vec<Choice<'a>>,
    /// For each block, the position in `choices` of the jump that ends it.
    pub jump_of: Vec<Option<usize>>,
    /// Each with its block.
    pub code_at: FxHashMap<Site, Vec<(usize, &'a str)>>,
    pub definitions: FxHashMap<&'a str, &'a str>,
    /// The names of the functions that it still calls.
    pub callees: FxHashSet<&'a str>,
    pub bearings: Bearings,
    pub identities: Identities,
    places: &'s Places,
    by_id: OnceCell<FxHashMap<BranchId, Vec<Instance>>>,
    by_compare: OnceCell<FxHashMap<&'a str, Vec<Instance>>>,
}

/// What is known of the jump or select that uses a compare.
#[derive(Clone, Copy)]
struct User {
    frame: Option<FrameId>,
    /// The test whose location it has.
    carried: Option<Instance>,
}

impl<'s, 'a> OptimisedFunction<'s, 'a> {
    pub fn new(item: &Item<'a>, module: &'s SitedModule<'a>, mut frames: Frames<'s, 'a>, places: &'s Places) -> Self {
        let blocks = Blocks::new(item.body());
        let mut code_at = FxHashMap::<_, Vec<_>>::default();
        let mut definitions = FxHashMap::default();
        let mut callees = FxHashSet::default();
        for block in 0..blocks.labels.len() {
            for instruction in blocks.code(block) {
                definitions.insert(split_result(instruction).0, instruction);
                callees.extend(callee_name(instruction));
                let Some(site) = module.site_of(instruction) else { continue };
                frames.add(site);
                if frames.sites.has_line(site) {
                    code_at.entry(site).or_default().push((block, instruction));
                }
            }
        }
        predicates::add_frames(&mut frames, &callees);
        let mut function = Self {
            module,
            identities: Identities::new(&mut frames, &callees),
            frames,
            paths: ForwardPaths::new(&blocks),
            choices: Vec::new(),
            jump_of: vec![None; blocks.labels.len()],
            blocks,
            code_at,
            definitions,
            callees,
            bearings: Bearings::default(),
            places,
            by_id: OnceCell::new(),
            by_compare: OnceCell::new(),
        };
        for conditional in conditionals::with_widenings(item.body(), |_| None) {
            function.add_choice(conditional);
        }
        function
    }

    /// Runs the code from each test that has come to be in a condition.
    pub fn find_bearings(&mut self) {
        let present = self.choices.iter().flat_map(Choice::tests_in_its_condition).collect();
        self.bearings.add(&mut self.frames, &self.callees, &present);
    }

    /// What the runs from the tests in a choice's condition show of another.
    pub fn bearings_on(&self, choice: &Choice<'a>, test: Instance) -> impl Iterator<Item = Bearing> {
        choice.tests_in_its_condition().filter_map(move |start| self.bearings.of(start, test))
    }

    /// Whether a test is one that some jump or select could stand for.
    pub fn may_decide(&self, test: Instance) -> bool {
        !self.frames.is_made_up(test.frame)
            && self.frames.branch(test).written.is_a_test()
            && !self.identities.constant.contains(&test)
            && !self.frames.function_of(test).has_an_empty_body(test.branch)
    }

    pub fn site_with_line(&self, instruction: &str) -> Option<Site> {
        self.module.site_of(instruction).filter(|&site| self.frames.sites.has_line(site))
    }

    fn add_choice(&mut self, conditional: Conditional<&'a str>) {
        let block = self.blocks.holding(conditional.instruction);
        if conditional.form == Form::Branch {
            self.jump_of[block] = Some(self.choices.len());
        }
        let site = self.site_with_line(conditional.instruction);
        let near = self.frame_near(conditional.instruction, block);
        let carried = site.and_then(|site| self.frames.instance_at(site));
        let part = |compare: &&'a str| match self.test_of(compare, User { frame: near, carried }) {
            Some(test) => Part::Test(test),
            None if self.site_with_line(compare).is_some() => Part::Placed,
            None => Part::Unknown,
        };
        let parts = conditional.compares.iter().map(part).collect();
        self.choices.push(Choice {
            conditional,
            block,
            site,
            parts,
            deciders: Vec::new(),
            possible_deciders: Vec::new(),
            lent_parts: 0,
            is_of_the_unroller: false,
        });
    }

    /// That of an instruction, or else of the nearest one in its block or the next that has a location.
    fn frame_near(&self, instruction: &str, block: usize) -> Option<FrameId> {
        let frame_of = |instruction: &str| Some(self.frames.front_site(self.module.site_of(instruction)?)?.frame);
        let neighbours = self.blocks.successors[block].iter().copied().chain([block]);
        frame_of(instruction).or_else(|| neighbours.flat_map(|it| self.blocks.code(it)).find_map(frame_of))
    }

    /// A compare that is hoisted loses its location, or gets another's. Its annotation and its name stay.
    fn test_of(&self, compare: &'a str, user: User) -> Option<Instance> {
        let compare = self.compare_of_lanes(compare).or_else(|| self.compare_in_the_loop(compare)).unwrap_or(compare);
        let mut located = self.module.site_of(compare).and_then(|site| self.frames.instance_at(site));
        // rustc gives the place of a bounds check to the element that it reads, which may be a truth value.
        let is_read = ["load", "trunc"].contains(&opcode(compare));
        located.take_if(|test| is_read && self.frames.is_a_check_by_compare(*test));
        let annotated = annotated_location(&self.module.outline, compare).and_then(|it| self.places.branch_at(&it));
        match annotated {
            Some(id) if located.is_some_and(|located| self.frames.id_of(located) == id) => located,
            Some(id) => self.nearest(self.instances_of(id), compare, user).or(located),
            None => located.or_else(|| self.test_by_name(compare, user)),
        }
    }

    /// The PHI by which a loop hands a compare on has the location of whatever comes after the loop.
    fn compare_in_the_loop(&self, phi: &'a str) -> Option<&'a str> {
        let is_handed_on = opcode(phi) == "phi" && split_result(phi).0.contains(".lcssa");
        self.operands(phi).find(|operand| is_handed_on && ["icmp", "fcmp"].contains(&opcode(operand)))
    }

    /// The number that a compare tests, if that has a bit for each lane of a vector.
    pub fn mask_of_lanes(&self, compare: &'a str) -> Option<&'a str> {
        self.operands(compare).find(|operand| operand.contains(" = bitcast <"))
    }

    /// A vectorised search asks whether its test holds in any lane.
    fn compare_of_lanes(&self, any_lane: &'a str) -> Option<&'a str> {
        let mask = self.mask_of_lanes(any_lane)?;
        let mut values = std::iter::successors(Some(mask), |&it| self.operands(it).next()).skip(1).take(LONGEST_SEARCH);
        let compare = values.find(|it| !["freeze", "xor", "or"].contains(&opcode(it)))?;
        let is_in_a_vector_loop = self.blocks.labels[self.blocks.holding(compare)].starts_with("vector.body");
        (is_in_a_vector_loop && ["icmp", "fcmp"].contains(&opcode(compare))).then_some(compare)
    }

    /// For a compare with no line and no annotation. LLVM only adds to a name, and `.i` each time that it inlines it.
    fn test_by_name(&self, compare: &'a str, user: User) -> Option<Instance> {
        if self.site_with_line(compare).is_some() {
            return None;
        }
        let by_compare = self.by_compare.get_or_init(|| {
            let mut by_compare = FxHashMap::<_, Vec<_>>::default();
            for instance in self.frames.instances() {
                for name in self.frames.branch(instance).written.names() {
                    by_compare.entry(stem(name)).or_default().push(instance);
                }
            }
            by_compare
        });
        let name = split_result(compare).0;
        if !is_given_name(name) || motive_of_compare(compare).is_some() {
            return None;
        }
        let mut candidates = by_compare.get(stem(name))?.clone();
        candidates.retain(|instance| self.has_its_depth(*instance, name) && !self.frames.is_made_up(instance.frame));
        // A compare that was annotated has lost that only if a pass wrote it anew, which is done in its own frame.
        let is_tagged = |test: Instance| {
            self.frames.sites.location(self.frames.branch(test).site).is_some_and(|it| it.column >= FIRST_TAG)
        };
        candidates.retain(|&test| !is_tagged(test) || Some(test.frame) == user.frame);
        candidates.retain(|&test| may_be_the_same_test(&self.frames, test, compare));
        self.nearest(&candidates, compare, user)
    }

    fn has_its_depth(&self, instance: Instance, name: &str) -> bool {
        let written = self.frames.branch(instance).written.names().next().unwrap_or("");
        inlinings(name) == inlinings(written) + self.frames.calls_of(instance.frame).count()
    }

    /// Whether a value of this name has been inlined at least as often as a frame has.
    pub fn may_be_of(&self, name: &str, frame: FrameId) -> bool {
        inlinings(name) >= self.frames.calls_of(frame).count()
    }

    pub fn instances_of(&self, id: BranchId) -> &[Instance] {
        let by_id = self.by_id.get_or_init(|| {
            let mut by_id = FxHashMap::<_, Vec<_>>::default();
            for instance in self.frames.instances() {
                by_id.entry(self.frames.id_of(instance)).or_default().push(instance);
            }
            by_id
        });
        by_id.get(&id).map_or(&[], Vec::as_slice)
    }

    /// Of the calls that may have brought a compare in, one that passes its operands counts first.
    fn nearest(&self, candidates: &[Instance], compare: &'a str, user: User) -> Option<Instance> {
        let frame_of = |instruction: &str| Some(self.frames.front_site(self.module.site_of(instruction)?)?.frame);
        let mut hints = Vec::new();
        if candidates.len() > 1 {
            let operands = std::iter::successors(Some(compare), |&it| self.operands(it).next()).take(LONGEST_SEARCH);
            let block = self.blocks.holding(compare);
            let earlier: Vec<_> = self.blocks.code(block).take_while(|it| it.as_ptr() != compare.as_ptr()).collect();
            let is_a_candidates = |frame: &FrameId| candidates.iter().any(|it| it.frame == *frame);
            hints.extend(operands.filter_map(frame_of).find(is_a_candidates));
            hints.extend(user.frame);
            hints.extend(earlier.into_iter().rev().filter_map(frame_of).find(is_a_candidates));
        }
        let next_tests = if candidates.len() > 1 { self.tests_after(self.blocks.holding(compare)) } else { Vec::new() };
        let found = (candidates.len() > 1).then(|| self.operands_of(compare));
        let remoteness = |instance: &Instance| {
            let mut condition =
                std::iter::successors(Some(*instance), |&it| self.frames.test_before(it)).take(LONGEST_SEARCH);
            let is_in_its_condition = candidates.len() > 1 && condition.any(|it| Some(it) == user.carried);
            // A test that is hoisted stands just before its loop.
            let is_in_the_next_loop = next_tests.iter().any(|&next| self.frames.is_in_loop_of(*instance, next));
            let is_of_its_call = user.carried.is_some_and(|it| self.frames.is_in_the_call_of(instance.frame, it));
            let distances: Vec<_> = hints.iter().map(|&hint| self.frames.distance(instance.frame, hint)).collect();
            let written = found.as_ref().map(|found| (as_written(&self.frames, *instance), found));
            (
                written.map(|(written, found)| [!written.meets(found), !written.has_a_number_of(found)]),
                !self.has_its_depth(*instance, split_result(compare).0),
                distances,
                !is_of_its_call,
                !is_in_its_condition,
                !is_in_the_next_loop,
            )
        };
        candidates.iter().copied().min_by_key(remoteness)
    }

    /// Those whose locations the first jumps after a block carry.
    fn tests_after(&self, block: usize) -> Vec<Instance> {
        let next = |&at: &usize| if let [next] = self.paths.successors[at][..] { Some(next) } else { None };
        let first_test = |&way: &usize| {
            let fork = std::iter::successors(Some(way), next).last()?;
            self.frames.instance_at(self.module.site_of(self.blocks.code(fork).last()?)?)
        };
        self.paths.successors[block].iter().filter_map(first_test).collect()
    }

    /// The choices from the start of each block up to the first jump that is still one.
    pub fn next_choices(&self, mut waiting: Vec<usize>) -> Vec<usize> {
        let Self { choices, blocks, jump_of, .. } = self;
        let mut seen = FxHashSet::default();
        let mut found = Vec::new();
        while let Some(block) = waiting.pop() {
            if !seen.insert(block) {
                continue;
            }
            let first = choices.partition_point(|choice| choice.block < block);
            found.extend((first..choices.len()).take_while(|&at| choices[at].block == block));
            if jump_of[block].is_none() {
                waiting.extend(&blocks.successors[block]);
            }
        }
        found
    }

    /// A call of a library that has no lines gives its location to all its code, and so to a jump and what that skips.
    pub fn guards_code_of_its_site(&self, jump: &Choice<'_>) -> bool {
        let mut code = jump.site.and_then(|site| self.code_at.get(&site)).into_iter().flatten();
        let is_an_arm = |block: &usize| self.paths.predecessors[*block] == [jump.block];
        code.any(|(block, instruction)| is_an_arm(block) && split_result(instruction).1.contains(" @llvm."))
    }

    /// Whether a choice has a test's location, or one of its compares has.
    pub fn shows(&self, choice: &Choice<'_>, test: Instance) -> bool {
        choice.has_test(test) || choice.site.and_then(|site| self.frames.instance_at(site)) == Some(test)
    }

    pub fn operands_of(&self, compare: &'a str) -> Operands<'a> {
        as_optimised(&self.frames, &self.definitions, compare)
    }

    pub fn tests_a_mask(&self, compare: &'a str) -> bool {
        self.operands(compare).any(|operand| operand.contains(" = and "))
    }

    /// Where the expression was written that one of a choice's compares tests.
    pub fn origin_of(&self, compare: &'a str, choice: &Choice<'a>) -> Option<Origin> {
        let near = self.frame_near(choice.conditional.instruction, choice.block);
        let mut instruction = compare;
        for _ in 0..LONGEST_SEARCH {
            let site = self.site_with_line(instruction);
            let located = site.and_then(|site| self.frames.sites.location(site));
            let annotated = annotated_location(&self.module.outline, instruction);
            if let Some(place) = annotated.or(located.clone()).or_else(|| self.place_by_name(instruction, near?)) {
                let site = if located.as_ref() == Some(&place) { site } else { None };
                return Some(Origin { place, site });
            }
            instruction = self.operands(instruction).next()?;
        }
        None
    }

    /// Where the front end wrote the value of that name, in a frame or one that it lies in.
    fn place_by_name(&self, instruction: &str, near: FrameId) -> Option<Location> {
        let (name, code) = split_result(instruction);
        let mut frames = std::iter::once(near).chain(self.frames.calls_of(near).map(|call| call.frame));
        let frame = frames.find(|&frame| self.frames.calls_of(frame).count() == inlinings(name))?;
        let written = self.frames.frame(frame).function?.definitions().get(stem(name))?;
        if !is_given_name(name) || split_result(written).1.split(' ').next() != code.split(' ').next() {
            return None;
        }
        self.frames.sites.location(self.frames.front.module.site_of(written)?)
    }

    /// The instructions that compute its operands.
    pub fn operands(&self, instruction: &'a str) -> impl Iterator<Item = &'a str> {
        let names = references(split_result(instruction).1).filter(|name| name.starts_with('%'));
        names.filter_map(|name| self.definitions.get(name).copied())
    }
}

/// rustc gives one name to values of many functions. LLVM may narrow a compare, or make an equality of an order, but one that
/// differs in both is another's.
fn may_be_the_same_test(frames: &Frames<'_, '_>, test: Instance, compare: &str) -> bool {
    fn shape(compare: &str) -> Option<(bool, &str)> {
        if opcode(compare) != "icmp" {
            return None;
        }
        let left = fields(split_result(compare).1).next()?;
        Some((left.contains(" eq ") || left.contains(" ne "), left.rsplit(' ').nth(1)?))
    }
    let written = frames.branch(test).written.feeders.last().copied().and_then(shape);
    written.zip(shape(compare)).is_none_or(|(written, found)| written.0 == found.0 || written.1 == found.1)
}

/// A value's name before LLVM added to it.
fn stem(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

/// Whether an instruction may be the one that the front end gave a name, after what LLVM adds to that.
pub fn has_the_name_of(instruction: &str, name: &str) -> bool {
    is_given_name(name) && stem(split_result(instruction).0) == stem(name)
}

/// False for a number, and for what LLVM makes of one.
fn is_given_name(name: &str) -> bool {
    stem(name).contains(|c: char| c.is_ascii_alphabetic() || c == '_')
}

fn inlinings(name: &str) -> usize {
    name.split('.').filter(|part| part.trim_end_matches(char::is_numeric) == "i").count()
}
