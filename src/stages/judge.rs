//! Running a function's stages, and passing on what they decide in the terms of the whole compile.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::pipeline::Pipeline;
use super::sourced::SourceCandidate;
use super::superseded::{StageDecision, has_no_line, merge_repeats};
use crate::model::{Candidate, Decision, DecisionId, FollowVerdicts, Observer, Settings, StageId, Verdict};
use crate::text::Diagnostic;

/// Passes one stage's candidates on to `outer`, which hears of every rewrite, so that the code comes out the same.
struct StageObserver<'a> {
    pipeline: &'a Pipeline,
    function: usize,
    stage: StageId,
    is_as_compiled: bool,
    /// By pass and site, when every verdict is followed. A refusal that is not listed there is not passed on.
    decided: FxHashMap<(&'static str, &'a str), &'a StageDecision>,
    outer: &'a mut dyn Observer,
}

impl Observer for StageObserver<'_> {
    fn consider(&mut self, in_stage: Decision, inner: &dyn Candidate) -> bool {
        let pipeline = self.pipeline;
        let is_accepted = in_stage.verdict == Verdict::Rewrite;
        let history = match self.decided.get(&(in_stage.pass.name, in_stage.site.name.as_str())) {
            Some(decided) if decided.is_listed => decided.history.clone(),
            Some(_) if !is_accepted && !self.forces(&in_stage) => return false,
            _ => Vec::new(),
        };
        let decision = pipeline.translate(self.function, self.stage, &in_stage, history);
        if has_no_line(&decision, &pipeline.stages) {
            return is_accepted;
        }
        let origin = decision.origin.clone();
        let candidate = SourceCandidate {
            inner,
            pipeline,
            stage: &pipeline.stages[self.stage.index()],
            path: origin.as_ref().and_then(|origin| origin.location.as_ref()).map(|at| at.path.as_str()),
            surprise: if self.is_as_compiled && decision.is_surprising() { decision.outcome().cloned() } else { None },
        };
        self.outer.consider(decision, &candidate)
    }

    fn forces(&self, in_stage: &Decision) -> bool {
        self.outer.forces(&self.pipeline.renamed(self.stage, in_stage))
    }

    fn heeds_refusal_at(&self, site: &str) -> bool {
        self.outer.heeds_refusal_at(site)
    }
}

impl Pipeline {
    /// What every stage says when each verdict is followed.
    pub(super) fn decide_all(&self, function: usize, settings: &Settings) -> Result<Vec<StageDecision>, Diagnostic> {
        let decide = |&(id, index): &(StageId, usize)| {
            let stage = &self.stages[id.index()];
            let mut decided = Vec::new();
            let note = |in_stage: Decision| {
                decided.push(StageDecision::new(self.translate(function, id, &in_stage, Vec::new()), in_stage))
            };
            stage.program.run(index, &stage.settings(settings), &mut FollowVerdicts(note))?;
            Ok(decided)
        };
        let by_stage = self.appearances[function].par_iter().map(decide).collect::<Result<Vec<_>, Diagnostic>>()?;
        let mut all: Vec<_> = by_stage.into_iter().flatten().collect();
        merge_repeats(&mut all, &self.stages);
        Ok(all)
    }

    fn run_stage(
        &self,
        function: usize,
        (id, index): (StageId, usize),
        in_this_stage: &[&StageDecision],
        settings: &Settings,
        outer: &mut dyn Observer,
    ) -> Result<(), Diagnostic> {
        let mut decided = FxHashMap::default();
        for &entry in in_this_stage {
            decided.entry((entry.in_stage.pass.name, entry.in_stage.site.name.as_str())).or_insert(entry);
        }
        let is_as_compiled = self.is_as_compiled(settings);
        let mut observer = StageObserver { pipeline: self, function, stage: id, is_as_compiled, decided, outer };
        let stage = &self.stages[id.index()];
        stage.program.run(index, &stage.settings(settings), &mut observer).map(drop)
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
                self.run_stage(function, (id, index), &[], settings, observer)?;
            }
        }
        Ok(())
    }

    /// Only every stage together tells which refusals are listed.
    pub fn run_all(&self, function: usize, settings: &Settings, observer: &mut dyn Observer) -> Result<(), Diagnostic> {
        let all = self.decide_all(function, settings)?;
        for &appearance in &self.appearances[function] {
            let in_this_stage: Vec<_> = all.iter().filter(|decided| decided.decision.stage == appearance.0).collect();
            if in_this_stage.iter().any(|decided| decided.is_listed || observer.forces(&decided.decision)) {
                self.run_stage(function, appearance, &in_this_stage, settings, observer)?;
            }
        }
        Ok(())
    }

    fn is_as_compiled(&self, settings: &Settings) -> bool {
        let is_preset = |(name, value): (&String, _)| self.capture.knobs.contains(&format!("{name}={value}"));
        settings.release == self.capture.llvm && settings.models.is_empty() && settings.knobs.iter().all(is_preset)
    }
}
