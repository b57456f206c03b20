//! One entry for a branch that is judged many times. A refusal that a later run repeats or overturns is history.

use rustc_hash::FxHashMap;

use super::runs::RUNS_BEFORE_THE_LINK;
use super::stage::Stage;
use crate::model::{BranchId, Decision, Form, Location, RunVerdict, Verdict};

/// A stage's decision, when every verdict is followed.
pub struct StageDecision {
    /// In the pipeline's terms.
    pub decision: Decision,
    /// As its stage gave it.
    pub in_stage: Decision,
    pub is_listed: bool,
    /// What each run of SimplifyCFG has said about its branch.
    pub history: Vec<RunVerdict>,
}

/// What tells that two decisions are about the same branch.
#[derive(PartialEq, Eq, Hash)]
enum Subject {
    Branch(BranchId),
    Place(Option<Location>),
}

impl StageDecision {
    pub fn new(decision: Decision, in_stage: Decision) -> Self {
        Self { decision, in_stage, is_listed: true, history: Vec::new() }
    }

    fn subject(&self) -> Subject {
        let origin = self.decision.origin.as_deref();
        match origin.and_then(|origin| origin.branch) {
            Some(branch) => Subject::Branch(branch),
            None => Subject::Place(origin.and_then(|origin| origin.location.clone())),
        }
    }
}

/// A sentence for each stretch of runs that said the same about a decision's branch.
pub fn history_of(decision: &Decision) -> Vec<String> {
    let Some(origin) = &decision.origin else { return Vec::new() };
    let outcome = |said: &RunVerdict| (said.verdict.word(), said.cause.word, said.pass.name);
    let mut history = origin.history.clone();
    history.sort_by_key(|said| (said.run, outcome(said)));
    let sentence = |alike: &[RunVerdict]| {
        let (verdict, cause, pass) = outcome(&alike[0]);
        let [first, last] =
            [&alike[0], &alike[alike.len() - 1]].map(|said| match said.run.checked_sub(RUNS_BEFORE_THE_LINK) {
                Some(run) => format!("{run} of the link"),
                None => said.run.to_string(),
            });
        let runs = if first == last { format!("run {first}") } else { format!("runs {first} to {last}") };
        format!("SimplifyCFG {runs}: {verdict} [{cause}], by {pass}.")
    };
    history.chunk_by(|one, other| outcome(one) == outcome(other)).map(sentence).collect()
}

/// With no line, nothing tells a branch of the IR from others, and the user cannot find it.
pub fn has_no_line(decision: &Decision, stages: &[Stage]) -> bool {
    decision.line == 0 && !stages[decision.stage.index()].section.runs.is_empty()
}

/// Unlists each refusal that a later decision takes over, and hands its history on.
pub fn merge_repeats(all: &mut [StageDecision], stages: &[Stage]) {
    let mut by_subject = FxHashMap::<_, Vec<_>>::default();
    for (at, decided) in all.iter().enumerate() {
        by_subject.entry(decided.subject()).or_default().push(at);
    }
    for at in 0..all.len() {
        let decision = &all[at].decision;
        let runs = &stages[decision.stage.index()].section.runs;
        if runs.is_empty() {
            continue;
        }
        let &Decision { pass, verdict, cause, .. } = decision;
        let later = superseded_by(at, all, &by_subject[&all[at].subject()], stages);
        let mut history = std::mem::take(&mut all[at].history);
        history.extend(runs.iter().map(|&run| RunVerdict { run, pass, verdict, cause }));
        all[at].is_listed = later.is_none() && !has_no_line(&all[at].decision, stages);
        all[later.unwrap_or(at)].history.extend(history);
    }
}

fn superseded_by(at: usize, all: &[StageDecision], same_subject: &[usize], stages: &[Stage]) -> Option<usize> {
    let refusal = &all[at].decision;
    if refusal.verdict == Verdict::Rewrite {
        return None;
    }
    let takes_over = |&other: &usize| {
        let later = &all[other].decision;
        let is_machine_code = stages[later.stage.index()].section.runs.is_empty();
        // A branch that cannot become a select is next heard of where the back end weighs removing it.
        let weighs_the_jump = later.pass.finds == Form::Branch && later.pass.leaves.is_some();
        later.stage > refusal.stage && (!is_machine_code || refusal.legal == Some(false) && weighs_the_jump)
    };
    let mut superseding = same_subject.iter().copied().filter(takes_over);
    superseding.clone().find(|&later| all[later].decision.pass == refusal.pass).or(superseding.next())
}
