//! Running a function's stages, and passing on what they decide in the terms of the whole compile.

use std::cell::RefCell;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::pipeline::Pipeline;
use super::sourced::SourceCandidate;
use super::superseded::{StageDecision, has_no_line, merge_repeats};
use crate::model::{Candidate, Decision, DecisionId, Observer, RunVerdict, Settings, StageId, Verdict};
use crate::text::Diagnostic;

/// An observer made of closures.
struct Relay<'r, F> {
    consider: F,
    forces: &'r dyn Fn(&Decision) -> bool,
    heeds_refusal_at: &'r dyn Fn(&str) -> bool,
}

impl<F: FnMut(Decision, &dyn Candidate) -> bool> Observer for Relay<'_, F> {
    fn consider(&mut self, decision: Decision, candidate: &dyn Candidate) -> bool {
        (self.consider)(decision, candidate)
    }

    fn forces(&self, decision: &Decision) -> bool {
        (self.forces)(decision)
    }

    fn heeds_refusal_at(&self, site: &str) -> bool {
        (self.heeds_refusal_at)(site)
    }

    fn wants_edits(&self) -> bool {
        false
    }
}

impl Pipeline {
    /// What every stage says when each verdict is followed.
    pub fn decide_all(&self, function: usize, settings: &Settings) -> Result<Arc<[StageDecision]>, Diagnostic> {
        if let Some(all) = self.recent.find(function, settings) {
            return Ok(all);
        }
        let decide = |&(id, index): &(StageId, usize)| {
            let stage = &self.stages[id.index()];
            let mut decided = Vec::new();
            let note = |in_stage: Decision, _: &dyn Candidate| {
                let performs = in_stage.verdict == Verdict::Rewrite;
                decided.push(StageDecision::new(self.translate(function, id, &in_stage, Vec::new()), in_stage));
                performs
            };
            let mut relay = Relay { consider: note, forces: &|_| false, heeds_refusal_at: &|_| true };
            stage.program.run(index, &stage.settings(settings), &mut relay)?;
            Ok(decided)
        };
        let by_stage = self.appearances[function].par_iter().map(decide).collect::<Result<Vec<_>, Diagnostic>>()?;
        let mut all: Vec<_> = by_stage.into_iter().flatten().collect();
        merge_repeats(&mut all, &self.stages);
        Ok(self.recent.keep(function, settings, all))
    }

    /// Runs one stage of a function for `observer`. `history` gives None for a refusal that it need not hear of.
    /// It hears of every rewrite, so the code comes out the same whichever refusals those are.
    fn run_stage(
        &self,
        function: usize,
        (id, index): (StageId, usize),
        settings: &Settings,
        observer: &mut dyn Observer,
        history: impl Fn(&Decision) -> Option<Vec<RunVerdict>>,
    ) -> Result<(), Diagnostic> {
        let stage = &self.stages[id.index()];
        let observer = RefCell::new(observer);
        let is_as_compiled = self.is_as_compiled(settings);
        let forces = |in_stage: &Decision| observer.borrow().forces(&self.renamed(id, in_stage));
        let heeds_refusal_at = |site: &str| observer.borrow().heeds_refusal_at(site);
        let consider = |in_stage: Decision, inner: &dyn Candidate| {
            let is_accepted = in_stage.verdict == Verdict::Rewrite;
            let history = history(&in_stage);
            if history.is_none() && !is_accepted && !forces(&in_stage) {
                return false;
            }
            let decision = self.translate(function, id, &in_stage, history.unwrap_or_default());
            if has_no_line(&decision, &self.stages) {
                return is_accepted;
            }
            let origin = decision.origin.clone();
            let surprise = if is_as_compiled && decision.is_surprising() { decision.outcome().cloned() } else { None };
            let candidate = SourceCandidate {
                inner,
                pipeline: self,
                stage,
                path: origin.as_ref().and_then(|origin| origin.location.as_ref()).map(|at| at.path.as_str()),
                surprise,
            };
            observer.borrow_mut().consider(decision, &candidate)
        };
        let mut relay = Relay { consider, forces: &forces, heeds_refusal_at: &heeds_refusal_at };
        stage.program.run(index, &stage.settings(settings), &mut relay).map(drop)
    }

    /// No other stage bears on a decision, though one may take its place in the list.
    pub fn run_sought_stage(
        &self,
        function: usize,
        sought: &DecisionId,
        settings: &Settings,
        observer: &mut dyn Observer,
    ) -> Result<(), Diagnostic> {
        for &(id, index) in &self.appearances[function] {
            if self.stages[id.index()].may_hold(sought) {
                self.run_stage(function, (id, index), settings, observer, |_| Some(Vec::new()))?;
            }
        }
        Ok(())
    }

    /// Only every stage together tells which refusals are listed.
    pub fn run_all(&self, function: usize, settings: &Settings, observer: &mut dyn Observer) -> Result<(), Diagnostic> {
        let all = self.decide_all(function, settings)?;
        for &appearance in &self.appearances[function] {
            let in_this_stage = || all.iter().filter(|decided| decided.decision.stage == appearance.0);
            if !in_this_stage().any(|decided| decided.is_listed || observer.forces(&decided.decision)) {
                continue;
            }
            let mut by_site = FxHashMap::default();
            for decided in in_this_stage() {
                by_site.entry((decided.in_stage.pass.name, &decided.in_stage.site)).or_insert(decided);
            }
            let history = |in_stage: &Decision| match by_site.get(&(in_stage.pass.name, &in_stage.site)) {
                Some(decided) if decided.is_listed => Some(decided.history.clone()),
                Some(_) => None,
                // A choice has brought it about.
                None => Some(Vec::new()),
            };
            self.run_stage(function, appearance, settings, observer, history)?;
        }
        Ok(())
    }

    fn is_as_compiled(&self, settings: &Settings) -> bool {
        let is_preset = |(name, value): (&String, _)| self.capture.knobs.contains(&format!("{name}={value}"));
        settings.release == self.capture.llvm && settings.models.is_empty() && settings.knobs.iter().all(is_preset)
    }
}
