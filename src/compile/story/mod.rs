//! A branch's path through the passes: only those that changed it or weighed it.

mod builder;
mod copy_story;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::branch::{Branch, Survey};
use super::reasons::Reason;
use super::remedy::FlipSuggestion;
use crate::model::{BranchId, Form, Symbol};
use builder::StoryBuilder;
pub use builder::{ModelVerdict, StoryInputs};
pub use copy_story::{CopyStory, FRONT_END, Stop};

/// Tracing takes time for each function, and a small helper may be inlined in hundreds.
const MOST_TRACED_FUNCTIONS: usize = 6;

pub struct Story {
    pub branch: BranchId,
    pub copies: Vec<CopyStory>,
    /// What the models suggest trying, the deciding pass's first.
    pub suggestions: Vec<FlipSuggestion>,
}

/// The functions in which these branches are born or end up, and those through which they are inlined.
pub fn functions_to_trace(survey: &Survey, branches: &[BranchId]) -> BTreeSet<Symbol> {
    let mut functions = BTreeSet::new();
    for branch in branches.iter().map(|&id| survey.branch(id)) {
        let mut defined_in: Vec<_> = branch.defined_in.iter().map(Symbol::as_str).collect();
        // An added jump is found in the final code, but what it came from may have been inlined there.
        if branch.is_added() {
            defined_in.extend(survey.functions_around(&branch.location));
        }
        let callers = survey.with_callers(&defined_in);
        let emitted_in = final_functions_to_trace(branch);
        functions.extend(survey.with_callees(&emitted_in).intersection(&callers).map(|&name| Symbol::from(name)));
        functions.extend(emitted_in.into_iter().map(Symbol::from));
    }
    functions
}

/// One for each form first.
fn final_functions_to_trace(branch: &Branch) -> Vec<&str> {
    let first_of = |form: Form| branch.copies.iter().find(|copy| copy.form == form);
    let firsts = [Form::Branch, Form::Select, Form::None, Form::Unknown].into_iter().filter_map(first_of);
    let mut emitted_in = Vec::new();
    for copy in firsts.chain(&branch.copies) {
        if emitted_in.len() < MOST_TRACED_FUNCTIONS && !emitted_in.contains(&copy.symbol.as_str()) {
            emitted_in.push(copy.symbol.as_str());
        }
    }
    emitted_in
}

impl Story {
    pub fn new(inputs: &StoryInputs<'_>, id: BranchId) -> Self {
        let branch = inputs.survey.branch(id);
        let mut facts_by_function = FxHashMap::default();
        let mut copies = Vec::new();
        for copy in &branch.copies {
            copies.push(match inputs.trace {
                Some(trace) if trace.functions.contains(&copy.symbol) => {
                    let find_facts = || inputs.optimised.ir_facts(branch.shares.unwrap_or(id), &copy.symbol);
                    let ir_facts = facts_by_function.entry(&copy.symbol).or_insert_with(find_facts);
                    StoryBuilder::new(inputs, trace, id, copy, ir_facts).build()
                }
                Some(_) => CopyStory::untraced(copy, Reason::NotTraced { symbol: copy.symbol.clone() }),
                None => CopyStory::untraced(copy, Reason::CompilerTooOld),
            });
        }
        copies.sort_by_key(|story| (story.copy.form, !story.is_traced));
        let history = copies.first().map_or(&[][..], |story| &story.history);
        let mut stops: Vec<_> = history.iter().rev().collect();
        stops.sort_by_key(|stop| stop.pass != copies[0].decided_by);
        let verdicts = stops.into_iter().filter_map(|stop| inputs.model_verdicts.iter().find(|it| it.is_behind(stop)));
        Self { branch: id, suggestions: verdicts.map(|verdict| verdict.suggestion.clone()).collect(), copies }
    }
}
