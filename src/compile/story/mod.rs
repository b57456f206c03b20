//! A branch's way through the passes: only those that changed it or weighed it.

mod story_builder;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::branch::{Branch, BranchCopy, Survey};
use super::excerpt::ExcerptLine;
use super::reasons::{Basis, Clue, IrFacts, Optimised, Reason};
use super::remedy::FlipSuggestion;
use super::trace::{Tally, Trace};
use crate::model::{BranchId, DecisionId, Form, Pass, Verdict};
use crate::syntax::source::OpenFile;
use story_builder::StoryBuilder;

/// Tracing takes time for each function, and a small helper may be inlined in hundreds.
const MOST_TRACED_HOSTS: usize = 6;

/// Stands for a pass, where the form is the one that the branch was born with.
pub const FRONT_END: &str = "front-end";

pub struct Story {
    pub branch: BranchId,
    pub copies: Vec<CopyStory>,
    /// What the models suggest trying, the deciding pass's first.
    pub leads: Vec<FlipSuggestion>,
}

pub struct CopyStory {
    pub copy: BranchCopy,
    pub is_traced: bool,
    pub decided_by: Option<String>,
    /// The one that is most to the point first. There is always one.
    pub reasons: Vec<Reason>,
    pub history: Vec<Stop>,
    pub standing: IrFacts,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stop {
    /// None for a pass that the compiler's log does not name.
    pub pass: Option<String>,
    /// The form that the pass left.
    pub form: Form,
    /// Sentences without the last full stop.
    pub reason: String,
    pub basis: Basis,
    /// The decision that can be walked, if the pass is modelled.
    pub decision: Option<DecisionId>,
    /// What there was of the branch before the pass and after it. None where the pass only weighed it.
    pub event: Option<[Tally; 2]>,
    pub clue: Option<Clue>,
    /// The code round the branch, before the pass and after it.
    pub excerpts: [Vec<ExcerptLine>; 2],
    loses_hint: bool,
}

/// A modelled pass's decision on a branch.
pub struct ModelVerdict {
    pub id: DecisionId,
    pub function: String,
    pub branch: BranchId,
    pub pass: &'static Pass,
    pub verdict: Verdict,
    pub reason: String,
    /// A refusal is a matter of cost or size, and not of safety.
    pub is_only_a_limit: bool,
    pub lead: FlipSuggestion,
}

/// All that stories are told from.
pub struct StoryInputs<'a> {
    pub survey: &'a Survey,
    /// None where the compiler cannot write one.
    pub trace: Option<&'a Trace>,
    pub model_verdicts: &'a [ModelVerdict],
    pub optimised: &'a Optimised<'a>,
    pub open: OpenFile<'a>,
}

/// The functions in which these branches are born or end up, and those through which they are inlined.
pub fn functions_to_trace(survey: &Survey, branches: &[BranchId]) -> BTreeSet<String> {
    let mut functions = BTreeSet::new();
    for branch in branches.iter().map(|&id| survey.branch(id)) {
        let mut defined_in: Vec<_> = branch.defined_in.iter().map(String::as_str).collect();
        // An added jump is found in the final code, but what it came from may have been inlined there.
        if branch.is_added() {
            defined_in.extend(survey.functions_around(&branch.location));
        }
        let above_homes = survey.with_callers(&defined_in);
        let emitted_in = hosts_to_trace(branch);
        functions.extend(survey.with_callees(&emitted_in).intersection(&above_homes).map(|name| name.to_string()));
        functions.extend(emitted_in.into_iter().map(String::from));
    }
    functions
}

/// One for each form first.
fn hosts_to_trace(branch: &Branch) -> Vec<&str> {
    let first_of = |form: Form| branch.copies.iter().find(|copy| copy.form == form);
    let firsts = [Form::Branch, Form::Select, Form::None, Form::Unknown].into_iter().filter_map(first_of);
    let mut emitted_in = Vec::new();
    for copy in firsts.chain(&branch.copies) {
        if emitted_in.len() < MOST_TRACED_HOSTS && !emitted_in.contains(&copy.symbol.as_str()) {
            emitted_in.push(copy.symbol.as_str());
        }
    }
    emitted_in
}

impl Story {
    pub fn new(inputs: &StoryInputs<'_>, id: BranchId) -> Self {
        let branch = inputs.survey.branch(id);
        let mut standings = FxHashMap::default();
        let mut copies = Vec::new();
        for copy in &branch.copies {
            copies.push(match inputs.trace {
                Some(trace) if trace.functions.contains(&copy.symbol) => {
                    let stands = || inputs.optimised.standing(branch.shares.unwrap_or(id), &copy.symbol);
                    let standing = standings.entry(&copy.symbol).or_insert_with(stands);
                    StoryBuilder::new(inputs, trace, id, copy, standing).tell()
                }
                Some(_) => {
                    untold(copy, &format!("This copy was not traced; ask for it with --function {}", copy.symbol))
                }
                None => untold(copy, "This compiler is too old to log what its passes change"),
            });
        }
        copies.sort_by_key(|story| (story.copy.form, !story.is_traced));
        let history = copies.first().map_or(&[][..], |story| &story.history);
        let mut stops: Vec<_> = history.iter().rev().collect();
        stops.sort_by_key(|stop| stop.pass != copies[0].decided_by);
        let weighed = stops.into_iter().filter_map(|stop| inputs.model_verdicts.iter().find(|it| stop.is_of(it)));
        Self { branch: id, leads: weighed.map(|model_verdict| model_verdict.lead.clone()).collect(), copies }
    }
}

fn untold(copy: &BranchCopy, reason: &str) -> CopyStory {
    CopyStory {
        copy: copy.clone(),
        is_traced: false,
        decided_by: None,
        reasons: vec![Reason::new(Basis::Code, reason)],
        history: Vec::new(),
        standing: IrFacts::default(),
    }
}

impl CopyStory {
    /// All its reasons as one text, without the last full stop.
    pub fn reason(&self) -> String {
        let told = |reason: &Reason| match &reason.pass {
            Some(pass) if reason.pass != self.decided_by => format!("In {pass}: {}", reason.text),
            _ => reason.text.clone(),
        };
        self.reasons.iter().map(told).collect::<Vec<_>>().join(". ")
    }

    pub(super) fn was_merged(&self) -> bool {
        self.history.iter().any(|stop| stop.event.is_some_and(|[_, after]| after.joined_to.is_some()))
    }

    /// Whether the pass that decided made more jumps of it.
    pub(super) fn was_copied(&self) -> bool {
        let its_own = self.history.iter().filter(|stop| stop.pass == self.decided_by);
        its_own.filter_map(|stop| stop.event).any(|[before, after]| after.jumps > before.jumps)
    }
}

impl Stop {
    fn new(pass: Option<String>, form: Form, basis: Basis, reason: String) -> Self {
        let excerpts = Default::default();
        Self { pass, form, reason, basis, decision: None, event: None, clue: None, excerpts, loses_hint: false }
    }

    /// Adds a sentence, on which the stop now rests.
    fn add(&mut self, basis: Basis, sentence: &str) {
        self.reason = format!("{}. {sentence}", self.reason);
        self.basis = basis;
    }

    fn is_of(&self, model_verdict: &ModelVerdict) -> bool {
        self.decision.as_ref() == Some(&model_verdict.id)
    }

    pub fn as_reason(&self) -> Reason {
        Reason { basis: self.basis, pass: self.pass.clone(), text: self.reason.clone() }
    }
}
