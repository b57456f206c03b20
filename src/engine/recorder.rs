//! The observer that applies the user's choices to a run and keeps one entry for each candidate.

use rustc_hash::FxHashMap;

use super::Choice;
use super::choices::FunctionChoices;
use crate::model::{Candidate, Decision, DecisionId, Observer, Program, Purpose, Site, StageId, Verdict};

/// A decision, and what became of it.
#[derive(Clone, Debug, PartialEq)]
pub struct DecisionResult {
    pub function: usize,
    pub decision: Decision,
    pub choice: Option<Choice>,
    pub performed: bool,
}

pub(super) struct Recorder<'a, T, F> {
    function: usize,
    choices: FunctionChoices<'a>,
    purpose: Purpose,
    sought: Option<&'a DecisionId>,
    /// Without it, only refusals at the sought site matter.
    heeds_every_refusal: bool,
    detail: F,
    /// None where each site comes once.
    sites: Option<FxHashMap<(&'static str, Site), SiteState>>,
    details: Vec<T>,
    /// The stage and line of each.
    places: Vec<(StageId, u32)>,
}

#[derive(Default)]
struct SiteState {
    rewrites: u32,
    /// The entry of a refusal, which a later judgement of the same site replaces.
    refusal: Option<u32>,
}

impl<'a, T, F> Recorder<'a, T, F> {
    pub fn new(
        program: &dyn Program,
        function: usize,
        choices: FunctionChoices<'a>,
        purpose: Purpose,
        detail: F,
    ) -> Self {
        let sites = if program.revisits_sites() { Some(FxHashMap::default()) } else { None };
        Self {
            function,
            choices,
            purpose,
            sought: None,
            heeds_every_refusal: true,
            detail,
            sites,
            details: Vec::new(),
            places: Vec::new(),
        }
    }

    pub fn seeking(self, id: &'a DecisionId) -> Self {
        Self { sought: Some(id), heeds_every_refusal: self.choices.may_force(), ..self }
    }

    /// In the input's order.
    pub fn into_details(self) -> Vec<T> {
        if self.places.is_sorted() {
            return self.details;
        }
        let mut placed: Vec<_> = self.places.into_iter().zip(self.details).collect();
        placed.sort_by_key(|(place, _)| *place);
        placed.into_iter().map(|(_, detail)| detail).collect()
    }
}

impl<T, F: FnMut(&DecisionResult, &dyn Candidate) -> T> Observer for Recorder<'_, T, F> {
    fn consider(&mut self, mut decision: Decision, candidate: &dyn Candidate) -> bool {
        let site = match &mut self.sites {
            Some(sites) => sites.entry((decision.pass.name, decision.site.clone())).or_default(),
            None => &mut SiteState::default(),
        };
        decision.site.repeat = site.rewrites;
        let choice = self.choices.at(decision.pass, &decision.site);
        let performed = match choice {
            Some(Choice::Veto) => false,
            Some(Choice::Force) if decision.legal == Some(true) => true,
            _ => decision.verdict == Verdict::Rewrite,
        };
        let result = DecisionResult { function: self.function, decision, choice, performed };
        let place = (result.decision.stage, result.decision.line);
        let detail = (self.detail)(&result, candidate);
        let at = site.refusal.unwrap_or(self.details.len() as u32);
        if site.refusal.is_some() {
            self.places[at as usize] = place;
            self.details[at as usize] = detail;
        } else {
            self.places.push(place);
            self.details.push(detail);
        }
        site.rewrites += u32::from(performed);
        site.refusal = if performed { None } else { Some(at) };
        performed
    }

    fn sought(&self) -> Option<&DecisionId> {
        self.sought
    }

    fn heeds_refusal_at(&self, site: &str) -> bool {
        self.heeds_every_refusal || self.sought.is_some_and(|id| id.may_be_at(site))
    }

    fn forces(&self, decision: &Decision) -> bool {
        if decision.legal != Some(true) {
            return false;
        }
        let state = self.sites.as_ref().and_then(|sites| sites.get(&(decision.pass.name, decision.site.clone())));
        let site = Site { repeat: state.map_or(0, |state| state.rewrites), ..decision.site.clone() };
        self.choices.at(decision.pass, &site) == Some(Choice::Force)
    }

    fn expect(&mut self, candidates: usize) {
        self.details.reserve(candidates);
        self.places.reserve(candidates);
    }

    fn purpose(&self) -> Purpose {
        self.purpose
    }
}
