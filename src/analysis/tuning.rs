//! Looking for a change that makes a program faster: each by itself, then the promising ones together, then the best afresh.

use std::sync::Arc;

use super::hot::HotBranch;
use super::race::Race;
use crate::driver::{Candidate, Version};
use crate::model::Timing;
use crate::project::Program;
use crate::render::timing::{TrialResult, TrialRow};
use crate::text::Diagnostic;
use crate::toolchain::{Cancel, Toolchain};

const MOST_CANDIDATES: usize = 14;

/// A trial that seems to gain this much is worth combining, and worth measuring again.
const PROMISING: f64 = 0.97;
const MOST_COMBINED: usize = 4;

/// A library cannot rely on flags, so a patch alone wins unless it is slower by this factor. So do flags for the whole
/// build over those for one file, which take more to set up.
const LEAD: f64 = 1.04;

/// Of the time that is left: the share for one stage, and the least and the most rounds that it has.
const SCREENING: (f64, usize, usize) = (0.35, 2, 7);
const CONFIRMING: [(f64, usize, usize); 2] = [(0.6, 6, 21), (0.9, 6, 61)];

pub struct Trial {
    pub candidate: Candidate,
    pub result: TrialResult,
    version: Option<Version>,
}

/// What is being done.
pub enum Activity {
    Planning,
    Building { done: usize, of: usize },
    Timing { done: usize, of: usize, is_afresh: bool },
}

pub struct Tuning<'a> {
    pub trials: Vec<Trial>,
    finalist: Option<(usize, Timing)>,
    race: Race<'a>,
    programs: &'a [Arc<Program>],
    fingerprints: Vec<Vec<u64>>,
    tell: &'a dyn Fn(Activity),
    cancel: &'a Cancel,
}

impl Trial {
    pub fn timing(&self) -> Option<Timing> {
        if let TrialResult::Timed(timing) = self.result { Some(timing) } else { None }
    }

    pub fn row(&self) -> TrialRow {
        let Candidate { tweaks, caveats, build_tool, only_for, .. } = self.candidate.clone();
        let (rewrites, flags) = (self.candidate.rewrites(), self.candidate.flags());
        let only_for = only_for.map(|file| file.shown);
        TrialRow { tweaks, rewrites, flags, only_for, caveats, build_tool, result: self.result.clone() }
    }

    /// The least is the best.
    fn score(&self) -> Option<f64> {
        let ratio = self.timing()?.ratio;
        Some(match self.candidate.only_for {
            Some(_) => ratio * LEAD,
            None if self.candidate.flags().is_empty() => ratio / LEAD,
            None => ratio,
        })
    }
}

impl<'a> Tuning<'a> {
    pub fn new(race: Race<'a>, programs: &'a [Arc<Program>], tell: &'a dyn Fn(Activity), cancel: &'a Cancel) -> Self {
        Self { trials: Vec::new(), finalist: None, race, programs, fingerprints: Vec::new(), tell, cancel }
    }

    /// The trial that was measured afresh, with what that gave.
    pub fn finalist(&self) -> Option<(TrialRow, Timing)> {
        let (at, timing) = self.finalist?;
        Some((TrialRow { result: TrialResult::Timed(timing), ..self.trials[at].row() }, timing))
    }

    /// After an error, the trials so far are still there.
    pub fn run(&mut self, branches: &[HotBranch]) -> Result<(), Diagnostic> {
        let Some(first) = branches.first() else { return Ok(()) };
        let tools = &first.analysis.compilation.llvm_tools()?;
        self.fingerprints.push(Version::fingerprint_as_built(self.programs, tools, self.cancel)?);
        (self.tell)(Activity::Planning);
        let general = first.analysis.compilation.general_candidates();
        let mut candidates = Vec::new();
        for branch in branches {
            candidates.extend(branch.analysis.candidates(branch.id, self.cancel)?);
        }
        candidates.sort_by_key(|candidate| !candidate.has_a_patch());
        let patches = candidates.iter().take_while(|candidate| candidate.has_a_patch()).count();
        candidates.splice(patches.min(MOST_CANDIDATES / 2)..patches.min(MOST_CANDIDATES / 2), general.clone());
        self.try_all(candidates, tools)?;
        let mut further = self.combinations(general.first());
        further.extend(self.best_flags().and_then(|flags| first.analysis.compilation.for_this_file(flags)));
        self.try_all(further, tools)?;
        self.confirm()
    }

    /// The best first.
    fn promising(&self) -> Vec<usize> {
        let mut promising: Vec<_> = (0..self.trials.len()).collect();
        promising.retain(|&at| self.trials[at].timing().is_some_and(|timing| timing.ratio < PROMISING));
        promising.sort_by(|&one, &other| {
            self.trials[one].score().partial_cmp(&self.trials[other].score()).expect("times are numbers")
        });
        promising
    }

    /// They may gain in the costliest branch's file, and lose as much in others.
    fn best_flags(&self) -> Option<&Candidate> {
        let with_flags = self.trials.iter().filter(|trial| !trial.candidate.flags().is_empty());
        let timed = with_flags.filter_map(|trial| Some((trial.timing()?.ratio, &trial.candidate)));
        timed.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, candidate)| candidate)
    }

    /// `switch` keeps the back end from undoing the select that a patch has made.
    fn combinations(&self, switch: Option<&Candidate>) -> Vec<Candidate> {
        let promising: Vec<_> =
            self.promising().into_iter().map(|at| &self.trials[at].candidate).take(MOST_COMBINED).collect();
        let mut combinations = Vec::new();
        if let [best, others @ ..] = &promising[..] {
            combinations.extend(others.iter().filter_map(|other| best.with(other)));
            combinations.push(others.iter().fold(Candidate::clone(best), |all, other| all.with(other).unwrap_or(all)));
        }
        let is_a_patch_alone = |trial: &&Trial| trial.candidate.has_a_patch() && trial.candidate.flags().is_empty();
        let patches = self.trials.iter().filter(is_a_patch_alone).filter(|trial| trial.timing().is_some());
        combinations.extend(patches.take(MOST_COMBINED).filter_map(|trial| trial.candidate.with(switch?)));
        combinations
    }

    fn build(&mut self, candidate: Candidate, tools: &Toolchain) -> Result<Trial, Diagnostic> {
        let version = match candidate.build(self.programs, self.cancel) {
            Err(error) if error.is_of_a_tool() => {
                let line = error.message().lines().find(|line| line.contains("error")).unwrap_or(error.message());
                return Ok(Trial { candidate, result: TrialResult::Refused(line.into()), version: None });
            }
            version => version?,
        };
        let fingerprint = version.fingerprint(tools, self.cancel)?;
        if self.fingerprints.contains(&fingerprint) {
            return Ok(Trial { candidate, result: TrialResult::SameCode, version: None });
        }
        self.fingerprints.push(fingerprint);
        Ok(Trial { candidate, result: TrialResult::NotTimed, version: Some(version) })
    }

    fn rounds(&self, versions: usize, (share, least, most): (f64, usize, usize)) -> usize {
        let round = self.race.seconds_for_a_run() * (versions + 1) as f64;
        ((self.race.budget.as_secs_f64() * share / round) as usize).clamp(least, most)
    }

    fn try_all(&mut self, candidates: Vec<Candidate>, tools: &Toolchain) -> Result<(), Diagnostic> {
        let mut new = Vec::<Candidate>::new();
        for candidate in candidates {
            if !self
                .trials
                .iter()
                .map(|trial| &trial.candidate)
                .chain(&new)
                .any(|known| known.is_same_change(&candidate))
            {
                new.push(candidate);
            }
        }
        new.truncate(if self.race.budget.is_zero() { 0 } else { MOST_CANDIDATES });
        let (first, of) = (self.trials.len(), new.len());
        for (done, candidate) in new.into_iter().enumerate() {
            (self.tell)(Activity::Building { done, of });
            let trial = self.build(candidate, tools)?;
            self.trials.push(trial);
        }
        let versions: Vec<_> = self.trials[first..].iter().filter_map(|trial| trial.version.as_ref()).collect();
        if versions.is_empty() {
            return Ok(());
        }
        let of = self.rounds(versions.len(), SCREENING);
        let timings =
            self.race.time(&versions, of, &|done| (self.tell)(Activity::Timing { done, of, is_afresh: false }))?;
        for (trial, timing) in self.trials[first..].iter_mut().filter(|trial| trial.version.is_some()).zip(timings) {
            trial.result = timing.map_or(TrialResult::OtherOutput, TrialResult::Timed);
        }
        Ok(())
    }

    /// The best of many trials looks better than it is, so only new runs count. One that is left in doubt gets a longer try.
    fn confirm(&mut self) -> Result<(), Diagnostic> {
        let promising = self.promising();
        let mut candidates = promising.iter().copied();
        for stage in CONFIRMING {
            let at = match self.finalist {
                Some((_, timing)) if timing.is_faster() || self.race.budget.is_zero() || self.cancel.is_cancelled() => {
                    break;
                }
                Some((at, timing)) if timing.ratio < PROMISING => Some(at),
                _ => candidates.next(),
            };
            let Some(at) = at else { break };
            let of = self.rounds(1, stage);
            let version = self.trials[at].version.as_ref().expect("a trial that was timed was built");
            match self.race.time(&[version], of, &|done| (self.tell)(Activity::Timing { done, of, is_afresh: true }))?
                [0]
            {
                Some(timing) => self.finalist = Some((at, timing)),
                None => (self.finalist, self.trials[at].result) = (None, TrialResult::OtherOutput),
            }
        }
        Ok(())
    }
}
