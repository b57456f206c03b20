//! The form of a test under which no jump or select is listed.
//!
//! Every jump is listed by then, so such a test is no jump, unless one that has lost its line could be its own.

use rustc_hash::{FxHashMap, FxHashSet};

use super::choice::Choice;
use super::flow::FinalFlow;
use super::frames::{FrontSite, Instance};
use super::function::OptimisedFunction;
use super::holder::holders_of;
use super::sites::Site;
use super::split::Run;
use crate::compile::branch::Note;
use crate::model::Form;
use crate::target::{Architecture, saves_exec};

/// The jumps and selects that one function's code has.
pub struct Listed<'f, 's, 'a> {
    pub architecture: Architecture,
    pub function: &'f OptimisedFunction<'s, 'a>,
    pub code: &'f FinalFlow<'f, 'a>,
    pub origins: &'f [Vec<usize>],
    pub runs: &'f FxHashMap<usize, Vec<Run<'a>>>,
    /// The choices that mask a GPU's lanes, with or without a jump.
    pub masking_choices: &'f FxHashSet<usize>,
    /// The positions among the code's conditionals of the jumps that have neither a line nor an origin.
    pub unplaced: Vec<usize>,
}

/// What is known of a test that has no instruction.
pub struct Absence {
    pub form: Form,
    /// The choice that it still decides in the IR.
    pub origin: Option<usize>,
    pub note: Option<Note>,
}

pub struct Unlisted<'f, 's, 'a> {
    listed: Listed<'f, 's, 'a>,
    /// The first choice that each test decides.
    choices: FxHashMap<Instance, usize>,
    /// Those in which a select has more jumps than compares. One of them may be another select's.
    blocks_with_surplus_jumps: FxHashSet<usize>,
    /// Of the instructions that mask a GPU's lanes.
    masking_sites: FxHashSet<Site>,
    /// Some jump of the IR has no place at all.
    has_a_hoisted_test: bool,
}

impl<'f, 's, 'a> Unlisted<'f, 's, 'a> {
    pub fn new(listed: Listed<'f, 's, 'a>) -> Self {
        let Listed { function, code, origins, runs, .. } = listed;
        let mut choices = FxHashMap::default();
        for (at, choice) in function.choices.iter().enumerate() {
            for decider in choice.all_deciders() {
                choices.entry(decider.instance).or_insert(at);
            }
        }
        let has_surplus_jumps = |(origin, runs): (&usize, &Vec<Run<'a>>)| {
            let choice = &function.choices[*origin];
            (choice.conditional.form != Form::Branch && runs.len() > choice.parts.len().max(1)).then_some(choice.block)
        };
        let is_nobodys =
            |choice: &Choice<'a>| choice.conditional.form == Form::Branch && holders_of(function, choice).is_empty();
        let masking = code.instructions.iter().filter(|instruction| saves_exec(instruction.mnemonic()));
        Self {
            listed,
            choices,
            blocks_with_surplus_jumps: runs.iter().filter_map(has_surplus_jumps).collect(),
            masking_sites: masking.filter_map(|instruction| code.sited.site_of(instruction)).collect(),
            has_a_hoisted_test: origins.iter().flatten().any(|&origin| is_nobodys(&function.choices[origin])),
        }
    }

    /// None for a test of a call that has left nothing.
    pub fn absence_of(&self, test: Instance) -> Option<Absence> {
        let frames = &self.listed.function.frames;
        let origin = self.choices.get(&test).copied();
        let note = match origin {
            Some(origin) => self.note_on(origin),
            None if frames.is_made_up(test.frame) => return None,
            None if self.has_a_hoisted_test && self.may_have_been_hoisted(test) => Some(Note::MayHaveLostItsLine),
            None if !frames.frame(test.frame).has_code => return None,
            None => None,
        };
        let form = if matches!(note, None | Some(Note::Masked)) { Form::None } else { Form::Unknown };
        Some(Absence { form, origin, note })
    }

    /// For a choice of the IR of which no instruction is found.
    fn note_on(&self, origin: usize) -> Option<Note> {
        let choice = &self.listed.function.choices[origin];
        let is_a_jump = choice.conditional.form == Form::Branch;
        let has_a_mask = choice.site.is_some_and(|site| self.masking_sites.contains(&site));
        if is_a_jump && (has_a_mask || self.listed.masking_choices.contains(&origin)) {
            Some(Note::Masked)
        } else if self.may_have_lost_its_line(origin) {
            Some(Note::MayHaveLostItsLine)
        } else if is_a_jump && self.is_a_handler(choice.block) && self.has_a_like_jump(choice) {
            Some(Note::MayBeMerged)
        } else if !self.listed.architecture.knows_selects() {
            Some(Note::SelectsNotKnown)
        } else {
            None
        }
    }

    fn may_have_lost_its_line(&self, origin: usize) -> bool {
        let Listed { function, code, .. } = self.listed;
        let choice = &function.choices[origin];
        let mut unplaced = self.listed.unplaced.iter().map(|&at| &code.conditionals[at]);
        if choice.conditional.form != Form::Branch {
            let label = function.blocks.labels[choice.block];
            return self.blocks_with_surplus_jumps.contains(&choice.block)
                || unplaced.any(|(_, jump)| jump.instruction.ir_block == Some(label));
        }
        let has_handlers = function.paths.order.len() < function.blocks.labels.len();
        let is_in_a_handler = |position: usize| has_handlers && code.ranks[position] == usize::MAX;
        let was_split = self.listed.runs.get(&origin).is_some_and(|runs| runs.len() > 1);
        was_split || unplaced.any(|(position, _)| !is_in_a_handler(*position) || self.is_a_handler(choice.block))
    }

    /// No jump leads from the function's start to the code that handles an exception, in the IR or in the assembly.
    fn is_a_handler(&self, block: usize) -> bool {
        !self.listed.function.paths.order.contains(&block)
    }

    fn has_a_like_jump(&self, choice: &Choice<'_>) -> bool {
        let OptimisedFunction { choices, frames, .. } = self.listed.function;
        let place_of = |choice: &Choice<'_>| choice.site.map(|site| frames.sites.place_of(site));
        self.listed.origins.iter().flatten().any(|&origin| place_of(&choices[origin]) == place_of(choice))
    }

    /// Whether it stands in a loop, and tests only its function's parameters.
    fn may_have_been_hoisted(&self, test: Instance) -> bool {
        let frames = &self.listed.function.frames;
        let is_in_a_loop =
            |frame, block: usize| frames.frame(frame).function.is_some_and(|it| it.paths().depths[block] > 0);
        let is_called_in_a_loop =
            |call: FrontSite| frames.code_at(call).iter().any(|(block, _)| is_in_a_loop(call.frame, *block));
        let (front, branch) = (frames.function_of(test), frames.branch(test));
        let is_a_parameter = |value: &str| !front.definitions().contains_key(value) || value.ends_with(".addr");
        branch.written.fixed_test.is_some()
            && branch.written.tested_value.is_some_and(is_a_parameter)
            && (is_in_a_loop(test.frame, branch.block) || frames.calls_of(test.frame).any(is_called_in_a_loop))
    }
}
