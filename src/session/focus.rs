//! The current decision, explained.

use std::sync::Arc;

use crate::engine::{DecisionResult, Document, Scenario};
use crate::model::{DecisionId, Flip, Listing, Scene, Walk};
use crate::text::Diagnostic;

pub struct Focus {
    pub id: DecisionId,
    pub result: DecisionResult,
    pub reason: String,
    pub flip: Option<Flip>,
    pub forbidden_by: Option<String>,
    pub walk: Walk,
    pub scene: Scene,
    pub(super) scenario: Scenario,
}

/// Only where the branch itself has a source line, so that an input with none costs nothing.
fn with_source(scene: Scene, document: &Document) -> Scene {
    let branch = scene.arcs.first().and_then(|(key, _)| scene.before.rows[scene.before.row_of(*key)?].line);
    if branch.is_none_or(|line| document.quote(line).is_none()) {
        return scene;
    }
    let place = |line: u32| document.program().source_line(line);
    let before = Arc::unwrap_or_clone(scene.before);
    Scene { before: before.with_source(true, place, |place| Some(document.text_at(place))).into(), ..scene }
}

impl Focus {
    /// None where the scenario has no such decision.
    pub fn new(scenario: &Scenario, id: &DecisionId) -> Result<Option<Self>, Diagnostic> {
        let found = scenario.document.inspect(id, &scenario.settings, &scenario.choices, |at| {
            (at.reason(), at.flip(), at.forbidden_by(), at.walk(usize::MAX), at.scene())
        })?;
        Ok(found.map(|(result, (reason, flip, forbidden_by, walk, scene))| Self {
            id: id.clone(),
            result,
            reason,
            flip,
            forbidden_by,
            walk,
            scene: with_source(scene, &scenario.document),
            scenario: scenario.clone(),
        }))
    }

    pub(super) fn is_of(&self, scenario: &Scenario) -> bool {
        self.scenario.decides_like(scenario) && self.scenario.choices == scenario.choices
    }

    /// Whatever the settings and the choices.
    pub fn is_about_the_same_as(&self, other: &Self) -> bool {
        self.id == other.id && self.scenario.has_same_input(&other.scenario)
    }

    /// The function as the rewrite would leave it; None where that is not legal.
    pub fn rewritten(&self) -> Result<Option<Listing>, Diagnostic> {
        let Scenario { document, settings, choices, .. } = &self.scenario;
        Ok(document.inspect(&self.id, settings, choices, |at| at.rewritten())?.and_then(|(_, after)| after))
    }
}
