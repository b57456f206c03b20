//! Putting each stage of a whole compile to its real pass.

use std::collections::BTreeMap;

use super::pipeline::Pipeline;
use crate::model::{Decision, Probe, ProbeOutput, RealOutcome, RealPass, Settings, StageId};

/// A function in one stage.
#[derive(Clone, Copy)]
struct Appearance {
    /// Its place in the list of functions that are tried.
    in_list: usize,
    in_stage: usize,
}

/// Whatever history either has been given.
fn is_same(one: &Decision, other: &Decision) -> bool {
    let alone = |decision: &Decision| Decision { origin: None, ..decision.clone() };
    one.site == other.site && alone(one) == alone(other)
}

impl Pipeline {
    fn by_stage(&self, functions: impl Iterator<Item = usize>) -> BTreeMap<StageId, Vec<Appearance>> {
        let mut stages = BTreeMap::<_, Vec<_>>::new();
        for (in_list, function) in functions.enumerate() {
            for &(stage, in_stage) in &self.appearances[function] {
                stages.entry(stage).or_default().push(Appearance { in_list, in_stage });
            }
        }
        for appearances in stages.values_mut() {
            appearances.sort_by_key(|appearance| appearance.in_stage);
        }
        stages
    }

    fn stage_probes(&self, id: StageId, appearances: &[Appearance], settings: &Settings) -> Vec<Probe> {
        let stage = &self.stages[id.index()];
        let functions: Vec<_> = appearances.iter().map(|appearance| appearance.in_stage).collect();
        let real_pass = stage.program.real_pass();
        real_pass.map_or(Vec::new(), |real_pass| real_pass.trial_probes(&functions, &stage.settings(settings)))
    }
}

impl RealPass for Pipeline {
    fn trial_probes(&self, functions: &[usize], settings: &Settings) -> Vec<Probe> {
        let stages = self.by_stage(functions.iter().copied());
        stages.iter().flat_map(|(&id, appearances)| self.stage_probes(id, appearances, settings)).collect()
    }

    fn read_trial(
        &self,
        decided: &[(usize, Vec<Decision>)],
        settings: &Settings,
        mut outputs: &[ProbeOutput],
    ) -> Vec<Vec<Option<RealOutcome>>> {
        // These same runs gave `decided`, so they do not fail.
        let by_function: Vec<_> =
            decided.iter().map(|(function, _)| self.decide_all(*function, settings).unwrap_or_default()).collect();
        let mut results: Vec<_> = decided.iter().map(|(_, decisions)| vec![None; decisions.len()]).collect();
        for (id, appearances) in self.by_stage(decided.iter().map(|(function, _)| *function)) {
            let stage = &self.stages[id.index()];
            let Some(real_pass) = stage.program.real_pass() else { continue };
            let (answers, later) =
                outputs.split_at(self.stage_probes(id, &appearances, settings).len().min(outputs.len()));
            outputs = later;
            let in_this_stage = |appearance: &Appearance| {
                by_function[appearance.in_list].iter().filter(|entry| entry.decision.stage == id)
            };
            let asked: Vec<_> = appearances
                .iter()
                .map(|appearance| {
                    (appearance.in_stage, in_this_stage(appearance).map(|entry| entry.in_stage.clone()).collect())
                })
                .collect();
            let outcomes = real_pass.read_trial(&asked, &stage.settings(settings), answers);
            for (appearance, outcomes) in appearances.iter().zip(outcomes) {
                let (_, decisions) = &decided[appearance.in_list];
                for (entry, outcome) in in_this_stage(appearance).zip(outcomes) {
                    if let Some(at) = decisions.iter().position(|decision| is_same(decision, &entry.decision)) {
                        results[appearance.in_list][at] = outcome;
                    }
                }
            }
        }
        results
    }
}
