//! The same code under two sets of models: the decisions whose verdicts differ.

use std::collections::{BTreeMap, BTreeSet};

use crate::driver::Input;
use crate::engine::DecisionResult;
use crate::model::{Candidate, Decision, DecisionId, Pass, Verdict};
use crate::render::json::JsonOther;
use crate::text::Diagnostic;

pub struct ModelComparison<'a> {
    inputs: [&'a Input; 2],
    /// Each side's decisions, with their reasons.
    judged: [BTreeMap<DecisionId, (Decision, String)>; 2],
    /// For each side, the passes that it has no model of. It may well run them, so nothing is known of its verdicts.
    pub unmodelled: [Vec<&'static Pass>; 2],
}

impl<'a> ModelComparison<'a> {
    pub fn new(inputs: [&'a Input; 2]) -> Result<Self, Diagnostic> {
        let mut comparison = Self { inputs, judged: Default::default(), unmodelled: Default::default() };
        for (side, other) in [(0, 1), (1, 0)] {
            let document = &inputs[side].document;
            let all = inputs[side].judge(|result, at| (document.id(result), result.decision.clone(), at.reason()))?;
            let mut named = BTreeSet::new();
            for (id, decision, reason) in all {
                if inputs[other].settings.model(decision.pass).is_some() {
                    comparison.judged[side].insert(id, (decision, reason));
                } else if named.insert(decision.pass.absent) {
                    comparison.unmodelled[other].push(decision.pass);
                }
            }
        }
        Ok(comparison)
    }

    pub fn decision_count(&self) -> usize {
        self.judged[0].len().max(self.judged[1].len())
    }

    /// What one side rewrites, the other may never meet.
    fn verdict(&self, side: usize, id: &DecisionId) -> Verdict {
        self.judged[side].get(id).map_or(Verdict::Keep, |(decision, _)| decision.verdict)
    }

    fn said_by(&self, side: usize, id: &DecisionId) -> JsonOther {
        let verdict = self.verdict(side, id).word();
        let Some((decision, reason)) = self.judged[side].get(id) else {
            return JsonOther { model: None, verdict, cause: "absent", reason: "It is no candidate there".into() };
        };
        JsonOther { model: Some(decision.model.name), verdict, cause: decision.cause.word, reason: reason.clone() }
    }

    /// A `detail` of each decision that differs, from the first side that meets it.
    pub fn differences<T: Send>(
        &self,
        detail: impl Fn(&DecisionResult, &dyn Candidate, [JsonOther; 2]) -> T + Sync,
    ) -> Result<Vec<T>, Diagnostic> {
        let mut found = Vec::new();
        for (side, input) in self.inputs.into_iter().enumerate() {
            let entry = |result: &DecisionResult, candidate: &dyn Candidate| {
                let id = input.document.id(result);
                let is_listed = side == 1 && self.judged[0].contains_key(&id);
                if is_listed || self.verdict(0, &id) == self.verdict(1, &id) {
                    return None;
                }
                Some(detail(result, candidate, [self.said_by(0, &id), self.said_by(1, &id)]))
            };
            found.extend(input.judge(entry)?.into_iter().flatten());
        }
        Ok(found)
    }
}
