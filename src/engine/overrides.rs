//! Where the user's choices depart from a compile, and finding those decisions again once the code has changed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Choice, Choices, DecisionResult, Document};
use crate::model::{DecisionId, Location, Pass, Settings, Site, Verdict};
use crate::stages::{Section, StageText, location_near};
use crate::text::{Diagnostic, Source};

/// A rewrite that is to be made although the compiler declines it, or the other way round.
#[derive(Clone)]
pub struct VerdictOverride {
    pub id: DecisionId,
    pub pass: &'static Pass,
    /// The function of its stage.
    pub symbol: String,
    pub performs: bool,
    /// Which run of SimplifyCFG it was made in; 0 for any other stage.
    run: usize,
    /// As its stage names it.
    site: Site,
    /// The location that its branch carries, which is a tag where the compiler takes them.
    place: Option<Location>,
    /// It is at this index among so many decisions of its pass and place, as an inlined branch has several.
    rank: (usize, usize),
}

/// One stage, on its own.
struct OpenStage {
    document: Document,
    settings: Settings,
}

impl OpenStage {
    fn open(stage: &StageText, settings: &Settings) -> Result<Self, Diagnostic> {
        let document =
            Document::open(Source::new("the compiler's code", &stage.text).into(), stage.section.pass.as_deref())?;
        Ok(Self { document, settings: stage.section.settings(settings) })
    }

    /// The decisions of an override's pass and function, each with its place.
    fn decisions(
        &self,
        wanted: &VerdictOverride,
        choices: &Choices,
    ) -> Result<Vec<(DecisionResult, Option<Location>)>, Diagnostic> {
        let Some(function) = self.document.function_with_symbol(&wanted.symbol) else { return Ok(Vec::new()) };
        let mut results = self.document.results(&[function], &self.settings, choices)?;
        results.retain(|result| result.decision.pass == wanted.pass);
        let place = |result: &DecisionResult| location_near(self.document.program(), result.decision.line);
        Ok(results.into_iter().map(|result| (result.clone(), place(&result))).collect())
    }
}

/// What `settings` and `choices` make of a whole compile, where a compiler with the settings `real` does otherwise.
pub fn overrides(
    document: &Document,
    settings: &Settings,
    choices: &Choices,
    real: &Settings,
) -> Result<Vec<VerdictOverride>, Diagnostic> {
    let functions = document.all_functions();
    let compilers = document.results(&functions, real, &Choices::default())?;
    let rewritten: FxHashSet<_> =
        compilers.iter().filter(|result| result.performed).map(|result| document.id(result)).collect();
    let met: FxHashSet<_> = compilers.iter().map(|result| document.id(result)).collect();
    let departs = |result: &DecisionResult| {
        let id = document.id(result);
        if met.contains(&id) || settings != real {
            return result.performed != rewritten.contains(&id);
        }
        // Only another choice has brought it up.
        result.performed != (result.decision.verdict == Verdict::Rewrite)
    };
    let mut results = document.results(&functions, settings, choices)?;
    results.retain(departs);
    let stages = document.stages();
    let mut opened = FxHashMap::default();
    let mut overrides = Vec::new();
    for result in results {
        let Some(origin) = &result.decision.origin else { continue };
        let stage = &stages[result.decision.stage.index()];
        let open_stage = opened.entry(result.decision.stage).or_insert_with(|| OpenStage::open(stage, real));
        let open_stage = open_stage.as_ref().map_err(Diagnostic::clone)?;
        let run = stage.section.runs.last().copied().unwrap_or(0);
        let mut wanted = VerdictOverride {
            id: document.id(&result),
            pass: result.decision.pass,
            symbol: stage.section.function.clone().unwrap_or_else(|| document.function_symbol(result.function)),
            performs: result.performed,
            run,
            site: Site { run: None, ..result.decision.site.clone() },
            place: location_near(open_stage.document.program(), origin.stage_line),
            rank: (0, 1),
        };
        let mut alike = open_stage.decisions(&wanted, &Choices::default())?;
        alike.retain(|(_, place)| *place == wanted.place);
        if let Some(at) = alike.iter().position(|(other, _)| other.decision.site == wanted.site) {
            wanted.rank = (at, alike.len());
        }
        overrides.push(wanted);
    }
    Ok(overrides)
}

impl VerdictOverride {
    /// Its decision among those of a stage. `is_untouched` says that the code is as the user saw it.
    fn find<'r>(
        &self,
        section: &Section,
        all: &'r [(DecisionResult, Option<Location>)],
        is_untouched: bool,
    ) -> Option<&'r DecisionResult> {
        let has_site = |(result, _): &&(DecisionResult, _)| result.decision.site == self.site;
        if is_untouched {
            let is_its_stage = section.runs.is_empty() || section.runs.contains(&self.run);
            return if is_its_stage { all.iter().find(has_site).map(|(result, _)| result) } else { None };
        }
        // A veto must be there the first time that the rewrite would be made, but a force waits for its run.
        if self.performs && section.runs.last().is_some_and(|&run| run < self.run) {
            return None;
        }
        let mut alike: Vec<_> = all.iter().filter(|(_, place)| *place == self.place).collect();
        if alike.is_empty() && section.runs.is_empty() {
            // Machine code with the user's own debug info has lines, but no tags.
            let line = |place: &Option<Location>| place.as_ref().map(|place| place.line);
            alike = all.iter().filter(|(_, place)| line(place) == line(&self.place)).collect();
        }
        let (index, count) = self.rank;
        let found = if alike.len() == count && self.place.is_some() {
            Some(alike[index])
        } else {
            alike.into_iter().find(has_site)
        };
        found.map(|(result, _)| result)
    }
}

/// The stage's code after its pass, with those of the `pending` overrides that it can apply. None if it overrides nothing.
/// Overrides that are met leave the list. The functions in `touched` are no longer as the user saw them.
pub fn apply_overrides(
    stage: &StageText,
    pending: &mut Vec<VerdictOverride>,
    settings: &Settings,
    touched: &dyn Fn(&str) -> bool,
) -> Result<Option<String>, Diagnostic> {
    let open_stage = OpenStage::open(stage, &Settings { pins_vetoes: true, ..settings.clone() })?;
    let document = &open_stage.document;
    let mut choices = Choices::default();
    let mut functions = Vec::new();
    // One choice can bring up the decision of another, so the search starts again after each.
    while let Some((at, result)) = next_applicable(&open_stage, &stage.section, pending, &choices, touched)? {
        let wanted = pending.remove(at);
        if result.performed != wanted.performs {
            choices.extend([(document.id(&result), if wanted.performs { Choice::Force } else { Choice::Veto })]);
            functions.push(result.function);
        }
    }
    functions.sort_unstable();
    functions.dedup();
    // Machine code goes on from after its pass, so there each function needs its rewrites.
    if stage.section.runs.is_empty() && !stage.section.is_source {
        functions = document.all_functions();
    }
    if functions.is_empty() {
        return Ok(None);
    }
    document.rewrite(&functions, &open_stage.settings, &choices).map(Some)
}

fn next_applicable(
    open_stage: &OpenStage,
    section: &Section,
    pending: &[VerdictOverride],
    choices: &Choices,
    touched: &dyn Fn(&str) -> bool,
) -> Result<Option<(usize, DecisionResult)>, Diagnostic> {
    let passes = open_stage.document.program().passes();
    for (at, wanted) in pending.iter().enumerate() {
        if !passes.contains(&wanted.pass) || section.function.as_ref().is_some_and(|symbol| *symbol != wanted.symbol) {
            continue;
        }
        let decisions = open_stage.decisions(wanted, choices)?;
        let Some(result) = wanted.find(section, &decisions, !touched(&wanted.symbol)) else { continue };
        let is_last_chance = section.runs.is_empty();
        let can_apply = if wanted.performs {
            result.performed || result.decision.legal == Some(true)
        } else {
            result.performed || is_last_chance
        };
        if can_apply && result.choice.is_none() {
            return Ok(Some((at, result.clone())));
        }
    }
    Ok(None)
}
