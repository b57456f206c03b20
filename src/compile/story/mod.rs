//! A branch's path through the passes: only those that changed it or weighed it.

mod builder;
mod copy_story;
mod events;
mod evidence;
mod history;
mod lineage;
mod model_verdict;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Trace;
use super::branch::{Branch, BranchCopy, Sharing, Survey};
use super::reasons::Reason;
use super::remedy::FlipSuggestion;
use crate::model::{BranchId, Form, Symbol};
use builder::StoryBuilder;
pub use copy_story::{CopyStory, FRONT_END, Stop};
pub use evidence::StoryInputs;
pub use model_verdict::ModelVerdict;

/// Tracing takes time for each function, and a small helper may be inlined in hundreds.
const MOST_FINAL_FUNCTIONS: usize = 6;
const MOST_FUNCTIONS: usize = 14;

#[derive(Clone)]
pub struct Story {
    pub branch: BranchId,
    pub copies: Vec<CopyStory>,
    /// What the models suggest trying, the deciding pass's first.
    pub suggestions: Vec<FlipSuggestion>,
}

/// The functions in which some copies of these branches are born or end up, and those that they are inlined through.
pub fn functions_to_trace(survey: &Survey, branches: &[BranchId]) -> BTreeSet<Symbol> {
    let mut all = BTreeSet::new();
    for branch in branches.iter().map(|&id| survey.branch(id)) {
        let mut copies: Vec<_> = branch.copies.iter().collect();
        copies.sort_by_key(|copy| copy.functions.len());
        let first_of = |form: Form| copies.iter().find(|copy| copy.form == form).copied();
        let firsts = [Form::Branch, Form::Select, Form::None, Form::Unknown].into_iter().filter_map(first_of);
        let mut finals = BTreeSet::new();
        let mut functions = BTreeSet::new();
        for copy in firsts.chain(copies.iter().copied()) {
            let mut needed = functions_of(survey, branch, copy);
            needed.retain(|function| !functions.contains(function));
            let has_room = finals.len() < MOST_FINAL_FUNCTIONS || finals.contains(&copy.symbol);
            if functions.is_empty() || has_room && functions.len() + needed.len() <= MOST_FUNCTIONS {
                finals.insert(&copy.symbol);
                functions.extend(needed);
            }
        }
        all.append(&mut functions);
    }
    all
}

fn functions_of(survey: &Survey, branch: &Branch, copy: &BranchCopy) -> Vec<Symbol> {
    let mut functions = copy.functions.clone();
    if functions.is_empty() {
        let mut defined_in: Vec<_> = branch.defined_in.iter().map(Symbol::as_str).collect();
        // An added jump is found in the final code, but what it came from may have been inlined there.
        if branch.is_added() {
            defined_in.extend(survey.functions_around(&branch.location));
        }
        let callers = survey.with_callers(&defined_in);
        functions.extend(survey.with_callees(&[&copy.symbol]).intersection(&callers).map(|&name| Symbol::from(name)));
    }
    // Of a long recursion, the two ends say the most.
    if functions.len() > MOST_FUNCTIONS {
        functions.drain(MOST_FUNCTIONS / 2..functions.len() - MOST_FUNCTIONS / 2);
    }
    functions.push(copy.symbol.clone());
    functions.sort();
    functions.dedup();
    functions
}

impl Story {
    /// For a program whose build is not known.
    pub fn untold(survey: &Survey, id: BranchId) -> Self {
        let untold = |copy: &BranchCopy| {
            let mut story = CopyStory::untraced(copy, Reason::NeedsBuild);
            story.reasons.extend(copy.note.as_ref().map(|_| Reason::Note));
            story
        };
        let mut copies: Vec<_> = survey.branch(id).copies.iter().map(untold).collect();
        copies.sort_by_key(|story| story.copy.form);
        Self { branch: id, copies, suggestions: Vec::new() }
    }

    pub fn new(inputs: &StoryInputs<'_>, id: BranchId) -> Self {
        let branch = inputs.survey.branch(id);
        let mut functions = FxHashMap::default();
        let mut copies = Vec::new();
        for copy in &branch.copies {
            let is_traced = |trace: &Trace| {
                trace.functions.contains(&copy.symbol)
                    && functions_of(inputs.survey, branch, copy).iter().all(|it| trace.functions.contains(it))
            };
            copies.push(match inputs.trace {
                Some(trace) if trace.unfaithful.contains(&copy.symbol) => {
                    CopyStory::untraced(copy, Reason::NotReproduced)
                }
                Some(trace) if is_traced(trace) => {
                    let function =
                        functions.entry(&copy.symbol).or_insert_with(|| inputs.optimised.function(&copy.symbol));
                    let ir_facts =
                        function.as_ref().map(|function| function.facts_of(inputs.survey.followed(id), copy));
                    let ir_facts = &ir_facts.unwrap_or_default();
                    let mut story = StoryBuilder::new(inputs, trace, id, copy, ir_facts).build();
                    if story.is_doubted() {
                        let corrected = BranchCopy { sharing: Some(Sharing::Doubted), ..copy.clone() };
                        story = StoryBuilder::new(inputs, trace, id, &corrected, ir_facts).build();
                    }
                    if trace.is_refused { story.without_its_history() } else { story }
                }
                Some(_) => {
                    let is_elsewhere_too = branch.copies.iter().any(|other| other.symbol != copy.symbol);
                    CopyStory::untraced(
                        copy,
                        Reason::NotTraced { function: is_elsewhere_too.then(|| copy.symbol.clone()) },
                    )
                }
                None => CopyStory::untraced(copy, Reason::CompilerTooOld),
            });
        }
        copies.sort_by_key(|story| {
            (
                story.copy.form,
                !story.is_traced,
                story.copy.may_be_anothers(),
                story.copy.sharing.is_some(),
                Reverse(story.ir_facts.depth),
            )
        });
        let history = copies.first().map_or(&[][..], |story| &story.history);
        let mut stops: Vec<_> = history.iter().rev().collect();
        stops.sort_by_key(|stop| stop.pass != copies[0].decided_by);
        let verdicts = stops.into_iter().filter_map(|stop| inputs.model_verdicts.iter().find(|it| it.is_behind(stop)));
        Self { branch: id, suggestions: verdicts.map(|verdict| verdict.suggestion.clone()).collect(), copies }
    }
}
