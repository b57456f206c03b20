//! Every decision of a scenario, made only when they are first wanted.
//!
//! In a large function that takes far longer than a frame, and the open decision needs none of the others. Copies of a
//! session share them, so another thread can fill it.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock, OnceLock};

use super::decision_list::{DecisionList, Entry, decide_function};
use crate::engine::{Choices, DecisionResult, Document, Scenario};
use crate::model::{BranchId, Settings, Verdict};
use crate::text::Diagnostic;

static NOTHING: LazyLock<Decided> = LazyLock::new(Decided::default);

pub(super) struct LazyDecisions {
    scenario: Arc<Scenario>,
    before: Option<Before>,
    /// The list before a choice, and the function of that choice, if nothing else has changed.
    before_choice: Option<(DecisionList, usize)>,
    /// Under the real compile's settings. The lists of one document share it.
    real_rewrites: Arc<OnceLock<Result<Rewrites, Diagnostic>>>,
    decided: OnceLock<Result<Decided, Diagnostic>>,
}

/// The scenario before the last change of settings or code, which flips are held against.
#[derive(Clone)]
struct Before {
    scenario: Arc<Scenario>,
    /// None where nothing had wanted them.
    entries: Option<DecisionList>,
}

#[derive(Default)]
pub(super) struct Decided {
    pub entries: DecisionList,
    /// Those that some pass would now treat otherwise than the real compile does.
    pub flipped_branches: BTreeSet<BranchId>,
}

/// Which pass rewrites which branch.
type Rewrites = BTreeSet<(BranchId, &'static str)>;

fn rewrite_in(result: &DecisionResult) -> Option<(BranchId, &'static str)> {
    let decision = &result.decision;
    if decision.verdict != Verdict::Rewrite {
        return None;
    }
    Some((decision.branch()?, decision.pass.name))
}

impl Before {
    fn entries_of(&self, function: usize, document: &Arc<Document>) -> Result<Cow<'_, [Entry]>, Diagnostic> {
        let earlier = &self.scenario.document;
        let is_same_text = Arc::ptr_eq(earlier, document);
        let function =
            if is_same_text { Some(function) } else { earlier.function_called(document.function_key(function)) };
        match (function, &self.entries) {
            (None, _) => Ok(Cow::default()),
            (Some(function), Some(entries)) => Ok(entries.of(function).1.into()),
            (Some(function), None) => decide_function(&self.scenario, function, &[]).map(Cow::from),
        }
    }
}

impl LazyDecisions {
    pub fn new(scenario: Arc<Scenario>) -> Self {
        Self { scenario, before: None, before_choice: None, real_rewrites: Arc::default(), decided: OnceLock::new() }
    }

    /// After a change of settings or code.
    pub fn followed_by(&self, scenario: Arc<Scenario>) -> Self {
        let before = Before { scenario: self.scenario.clone(), entries: self.entries_so_far() };
        Self { before: Some(before), ..self.with_choices_of(scenario) }
    }

    /// After a choice in this function.
    pub fn with_choice_in(&self, function: usize, scenario: Arc<Scenario>) -> Self {
        Self {
            before_choice: self.entries_so_far().map(|entries| (entries, function)),
            ..self.with_choices_of(scenario)
        }
    }

    fn entries_so_far(&self) -> Option<DecisionList> {
        Some(self.decided.get()?.as_ref().ok()?.entries.clone())
    }

    /// What had flipped stays so.
    fn with_choices_of(&self, scenario: Arc<Scenario>) -> Self {
        let mut next = Self { before: self.before.clone(), ..Self::new(scenario) };
        let (old, new) = (&self.scenario, &next.scenario);
        if Arc::ptr_eq(&old.document, &new.document) && old.settings.mcpu == new.settings.mcpu {
            next.real_rewrites = self.real_rewrites.clone();
        }
        next
    }

    /// More of the same compile has been loaded, which is no change: its flips are those of the last one.
    pub fn with_stages_of(&self, scenario: Arc<Scenario>) -> Self {
        let mut before = self.before.clone();
        if let Some(before) = before.as_mut().filter(|before| before.scenario.has_same_input(&scenario)) {
            *before = Before { scenario: before.scenario.with_stages(scenario.document.clone()).into(), entries: None };
        }
        Self { before, ..Self::new(scenario) }
    }

    pub fn is_decided(&self) -> bool {
        self.decided.get().is_some()
    }

    /// It is empty where there is a `fault`.
    pub fn decided(&self) -> &Decided {
        self.outcome().as_ref().unwrap_or(&NOTHING)
    }

    /// Why the stages cannot be judged.
    pub fn fault(&self) -> Option<&Diagnostic> {
        self.outcome().as_ref().err()
    }

    fn outcome(&self) -> &Result<Decided, Diagnostic> {
        self.decided.get_or_init(|| self.decide())
    }

    fn decide(&self) -> Result<Decided, Diagnostic> {
        let earlier = |function: usize| match &self.before {
            Some(before) => before.entries_of(function, &self.scenario.document),
            None => Ok(Cow::default()),
        };
        let entries = match &self.before_choice {
            Some((entries, function)) => entries.with_choice_in(*function, &self.scenario)?,
            None => DecisionList::decide(&self.scenario, earlier)?,
        };
        Ok(Decided { flipped_branches: self.flipped_branches(&entries)?, entries })
    }

    fn flipped_branches(&self, entries: &DecisionList) -> Result<BTreeSet<BranchId>, Diagnostic> {
        let Some(real) = self.scenario.as_compiled().filter(|real| *real != self.scenario.settings) else {
            return Ok(BTreeSet::new());
        };
        let before = self.real_rewrites.get_or_init(|| self.rewrites_under(&real)).as_ref().map_err(Clone::clone)?;
        let now: Rewrites = entries.iter().filter_map(|entry| rewrite_in(&entry.result)).collect();
        Ok(now.symmetric_difference(before).map(|&(branch, _)| branch).collect())
    }

    fn rewrites_under(&self, settings: &Settings) -> Result<Rewrites, Diagnostic> {
        let Scenario { document, scope, .. } = &*self.scenario;
        let results = document.results(&document.all_functions(), settings, &Choices::default())?;
        Ok(results.iter().filter(|result| scope.shows(result)).filter_map(rewrite_in).collect())
    }
}
