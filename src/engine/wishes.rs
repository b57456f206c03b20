//! Where the user's choices depart from a compile, and finding those decisions again once the code has changed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Choice, Choices, Document, Ruling};
use crate::model::{DecisionId, Location, Pass, Settings, Verdict};
use crate::stages::{Capture, Section, StageText, location_near};
use crate::text::{Diagnostic, Source};

/// A rewrite that is to be made although the compiler declines it, or the other way round.
#[derive(Clone)]
pub struct Wish {
    pub id: DecisionId,
    pub pass: &'static Pass,
    /// The function of its stage.
    pub symbol: String,
    pub performs: bool,
    /// Which run of SimplifyCFG it was made in; 0 for any other stage.
    run: usize,
    /// As its stage names it.
    site: String,
    /// The location that its branch carries, which is a tag where the compiler takes them.
    place: Option<Location>,
    /// It is at this index among so many decisions of its pass and place, as an inlined branch has several.
    rank: (usize, usize),
}

/// One stage, on its own.
struct Judged {
    document: Document,
    settings: Settings,
}

impl Judged {
    fn open(stage: &StageText, settings: &Settings) -> Result<Self, Diagnostic> {
        let document =
            Document::open(Source::new("the compiler's code", &stage.text).into(), stage.section.pass.as_deref())?;
        Ok(Self { document, settings: stage.section.settings(settings) })
    }

    /// The decisions of a wish's pass and function, each with its place.
    fn decisions(&self, wish: &Wish, choices: &Choices) -> Result<Vec<(Ruling, Option<Location>)>, Diagnostic> {
        let Some(function) = self.document.function_with_symbol(&wish.symbol) else { return Ok(Vec::new()) };
        let mut rulings = self.document.rulings(&[function], &self.settings, choices)?;
        rulings.retain(|ruling| ruling.decision.pass == wish.pass);
        let place = |ruling: &Ruling| location_near(self.document.program(), ruling.decision.line);
        Ok(rulings.into_iter().map(|ruling| (ruling.clone(), place(&ruling))).collect())
    }
}

/// What `settings` and `choices` make of a whole compile, where a compiler with the settings `real` does otherwise.
pub fn wishes(
    document: &Document,
    settings: &Settings,
    choices: &Choices,
    real: &Settings,
) -> Result<Vec<Wish>, Diagnostic> {
    let functions = document.all_functions();
    let compilers = document.rulings(&functions, real, &Choices::default())?;
    let rewritten: FxHashSet<_> =
        compilers.iter().filter(|ruling| ruling.performed).map(|ruling| document.id(ruling)).collect();
    let met: FxHashSet<_> = compilers.iter().map(|ruling| document.id(ruling)).collect();
    let departs = |ruling: &Ruling| {
        let id = document.id(ruling);
        if met.contains(&id) || settings != real {
            return ruling.performed != rewritten.contains(&id);
        }
        // Only another choice has brought it up.
        ruling.performed != (ruling.decision.verdict == Verdict::Rewrite)
    };
    let mut rulings = document.rulings(&functions, settings, choices)?;
    rulings.retain(departs);
    let stages = Capture::stages(document.source())?;
    let mut opened = FxHashMap::default();
    let mut wishes = Vec::new();
    for ruling in rulings {
        let Some(origin) = &ruling.decision.origin else { continue };
        let stage = &stages[ruling.decision.stage.index()];
        let judged = opened.entry(ruling.decision.stage).or_insert_with(|| Judged::open(stage, real));
        let judged = judged.as_ref().map_err(Diagnostic::clone)?;
        let run = stage.section.runs.last().copied().unwrap_or(0);
        let mut wish = Wish {
            id: document.id(&ruling),
            pass: ruling.decision.pass,
            symbol: stage.section.function.clone().unwrap_or_else(|| document.function_symbol(ruling.function)),
            performs: ruling.performed,
            run,
            site: ruling.decision.site.replacen(&format!("@{run}"), "", 1),
            place: location_near(judged.document.program(), origin.stage_line),
            rank: (0, 1),
        };
        let mut alike = judged.decisions(&wish, &Choices::default())?;
        alike.retain(|(_, place)| *place == wish.place);
        if let Some(at) = alike.iter().position(|(other, _)| other.decision.site == wish.site) {
            wish.rank = (at, alike.len());
        }
        wishes.push(wish);
    }
    Ok(wishes)
}

impl Wish {
    /// Its decision among those of a stage. `is_untouched` says that the code is as the user saw it.
    fn find<'r>(
        &self,
        section: &Section,
        all: &'r [(Ruling, Option<Location>)],
        is_untouched: bool,
    ) -> Option<&'r Ruling> {
        let has_site = |(ruling, _): &&(Ruling, _)| ruling.decision.site == self.site;
        if is_untouched {
            let is_its_stage = section.runs.is_empty() || section.runs.contains(&self.run);
            return all.iter().find(has_site).filter(|_| is_its_stage).map(|(ruling, _)| ruling);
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
        found.map(|(ruling, _)| ruling)
    }
}

/// The stage's code after its pass, with those of the `pending` wishes that it can grant. None if it overrides nothing.
/// Wishes that are met leave the list. The functions in `touched` are no longer as the user saw them.
pub fn grant(
    stage: &StageText,
    pending: &mut Vec<Wish>,
    settings: &Settings,
    touched: &dyn Fn(&str) -> bool,
) -> Result<Option<String>, Diagnostic> {
    let judged = Judged::open(stage, &Settings { pins_vetoes: true, ..settings.clone() })?;
    let document = &judged.document;
    let mut choices = Choices::default();
    let mut functions = Vec::new();
    // One choice can bring up the decision of another, so the search starts again after each.
    while let Some((at, ruling)) = next_grant(&judged, &stage.section, pending, &choices, touched)? {
        let wish = pending.remove(at);
        if ruling.performed != wish.performs {
            choices.extend([(document.id(&ruling), if wish.performs { Choice::Force } else { Choice::Veto })]);
            functions.push(ruling.function);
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
    document.rewrite(&functions, &judged.settings, &choices).map(Some)
}

fn next_grant(
    judged: &Judged,
    section: &Section,
    pending: &[Wish],
    choices: &Choices,
    touched: &dyn Fn(&str) -> bool,
) -> Result<Option<(usize, Ruling)>, Diagnostic> {
    let passes = judged.document.program().passes();
    for (at, wish) in pending.iter().enumerate() {
        if !passes.contains(&wish.pass) || section.function.as_ref().is_some_and(|symbol| *symbol != wish.symbol) {
            continue;
        }
        let decisions = judged.decisions(wish, choices)?;
        let Some(ruling) = wish.find(section, &decisions, !touched(&wish.symbol)) else { continue };
        let is_last_chance = section.runs.is_empty();
        let can_grant = if wish.performs {
            ruling.performed || ruling.decision.legal == Some(true)
        } else {
            ruling.performed || is_last_chance
        };
        if can_grant && ruling.choice.is_none() {
            return Ok(Some((at, ruling.clone())));
        }
    }
    Ok(None)
}
